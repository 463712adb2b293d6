"""Many mails as documents: who sent each, which are copies, and which belong to one thread."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from email.errors import MessageError
from email.header import decode_header, make_header
from email.parser import HeaderParser

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import DOCUMENT_SUFFIXES
from whowrote.formats.documents.mail import own_words, parse_message
from whowrote.formats.documents.mail.saved import HEAD_BYTES, SEPARATOR, internet_message, is_mailbox, is_message
from whowrote.formats.files import LARGEST_FILE, InputFile, decoded_line
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.learning.data.corpus import CorpusDocument

MAILBOXES = (".mbox", ".mbx")
MESSAGES = (".eml", ".emlx", ".msg")

_MAIL_FOLDER = re.compile(
    r"inbox|outbox|_?(sent|deleted)([ _](items|mail|messages))?|archives?|drafts|trash|all mail|cur|new|.*\.(mbox|sbd)"
    r"|posteingang|gesendete (elemente|objekte)|bandeja de entrada|(elementos )?enviados|boîte de réception",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[\w.!#$%&*+/=?^`{|}~-][\w.!#$%&'*+/=?^`{|}~-]{0,99}@[\w-]+(?:\.[\w-]+)*")
_ESCAPED = re.compile(rb">+From ")
_HEADER_END = re.compile(rb"\n\r?\n")
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_PREFIXES = re.compile(r"(?:\s*(?:(?:re|fwd?|aw|wg|rv|sv|tr)\s*(?:\[\d+\])?\s*:|\[[^\]]*\]))*", re.IGNORECASE)
# Two mails of "Thanks!" are two mails; a longer text sent twice is a copy.
_WORDS_OF_A_COPY = 20


class _Mailbox(InputFile):
    kind = ".mbox"


class _Message(InputFile):
    kind = ".eml"


def recognised(source: InputFile) -> InputFile:
    """The file, with the `kind` of mail if it begins as mail does. Mail programs give their files no useful suffix."""
    is_named = source.kind in DOCUMENT_SUFFIXES or source.kind in (*MAILBOXES, ".csv", ".tsv", ".jsonl", ".ndjson")
    if is_named and source.kind not in ("", ".txt", ".text"):
        return source
    try:
        with source.open() as file:
            start = file.read(HEAD_BYTES)
    except InvalidInputError:
        return source  # It is reported when it is read.
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.decode("utf-16", "replace").encode()
    kind = _Mailbox if is_mailbox(start) else _Message if is_message(start) else None
    return kind(source.name, source.opener, source.budget) if kind else source


def is_text_file(source: InputFile) -> bool:
    """Whether this is one mail saved as text, which a person may have named and filed as any other text."""
    return isinstance(source, _Message) and ".txt" in source.name.lower()[-8:]


def lies_in_mail_store(source: InputFile) -> bool:
    """Whether a mail's folders are a mail program's, which name the mailbox's owner and not the writer."""
    if source.kind not in (*MAILBOXES, *MESSAGES):
        return False
    is_stored = source.kind == ".emlx" or (isinstance(source, _Message) and not is_text_file(source))
    return is_stored or any(map(_MAIL_FOLDER.fullmatch, source.path.parts[:-1]))


class Mail:
    """Reads the headers of all `sources` first, because a late reply can join two threads."""

    def __init__(self, sources: Iterable[InputFile], options: ReadOptions, reading: Reading) -> None:
        self._people, self._reading = options.people, reading
        self._parents: dict[bytes, bytes] = {}
        self._seen: set[bytes] = set()
        self._unmapped: set[str] = set()
        self._copies = 0
        for source in sources:
            # A damaged file is reported when its documents are asked for.
            with suppress(InvalidInputError):
                for _, content in _messages(source):
                    with suppress(InvalidInputError, LimitError):
                        self._join(_links(_headers(internet_message(content))))

    def documents(self, source: InputFile) -> Iterator[CorpusDocument]:
        for name, content in _messages(source):
            if read := self._read(name, content):
                text, headers, removed = read
                keys = self._keys(headers)
                if not self._is_copy(keys.get("author", ""), text, headers):
                    self._reading.count_removed(removed)
                    yield CorpusDocument(name, text, keys)

    def in_cells(self, rows: Iterable[CorpusDocument]) -> Iterator[CorpusDocument]:
        """The rows, with the sender's words in place of each raw mail. A row's own labels win."""
        for row in rows:
            if not is_message(row.text[:HEAD_BYTES].encode(errors="replace")):
                yield row
            elif read := self._read(row.id, row.text.encode(errors="replace")):
                text, headers, removed = read
                keys = self._keys(headers)
                # Rows are read once, so a thread goes by what all its mails share: the subject.
                if links := _links(headers):
                    keys["thread"] = links[-1].hex()
                keys |= row.keys
                if not self._is_copy(keys.get("author", ""), text, headers):
                    self._reading.count_removed(["mail headers", *removed])
                    yield replace(row, text=text, keys=keys)

    def _read(self, name: str, content: bytes) -> tuple[str, dict[str, str], list[str]] | None:
        """The sender's words, the headers and what was removed."""
        try:
            content = internet_message(content)
            own = own_words(parse_message(content))
        except (InvalidInputError, LimitError) as error:
            self._reading.skip(name, error)
            return None
        headers = _headers(content)
        if not own.text:
            self._reading.skip(name, "has no words of the sender's own." if headers else "is empty, or not mail.")
            return None
        return own.text, headers, own.removed

    def report(self) -> None:
        if self._copies:
            self._reading.note(f"Duplicate mails dropped: {self._copies:,}.")
        if self._people and self._unmapped:
            some = ", ".join(sorted(self._unmapped)[:10])
            self._reading.note(f"Senders not in the map of people ({len(self._unmapped):,}) go by address: {some}.")

    def _keys(self, headers: dict[str, str]) -> dict[str, str]:
        keys = {}
        if sender := _sender(headers):
            keys["author"] = self._people.get(sender, sender)
            if sender not in self._people:
                self._unmapped.add(sender)
        if links := _links(headers):
            keys["thread"] = self._root(links[0]).hex()
        return keys

    def _is_copy(self, author: str, text: str, headers: dict[str, str]) -> bool:
        words = text.split()
        date = headers.get("date", "") if len(words) < _WORDS_OF_A_COPY else ""
        marks = {_digest(f"{author}\n{date}\n{' '.join(words)}")}
        if message_id := headers.get("message-id"):
            marks.add(_digest(f"{author}\n{message_id}\n{headers.get('date')}"))
        is_copy = not self._seen.isdisjoint(marks)
        self._seen |= marks
        self._copies += is_copy
        return is_copy

    def _join(self, links: list[bytes]) -> None:
        roots = {self._root(link) for link in links}
        self._parents.update(dict.fromkeys(roots, min(roots, default=b"")))

    def _root(self, link: bytes) -> bytes:
        while (parent := self._parents.get(link, link)) != link:
            self._parents[link] = self._parents[parent]
            link = parent
        return link


