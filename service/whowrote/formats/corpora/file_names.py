"""The author and the work that a file's name gives, judged beside the names of the other files."""

import re
from collections import defaultdict
from collections.abc import Sequence

_DASH = re.compile(r"[_ ]+[-\u2013\u2014][_ ]+")
_LETTER = re.compile(r"[^\W\d_]")
_PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "ten", "ter"}
_PART_WORD = r"(?:parte?|pt|ch|chap|chapter|cap|chunk|seg|segment|section|sample|vol|volume|book|tomo)[-_ .]*"
# Not a year, which tells two works apart.
_NUMBER = r"(?:\d{1,3}|0\d+)(?:[-_ ]?of[-_ ]?\d+)?"
_PART = re.compile(rf"(?<![-_ .])(?:[-_ .]+(?:{_PART_WORD}(?:\d+|[ivxl]+)|{_NUMBER})|[_ ]*\(\d{{1,3}}\))$", re.I)
_JOINED_NUMBER = re.compile(r"(?<=[^\W\d_])\d{1,3}$")
_LONGEST_NAME = 255


def name_labels(stems: Sequence[str]) -> list[dict[str, str]]:
    """From `Author_Title`, `Author - Title` or `ID_Author_Title`. A name of another form gets no labels."""
    if _begin_with_ids(stems):
        pairs = [_author_and_title(rest) or (rest, first) for first, rest in map(_first_field, stems)]
    else:
        pairs = [_author_and_title(stem) or ("", "") for stem in stems]
    titles = defaultdict(set)
    for author, title in pairs:
        titles[author].add(_JOINED_NUMBER.sub("", whole_work(title)))
    labels = []
    for (author, title), stem in zip(pairs, stems, strict=True):
        work = whole_work(title)
        # Shed1 and Shed2 beside Piano1 are parts. An id, or text1 and text2 with nothing beside them, only count.
        if len(titles[author]) > 1 and not stem.startswith(title):
            work = _JOINED_NUMBER.sub("", work)
        labels.append({"author": author, "work": work} if _LETTER.search(author) and work else {})
    return labels


def whole_work(title: str) -> str:
    """`Shed` for `Shed_2`, `Shed-part2` or `Shed_vol1_ch03`."""
    while len(title) <= _LONGEST_NAME and (part := _PART.search(title)) and _LETTER.search(title[: part.start()]):
        title = title[: part.start()]
    return title


def _first_field(stem: str) -> tuple[str, str]:
    first, _, rest = stem.partition("_")
    if (dash := _DASH.search(stem[:_LONGEST_NAME])) and dash.start() <= len(first):
        return stem[: dash.start()], stem[dash.end() :]
    return first, rest


def _author_and_title(stem: str) -> tuple[str, str] | None:
    if dash := _DASH.search(stem[:_LONGEST_NAME]):
        before = stem[: dash.start()]
        # In `Vale_Shed - part 2` the dash is the title's.
        if whole_work(stem) != before or "_" not in before:
            return before, stem[dash.end() :]
    fields, count = stem.split("_"), 1
    named = whole_work(stem).count("_")
    while count < named and fields[count - 1].lower() in _PARTICLES:
        count += 1
    return ("_".join(fields[:count]), "_".join(fields[count:])) if len(fields) > 1 else None


def _begin_with_ids(stems: Sequence[str]) -> bool:
    """An id has a digit and stands for one work, where a writer such as `user1` has several."""
    works = defaultdict(set)
    numbered = [(first, rest) for first, rest in map(_first_field, stems) if re.search(r"\d", first) and rest]
    for first, rest in numbered:
        works[first].add(whole_work(rest))
    if 2 * len(numbered) <= len(stems) or any(len(own) > 1 and _LETTER.search(first) for first, own in works.items()):
        return False
    rests = [rest for own in works.values() for rest in own]
    authors = {(_author_and_title(rest) or (rest, ""))[0] for rest in rests}
    have_titles = all(map(_author_and_title, rests))
    are_serial = all(re.search(r"\d{3}", first) or not _LETTER.search(first) for first in works)
    recur = len(authors) < len(rests)
    return len(authors) > 1 and have_titles + are_serial + recur >= 2
