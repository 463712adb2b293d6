"""Finds other people's words in the lines of a mail."""

import re

import quotequail

from whowrote.formats.documents import counted
from whowrote.formats.documents.mail.headers import header, headers_at

_LONGEST_MARKER = 300
_VERBS = (
    r"\b(?:wrote|writes|said|escribi[oó]|escribe|escrito|escriure|escreveu|écrit|écrivait|schrieb|schreibt|geschrieben"
    r"|scritto|scrive|schreef|geschreven|skrev|skriver|kirjoitti|napisał\w?|pisze|napsal\w?|napísal\w?|írta|a scris"
    r"|написал\w?|писал\w?|пишет|пише|έγραψε|yazdı)\b"
)
_WROTE = re.compile(rf"(?:{_VERBS}|^(?:Quoting|Zitat von|Citando|Citeren|Selon)\b).{{0,150}}:$|{_VERBS} in message\b")
_INTRO_START = re.compile(r"(?:--- )?(?:On|El|Le|Am|Em|Op|Den|Il|At|W dniu|Dnia|Dne|På|In a message|In article) ")
# A mail program names the writer, and never says "I" or "she".
_PRONOUN = re.compile(r"\b(?:I|[Ww]e|[Ss]he|he|[Tt]hey|[Ii]ch|[Jj]e|[Yy]o) (?:\w+ )?[a-zà-ÿ]")
_TOLD = re.compile(r"On [^,:@]*\d{4} [^,:@]* wrote:")
_DATED = re.compile(r"\d:\d\d|\d[/.-]\d\d?[/.-]\d|\w@\w|\b\d\d?\b.{1,20}\b(?:19|20)\d\d\b")
_STAMP = r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4},? +\d\d?[:.]\d\d"
_NAMES_A_MAIL = re.compile(rf"\w@\w|{_STAMP}|\b(?:19|20)\d\d\b.{{1,12}}\d[:.]\d\d")
# Gmail, in any language: a date, a name and an address, with no verb.
_DATE_AND_ADDRESS = re.compile(r".{0,30}\b(?:19|20)\d\d\b.{0,120}<\s?[^<>\s]{1,80}(?:@| at )[^<>\s]{1,80}\s?>\s?:?")
_NOTES_TIME = re.compile(rf"{_STAMP}(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{{2,4}}\d?)?$")
_NOTES_LABEL = re.compile(r"(?:To|cc|Subject|An|Kopie|Thema)\b\s*(?::|$)")
_RULE = re.compile(r"[-_=*—]{5,}|-{2,}[^-].{0,60}[^-]-{2,}")
_FORWARDED = (
    r"Forwarded|Reenviado|Mensaje reenviado|Weitergeleitet|Message transféré|Mail transféré|Messaggio inoltrato"
    r"|Mensagem (?:encaminhada|reencaminhada)|Doorgestuurd|Vidarebefordrat|Videresendt|Välitetty|Wiadomość przekazana"
    r"|Treść przekazanej|Přeposlaná|Пересылаемое|Пересланное|Перенаправленное"
)
_ORIGINAL = (
    r"Original[ -]?(?:Message|Appointment|nachricht|meddelande|meddelelse)|Reply (?:Separator|message)|Mensaje original"
    r"|Ursprüngliche (?:Nachricht|Mail)|(?:Message|E-mail) d['’]origine|(?:Message|Mail|Missatge|Mensagem) original"
    r"|Messaggio originale|(?:Oorspronkelijk|Origineel) bericht|Ursprungligt meddelande|Oprindelig meddelelse"
    r"|Opprinnelig melding|Alkuperäinen viesti|Oryginalna wiadomość|Wiadomość oryginalna|Původní (?:zpráva|e-mail)"
    r"|Eredeti üzenet|Исходное сообщение"
)
_BANNER = re.compile(
    rf"(?:[-_=]{{3,}}+|--(?=.*--$)) ?(?:{_FORWARDED}|{_ORIGINAL})"
    r"|(?:Inizio messaggio inoltrato|Início da mensagem \w+"
    r"|Anfang der weitergeleiteten Nachricht|Début du message transféré) ?:$",
    re.IGNORECASE,
)
_ZOHO = re.compile(rf"-{{3,}}+ ?(?=.*\d).*{_VERBS}.*---$")
_GROUPWISE = re.compile(r">>> ?[^>\s].{0,200}\d[:.]\d\d.{0,12}>>>$|>>> On .{5,40}\d:\d\d.{0,200} wrote:$")
_FORWARD = re.compile(rf"forward|reenvi|inoltrat|transféré|{_FORWARDED}", re.IGNORECASE)
# Yahoo and phones run the marker into the sender's last line, and the original into the marker.
_RUN_IN = re.compile(
    rf"(?<=[^-\s])\s{{0,8}}(?=-{{4,12}} ?(?i:{_FORWARDED}|{_ORIGINAL})[\w ]{{0,20}}--)"
    r"|(?<=\S)\s{2,8}(?=On \w+day, .{5,150}> wrote:)|(?<=> wrote:)\s{1,8}(?=\S)"
)
_OTHER_MARK = re.compile(r"([^\W\d][\w.-]{0,19}>+|[:|])(?:\s|$)")
_MORE_THAN = re.compile(r">(?:=|[$£€]?\d)")