def _messages(source: InputFile) -> Iterator[tuple[str, bytes]]:
    if source.kind not in MAILBOXES:
        yield source.name, source.read()
        return
    number, message = 0, bytearray()
    for line in source.byte_lines():
        if line.startswith((b"From ", b"\xef")) and SEPARATOR.match(line):
            if number:
                yield f"{source.name}#{number}", bytes(message)
            number, message = number + 1, bytearray()
        elif number:
            message += line[1:] if _ESCAPED.match(line) else line
            if len(message) > LARGEST_FILE:
                raise LimitError(f"{source.name} holds a mail past the limit of {LARGEST_FILE >> 20} MB.")
        elif line.strip(b"\xef\xbb\xbf \t\r\n"):
            raise InvalidInputError(f'{source.name} is not an mbox, which begins with a "From " line.')
    if not number:
        raise InvalidInputError(f"{source.name} is empty.")
    yield f"{source.name}#{number}", bytes(message)


def _headers(content: bytes) -> dict[str, str]:
    """By the lenient parser, which takes any malformed address."""
    head = _HEADER_END.split(content.lstrip(), 1)[0]
    headers = HeaderParser().parsestr(decoded_line(head).lstrip()).items()
    return {name.lower(): " ".join(str(value).split()) for name, value in reversed(headers)}


def _sender(headers: dict[str, str]) -> str:
    name, address = _mailbox(headers.get("from", ""))
    # A mailing list may send everybody's mail from its own address, as "Ann via List".
    if " via " in name:
        original = _mailbox(headers.get("x-original-from") or headers.get("reply-to", ""))[1]
        return original if original not in ("", address) else name.partition(" via ")[0].strip("' ")
    return address or name


def _mailbox(header: str) -> tuple[str, str]:
    """A name and an address. Archives write "ann at example.org"; Outlook writes "Lee, Ann <...>" without quotes."""
    header = _unencoded(header[:1000])
    if "@" not in header:
        header = re.sub(r"(?<=\S) (?:at|en) (?=[\w-]+\.\w)", "@", header, count=1)
    # A name may itself look like an address, so one in brackets comes first.
    bracketed = re.findall(r"<([^<>]+)>", header)
    if address := _ADDRESS.search(bracketed[-1] if bracketed else re.sub(r'"[^"]*"(?=.*@)', "", header)):
        name = re.sub(r"(?i)mailto:|smtp:|[<>\[\]()]", "", header.replace(address[0], ""))
        return name.strip('" '), address[0].lower()
    return header.partition("<")[0].strip('" '), bracketed[-1].strip().lower() if bracketed else ""


def _links(headers: dict[str, str]) -> list[bytes]:
    """What a mail shares with others of its thread."""
    ids = _MESSAGE_ID.findall(" ".join(headers.get(name, "") for name in ("message-id", "in-reply-to", "references")))
    subject = " ".join(_PREFIXES.sub("", _unencoded(headers.get("subject", "")), count=1).casefold().split())
    return [_digest(link) for link in [*ids, subject] if link not in ("", "(no subject)")]


def _unencoded(header: str) -> str:
    try:
        return str(make_header(decode_header(header[:1000])))
    except (MessageError, LookupError, ValueError):
        return header


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
