"""What a register model learns from. Most of it is short passages, because only those are ever in doubt."""

from dataclasses import replace
from pathlib import Path

from models import treebanks
from models.corpora import crops
from whowrote.learning.data.corpus import CorpusDocument

_PASSAGE_WORDS = 150
_MODERN_PASSAGES, _LITERARY_PASSAGES, _MODERN_WHOLES = 12_000, 8_000, 2_000
_TREEBANK_PARTS = {"en": ("train", "dev"), "es": ("train", "pud-test")}
_SENTENCES_A_PASSAGE, _PASSAGES_A_GROUP = 6, 10
_LETTER_WEIGHT = 5
# A doubtful text goes to the modern models, as most that users send should.
_LITERARY_ODDS = 1 / 12


def examples(language: str, modern: list[CorpusDocument], literary: list[CorpusDocument]) -> list[CorpusDocument]:
    wholes = modern[:: max(1, len(modern) // _MODERN_WHOLES)]
    modern = _passages(modern, _MODERN_PASSAGES) + wholes + _treebank(language) + _letters(language)
    literary = _passages(literary, _LITERARY_PASSAGES) + literary
    weight = _LITERARY_ODDS * len(modern) / len(literary)
    return modern + [replace(document, weight=weight) for document in literary]


def _passages(documents: list[CorpusDocument], wanted: int) -> list[CorpusDocument]:
    most = max(1, round(wanted / len(documents)))
    return [replace(d, text=crop) for d in documents for crop in crops(d.text, _PASSAGE_WORDS, most)]


def _letters(language: str) -> list[CorpusDocument]:
    """Model-written letters, statements and notices, a line each. No corpus has any, and they look like old novels."""
    lines = (Path(__file__).parent / "letters" / f"{language}.txt").read_text("utf-8").splitlines()
    keys = {"corpus": "letters", "register": "modern"}
    return [
        CorpusDocument(f"letter-{number}", line, keys | {"author": f"letter-{number}"}, _LETTER_WEIGHT)
        for number, line in enumerate(lines)
    ]


def _treebank(language: str) -> list[CorpusDocument]:
    """News, mail and encyclopaedia articles."""
    sentences = [text for part in _TREEBANK_PARTS[language] for _, text in treebanks.raw(language, part)]
    documents = []
    for number, first in enumerate(range(0, len(sentences), _SENTENCES_A_PASSAGE)):
        # The writers are not named, so neighbours stay in one fold.
        group = f"treebank-{number // _PASSAGES_A_GROUP}"
        keys = {"author": group, "corpus": f"treebank-{language}", "register": "modern"}
        documents.append(
            CorpusDocument(f"treebank-{number}", " ".join(sentences[first : first + _SENTENCES_A_PASSAGE]), keys)
        )
    return documents
