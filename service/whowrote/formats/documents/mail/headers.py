"""Headers as mail programs show them to people: above a quoted original, or in mail saved as text or printed."""

import re
from typing import NamedTuple

_LABELS = {
    "from": "from|von|de|da|van|fra|från|od|lähettäjä|feladó|de la|от|от кого|від|από|kimden|author|expéditeur",
    "to": "to|an|à|a|para|pour|per|aan|til|till|do|komu|vastaanottaja|címzett|către|кому|προς|kime",
    "cc": "cc|bcc|cco|ccn|cci|kopie|kopia|kopi|kopio|copie à|copia|dw|másolat|копия|κοιν.",
    "sent": "sent|gesendet|envoyé|envoyé le|enviado|enviado el|enviados|enviada|enviada em|enviado em|inviato|verzonden"
    "|verstuurd|sendt|skickat|wysłano|wysłane|odesláno|lähetetty|elküldve|küldve|trimis|отправлено|надіслано|στάλθηκε"
    "|gönderildi",
    "date": "date|datum|fecha|data|dato|päivämäärä|dátum|дата|ημερομηνία|tarih",
    "subject": "subject|subj|betreff|objet|sujet|asunto|assunto|assumpte|oggetto|onderwerp|emne|ämne|temat|předmět|aihe"
    "|tárgy|subiect|тема|θέμα|konu",
    "reply-to": "reply-to|reply to",
    "other": "sent by|importance|priority|sensitivity|categories|attachments|attachment|anlagen"
    "|wichtigkeit|antwort an|pièces jointes|répondre à|datos adjuntos|importancia|responder a|allegati|bijlagen|anexos",
}
_FIELDS = {label: field for field, labels in _LABELS.items() for label in labels.split("|")}
_HEADER = re.compile(r"\s{0,40}\*?([^:*\n]{1,20}?)\s{0,3}\*?:\*?(.*)")
_CLOCK = re.compile(r"\d[:h]\d\d|\d{4},? (?:\w+\.? )?\d\d?\.\d\d")
_MOST_LINES = 80
# Gmail prints the sender and the date on one line, with no label.
_PRINTED_SENDER = re.compile(r"([^<>:]{0,80}<[^<>\s]{3,80}>)\s+(.{5,50}\d:\d\d.{0,6})")


class Headers(NamedTuple):
    fields: dict[str, str]
    end: int

    @property
    def are_of_mail(self) -> bool:
        """A memo or a journey has From, To and Date too, but no address, time of day or "Sent"."""
        fields = self.fields
        sender = fields.get("from", "")
        if not sender or len(fields) < 3:
            return False
        if "@" in sender:
            return bool(fields.keys() & {"subject", "sent", "date"})
        is_timed = bool(_CLOCK.search(fields.get("sent") or fields.get("date", "")))
        if "sent" in fields:
            return is_timed or "subject" in fields
        return is_timed and "subject" in fields and not sender[0].islower() and not sender[0].isdigit()


def header(line: str) -> tuple[str, str] | None:
    """The field, by its English name, and the value."""
    found = _HEADER.match(line)
    field = found and _FIELDS.get(found[1].lower())
    return (field, found[2].strip()) if found and field else None


def headers_at(lines: list[str], start: int) -> Headers:
    """The run of headers that begins on this line. They may be wrapped, or have blank lines between them."""
    fields: dict[str, str] = {}
    at, last = start, min(start + _MOST_LINES, len(lines))
    while at < last and (found := header(lines[at])):
        field, value = found
        if field in fields and field not in ("cc", "other"):
            break
        fields[field] = value
        at += 1
        # A subject is often the last header, so what follows it is the body.
        reach = 20 if field in ("to", "cc") else 3
        following = next((n for n in range(at, min(at + reach, last)) if header(lines[n])), None)
        between = lines[at : following or at]
        if following and (field != "subject" or not value or not "".join(between).strip()) and _is_wrapping(between):
            if (header(lines[following]) or ("",))[0] not in fields.keys() - {"cc", "other"}:
                fields[field], at = " ".join([value, *map(str.strip, between)]).strip(), following
        elif not value and at < last and lines[at].strip():
            fields[field], at = lines[at].strip(), at + 1
    return Headers(fields, at)


def _is_wrapping(lines: list[str]) -> bool:
    """Text after a blank line is the body."""
    return not "".join(lines).strip() or all(line.strip() for line in lines)


def saved_headers(lines: list[str]) -> Headers | None:
    """The headers at the top of a saved mail. A printout may have its owner's name or the subject above them."""
    has_prose = False
    for at, line in enumerate(lines[:12]):
        if header(line):
            found = headers_at(lines, at)
            return found if found.are_of_mail and not has_prose else None
        if (printed := _PRINTED_SENDER.fullmatch(line.strip())) and "@" in printed[1] and ">" not in printed[2]:
            found = headers_at(lines, at + 1)
            if "to" in found.fields and (not has_prose or "Gmail" in "".join(lines[:at])):
                return Headers({"from": printed[1], "date": printed[2], **found.fields}, found.end)
        words = line.split()
        is_name = 2 <= len(words) <= 4 and line.istitle() and words[-1][-1].isalpha()
        has_prose |= any(map(str.isalpha, line)) and not is_name
    return None
