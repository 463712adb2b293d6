"""Chat exports, as a corpus by sender or as each sender's words."""

import codecs
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.corpora.chats.exports import read_export, slack_users
from whowrote.formats.corpora.chats.messages import Chat, by_sender, pooled
from whowrote.formats.corpora.chats.tables import read_table
from whowrote.formats.corpora.chats.whatsapp import read_whatsapp, stamp_of
from whowrote.formats.corpora.tables import TABLES
from whowrote.formats.documents import Extracted, counted, phrases
from whowrote.formats.files import Budget, InputFile, open_zip, zip_files
from whowrote.formats.plain_text import decode_text
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.records import folded
from whowrote.learning.data.corpus import CorpusDocument

MOST_SENDERS = 1000

_SENDERS_SHOWN, _START_BYTES = 20, 1 << 14
_KINDS = ("", ".txt", ".text", ".log", ".json", ".xml")
_SMS = re.compile(r"\s*+(?:<[?!][^>]*+>\s*+)*+<smses\b")
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_SLACK_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SLACK_LISTS = re.compile(r"(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|lists)\.json")


@dataclass(frozen=True)
class Chats:
    """The chats among some files, as one, and the files that are no part of any."""

    chat: Chat | None
    others: list[InputFile]

    def documents(self, options: ReadOptions, reading: Reading) -> Iterator[CorpusDocument]:
        if self.chat:
            reading.layout = self.chat.layout
            reading.removed = dict(Counter(reading.removed) + self.chat.removed)
            yield from pooled(self.chat.messages, options.people)


def find_chats(files: list[InputFile], options: ReadOptions, reading: Reading, is_pooled: bool = False) -> Chats:
    names: dict[str, str] = {}
    for file in files:
        if file.path.name in ("users.json", "org_users.json"):
            with suppress(InvalidInputError):
                names |= slack_users(_json(file))
    whole, others = Chat(""), []
    for file in files:
        try:
            chat = read_table(file, options, reading, is_pooled) if file.kind in TABLES else _chat(file, names)
        except InvalidInputError as error:
            if len(files) == 1:
                raise
            reading.skip(file.name, error)
            continue
        if chat is None:
            others.append(file)
            continue
        whole.layout = chat.layout if whole.layout in ("", chat.layout) else "chats"
        whole.messages += chat.messages
        whole.removed += chat.removed
        whole.attachments |= chat.attachments
        if not chat.messages and chat.layout != "Slack":
            reading.skip(file.name, "is a chat with no words of any sender's own.")
    if not whole.layout:
        return Chats(None, others)
    others = [file for file in others if not _SLACK_LISTS.fullmatch(file.path.name)]
    whole.removed += Counter({"attached files": sum(file.path.name in whole.attachments for file in others)})
    return Chats(whole, [file for file in others if file.path.name not in whole.attachments])


def _chat(file: InputFile, slack_names: Mapping[str, str]) -> Chat | None:
    if file.kind not in _KINDS:
        return None
    start = _start(file)
    if _SMS.match(start):
        from whowrote.formats.corpora.chats.sms import read_sms

        return read_sms(decode_text(file.read(), file.name), file.name)
    is_day = bool(_SLACK_DAY.fullmatch(file.path.name))
    if _JSON.match(start):
        channel = str(file.path.parent) if is_day and "/" in file.name else file.name
        try:
            return read_export(_json(file), file.name, channel, slack_names)
        except InvalidInputError:
            if '"from_id"' in start or is_day:
                raise
            return None
    if is_day and start.strip() == "[]":
        return Chat("Slack")
    stamp = stamp_of(start)
    return read_whatsapp(decode_text(file.read(), file.name), file.name, stamp) if stamp else None


def _start(file: InputFile) -> str:
    """Good enough to tell the kind of file by. A damaged one is left for its own reader to report."""
    start = b""
    with suppress(InvalidInputError), file.open() as stream:
        start = stream.read(_START_BYTES)
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return start.decode("utf-16" if is_wide else "utf-8-sig", "replace").replace("\0", "")


def _json(file: InputFile) -> object:
    try:
        return json.loads(decode_text(file.read(), file.name))
    except (ValueError, RecursionError):
        raise InvalidInputError(f"{file.name} is damaged or cut short: it is not valid JSON.") from None


def read_senders(content: bytes, name: str, most_bytes: int | None = None) -> dict[str, Extracted]:
    """Each sender's words, a message a line, with what was removed from the whole chat. Empty if it is no chat."""
    options, reading = ReadOptions(), Reading()
    source = InputFile(name, lambda: io.BytesIO(content), Budget(most_bytes or options.max_unpacked_bytes))
    if source.kind == ".zip":
        with open_zip(io.BytesIO(content), name, source.budget) as archive:
            found = find_chats([*zip_files(archive, source.budget)], options, reading)
    else:
        found = find_chats([source], options, reading, is_pooled=True)
    if not found.chat:
        return {}
    unread = len(found.others) + len(reading.skipped) + reading.more_skipped
    removed = phrases(found.chat.removed + Counter({"files or rows that are no readable part of the chat": unread}))
    if not (senders := by_sender(found.chat.messages)):
        raise InvalidInputError(f"{name} is a chat with no words of any sender's own.")
    if len(senders) > MOST_SENDERS:
        raise LimitError(f"{name} has more than the limit of {MOST_SENDERS:,} senders. Score it as a corpus.")
    return {sender: Extracted("\n".join(m.text for m in own), removed) for sender, own in senders.items()}


def find_sender(senders: Mapping[str, object], wanted: str) -> str | None:
    return next((sender for sender in senders if folded(sender) == folded(wanted)), None)


def who_is_in(senders: Mapping[str, object]) -> str:
    """Such as "a chat of 2 senders: Ann, Bo"."""
    more = ", and others" * (len(senders) > _SENDERS_SHOWN)
    return (
        f"a chat of {counted(len(senders), 'sender')}: {', '.join(s[:80] for s in [*senders][:_SENDERS_SHOWN])}{more}"
    )


def part_name(name: str, sender: str) -> str:
    """What one sender's words go by, in results and in evidence."""
    return f"{name}#{sender}"


def read_part(content: bytes, part: str) -> Extracted | None:
    """The words that `part_name` named."""
    for mark in re.finditer("#", part):
        with suppress(InvalidInputError):
            if found := read_senders(content, part[: mark.start()]).get(part[mark.end() :]):
                return found
    return None
