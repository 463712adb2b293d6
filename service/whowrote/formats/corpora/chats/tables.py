"""Tables with a message a row, as from Teams or Discord."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

from whowrote.errors import InvalidInputError
from whowrote.formats.corpora.chats.messages import FORWARD, MEDIA, QUOTATION, SYSTEM, Chat, day_of
from whowrote.formats.corpora.chats.whatsapp import DATE
from whowrote.formats.corpora.tables import records
from whowrote.formats.files import InputFile
from whowrote.formats.reading import Reading, ReadOptions
from whowrote.formats.records import row_labels, text_names

_SENDERS = (
    "sender",
    "sendername",
    "senderdisplayname",
    "from",
    "fromname",
    "fromuserdisplayname",
    "sentby",
    "remitente",
)
# Corpora of posts and essays have these columns too, with a date, and their rows are documents.
_WRITERS = ("author", "authorname", "user", "username", "displayname", "writer")
_TIMES = (
    "date",
    "datetime",
    "timestamp",
    "createddatetime",
    "createdat",
    "sent",
    "sentat",
    "datesent",
    "time",
    "fecha",
)
_CONVERSATIONS = ("conversation", "conversationid", "chat", "chatid", "chatname", "channel", "channelid", "channelname")
_SYSTEM_TYPE = re.compile(r"system|event|threadactivity|control|service|join|pin|call", re.IGNORECASE)
_NOTICE = re.compile(r"\A(?:Joined the server\.|Pinned a message\.|Started a call.{0,40}|<systemEventMessage/>)\Z")
_STUB = re.compile(r"\A(?:<Media omitted>|\[(?:image|photo|video|file|sticker|attachment|gif)\])\Z", re.IGNORECASE)
_HTML = re.compile(r"\s*<(?:p|div|span|blockquote|attachment|at|img)\b")
_RAW_MAIL = re.compile(r"(?:[\w-]+: [^\n]*\n){3}")
_DAY = re.compile(DATE)


def read_table(source: InputFile, options: ReadOptions, reading: Reading, is_pooled: bool) -> Chat | None:
    """If the table `is_pooled` by writer anyway, as for a profile, any column of writers makes it a chat."""
    names = (*text_names(options), *(() if options.text_column else ("body.content", "message text", "message body")))
    header: dict[str, str] = {}
    # The reader of ordinary tables reports any fault.
    with suppress(InvalidInputError):
        header = next(records(source, names, Reading()), ("", {}))[1]
    if any(_RAW_MAIL.match(header.get(name, "")) for name in names):
        return None
    if not (_is_chat(columns := _columns(header)) or (is_pooled and _first(columns, (*_SENDERS, *_WRITERS)))):
        return None
    if options.author_column and options.author_column not in header:
        return None
    chat = Chat("chat table")
    for _, fields in records(source, names, reading):
        text = fields.pop(next(name for name in names if name in fields))
        labels = row_labels(fields, options, Reading())
        sender = (labels.get("author", labels.get(_first(columns, (*_SENDERS, *_WRITERS)))) or "").strip()
        _add_row(chat, source.name, sender, text, {key: labels[key] or "" for key in fields})
    return chat


def _columns(fields: Mapping[str, str]) -> dict[str, str]:
    return {re.sub(r"[\W_]", "", key): key for key in fields}


def _first(columns: Mapping[str, str], names: Collection[str]) -> str:
    return next((columns[name] for name in names if name in columns), "")


def _is_chat(columns: Mapping[str, str]) -> bool:
    """Rows that have a subject are mails, and a caller matches answers to rows that have an id."""
    if {"authorid", "author", "date", "content"} <= columns.keys():
        return True
    has_sender = bool(_first(columns, _SENDERS)) and "author" not in columns
    if _first(columns, _CONVERSATIONS):
        return has_sender or bool(_first(columns, _WRITERS) and _first(columns, _TIMES) and "id" not in columns)
    return has_sender and bool(_first(columns, _TIMES)) and columns.keys().isdisjoint(("subject", "id"))


def _add_row(chat: Chat, name: str, sender: str, text: str, fields: dict[str, str]) -> None:
    columns = _columns(fields)
    account, time, conversation, kind, attached = (
        fields.pop(_first(columns, names), "").strip()
        for names in (
            ("authorid", "senderid", "userid"),
            _TIMES,
            _CONVERSATIONS,
            ("messagetype", "type"),
            ("attachments",),
        )
    )
    if _SYSTEM_TYPE.search(kind) or sender.lower() == "system":
        chat.removed[SYSTEM] += 1
    elif fields.get(_first(columns, ("forwarded", "isforwarded")), "").lower() in ("true", "yes", "1"):
        chat.removed[FORWARD] += 1
    else:
        chat.removed[MEDIA] += attached not in ("", "[]")
        text = chat.cut(_STUB, chat.cut(_NOTICE, text.strip(), SYSTEM), MEDIA)
        labels = {key: cell.strip() for key, cell in fields.items() if cell.strip() and key not in ("id", "weight")}
        place = f"{name}[{conversation}]" if conversation else name
        chat.add(place, _day(time), sender, _unmarked(text, chat) if _HTML.match(text) else text, account, labels)


def _day(time: str) -> str:
    if re.fullmatch(r"\d{9,13}(\.\d+)?", time):
        return day_of(time, 1000 if float(time) > 1e11 else 1)
    return found[0] if (found := _DAY.search(time[:100])) else ""


def _unmarked(text: str, chat: Chat) -> str:
    """Teams keeps a message as HTML."""
    from bs4 import BeautifulSoup

    from whowrote.formats.documents.markup import tidy

    page = BeautifulSoup(re.sub(r"</p>|</div>|<br ?/?>", r"\n\g<0>", text), "lxml")
    for kind, tags in (QUOTATION, ["blockquote"]), (MEDIA, ["attachment", "img"]):
        found = page.find_all(tags)
        chat.removed[kind] += bool(found)
        for element in found:
            element.extract()
    return tidy(page.get_text())
