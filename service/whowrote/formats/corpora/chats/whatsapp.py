"""WhatsApp's text exports. Their dates and notices follow the phone's language, so shapes are matched before words."""

import io
import re
from collections.abc import Iterator

from whowrote.formats.corpora.chats.messages import DELETED, FORWARD, MARK, MEDIA, QUOTATION, SYSTEM, Chat

_MONTH = r"[^\W\d]{3,10}\.?"
DATE = (
    r"\d{1,4}\u200f?[./年년-] ?\d{1,2}\u200f?[./月월-] ?\d{1,4}"
    rf"|\d{{1,2}}\.?[ /-](?:de )?{_MONTH},?[ /-](?:de )?\d{{2,4}}|{_MONTH} \d{{1,2}},? \d{{4}}"
)
# The words for morning and afternoon stand before the time in some languages, and after it in others.
_TIME = r"\d{1,2}(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?[^\d\[\]:\n-]{0,18}?"
_DATE_FIRST = rf"(?P<day>{DATE})[^\d\[\]\n]{{1,16}}{_TIME}"
_STAMPS = (
    _ANDROID := re.compile(rf"{_DATE_FIRST} [-\u2013] "),
    re.compile(rf"\[{_DATE_FIRST}\] "),
    re.compile(rf"{_DATE_FIRST}: "),
    re.compile(rf"\[{_TIME}, (?P<day>{DATE})\] "),
    re.compile(rf"{_TIME}, (?P<day>{DATE}) - "),
)
# What WhatsApp puts on the clipboard, when someone copies messages into one of their own.
_PASTED = re.compile(
    rf"(?m)^\[(?:\d{{1,2}}[./-]\d[\d./-]{{0,8}},? {_TIME}|{_TIME}, (?:{DATE}))\] [^:\n]{{1,80}}: (?s:.*)"
)
_DIRECTIONS = "\ufeff\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_UNMARKED = str.maketrans("", "", _DIRECTIONS)
# One character for one, so that a match's end holds for the line itself.
_SPACED = str.maketrans("\xa0\u202f", "  ")
_SENDER = re.compile(r"([^\n]{1,80}?)[:\uff1a](?:\s|$)")
_QUOTES = re.compile('["“”„«»]')

_ATTACHED = re.compile(
    r"\u200e?<[^<>:\n]{1,30}: ([^<>\n]{1,200}\.\w{2,5})>"
    r"|\A\u200e?([^\n]{1,200}\.(?i:jpe?g|png|webp|gif|mp[34]|m4a|opus|aac|vcf|pdf|docx?|xlsx?|pptx?|txt|csv|zip))"
    r" [(<][^\W\d][\w ]{3,30}[)>]$",
    re.MULTILINE,
)
_DOCUMENT_TITLE = re.compile(r"\A[^\n]{1,200}\.\w{2,5}(?: • [^\n]{1,40})?\s*\Z")
_STUB = re.compile(
    r"\A<[^\W\d][^<>\n]{2,60}>$|\A(?:image|video|audio|sticker|GIF|document|Contact card) omitted$|\Anull\Z"
    r"|\A[\w ]{1,30}: https://maps\.google\.com/\S+$|\Alive location shared$"
    r"|\A[^\W\da-z]{4,12}:\n(?s:.*)\(\d+ \w+\)\Z",
    re.MULTILINE,
)
_EDITED = re.compile(
    r"\u200e<[^<>\n]{5,60}>\Z|<[^<>\n]{0,40}(?:edit|bearbeitet|modifi|bewerkt|измен|düzenlen)[^<>\n]{0,20}>\Z", re.I
)
_IOS_STUB = re.compile(r"\u200e[^\u200e\n]{1,40}\Z")
_FORWARDED = re.compile(r"\u200e?(?:\[Forwarded\]|Forwarded(?: many times)?\n)")
_DELETED = re.compile(
    "(?:This message was deleted|You deleted this message|Se eliminó este mensaje|Eliminaste este mensaje"
    "|Este mensaje fue eliminado|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    "|Ce message a été supprimé|Vous avez supprimé ce message|Questo messaggio è stato eliminato"
    "|Hai eliminato questo messaggio|Mensagem apagada|Es[st]a mensagem foi apagada|Você apagou es[st]a mensagem"
    "|Dit bericht is verwijderd|Je hebt dit bericht verwijderd|Ta wiadomość została usunięta|Bu mesaj silindi"
    r"|Данное сообщение удалено|Вы удалили данное сообщение)\.?"
)
_NOTICE = re.compile(
    r"(?:Missed (?:group )?(?:voice|video) call|Waiting for this message|Llamada perdida|Videollamada perdida"
    r"|Verpasster (?:Sprach|Video)anruf|Appel (?:vocal|vidéo) manqué|Chamada de (?:voz|vídeo) perdida)\.?"
    r"|Messages (?:and calls are|to this \w+ are now secured with) end-to-end encrypt.*"
)


