"""PAN's attribution and verification layouts, and their answer files."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from whowrote.errors import InvalidInputError
from whowrote.formats.files import Budget, InputFile, open_files
from whowrote.formats.pan.profiling import is_profiling, profiling_authors
from whowrote.formats.plain_text import decode_text
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.records import JSON_LINES, as_label, json_objects, unix_lines
from whowrote.learning.data.corpus import CorpusDocument

PanTask = Literal["profiling", "attribution", "verification"]

UNKNOWN = "<UNK>"
ABSTAIN = 0.5

_PROBLEM_INFO = "problem-info.json"


@dataclass(frozen=True)
class AttributionProblem:
    """`candidates` and `unknown` hold texts by file name. `truth` is for scoring only."""

    name: str
    language: str | None
    candidates: dict[str, dict[str, str]]
    unknown: dict[str, str]
    truth: dict[str, str]

    def known_documents(self) -> list[CorpusDocument]:
        return [
            CorpusDocument(f"{self.name}/{candidate}/{file}", text, {"author": candidate})
            for candidate, texts in self.candidates.items()
            for file, text in texts.items()
        ]


@dataclass(frozen=True)
class Pair:
    """`same` and `authors` come from the truth file, if there is one."""

    id: str
    texts: tuple[str, str]
    same: bool | None = None
    authors: tuple[str, str] | None = None


@contextmanager
def open_pan(path: Path, reading: Reading) -> Iterator[tuple[PanTask, list[InputFile]]]:
    """The task of a folder, a zip or a file of pairs, and the files for that task's reader."""
    budget = Budget(ReadOptions().max_unpacked_bytes)
    if path.is_dir() or path.suffix.lower() == ".zip":
        with open_files(path, budget, reading) as files:
            yield _required_task(files, path), files
    else:
        files = with_truth(path, budget)
        yield _required_task(files, path), files


def with_truth(pairs: Path, budget: Budget) -> list[InputFile]:
    """A file of pairs and, if it lies beside it, its truth file."""
    stem = pairs.name.partition(".jsonl")[0]
    truths = (pairs.with_name(name) for name in (f"{stem}-truth.jsonl", f"{stem}_truth.jsonl", "truth.jsonl"))
    return [InputFile.of(path, budget) for path in [pairs, *[t for t in truths if t.is_file() and t != pairs][:1]]]


def pan_task(files: list[InputFile]) -> PanTask | None:
    if any(file.path.name == _PROBLEM_INFO for file in files):
        return "attribution"
    if any(map(holds_pairs, files)):
        return "verification"
    return "profiling" if is_profiling(files) else None


def holds_pairs(file: InputFile) -> bool:
    if file.kind in JSON_LINES:
        with suppress(InvalidInputError):
            for _, fields in json_objects(file, Reading()):
                return isinstance(fields.get("pair"), list) and "text" not in fields
    return False


def attribution_problems(files: list[InputFile], reading: Reading) -> Iterator[AttributionProblem]:
    by_name = {file.name: file for file in files}
    languages: dict[str, str] = {}
    for listing in (file for file in files if file.path.name == "collection-info.json"):
        with _skipping(listing, reading):
            languages |= {entry["problem-name"]: entry["language"] for entry in _json(listing)}
    infos = [file for file in files if file.path.name == _PROBLEM_INFO]
    if len({info.path.parent.name for info in infos}) < len(infos):
        raise InvalidInputError("Two PAN problems have one name. Give one collection at a time.")
    for info in infos:
        folder, truth = info.path.parent, {}
        if answers := by_name.get(str(folder / "ground-truth.json")):
            with _skipping(answers, reading):
                truth = {str(row["unknown-text"]): str(row["true-author"]) for row in _json(answers)["ground_truth"]}
        problem = None
        with _skipping(info, reading):
            fields, language = _json(info), languages.get(folder.name)
            names = [str(candidate["author-name"]) for candidate in fields["candidate-authors"]]
            problem = AttributionProblem(
                folder.name or "problem00001",
                "es" if language == "sp" else language,
                {name: _texts(files, folder / name, reading) for name in names},
                _texts(files, folder / fields.get("unknown-folder", "unknown"), reading),
                truth,
            )
        if problem:
            yield problem


