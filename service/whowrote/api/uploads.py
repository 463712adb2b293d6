"""Multipart uploads. A form is turned into the route's JSON body, so that both are validated and answered alike."""

import base64
import hashlib
import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar, get_type_hints

from flask import g
from flask_openapi import APIBlueprint
from flask_openapi.models import MediaType, RequestBody
from pydantic import BaseModel
from werkzeug.datastructures import FileStorage, MultiDict

from whowrote.analysis.answers import Extraction
from whowrote.api.schemas.common import Rejected
from whowrote.errors import InvalidInputError, LimitError, WhowroteError
from whowrote.formats.corpora.chats import find_sender, part_name, read_senders, who_is_in
from whowrote.formats.documents import Extracted, read_document
from whowrote.server.flask_internals import last_post

MULTIPART = "multipart/form-data"
_LONGEST_NAME = 1000
# A zipped chat may unpack to this many times the limit on a body, since most of an export is not text.
_UNPACKED_TIMES = 4
_View = TypeVar("_View", bound=Callable[..., Any])


@dataclass(frozen=True)
class UploadedFile:
    part: str
    name: str
    sha256: str
    outcome: Extracted | WhowroteError
    sender: str | None = None
    content: bytes = b""

    def shown(self) -> dict[str, Any]:
        """The fields of `Extraction` for this file alone."""
        return vars(self.outcome) if isinstance(self.outcome, Extracted) else {}


@dataclass(frozen=True)
class Files:
    """Parts called `part` fill the body's `field` with a list of texts. Subclasses give it another shape."""

    part: str
    field: str
    is_required: bool = True
    description: ClassVar[str] = "Each file is one text."

    def takes(self, part: str) -> bool:
        return part == self.part

    def fills(self) -> set[str]:
        return {self.field}

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        return {self.field: _texts(files)}

    def of_chat(self, name: str, senders: dict[str, UploadedFile]) -> list[UploadedFile]:
        """What stands for a chat of several people, who are never pooled as one writer."""
        raise InvalidInputError(f"{name} is {who_is_in(senders)}. This field takes the words of one writer.")


class Pooled(Files):
    description = "One document, or several by one writer, which are pooled as `texts`."

    def fills(self) -> set[str]:
        return {self.field, "texts"}

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        return {self.field: _texts(files)[0]} if len(files) == 1 else {"texts": _texts(files)}


class BySender(Pooled):
    description = f"{Pooled.description} A chat is answered for each sender."

    def of_chat(self, name: str, senders: dict[str, UploadedFile]) -> list[UploadedFile]:
        return [*senders.values()]


class Batch(Files):
    description = "Each file is a document whose id is its name. An unreadable one gets an `error`."

    def takes(self, part: str) -> bool:
        return part in (self.part, self.field)

    def of_chat(self, name: str, senders: dict[str, UploadedFile]) -> list[UploadedFile]:
        return [*senders.values()]

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        return {
            self.field: [
                {"id": file.name, "text": file.outcome.text}
                if isinstance(file.outcome, Extracted)
                else Rejected(file.name, file.outcome)
                for file in files
            ]
        }


class ByName(Files):
    """Parts called `PART.NAME` fill a map from each name to its texts."""

    def takes(self, part: str) -> bool:
        return part.startswith(f"{self.part}.")

    def of_chat(self, name: str, senders: dict[str, UploadedFile]) -> list[UploadedFile]:
        """The sender whom the part names or, if it names none of them, each under their own name."""
        if named := find_sender(senders, next(iter(senders.values())).part.removeprefix(f"{self.part}.")):
            return [senders[named]]
        return [replace(file, part=f"{self.part}.{sender}") for sender, file in senders.items()]

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        named: dict[str, list[UploadedFile]] = {}
        for file in files:
            named.setdefault(file.part.removeprefix(f"{self.part}."), []).append(file)
        return {self.field: {name: _texts(own) for name, own in named.items()}}


class Unread(Files):
    """The route reads the files itself, all together."""

    description = "One file, or the files of a folder, each named by its path."

    def body(self, files: Sequence[UploadedFile]) -> dict[str, Any]:
        return {self.field: [{"name": file.name, "content": base64.b64encode(file.content)} for file in files]}


