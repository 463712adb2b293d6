"""What the sender of a mail wrote, and nothing else."""

import re
from email.message import EmailMessage
from typing import cast

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents import Extracted, counted
from whowrote.formats.documents.mail.saved import ATTACHMENTS, HEAD_BYTES, from_text, internet_message, is_mailbox
from whowrote.formats.plain_text import decode_text

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# The standard library's header parser fails in all these ways on malformed mail.
_MALFORMED = (ValueError, LookupError, AttributeError, TypeError, RecursionError)


def parse_message(content: bytes) -> EmailMessage:
    from email import message_from_bytes, policy

    content = internet_message(content)
    try:
        return message_from_bytes(content, policy=policy.default)
    except _MALFORMED:
        raise InvalidInputError("The mail is damaged.") from None


def read_mail(content: bytes, name: str) -> Extracted:
    if is_mailbox(content[:HEAD_BYTES]) and _holds_several(content):
        raise InvalidInputError(
            f"{name} is a mailbox, not one document. Give it as a corpus, or save one mail as .eml."
        )
    try:
        own = own_words(message := parse_message(content))
    except (InvalidInputError, LimitError) as error:
        raise type(error)(str(error).replace("The mail", name, 1)) from None
    return Extracted(own.text, ["mail headers"] * bool(len(message)) + own.removed)


def _holds_several(mailbox: bytes) -> bool:
    starts = (found.end() for found in re.finditer(rb"\n\r?\n(?=From )", mailbox))
    return any(is_mailbox(mailbox[start : start + 500]) for start in starts)


def if_saved_mail(extracted: Extracted, name: str) -> Extracted:
    """The sender's words if the text is a saved or printed mail, and otherwise the text as it is."""
    if not (message := from_text(extracted.text)):
        return extracted
    own = read_mail(message, name)
    return Extracted(own.text, extracted.removed + own.removed)


def own_words(message: EmailMessage) -> Extracted:
    """The text is empty if the sender added nothing. Raises `InvalidInputError` for encrypted or damaged mail."""
    # Every document is checked for being a mail, and few need the many patterns of these.
    from whowrote.formats.documents.mail.boilerplate import without_armour, without_boilerplate
    from whowrote.formats.documents.mail.quoting import without_quotes
    from whowrote.formats.documents.mail.signatures import without_signature

    try:
        parts, attachments = _parts(message)
        bodies = [_body(part) for part in parts]
    except _MALFORMED:
        raise InvalidInputError("The mail is damaged.") from None
    text = "\n".join(body.text for body in bodies)
    if "-----BEGIN PGP MESSAGE-----" in text:
        raise InvalidInputError("The mail is encrypted. Save it decrypted.")
    lines, armour = without_armour(text.splitlines())
    lines, quoted = without_quotes(lines)
    lines, added = without_boilerplate(lines)
    lines, signed = without_signature(lines, _sender(message))
    removed = [*armour, *quoted, *signed, *added, *(what for body in bodies for what in body.removed)]
    stated = str(message.get(ATTACHMENTS, ""))[:9]
    attachments += int(stated) if stated.isdecimal() else 0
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
        from whowrote.formats.documents.web_page import html_prose

        return html_prose(text, "The mail", is_mail=True)
    if str(part.get_param("format")).lower() == "flowed":
        # RFC 3676: a space before `>` shows that the line goes on with the sender's own, and is no quotation.
        text = re.sub(r"(?m)^(?! ?>)(.*\S) \r?\n (?=>)", r"\1 ", text)
    if str(part.get_param("delsp")).lower() == "yes":
        # RFC 3676: the space before such a line break is not the writer's.
        text = re.sub(r"(?m)(?<!^--) \r?\n(?!>)", "", text)
    return Extracted(text, [])


def _sender(message: EmailMessage) -> str:
    from email import policy

    try:
        # Cut first, because parsing a long list of addresses is slow.
        raw = next((value for key, value in message.raw_items() if key.lower() == "from"), "")
        return str(policy.default.header_fetch_parse("From", str(raw)[:300]))
    except _MALFORMED:
        return ""
