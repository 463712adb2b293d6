"""Finds other people's words in the lines of a mail."""

import re

import quotequail

from whowrote.formats.documents import counted

_LONGEST_MARKER = 300
_WROTE = re.compile(r"\b(?:wrote|writes|said|escribi[oó]|escribe|ha escrito|a écrit|schrieb)\b.{0,100}:$")
_INTRO_START = re.compile(r"(?:On|El|Le|Am|Em|Op|Den|At|In a message) ")
_DATED = re.compile(r"\d:\d\d|\d[/.-]\d\d?[/.-]\d|\w@\w|\b\d\d?\b.{1,20}\b(?:19|20)\d\d\b")
_TIME = re.compile(r"\d\d?/\d\d?/\d{2,4},? +\d\d?:\d\d")
_RULE = re.compile(r"[-_=]{5,}")
_BANNER = re.compile(
    r"-{2,} ?(?:Original Message|Original Appointment|Mensaje original|Forwarded|Reenviado|Mensaje reenviado)\b.*", re.I
)
_FORWARD = re.compile(r"forward|reenvi", re.IGNORECASE)
_HEADER = re.compile(
    r"\*?(From|De|Von|To|Para|An|Sent|Date|Enviado(?: el)?|Fecha|Gesendet|Subject|Asunto|Betreff|Objet|Cc)\s?:", re.I
)


def without_quotes(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines that are left, and what was removed."""
    lines = [_unescaped(lines, at) for at in range(len(lines))]
    bare = [line.strip() for line in lines]
    kept: list[str] = []
    quoted, at, removed = 0, 0, []
    while at < len(lines):
        intro = 0 if _is_quoted(bare[at]) else _intro_lines(bare, at)
        if _is_quoted(bare[at]) or (intro and _is_quoted(_next_line(bare, at + intro))):
            step = intro or 1 + _is_wrapped_quote(bare, at + 1)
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


def _unescaped(lines: list[str], at: int) -> str:
    """A mailbox puts `>` before a line of the sender's that begins with "From "."""
    if not lines[at].startswith(">From ") or sum(map(_is_quoted, lines[max(at - 1, 0) : at + 2])) > 1:
        return lines[at]
    return lines[at] if any(_WROTE.search(line) for line in lines[max(at - 2, 0) : at]) else lines[at][1:]


def _is_wrapped_quote(bare: list[str], at: int) -> bool:
    """The end of a long quoted line, which the mail program moved to a line of its own without a `>`."""
    if at + 1 >= len(bare) or not bare[at] or _is_quoted(bare[at]) or not _is_quoted(bare[at + 1]):
        return False
    return len(bare[at - 1]) >= 60 and bare[at - 1][-1] not in ".?!" and len(bare[at].split()) <= 3


def _next_line(bare: list[str], at: int) -> str:
    return next((line for line in bare[at : at + 4] if line), "")


def _intro_lines(bare: list[str], at: int) -> int:
    """How many lines an "On Monday, Ann wrote:" takes from here, if there is one."""
    for length in (1, 2, 3) if _INTRO_START.match(bare[at]) else (1,):
        lines = bare[at : at + length]
        if not lines[-1] or _is_quoted(lines[-1]) or len(joined := " ".join(lines)) > _LONGEST_MARKER:
            break
        if length > 1 and _INTRO_START.match(lines[-1]):
            break
        if joined.endswith((":", ">")) and _is_marker(joined) and not _FORWARD.search(joined):
            return length
        if _WROTE.search(joined) and (_is_quoted(_next_line(bare, at + length)) or _names_a_mail(joined)):
            return length
    return 0


def _names_a_mail(line: str) -> bool:
    return "@" in line or bool(_TIME.search(line))


def _is_marker(line: str) -> bool:
    return len(quotequail.quote(line)) > 1


def _begins_original(bare: list[str], at: int) -> bool:
    line = bare[at]
    if not line or len(line) > _LONGEST_MARKER:
        return False
    if _BANNER.match(line) or (line.endswith((":", "-")) and not _INTRO_START.match(line) and _is_marker(line)):
        return True
    if ":" in line[:20] and _has_headers(bare[at : at + 8]):
        return True
    # Lotus Notes: a name and a time, on one line or two, then the headers.
    is_name = len(line.split()) <= 5 and not (at and bare[at - 1]) and _TIME.match(_next_line(bare, at + 1))
    if _TIME.search(line) or (is_name and bare[at + 1]):
        return any(_has_headers(bare[start : start + 8]) for start in range(at + 1, min(at + 6, len(bare))))
    return False


def _has_headers(lines: list[str]) -> bool:
    """Three, because "From:" and "To:" alone may be a journey."""
    if not _HEADER.match(lines[0]):
        return False
    names = {header[1].lower() for line in lines if (header := _HEADER.match(line))}
    is_mail = (
        names & {"subject", "asunto", "sent", "enviado", "enviado el", "betreff", "objet", "cc"} or "@" in lines[0]
    )
    return bool(is_mail) and len(names) >= 3 - ("@" in lines[0])
