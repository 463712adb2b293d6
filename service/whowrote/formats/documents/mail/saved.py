"""Mail in the forms that programs save it in, as the bytes of an Internet message."""

import re
from collections.abc import Mapping

from whowrote.formats.documents.mail.headers import saved_headers
from whowrote.formats.plain_text import decode_text

# Not every program escapes "From " in a body, so a mailbox's separator must look like one.
SEPARATOR = re.compile(
    rb"(?:\xef\xbb\xbf)?From (?:\S*\s*$|.{0,300}\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b.{0,40}\d:\d\d)", re.MULTILINE
)
HEAD_BYTES = 1 << 14
# How many attachments a converted message had.
ATTACHMENTS = "X-Attachments-Left-Out"

_FIELD = re.compile(rb"[A-Za-z][\w.-]{0,70}:")
_BY_SOFTWARE = re.compile(rb"^(?:Message-ID|Received|MIME-Version|Return-Path|Content-Type):", re.I | re.MULTILINE)
_NEVER_SHOWN = re.compile(rb"^(?:In-Reply-To|References|Content-[\w-]+|X-[\w-]+):", re.IGNORECASE | re.MULTILINE)
_FROM = re.compile(rb"^From:", re.IGNORECASE | re.MULTILINE)
_FROM_ADDRESS = re.compile(rb"^From:.{0,300}@", re.IGNORECASE | re.MULTILINE)
_HEAD_END = re.compile(rb"\n\r?\n")
_EMLX = re.compile(rb"(\d{1,10}) *\n(?=[\w-]+:)")
_EXCHANGE_TITLE = b"Microsoft Mail Internet Headers"


def is_outlook(content: bytes) -> bool:
    """Old Word files are in the same container, but have no message properties."""
    return content.startswith(b"\xd0\xcf\x11\xe0") and "__substg1.0_".encode("utf-16-le") in content


def is_mailbox(start: bytes) -> bool:
    first, _, rest = start.lstrip().partition(b"\n")
    return bool(SEPARATOR.match(first) and _FIELD.match(rest))


def is_message(start: bytes) -> bool:
    """Whether a file or a cell begins with a mail's headers."""
    start = start.removeprefix(b"\xef\xbb\xbf").lstrip()
    if emlx := _EMLX.match(start):
        start = start[emlx.end() :]
    head = _HEAD_END.split(start, 1)[0]
    if _FIELD.match(head) or head.startswith(_EXCHANGE_TITLE):
        marks = len(_BY_SOFTWARE.findall(head))
        if _FROM_ADDRESS.match(head) or marks + bool(_FROM.search(head)) > 1:
            return True
    return b":" in start[:2000] and saved_headers(start.decode(errors="replace").splitlines()) is not None


def internet_message(content: bytes) -> bytes:
    if is_outlook(content):
        from whowrote.formats.documents.mail.outlook import from_outlook

        return from_outlook(content)
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        content = decode_text(content, "The mail").encode()
    content = content.lstrip()
    if b"\n" not in content[:HEAD_BYTES]:
        content = content.replace(b"\r", b"\n")
    if emlx := _EMLX.match(content):
        # Apple Mail states the message's length, and puts its own notes after it.
        content = content[emlx.end() : emlx.end() + int(emlx[1])]
    head = _HEAD_END.split(content, 1)[0]
    is_raw = _BY_SOFTWARE.search(head) or _NEVER_SHOWN.search(head)
    if not is_raw and (saved := from_text(decode_text(content, "The mail"))):
        return saved
    return _without_strays(head) + content[len(head) :]


def from_text(text: str) -> bytes | None:
    """The message, if the text is a mail as a program shows or prints it."""
    if ":" not in text[:2000] or not saved_headers(text[:HEAD_BYTES].splitlines()):
        return None
    lines = text.splitlines()
    if not (found := saved_headers(lines)):
        return None
    fields = found.fields
    date = fields.get("sent") or fields.get("date")
    headers = {
        "From": fields["from"],
        "Date": date,
        "Subject": fields.get("subject"),
        "Reply-To": fields.get("reply-to"),
    }
    return message_of(headers, "\n".join(lines[found.end :]))


def message_of(headers: Mapping[str, str | None], body: str, subtype: str = "plain") -> bytes:
    head = "".join(f"{name}: {' '.join(value.split())}\n" for name, value in headers.items() if value)
    return f"{head}Content-Type: text/{subtype}; charset=utf-8\n\n{body}".encode(errors="replace")


def _without_strays(head: bytes) -> bytes:
    """A parser would take a stray line among the headers for the start of the body."""
    lines = head.split(b"\n")
    return b"\n".join(
        line
        for at, line in enumerate(lines)
        if _FIELD.match(line) or line[:1] in b" \t-" or not any(map(_FIELD.match, lines[at + 1 : at + 3]))
    )
