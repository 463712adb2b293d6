"""Build the spelling lists: `python -m models.word_lists [ROOT]`.

ROOT (by default `/`) is where Debian's wamerican, wamerican-large, wbritish and hunspell-es are installed or unpacked.
"""

import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from models.corpora import load
from whowrote.text.spelling import spelling_rules

_CORPORA = {"en": ("pan17-en", "pan14-reviews-en", "novels-en"), "es": ("pan17-es", "hispablogs-es", "novels-es")}
_MIN_AUTHORS = 5
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
# Tried before the nearest word, which for "centre" could as well be "centers".
_BRITISH_LETTERS = (("our", "or"), ("is", "iz"), ("ys", "yz"), ("re", "er"), ("red", "ered"), ("ll", "l"))
# Everyday British forms that SCOWL accepts as US variants, or whose US form is a British word too.
_FURTHER_BRITISH = (
    "grey=gray theatre=theater theatres=theaters cheque=check cheques=checks programme=program programmes=programs "
    "tyre=tire tyres=tires kerb=curb traveller=traveler travellers=travelers travelled=traveled travelling=traveling "
    "cancelled=canceled cancelling=canceling labelled=labeled modelling=modeling jewellery=jewelry licence=license "
    "practise=practice practised=practiced practising=practicing learnt=learned spelt=spelled judgement=judgment "
    "ageing=aging aeroplane=airplane plough=plow moustache=mustache storey=story"
)


class Affix(NamedTuple):
    is_prefix: bool
    strip: str
    add: str
    further_flags: str
    condition: re.Pattern[str]


def main(root: Path) -> None:
    american, large, british = (
        _plain_list(root / "usr/share/dict" / name)
        for name in ("american-english", "american-english-large", "british-english")
    )
    pairs = dict(_us_spellings(british, american)) | dict(pair.split("=") for pair in _FURTHER_BRITISH.split())
    _write("en", "british", (f"{word} {us}" for word, us in sorted(pairs.items())))
    _write_language("en", (american | large) - pairs.keys(), suggestible=american - pairs.keys())
    spanish = _lowered(_hunspell_forms(root / "usr/share/hunspell/es_ES"))
    _write_language("es", spanish, suggestible=spanish)


def _write_language(language: str, known: set[str], suggestible: set[str]) -> None:
    authors = _authors_by_word(_CORPORA[language])
    common = [word for word in suggestible if authors[word] >= _MIN_AUTHORS]
    _write(language, "known", sorted(known))
    _write(language, "common", sorted(common, key=lambda word: (-authors[word], word)))


def _write(language: str, name: str, lines: Iterable[str]) -> None:
    content = "".join(f"{line}\n" for line in lines)
    size = (spelling_rules(language).folder / f"{name}.txt.xz").write_bytes(lzma.compress(content.encode()))
    print(f"{language} {name}: {len(content.splitlines()):,} lines, {size:,} bytes")


def _lowered(entries: Iterable[str]) -> set[str]:
    """Without acronyms, which would excuse typing errors that happen to spell one."""
    return {entry.lower() for entry in entries if entry[1:] == entry[1:].lower() and _WORD.fullmatch(entry)}


def _plain_list(path: Path) -> set[str]:
    return _lowered(path.read_text("utf-8").split())


def _us_spellings(british: set[str], american: set[str]) -> Iterator[tuple[str, str]]:
    american_only = sorted(american - british)
    for word in british - american:
        by_rule = (new.join(word.rsplit(old, 1)) for old, new in _BRITISH_LETTERS)
        if us := next((candidate for candidate in by_rule if candidate in american), None):
            yield word, us
            continue
        nearest = process.extractOne(word, american_only, scorer=OSA.distance, score_cutoff=2)
        if nearest and (nearest[1] == 1 or (len(word) > 6 and nearest[0][:2] == word[:2])):
            yield word, nearest[0]


def _authors_by_word(corpora: Iterable[str]) -> Counter[str]:
    authors: Counter[str] = Counter()
    for corpus in corpora:
        vocabularies: defaultdict[str, set[str]] = defaultdict(set)
        for document in load(corpus):
            chunks = set(document.text.lower().replace("’", "'").split())
            vocabularies[document.author].update(map(sys.intern, _WORD.findall(" ".join(chunks))))
        for vocabulary in vocabularies.values():
            authors.update(vocabulary)
    return authors


def _hunspell_forms(base: Path) -> Iterator[str]:
    affixes: defaultdict[str, list[Affix]] = defaultdict(list)
    for fields in map(str.split, base.with_suffix(".aff").read_text("utf-8").splitlines()):
        if len(fields) >= 5 and fields[0] in ("PFX", "SFX"):
            kind, flag, strip, addition, condition = fields[:5]
            add, _, further = addition.partition("/")
            pattern = re.compile(f"^{condition}" if kind == "PFX" else f"{condition}$")
            affixes[flag].append(Affix(kind == "PFX", strip.strip("0"), add.strip("0"), further, pattern))
    for entry in base.with_suffix(".dic").read_text("utf-8").splitlines()[1:]:
        stem, _, flags = entry.strip().partition("/")
        prefixes = [affix for flag in flags for affix in affixes[flag] if affix.is_prefix]
        for form in _suffixed(stem, flags, affixes):
            yield form
            yield from (p.add + form.removeprefix(p.strip) for p in prefixes if p.condition.search(form))


def _suffixed(stem: str, flags: str, affixes: dict[str, list[Affix]]) -> Iterator[str]:
    yield stem
    for flag in flags:
        for affix in affixes[flag]:
            if not affix.is_prefix and stem.endswith(affix.strip) and affix.condition.search(stem):
                yield from _suffixed(stem.removesuffix(affix.strip) + affix.add, affix.further_flags, affixes)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/"))