def verification_pairs(files: list[InputFile], reading: Reading) -> Iterator[Pair]:
    """The truth of a pair is looked for in its own folder, because ids repeat from one set to the next."""
    lists = [file for file in files if holds_pairs(file)]
    truth: dict[tuple[PurePosixPath, str], dict[str, Any]] = {}
    for file in files:
        if file.kind in JSON_LINES and "truth" in file.path.name.lower() and file not in lists:
            with _skipping(file, reading):
                truth |= {(file.path.parent, as_label(row.get("id"))): row for _, row in json_objects(file, reading)}
        elif file not in lists:
            reading.skip(file.name, "is no part of a PAN verification corpus.")
    for file in lists:
        for place, fields in json_objects(file, reading):
            name = as_label(fields.get("id"))
            known = truth.get((file.path.parent, name), fields)
            same = known["same"] if isinstance(known.get("same"), bool) else None
            authors = None
            match known.get("authors"):
                case [one, other]:
                    authors = as_label(one), as_label(other)
            match fields.get("pair"):
                case [str(first), str(second)] if name:
                    yield Pair(name, (first, second), same, authors)
                case _:
                    reading.skip(place, 'needs an "id", and a "pair" of two texts.')


def write_attribution_answers(folder: Path, problem: str, answers: Mapping[str, str | None]) -> Path:
    """`answers` gives each unknown text's candidate, or None for none of them."""
    rows = [{"unknown-text": name, "predicted-author": author or UNKNOWN} for name, author in answers.items()]
    return _write(folder / f"answers-{problem}.json", json.dumps(rows, indent=2) + "\n")


def write_verification_answers(folder: Path, answers: Mapping[str, float | None]) -> Path:
    """`answers` gives each pair's probability of one author, or None to abstain."""
    rows = ({"id": name, "value": ABSTAIN if value is None else value} for name, value in answers.items())
    return _write(folder / "answers.jsonl", "".join(json.dumps(row, allow_nan=False) + "\n" for row in rows))


def pan_documents(task: PanTask, files: list[InputFile], reading: Reading) -> Iterator[CorpusDocument]:
    reading.layout = f"PAN {task}"
    if task == "profiling":
        return (author.as_document() for author in profiling_authors(files, reading))
    return _attribution_documents(files, reading) if task == "attribution" else _pair_documents(files, reading)


def _attribution_documents(files: list[InputFile], reading: Reading) -> Iterator[CorpusDocument]:
    problems = list(attribution_problems(files, reading))
    has_known = any(texts for problem in problems for texts in problem.candidates.values())
    for problem in problems:
        # Each problem numbers its own people from candidate00001.
        prefix = f"{problem.name}/" if len(problems) > 1 else ""
        for known in problem.known_documents():
            yield CorpusDocument(known.id, known.text, {"author": prefix + known.author, "problem": problem.name})
        for file, text in () if has_known else problem.unknown.items():
            author = problem.truth.get(file)
            keys = {"author": prefix + author} if author else {}
            name = f"{problem.name}/unknown/{file}"
            yield CorpusDocument(name, text, keys | {"problem": problem.name}, stranger=author == UNKNOWN)
    if has_known and (count := sum(len(problem.unknown) for problem in problems)):
        reading.note(f"Unknown texts left out, so that no model learns the answers: {count:,}.")


def _pair_documents(files: list[InputFile], reading: Reading) -> Iterator[CorpusDocument]:
    seen, copies = set(), 0
    for pair in verification_pairs(files, reading):
        for side, (text, author) in enumerate(zip(pair.texts, pair.authors or ("", ""), strict=True), 1):
            mark = hashlib.blake2b(f"{author}\n{text}".encode(errors="replace"), digest_size=8).digest()
            if mark in seen:
                copies += 1
                continue
            seen.add(mark)
            yield CorpusDocument(f"{pair.id}/{side}", text, {"author": author} if author else {})
    if copies:
        reading.note(f"Repeats dropped, of texts that stand in several pairs: {copies:,}.")


def _required_task(files: list[InputFile], path: Path) -> PanTask:
    if task := pan_task(files):
        return task
    raise InvalidInputError(
        f'{path} is in no PAN layout: it has no <author> XML files, no {_PROBLEM_INFO} and no JSON Lines with a "pair".'
    )


def _texts(files: list[InputFile], folder: PurePosixPath, reading: Reading) -> dict[str, str]:
    texts, prefix = {}, f"{folder}/"
    for file in (file for file in files if file.name.startswith(prefix)):
        with _skipping(file, reading):
            text = unix_lines(decode_text(file.read(), file.name))
            if not text.strip():
                raise InvalidInputError(f"{file.name} is empty.")
            texts[file.path.name] = text
    return texts


def _json(file: InputFile) -> Any:
    return json.loads(decode_text(file.read(), file.name))


@contextmanager
def _skipping(file: InputFile, reading: Reading) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        reading.skip(file.name, error)
    except (ValueError, KeyError, TypeError, RecursionError):
        reading.skip(file.name, "is not JSON with the fields that PAN gives this file.")


def _write(path: Path, content: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, "utf-8")
    return path
