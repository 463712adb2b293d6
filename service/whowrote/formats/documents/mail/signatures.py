"""Finds the signature at the end of a mail. It names the sender, so a model would learn it in place of style."""

import re
from itertools import pairwise

_MOST_LINES, _MOST_WORDS_A_LINE = 12, 10
_DEVICE = re.compile(
    r"(?:Sent from (?:my|Mail for|Yahoo|Outlook)|Get Outlook for|Enviado desde (?:mi|Outlook|Yahoo|Correo)"
    r"|Obtener Outlook para) ?(?:(?:iPhone|iPad|Android|iOS|Black[Bb]erry|Samsung|Galaxy|Windows|Mail|mobile|phone"
    r"|smartphone|móvil|teléfono|dispositivo|for|para)\b.{0,80})?"
    r"|(?:Von meinem|Envoyé de mon|Envoyé depuis mon|Inviato da|Inviato dal mio|Verstuurd vanaf mijn|Enviado do meu"
    r"|Skickat från min|Sendt fra min|Wysłane z) (?:iPhone|iPad|Android|Samsung|Galaxy|smartphone)\b.{0,40}"
)
_CLOSING = re.compile(
    r"(?:(?:best|kind|warm|warmest|many|with best) )?(?:regards|wishes|thanks)|best|all the best|thank you|cheers|love"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours"
    r"|(?:un |muchos )?(?:cordial |fuerte )?(?:saludos?|abrazos?|besos?)"
    r"|saludos cordiales|atentamente|cordialmente|(?:muchas )?gracias",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\d(?:[ ().-]{0,2}\d){6}")
_WORD = re.compile(r"[^\W\d_]+")


def without_signature(lines: list[str], sender: str) -> tuple[list[str], list[str]]:
    """The lines that are left, and what was removed. A closing such as "Best wishes," is the sender's own."""
    kept = [line for line in lines if not _DEVICE.fullmatch(line.strip())]
    is_signed = len(kept) < len(lines)
    if "-- " in kept:
        kept, is_signed = kept[: kept.index("-- ")], True
    start = _block_start(kept, set(_WORD.findall(sender.partition("@")[0].lower())))
    return kept[:start], ["signature"] * (is_signed or start is not None)


def _block_start(lines: list[str], names: set[str]) -> int | None:
    """Where the last few lines that are not prose begin, if they look like a signature."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    start, has_contact = None, False
    for before, at in reversed(list(pairwise(filled))[-_MOST_LINES:]):
        line = lines[at].strip()
        words = _WORD.findall(line.lower())
        has_contact |= bool(_CONTACT.search(line))
        if line == "--":
            return at
        if _is_closing(line) or _is_prose(line):
            break
        is_sender = 0 < len(words) <= 4 and words[0] in names and (set(words) <= names or line.istitle())
        is_card = has_contact and at > before + 1 and 2 <= len(words) <= 4 and line.istitle() and ":" not in line
        is_name = len(words) == 1 or (len(words) <= 6 and line[0].isupper() and not line.split()[-1].islower())
        if is_sender or is_card or (is_name and _is_closing(lines[before].strip())):
            start = at
    return start


def _is_closing(line: str) -> bool:
    return bool(_CLOSING.fullmatch(line.rstrip(",.!")))


def _is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(word.isalpha() and not word[0].isupper() for word in words)
    is_sentence = line.endswith((".", "?", "!", "。")) and plain > 0
    return is_sentence or plain > 4 or (len(words) > _MOST_WORDS_A_LINE and not _CONTACT.search(line))
