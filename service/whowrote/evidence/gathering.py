"""Finds a record's inputs again, by their hashes, among the files that a replay is given."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from whowrote.errors import WhowroteError
from whowrote.evidence.exhibits import Exhibit, Exhibits, known_in, reference_in
from whowrote.evidence.record import EvidenceRecord, RecordedCorpus, RecordedInput, Role
from whowrote.formats.corpora import ReadOptions, read_corpus
from whowrote.formats.corpora.chats import read_part
from whowrote.formats.documents import read_document
from whowrote.formats.files import InputFile, sha256_of, sources_in
from whowrote.formats.plain_text import decode_verbatim
from whowrote.text.text import text_sha256


class MissingInputError(WhowroteError):
    """The files are not those that the result was reached from."""


@dataclass
class Given:
    """Files may have been renamed, and come in any order. A string may be a file, or be in a saved JSON request."""

    paths: Sequence[Path]

    def exhibits_of(self, record: EvidenceRecord) -> Exhibits:
        corpora: dict[Role, RecordedCorpus | None] = {"known": record.corpus, "reference": record.reference_corpus}
        texts = {role: self._corpus(corpus, role, record.inputs) for role, corpus in corpora.items() if corpus}

        def text_of(entry: RecordedInput) -> str:
            is_in_corpus = entry.origin == "corpus" and entry.role in texts
            return texts[entry.role][entry.text_sha256] if is_in_corpus else self._text(entry)

        items = [Exhibit(entry, text_of(entry)) for entry in record.inputs]
        return Exhibits(items, record.corpus, record.skipped, record.reference_corpus)

    def contents(self) -> Iterator[str | list[str]]:
        """Whatever a plain profile, which does not list its inputs, may have been of."""
        read = []
        for source in (source for sources in self._sources for source in sources):
            with suppress(WhowroteError):
                read.append(read_document(_bytes(source), source.name).text)
        yield from read
        yield read
        yield from self._strings.values()
        for request in self._requests:
            if isinstance(pieces := request.get("texts"), list) and all(isinstance(p, str) for p in pieces):
                yield pieces

    def _text(self, entry: RecordedInput) -> str:
        name = f"The {entry.role} {entry.origin}{'' if entry.name is None else f' {entry.name}'}"
        absent = MissingInputError(f"{name} (SHA-256 {entry.sha256}) is not among the inputs, or has changed.")
        if entry.origin == "text":
            if (text := self._strings.get(entry.text_sha256)) is None:
                raise absent
            found = Exhibit.of_text(entry.role, text)
        elif source := self._files.get(entry.sha256 or ""):
            # Its name then, because the suffix may decide how a file is read.
            content = _bytes(source)
            read = read_part(content, str(entry.name)) or read_document(content, str(entry.name))
            found = Exhibit.of_file(entry.role, str(entry.name), entry.sha256 or "", read)
        else:
            raise absent
        if any(
            getattr(found.entry, key) != getattr(entry, key)
            for key in ("sha256", "text_sha256", "characters", "removed")
        ):
            raise MissingInputError(f"{name} has the recorded bytes, but they do not give the recorded text.")
        return found.text

    def _corpus(self, corpus: RecordedCorpus, role: Role, inputs: list[RecordedInput]) -> dict[str, str]:
        entries = [entry for entry in inputs if (entry.origin, entry.role) == ("corpus", role)]
        wanted = sorted(corpus.files.values())
        path = next((p for p, found in zip(self.paths, self._hashes, strict=True) if sorted(found) == wanted), None)
        if path is None:
            changed = [name for name, sha256 in corpus.files.items() if sha256 not in self._files]
            cause = f"{changed[0]} is missing or has changed" if changed else "no folder has just its files"
            raise MissingInputError(f"The corpus {corpus.name} is not among the inputs: {cause}.")
        options = ReadOptions(
            target="author", text_column=corpus.text_column, author_column=corpus.author_column, people=corpus.people
        )
        documents = read_corpus(path, options)[0]
        taken = known_in(documents, corpus.author) if role == "known" else reference_in(documents, corpus.without)
        if [_identity(exhibit.entry) for exhibit in taken] != [*map(_identity, entries)]:
            raise MissingInputError(
                f"The corpus {corpus.name} has the recorded bytes, but does not give the recorded texts and authors."
            )
        return {exhibit.entry.text_sha256: exhibit.text for exhibit in taken}

    @cached_property
    def _sources(self) -> list[list[InputFile]]:
        return [sources_in(path) for path in self.paths]

    @cached_property
    def _hashes(self) -> list[list[str]]:
        return [[*map(sha256_of, sources)] for sources in self._sources]

    @cached_property
    def _files(self) -> dict[str, InputFile]:
        pairs = zip(self._hashes, self._sources, strict=True)
        return {sha256: source for pair in pairs for sha256, source in zip(*pair, strict=True)}

    @cached_property
    def _plain_texts(self) -> list[str]:
        texts = []
        for source in self._files.values():
            with suppress(WhowroteError):
                texts.append(decode_verbatim(_bytes(source), source.name))
        return texts

    @cached_property
    def _requests(self) -> list[dict[str, Any]]:
        requests = []
        for text in self._plain_texts:
            with suppress(ValueError, RecursionError):
                requests.append(json.loads(text))
        return [request for request in requests if isinstance(request, dict)]

    @cached_property
    def _strings(self) -> dict[str, str]:
        strings, unread = list(self._plain_texts), list[Any](self._requests)
        while unread:
            if isinstance(value := unread.pop(), str):
                strings.append(value)
            elif isinstance(value, list | dict):
                unread += value.values() if isinstance(value, dict) else value
        return {text_sha256(string): string for string in strings}


def _bytes(source: InputFile) -> bytes:
    with source.opener() as file:
        return file.read()


def _identity(entry: RecordedInput) -> tuple[object, ...]:
    return entry.candidate, entry.group, entry.text_sha256, entry.characters