@dataclass(frozen=True)
class UploadForm:
    shapes: tuple[Files, ...]
    options: dict[str, dict[str, Any]]

    def read(
        self, fields: MultiDict[str, str], files: MultiDict[str, FileStorage], most_characters: int
    ) -> dict[str, Any]:
        """The form as a JSON body."""
        parts = [(part, file) for part, file in files.items(multi=True) if not _is_unset(file)]
        g.inline_texts = inline = self._inline(fields)
        self._check_parts(list(fields), [part for part, _ in parts], set(inline))
        body = {key: self.option(key, values) for key, values in fields.lists()} | inline
        g.uploads, most_bytes = [], _UNPACKED_TIMES * most_characters
        left = most_characters
        for part, file in parts:
            read = _read(part, file, next(shape for shape in self.shapes if shape.takes(part)), most_bytes)
            g.uploads += read
            if (left := left - sum(len(each.shown().get("text", "")) for each in read)) < 0:
                raise LimitError(
                    "The files hold more text than WHOWROTE_MAX_BODY_BYTES allows. Send fewer.",
                    part,
                    (most_characters, "characters"),
                )
        g.uploads_by_field = {shape.field: [u for u in g.uploads if shape.takes(u.part)] for shape in self.shapes}
        for shape in self.shapes:
            if own := g.uploads_by_field[shape.field]:
                body |= shape.body(own)
        return body

    def _inline(self, fields: MultiDict[str, str]) -> dict[str, Any]:
        """The fields of texts that hold their JSON list or object, in place of files."""
        filled = (key for shape in self.shapes for key in shape.fills() if key in fields)
        parsed = {key: self.option(key, fields.getlist(key)) for key in filled if len(fields.getlist(key)) == 1}
        return {key: value for key, value in parsed.items() if isinstance(value, list | dict)}

    def _check_parts(self, keys: list[str], parts: list[str], inline: set[str]) -> None:
        for key in keys:
            if key not in inline and any(shape.takes(key) or key in shape.fills() for shape in self.shapes):
                raise InvalidInputError(f"In a form, texts come as files with names: {self._usage()}.", key)
        for part in parts:
            if not any(shape.takes(part) for shape in self.shapes):
                raise InvalidInputError(f"This field takes no file. Send {self._usage()}.", part)
        for shape in self.shapes:
            has_files, as_json = any(map(shape.takes, parts)), shape.fills() & inline
            if has_files and as_json:
                raise InvalidInputError("Send these texts as files or as JSON, and not as both.", min(as_json))
            if shape.is_required and not has_files and not as_json:
                raise InvalidInputError(
                    f"A file is missing, or the form is malformed. Send {self._usage()}.", shape.part
                )

    def _usage(self) -> str:
        return " and ".join(
            f"{'' if s.is_required else 'any '}`{s.part}{'.NAME' if isinstance(s, ByName) else ''}=@PATH`"
            for s in self.shapes
        )

    def option(self, key: str, values: list[str]) -> Any:
        kind = self.options.get(key, {}).get("type")
        if kind == "array" and not (len(values) == 1 and values[0].lstrip().startswith("[")):
            return values if values != [""] else None
        if len(values) > 1:
            raise InvalidInputError("The form has this field more than once.", key)
        if kind == "string" or not values[0]:
            return values[0] or None
        try:
            return json.loads(values[0].lower() if kind == "boolean" else values[0])
        except (ValueError, RecursionError):
            # Validation then says what the field takes.
            return values[0]

    def schema(self) -> dict[str, Any]:
        file = {"type": "string", "format": "binary"}
        named = [shape for shape in self.shapes if isinstance(shape, ByName)]
        files = {
            shape.part: {"type": "array", "items": file, "minItems": 1, "description": shape.description}
            for shape in self.shapes
            if shape not in named
        }
        notes = "".join(f" Send the files of each name as `{shape.part}.NAME`." for shape in named)
        return {
            "type": "object",
            "description": f"Files are txt, docx, pdf, html, TEI, eml or chat exports.{notes}",
            "properties": files | self.options,
            "required": [*files],
            "additionalProperties": file if named else False,
        }