def stamp_of(start: str) -> re.Pattern[str] | None:
    """The pattern that opens each message, if a text that starts so is a chat."""
    lines = [line for line in map(_plain, start.splitlines()) if line.strip()]
    for stamp in _STAMPS:
        # A title may stand above the first message.
        if any(map(stamp.match, lines[:3])):
            said = [line[found.end() :] for line in lines if (found := stamp.match(line))]
            # A dated journal has a colon only now and then. Notices may fill the start of a group's chat.
            named = sum(_sender(rest) is not None for rest in said)
            if (named > 1 and 3 * named > len(said)) or named == len(said) or (said and _is_notice(said[0])):
                return stamp
    return None


def _is_notice(line: str) -> bool:
    """Every export opens with a notice of encryption."""
    return bool(re.search("end-to-end|extremo a extremo|Ende-zu-Ende|bout en bout|ponta a ponta", line))


def read_whatsapp(text: str, name: str, stamp: re.Pattern[str]) -> Chat:
    chat = Chat("WhatsApp")
    for day, is_marked, said in _entries(text, stamp, chat):
        if not (sender := _sender(said)):
            chat.removed[SYSTEM] += 1
        elif own := _own_words(said[sender.end() :].strip(), is_marked, stamp is _ANDROID, chat):
            chat.add(name, day, sender[1].translate(_UNMARKED).strip().removeprefix("~"), own)
    return chat


def _plain(line: str) -> str:
    return line.lstrip(_DIRECTIONS).translate(_SPACED)


def _entries(text: str, stamp: re.Pattern[str], chat: Chat) -> Iterator[tuple[str, bool, str]]:
    """Each entry's day, whether its line opens with the mark that iOS gives to media, and what follows the time."""
    day, is_marked, lines = "", False, list[str]()
    for line in io.StringIO(text, newline=None):
        if found := stamp.match(_plain(line[:200])):
            if lines:
                yield day, is_marked, "".join(lines)
            day, is_marked = found["day"], line.startswith("\u200e")
            lines = [line.lstrip(_DIRECTIONS)[found.end() :]]
        elif lines:
            lines.append(line)
        elif line.strip():
            chat.removed[SYSTEM] += 1
    if lines:
        yield day, is_marked, "".join(lines)


def _sender(said: str) -> re.Match[str] | None:
    """The colon of a notice such as `Ann changed the subject to "Plans: June"` is inside quotation marks."""
    found = _SENDER.match(said)
    return found if found and len(_QUOTES.findall(found[1])) % 2 == 0 else None


def _own_words(text: str, is_marked: bool, is_android: bool, chat: Chat) -> str:
    for kind, found in (
        (FORWARD, _FORWARDED.match(text)),
        (DELETED, _DELETED.fullmatch(text.translate(_UNMARKED))),
        (SYSTEM, _NOTICE.fullmatch(text.translate(_UNMARKED))),
    ):
        if found:
            chat.removed[kind] += 1
            return ""
    if names := [ios or android for ios, android in _ATTACHED.findall(text)]:
        chat.attachments.update(names)
        return _DOCUMENT_TITLE.sub("", chat.cut(_ATTACHED, text, MEDIA).strip()).translate(_UNMARKED)
    # In every language, iOS opens its own words with a left-to-right mark.
    if not is_android and text.startswith("\u200e"):
        chat.removed[MEDIA if is_marked else SYSTEM] += 1
        return ""
    text = chat.cut(_EDITED, text, MARK).rstrip()
    if is_marked and not is_android:
        text = _DOCUMENT_TITLE.sub("", chat.cut(_IOS_STUB, text, MEDIA))
    elif not text:
        chat.removed[MEDIA] += 1
    return chat.cut(_PASTED, chat.cut(_STUB, text.translate(_UNMARKED), MEDIA), QUOTATION)
