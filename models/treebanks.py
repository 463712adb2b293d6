"""Treebank sentences as the product reads them, with their tags moved onto its tokens."""

import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from models import corpora
from whowrote.text.normal_form import normalise
from whowrote.text.passage import Passage

_ID_AND_TEXT = re.compile(r"^# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)$", re.MULTILINE)
_TAG_COLUMN = {"en": 4, "es": 3}


@dataclass(frozen=True)
class Sentence:
    """`gold[i]` has the tags of the treebank's words that begin in token `i`: none for the rest of `U.S.`."""

    passage: Passage
    gold: list[list[str]]


def read_treebank(language: str, part: str) -> list[Sentence]:
    return [parse_sentence(block, language) for block in _conllu(language, part).strip().split("\n\n")]


def raw(language: str, part: str) -> list[tuple[str, str]]:
    """Each sentence's id and text."""
    return _ID_AND_TEXT.findall(_conllu(language, part))


def _conllu(language: str, part: str) -> str:
    path = corpora.folder() / f"treebank-{language}-{part}.conllu.xz"
    return lzma.decompress(path.read_bytes()).decode()


def parse_sentence(conllu: str, language: str) -> Sentence:
    string, words = "", []
    for written, tags in _written_words(conllu, _TAG_COLUMN[language]):
        words.append((len(string), tags))
        string += written
    passage = normalise(string)
    ends = passage.origin_ends[passage.tokens.ends - 1]
    gold: list[list[str]] = [[] for _ in ends]
    for start, tags in words:
        gold[min(ends.searchsorted(start, "right"), len(gold) - 1)] += tags
    return Sentence(passage, gold)


def accuracy(tag: Callable[[Passage], list[str]], sentences: list[Sentence]) -> float:
    """The share of the treebank's words tagged right from raw text, so that a wrong split counts as an error."""
    right = words = 0
    for sentence in sentences:
        for found, gold in zip(tag(sentence.passage), sentence.gold, strict=True):
            right += sum(a == b for a, b in zip(found.split("+"), gold, strict=False))
            words += len(gold)
    return right / words


def _written_words(conllu: str, column: int) -> Iterator[tuple[str, list[str]]]:
    rows = (line.split("\t") for line in conllu.split("\n") if not line.startswith("#"))
    # An id such as 8.1 is an elided word, and one such as 8-9 is a contraction of the rows that follow.
    rows = (row for row in rows if "." not in row[0])
    for row in rows:
        first, _, last = row[0].partition("-")
        parts = [next(rows) for _ in range(int(first), int(last) + 1)] if last else [row]
        yield row[1] + ("" if "SpaceAfter=No" in row[9] else " "), [part[column] for part in parts]
