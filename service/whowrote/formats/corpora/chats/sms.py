"""Text messages in the XML of SMS Backup & Restore, and of the programs that follow it."""

import re

from whowrote.formats.corpora.chats.messages import MEDIA, QUOTATION, Chat, day_of
from whowrote.formats.documents.markup import parse_xml

_RECEIVED, _FROM = "1", "137"
# These programs write an emoji as two references to surrogates, which XML forbids.
_SURROGATES = re.compile(r"(?:&#(?:5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]);)++")
# Pictures are longer than the parser allows an attribute to be.
_NEEDLESS = re.compile(r'\A\ufeff?\s*<\?xml [^<>]*>| data="[\w+/=\s]*+"')
_REACTION = re.compile(
    r"\A(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Reacted \S+ to) [“\"].*[”\"]\Z", re.S
)


def read_sms(text: str, name: str) -> Chat:
    root = parse_xml(_SURROGATES.sub(_characters, _NEEDLESS.sub("", text)).encode(), name)
    contacts = {
        _number(message.get("address", "")): contact
        for message in root.iter("sms", "mms")
        if (contact := message.get("contact_name", "")) not in ("", "(Unknown)", "null")
        and "~" not in message.get("address", "")
    }
    chat = Chat("SMS backup")
    for message in root.iter("sms", "mms"):
        address = message.get("address", "")
        conversation = f"{name}[{'~'.join(sorted(map(_number, address.split('~'))))}]"
        parts = [part for part in message.iter("part") if part.get("ct") != "application/smil"]
        texts = [part.get("text", "") for part in parts if part.get("ct") == "text/plain"]
        chat.removed[MEDIA] += len(texts) < len(parts)
        body = chat.cut(_REACTION, message.get("body") or "\n".join(texts), QUOTATION)
        day = day_of(message.get("date", ""), per_second=1000)
        if message.get("type", message.get("msg_box")) == _RECEIVED:
            address = next((a.get("address", "") for a in message.iter("addr") if a.get("type") == _FROM), address)
            # A group's address does not say which of them wrote.
            number = "" if "~" in address else _number(address)
            chat.add(conversation, day, contacts.get(number, address) if number else "", body, number)
        else:
            # A backup does not name the phone's owner, and two backups may be two people's.
            chat.add(conversation, day, "Me", body, name)
    return chat


def _characters(references: re.Match[str]) -> str:
    units = "".join(chr(int(code)) for code in re.findall(r"\d+", references[0]))
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _number(address: str) -> str:
    """The same with or without a country code."""
    return address if re.search("[A-Za-z]", address) else re.sub(r"\D", "", address)[-9:]
