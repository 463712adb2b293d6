"""Outlook's .msg files."""

import io
import struct

from olefile import OleFileIO  # type: ignore[import-untyped]
from oxmsg import Message
from oxmsg.domain import constants

from whowrote.errors import InvalidInputError, LimitError
from whowrote.formats.documents.mail.saved import ATTACHMENTS, message_of

MOST_ENTRIES = 20_000

_DAMAGE = (OSError, ValueError, LookupError, AttributeError, TypeError, RecursionError, OverflowError, struct.error)


def from_outlook(content: bytes) -> bytes:
    try:
        _check_size(content)
        return _message(Message.load(io.BytesIO(content)))
    except (InvalidInputError, LimitError):
        raise
    except _DAMAGE:
        raise InvalidInputError("The mail is damaged. Save it again from Outlook, or as .eml.") from None


def _check_size(content: bytes) -> None:
    """Every stream is loaded, and streams that share their sectors would fill the memory."""
    with OleFileIO(io.BytesIO(content)) as container:
        sizes = [entry.size for entry in container.direntries[1:] if entry]
    if len(sizes) > MOST_ENTRIES:
        raise LimitError(f"The mail has more than the limit of {MOST_ENTRIES:,} parts. Save it as .eml.")
    if sum(sizes) > len(content):
        raise InvalidInputError("The mail is damaged: its parts are larger than the file.")


def _message(message: Message) -> bytes:
    def text(property_id: int) -> str:
        return (message.properties.str_prop_value(property_id) or "").rstrip("\0")

    if message.message_class.rstrip("\0").lower() == "ipm.note.smime":
        raise InvalidInputError("The mail is encrypted. Save it decrypted.")
    plain = text(constants.PID_BODY)
    body = plain if plain.strip() else (message.html_body or "").rstrip("\0")
    if not body and message.properties.binary_prop_value(constants.PID_RTF_COMPRESSED):
        raise InvalidInputError("The mail has its text only as compressed Rich Text. Save it as .eml or .txt.")
    sender = (message.sender or "").replace("\0", "")
    # Inside a firm, Exchange gives a directory name in place of the address.
    if "@" not in sender and (address := text(constants.PID_SENDER_SMTP_ADDRESS)):
        sender = f"{text(constants.PID_SENDER_NAME)} <{address}>"
    headers = {
        "From": sender,
        "Date": str(message.sent_date or ""),
        "Subject": text(constants.PID_SUBJECT),
        "Message-ID": text(constants.PID_INTERNET_MESSAGE_ID),
        "In-Reply-To": text(constants.PID_IN_REPLY_TO_ID),
        "References": text(constants.PID_INTERNET_REFERENCES),
        ATTACHMENTS: str(message.attachment_count),
    }
    return message_of(headers, body, "plain" if plain.strip() else "html")