def without_quotes(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines that are left, and what was removed."""
    lines = [part for line in lines for part in ([line] if _is_quoted(line.lstrip()) else _RUN_IN.split(line))]
    lines = [_unescaped(lines, at) for at in range(len(lines))]
    stripped = [line.strip() for line in lines]
    bare = [_with_usual_mark(stripped, at) for at in range(len(lines))]
    kept: list[str] = []
    quoted, at, removed = 0, 0, []
    while at < len(lines):
        intro = 0 if _is_quoted(bare[at]) else _intro_lines(bare, at)
        if _is_quoted(bare[at]) or (intro and _is_quoted(_next_line(bare, at + intro))):
            step = intro or 1 + _wrapped_lines(bare, at + 1)
            quoted, at = quoted + step, at + step
        elif (intro and _DATED.search(" ".join(bare[at : at + intro]))) or _begins_original(bare, at):
            # Nothing marks where such an original ends, so it takes the rest.
            what = "forwarded message" if _FORWARD.search(bare[at]) else "original message"
            removed.append(f"{what} ({counted(len(lines) - at, 'line')})")
            while kept and (not kept[-1].strip() or _RULE.fullmatch(kept[-1].strip())):
                kept.pop()
            break
        else:
            kept.append(lines[at])
            at += 1
    return kept, [f"quoted reply ({counted(quoted, 'line')})"] * bool(quoted) + removed


def _is_quoted(line: str) -> bool:
    return line.startswith(">")


def _with_usual_mark(bare: list[str], at: int) -> str:
    """The line with `>` before it if and only if it is quoted."""
    line = bare[at]
    if line == ">>>" and at and _GROUPWISE.match(f"{bare[at - 1]} >>>"):
        return ""
    if _GROUPWISE.match(line) or (bare[at + 1 : at + 2] == [">>>"] and _GROUPWISE.match(f"{line} >>>")):
        # It reads as an introduction, whether or not the original has marks.
        return f"{line.strip('> ')} wrote:"
    mark = _OTHER_MARK.match(line)
    if not mark and not _MORE_THAN.match(line):
        return line
    around = [*bare[max(at - 1, 0) : at], *bare[at + 1 : at + 2]]
    is_introduced = any(_WROTE.search(each[-_LONGEST_MARKER:]) for each in bare[max(at - 2, 0) : at])
    if not mark:
        return line if is_introduced or any(map(_is_quoted, around)) else line[1:]
    is_table = line.startswith("|") and "|" in line.lstrip("| ")
    is_name = mark[1][0].isupper() and len(mark[1]) > 2
    is_run = any(each.startswith(mark[1]) for each in around)
    return f">{line}" if not is_table and (is_introduced or is_name or is_run) else line


def _unescaped(lines: list[str], at: int) -> str:
    """A mailbox puts `>` before a line of the sender's that begins with "From "."""
    if not lines[at].startswith(">From ") or sum(map(_is_quoted, lines[max(at - 1, 0) : at + 2])) > 1:
        return lines[at]
    is_introduced = any(_WROTE.search(line[-_LONGEST_MARKER:]) for line in lines[max(at - 2, 0) : at])
    return lines[at] if is_introduced else lines[at][1:]


def _wrapped_lines(bare: list[str], at: int) -> int:
    """How many lines from here are the end of a long quoted line, which the mail program moved down without a `>`."""
    if at >= len(bare) or not bare[at] or _is_quoted(bare[at]) or len(bare[at - 1]) < 60:
        return 0
    line, following = bare[at], bare[at + 1] if at + 1 < len(bare) else ""
    is_short, is_finished = len(line.split()) <= 3, line[-1] in ".?!"
    if bare[at - 1][-1] in ".?!":
        # The first words of a sentence that the next quoted line goes on with.
        goes_on = _is_quoted(following) and following.lstrip("> ")[:1].islower()
        return int(is_short and line[0].isupper() and not is_finished and goes_on)
    if _is_quoted(following):
        return int(is_short or line[0].islower())
    if not line[0].islower():
        return 0
    if not following:
        return int(is_finished and len(bare[at - 1]) + len(line.split()[0]) >= 70)
    for length, each in enumerate(bare[at + 1 : at + 6], 1):
        if _is_quoted(each):
            return length
        if not each or len(bare[at + length - 1]) < 60:
            break
    return 0


def _next_line(bare: list[str], at: int) -> str:
    return next((line for line in bare[at : at + 4] if line), "")


def _intro_lines(bare: list[str], at: int) -> int:
    """How many lines an "On Monday, Ann wrote:" takes from here, if there is one."""
    may_wrap = _INTRO_START.match(bare[at]) or ("<" in bare[at] and _DATED.search(bare[at][:100]))
    for length in (1, 2, 3) if may_wrap else (1,):
        lines = bare[at : at + length]
        if not lines[-1] or _is_quoted(lines[-1]) or len(joined := " ".join(lines)) > _LONGEST_MARKER:
            break
        if (length > 1 and _INTRO_START.match(lines[-1])) or _PRONOUN.search(joined):
            break
        is_before_quote = _is_quoted(_next_line(bare, at + length))
        if _TOLD.fullmatch(joined) and not is_before_quote:
            break
        if joined.endswith((":", ">")) and _is_marker(joined) and not _FORWARD.search(joined):
            return length
        if _DATE_AND_ADDRESS.fullmatch(joined) and (is_before_quote or (joined[-1] == ":" and ":" in joined[:-1])):
            return length
        if _WROTE.search(joined):
            is_bare_name = sum(word.islower() for word in joined.split()) <= 3
            if _NAMES_A_MAIL.search(joined) or (is_before_quote and (is_bare_name or _DATED.search(joined))):
                return length + _next_line(bare[at + length : at + length + 1], 0).startswith("news:")
    return 0


def _is_marker(line: str) -> bool:
    return len(quotequail.quote(line)) > 1


def _begins_original(bare: list[str], at: int) -> bool:
    line = bare[at]
    if _BANNER.match(line):
        return True
    if header(line) and headers_at(bare, at).are_of_mail:
        return True
    if not line or len(line) > _LONGEST_MARKER:
        return False
    if _ZOHO.match(line) or (not line.endswith("-") and _ZOHO.match(" ".join(bare[at : at + 2])[:_LONGEST_MARKER])):
        return True
    if line.endswith((":", "-")) and not _INTRO_START.match(line) and _is_marker(line):
        return True
    return _begins_notes_original(bare, at)


def _begins_notes_original(bare: list[str], at: int) -> bool:
    """Lotus Notes gives a name and a time, on one line or a few, and then the headers with no "From"."""
    timed = next((n for n in range(at, min(at + 3, len(bare))) if _NOTES_TIME.search(bare[n][-50:])), None)
    if timed is None:
        return False
    is_name = len(bare[at].split()) <= 5 and not (at and bare[at - 1]) and all(bare[at:timed])
    if timed > at and not (is_name and _NOTES_TIME.match(bare[timed])):
        return False
    after = [line for line in bare[timed + 1 : timed + 30] if line]
    labels = {label[0].rstrip(": \t") for line in after[:14] if (label := _NOTES_LABEL.match(line))}
    first = next((line for line in after[:4] if _NOTES_LABEL.match(line) or header(line)), "")
    return first.startswith(("To", "An")) and bool(labels & {"Subject", "Thema"})
