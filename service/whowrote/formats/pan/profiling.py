"""PAN's author profiling layout: `LANG/ID.xml`, and `truth.txt` beside them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from whowrote.errors import InvalidInputError
from whowrote.formats.files import InputFile
from whowrote.formats.plain_text import decode_text
from whowrote.formats.reading import Reading
from whowrote.learning.data.corpus import CorpusDocument

VARIETIES = {
    "en": {
        "AU": "australia",
        "CA": "canada",
        "GB": "great britain",
        "IE": "ireland",
        "NZ": "new zealand",
        "US": "united states",
    },
    "es": {
        "AR": "argentina",
        "CL": "chile",
        "CO": "colombia",
        "ES": "spain",
        "MX": "mexico",
        "PE": "peru",
        "VE": "venezuela",
    },
    "pt": {"BR": "brazil", "PT": "portugal"},
    "ar": {"EG": "egypt"},
}

# 2014's age bands by whowrote's, which do not tell 65-xx apart.
BANDS_OF_2014 = {"18-24": "18-24", "25-34": "25-34", "35-49": "35-49", "50+": "50-64"}

_CODES = {variety: code for varieties in VARIETIES.values() for code, variety in varieties.items()}
_GENDERS = {"f": "female", "female": "female", "m": "male", "male": "male"}
_AGE = re.compile(r"\d\d-(\d\d|xx)|\d0s|\d\d\+")
_OLDEST = ("50-xx", "50-64", "65-xx")
_AUTHOR_ROOT = re.compile(rb"(?:[^<]*+<[?!][^>]*+>)*+[^<]*+<author[\s>]")
_FILES_TRIED = 20


@dataclass(frozen=True)
class Author:
    """`labels` come from the truth file, under whowrote's names for traits and values."""

    id: str
    language: str
    texts: list[str]
    labels: Mapping[str, str]
    genre: str = ""

    def as_document(self) -> CorpusDocument:
        language = {"language": self.language} if self.language else {}
        return CorpusDocument(self.id, "\n".join(self.texts), {"author": self.id, **language, **self.labels})


def is_profiling(files: list[InputFile]) -> bool:
    for file in [file for file in files if file.kind == ".xml"][:_FILES_TRIED]:
        with suppress(InvalidInputError), file.open() as stream:
            if _AUTHOR_ROOT.match(stream.read(4096).replace(b"\0", b"")):
                return True
    return False


def profiling_authors(files: list[InputFile], reading: Reading) -> Iterator[Author]:
    truth: dict[str, dict[str, str]] = {}
    for file in files:
        if file.kind == ".txt":
            truth.update(_truth(file, reading))
        elif file.kind != ".xml":
            reading.skip(file.name, "is no part of a PAN profiling corpus.")
    unmatched, unlabelled = set(truth), 0
    for file in (file for file in files if file.kind == ".xml"):
        unmatched.discard(file.path.stem)
        try:
            yield _author(file, truth.get(file.path.stem, {}))
            unlabelled += file.path.stem not in truth
        except InvalidInputError as error:
            reading.skip(file.name, error)
    for author in sorted(unmatched):
        reading.skip(f"{author[:100]}.xml", "is in the truth file, but not in the corpus.")
    if truth and unlabelled:
        reading.note(f"Authors that the truth file does not label: {unlabelled:,}.")


def write_profiling_answer(path: Path, author: Author, labels: Mapping[str, str], as_in_2014: bool) -> None:
    """A trait that is not in `labels` is left unanswered, but 2014's evaluator needs every attribute."""
    answers = {
        "gender": labels.get("gender"),
        "gender_txt": labels.get("gender"),  # 2018's name for an answer from the text alone.
        "age_group": labels.get("age", "").replace("50+", "50-XX"),
        "variety": VARIETIES.get(author.language, {}).get(code := labels.get("nationality", ""), code),
    }
    if as_in_2014:
        answers = {
            "type": author.genre or "unknown",
            "age_group": BANDS_OF_2014.get(age := labels.get("age", "35-49"), age),
            "gender": labels.get("gender", "female"),
        }
    attributes = {"id": author.id, "lang": author.language} | {key: value for key, value in answers.items() if value}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(ElementTree.tostring(ElementTree.Element("author", attributes), "unicode") + "\n", "utf-8")


def _author(file: InputFile, labels: Mapping[str, str]) -> Author:
    content = decode_text(file.read(), file.name)
    if "<!ENTITY" in content.partition("<author")[0] or not content.partition("<author")[1]:
        cause = "declares XML entities, which are refused" if "<!ENTITY" in content else "has no <author> element"
        raise InvalidInputError(f"{file.name} {cause}.")
    try:
        # From the root on, so that no declaration reaches the parser.
        root = ElementTree.fromstring(content[content.index("<author") :])
    except ElementTree.ParseError as error:
        raise InvalidInputError(f"{file.name} is not well-formed XML ({error}).") from error
    pieces = (element for element in root.iter() if element.tag in ("document", "conversation"))
    texts = [text for piece in pieces if (text := "".join(piece.itertext()).strip())]
    if not texts:
        raise InvalidInputError(f"{file.name} has no text.")
    stated = (root.get("lang", "").strip().lower(), file.path.parent.name.lower())
    language = next((code for code in stated if re.fullmatch("[a-z]{2}", code)), "")
    return Author(file.path.stem, language, texts, labels, root.get("type", ""))


def _truth(file: InputFile, reading: Reading) -> Iterator[tuple[str, dict[str, str]]]:
    try:
        lines = decode_text(file.read(), file.name).splitlines()
    except InvalidInputError as error:
        reading.skip(file.name, error)
        return
    if not any(":::" in line for line in lines):
        reading.skip(file.name, "is no part of a PAN profiling corpus.")
        return
    for number, line in enumerate(lines, 1):
        author, *values = (field.strip() for field in line.split(":::"))
        if values:
            # Personality scores may follow these two.
            yield author, dict(label for value in values[:2] if (label := _label(value.lower())))
        elif author:
            reading.skip(f"{file.name}:{number}", "is not id:::gender:::age or id:::gender:::variety.")


def _label(value: str) -> tuple[str, str] | None:
    """By the value, since the order of the fields changed from year to year."""
    if value in _GENDERS:
        return "gender", _GENDERS[value]
    if _AGE.fullmatch(value):
        return "age", "50+" if value in _OLDEST else value
    if value in ("bot", "human"):
        return "type", value
    return None if value in ("", "xx", "xx-xx") else ("nationality", _CODES.get(value, value))