def takes_files(routes: APIBlueprint, *shapes: Files) -> Callable[[_View], _View]:
    """Put above `@routes.post`, to let the route take a form as well as JSON, and to say so in OpenAPI."""

    def mark(view: _View) -> _View:
        model: type[BaseModel] = get_type_hints(view)["body"]
        described = model.model_json_schema(ref_template="#/components/schemas/{model}")
        filled = {field for shape in shapes for field in shape.fills()}
        options = {key: not_null(field) for key, field in described["properties"].items() if key not in filled}
        form = inspect.unwrap(view).upload_form = UploadForm(shapes, options)
        schema = form.schema()
        schema["required"] += [key for key in described.get("required", ()) if key in options]
        operation = last_post(routes)
        operation.requestBody = json_or_form(operation.requestBody.content, schema)
        return view

    return mark


def json_or_form(as_json: dict[str, MediaType], form_schema: dict[str, Any]) -> RequestBody:
    content = as_json | {MULTIPART: MediaType.model_validate({"schema": form_schema})}
    # openapi-python-client writes a module that fails to import if a body of two media types is required.
    return RequestBody(description="Send either JSON or a form with files.", content=content, required=False)


def form_of(view: Callable[..., Any]) -> UploadForm | None:
    return getattr(inspect.unwrap(view), "upload_form", None)


def uploads(field: str | None = None) -> list[UploadedFile]:
    """This request's files in order, unreadable ones too: all, or those for one field of the body. None for JSON."""
    found: list[UploadedFile] = g.get("uploads", []) if field is None else g.get("uploads_by_field", {}).get(field, [])
    return found


def extraction(field: str | None = None) -> dict[str, Any]:
    """The fields of `Extraction` for this request. `field` is the one whose text the spans index."""
    if not (files := uploads()):
        return {}
    indexed = uploads(field) if field else []
    read = [(file.name, file.outcome.text) for file in indexed if isinstance(file.outcome, Extracted)]
    shown = Extraction(
        removed=[
            f"{file.name}: {what}" if len(files) > 1 else what
            for file in files
            for what in file.shown().get("removed", ())
        ],
        skipped=[str(file.outcome) for file in files if isinstance(file.outcome, WhowroteError)] or None,
    )
    if len(indexed) == 1:
        shown.text = read[0][1]
    elif indexed:
        shown.files, shown.texts = [name for name, _ in read], [text for _, text in read]
    return dict(shown)


def not_null(field: dict[str, Any]) -> dict[str, Any]:
    """A form leaves a field out where JSON may have null."""
    choices: list[dict[str, Any]] = [choice for choice in field.get("anyOf", ()) if choice != {"type": "null"}]
    if len(choices) != 1:
        return field
    return choices[0] | {
        key: value for key, value in field.items() if key not in ("anyOf", "title") and value is not None
    }


def _is_unset(file: FileStorage) -> bool:
    """A browser sends this for a file input that was left empty."""
    is_unset = not file.filename and not file.stream.read(1)
    file.stream.seek(0)
    return is_unset


def _read(part: str, file: FileStorage, shape: Files, most_bytes: int) -> list[UploadedFile]:
    """A chat counts as a file for each sender."""
    name, content = (file.filename or part)[-_LONGEST_NAME:], file.read()
    sha256 = hashlib.sha256(content).hexdigest()
    if isinstance(shape, Unread):
        return [UploadedFile(part, name, sha256, Extracted("", []), content=content)]
    outcome: Extracted | WhowroteError
    try:
        if senders := {
            sender: UploadedFile(part, part_name(name, sender), sha256, words, sender)
            for sender, words in read_senders(content, name, most_bytes).items()
        }:
            return shape.of_chat(name, senders) if len(senders) > 1 else [*senders.values()]
        outcome = read_document(content, name)
    except WhowroteError as error:
        outcome = type(error)(str(error), part)
    return [UploadedFile(part, name, sha256, outcome)]


def _texts(files: Sequence[UploadedFile]) -> list[str]:
    """Unreadable files are skipped, which `extraction` reports, unless nothing else is left."""
    errors = [file.outcome for file in files if isinstance(file.outcome, WhowroteError)]
    if len(errors) == len(files):
        raise type(errors[0])(" ".join(map(str, errors)), errors[0].field)
    return [file.outcome.text for file in files if isinstance(file.outcome, Extracted)]
