"""What the sender of a mail wrote, and nothing else."""

import re
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from whowrote.errors import InvalidInputError
from whowrote.formats.documents import Extracted, counted
from whowrote.formats.documents.quoting import without_quotes
from whowrote.formats.documents.signatures import without_signature
from whowrote.formats.documents.web_page import html_prose
from whowrote.formats.plain_text import decode_text

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# The standard library's header parser fails in all these ways on malformed mail.
_MALFORMED = (ValueError, LookupError, AttributeError, TypeError, RecursionError)


def parse_message(content: bytes) -> EmailMessage:
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        content = decode_text(content, "The mail").encode()
    try:
        return message_from_bytes(content.lstrip(), policy=policy.default)
    except _MALFORMED:
        raise InvalidInputError("The mail is damaged.") from None


def read_mail(content: bytes, name: str) -> Extracted:
    try:
        own = own_words(message := parse_message(content))
    except InvalidInputError as error:
        raise InvalidInputError(str(error).replace("The mail", name, 1)) from None
    return Extracted(own.text, ["mail headers"] * bool(len(message)) + own.removed)


def own_words(message: EmailMessage) -> Extracted:
    """The text is empty if the sender added nothing. Raises `InvalidInputError` for encrypted or damaged mail."""
    try:
        parts, attachments = _parts(message)
        bodies = [_body(part) for part in parts]
    except _MALFORMED:
        raise InvalidInputError("The mail is damaged.") from None
    text = "\n".join(body.text for body in bodies)
    if "-----BEGIN PGP MESSAGE-----" in text:
        raise InvalidInputError("The mail is encrypted. Save it decrypted.")
    lines, quoted = without_quotes(text.splitlines())
    lines, signed = without_signature(lines, _sender(message))
    removed = [*quoted, *signed, *(what for body in bodies for what in body.removed)]
    removed += [counted(attachments, "attachment")] * bool(attachments)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, lines))).strip()
    return Extracted(text, list(dict.fromkeys(removed)))


def _parts(part: EmailMessage) -> tuple[list[EmailMessage], int]:
    """The parts that make up the body, and how many others there are."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise InvalidInputError("The mail is encrypted. Save it decrypted.")
    if part.get_content_maintype() != "multipart":
        is_body = kind in ("text/plain", "text/html") and not part.is_attachment() and not part.get_filename()
        return ([part], 0) if is_body else ([], 1)
    if not part.is_multipart():
        raise InvalidInputError("The mail is damaged: its parts are missing.")
    found = [_parts(cast(EmailMessage, child)) for child in part.iter_parts()]
    bodies = [body for body, _ in found if any(each.get_payload(decode=True).strip() for each in body)]  # type: ignore[union-attr]
    # The first alternative is the plainest. Elsewhere, a picture may cut the body in two.
    chosen = bodies[:1] if kind == "multipart/alternative" else bodies
    return [each for body in chosen for each in body], sum(others for _, others in found)


def _body(part: EmailMessage) -> Extracted:
    text = decode_text(cast(bytes, part.get_payload(decode=True) or b""), "The mail", part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html_prose(text, "The mail", is_mail=True)
    if str(part.get_param("delsp")).lower() == "yes":
        # RFC 3676: the space before such a line break is not the writer's.
        text = re.sub(r"(?m)(?<!^--) \r?\n(?!>)", "", text)
    return Extracted(text, [])


def _sender(message: EmailMessage) -> str:
    try:
        # Cut first, because parsing a long list of addresses is slow.
        raw = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
        return str(policy.default.header_fetch_parse("From", str(raw)[:300]))
    except _MALFORMED:
        return ""
