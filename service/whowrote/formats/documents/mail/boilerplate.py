"""Finds what software adds to a mail: armour, attachment stubs, banners, footers and disclaimers."""

import re
from collections.abc import Iterator


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_ARMOUR = re.compile(r"-----BEGIN PGP (SIGNED MESSAGE|SIGNATURE|PUBLIC KEY BLOCK)-----")
_NEXT_PART = re.compile(r"-{5,} (?:next part|próxima parte|nächster Teil|section suivante|parte successiva) -{5,}")
_FILE = r"[^<>\n]{1,120}\.(?:docx?|xlsx?|pptx?|pdf|png|jpe?g|gif|zip|txt|rtf|html?|vcf|csv|wpd|dat)"
_STUB = _any_of(
    rf"<< ?(?:File: )?{_FILE} ?>>|<(?![a-z]+:/){_FILE}>|\(See attached file: {_FILE}\)",
    r"\[(?:cid|image):[^\]]{1,200}\]",
    r"\[\[alternative \w+ version deleted\]\]|\[Non-text portions of this message have been removed\]",
    r"\[(?:IMAGE|demime [^\]]{1,200}|Attachment(?::| [^\]]{0,120}?(?:removed|deleted|stripped))[^\]]{0,120})\]",
    rf"^ - {_FILE}$|^An? [\w -]{{1,50}} was scrubbed\.\.\.$",
)
_RULE = re.compile(r"[-_=*~#+. ]{10,}|[-_=*]{2,}|-~-[-~]+")
# Software and lawyers do not say "I".
_PERSONAL = re.compile(r"\bI(?:['’]\w+)? [a-z]|\b(?:[Ii]ch|[Jj]e|[Yy]o|[Ii]k) [a-z]|\b(?:for|to|tell) me\b")

_EXTERNAL = _any_of(
    r"\b(?:originat\w+|came|comes|sent|received|is) (?:from )?outside",
    r"\bextern\w* (?:e-?mail|mail|sender|source|message|absender|afzender)",
    r"(?:correo|mensaje|remitente|courriel|e-?mail|message|expéditeur|mittente) e[xs]tern",
    r"außerhalb|fuera de|extérieur|all['’]esterno|van buiten|fora da|utanför",
)
_WARNING = _any_of(
    r"^\W*(?:caution|warning|attention|notice|external|achtung|vorsicht|atención|precaución|attenzione|let op)\b",
    r"(?:do not|don't|before|when) (?:click|open|follow)|use caution|be (?:careful|cautious)",
    r"klicken sie|no haga clic|ne cliquez|non cliccare",
)
_RISK = _any_of(r"\blinks?\b|attachment|sender|organi[sz]a|anhänge|enlaces|\bliens\b|allegati|bijlagen|anexos")
_BANNER_LINE = _any_of(
    r"\W*(?:(?:caution|warning)\W+)?external(?: e-?mail| sender| message)?(?:\W+(?:use )?caution)?[]*!>) -]*",
    r"\W*(?:You|Some people who received this message) don['’]t often get email from .*",
    r"\W*This message (?:is from an external sender|came from outside your organi[sz]ation)\W*|ZjQcmQRYFpfpt\w+",
)
_FOOTER = _any_of(
    r"^[\w.+-]+ mailing list(?: -- \S+.*)?$|^\S+@\S+(?: \S+ \S+)? mailing list\b",
    r"^Sent (?:from|via) .{1,80} mailing list",
    r"^You (?:received|are receiving) this (?:message|e-?mail) because|^View this message in context:",
    r"^\W*To unsubscribe\b|^Unsubscribe ?:|^Yahoo! Groups (?:Links|Sponsor)",
    r"^Has recibido este mensaje porque|^Sie erhalten diese Nachricht, weil|^Vous recevez ce message,? (?:car|parce)",
)
_PROVIDER = _any_of(
    r"^Do You Yahoo!\?|^Get your (?:free|private)\b.{0,60}(?:e-?mail|MSN)|^No virus found in this|^Virus-free\. ?www",
    r"^This (?:e-?mail|message) (?:has been|was) (?:checked|scanned) (?:for (?:viruses|malware)|by)",
    r"^Diese E-Mail wurde von .{1,40} auf Viren|^L['’]absence de virus dans ce|^El software de antivirus .{1,20} ha",
    r"^\W*Please consider the environment before printing",
    r"^Sent (?:with|using) (?:Proton ?Mail|Tuta|Zoho Mail)",
)
_LIST_WORDS = _any_of(r"/listinfo\b|unsubscribe|mailing.?list|liste de diffusion|lista de (?:correo|distribución)")
_LINK = _any_of(r"https?://|www\.|\w@\w")
_ADVERTISER = _any_of(r"\b(?:Yahoo|Hotmail|MSN|Windows Live|AOL|GMX|WEB\.DE|Juno|Lycos|Messenger)\b")

_LEGAL_TITLE = (
    r"confidentiality(?: \w+)?|(?:legal |e-?mail )?disclaimer|(?:important |legal )?notice|important|privileged.{0,20}"
    r"|aviso(?: legal| de confidencialidad)?|avertissement|(?:wichtiger |vertraulichkeits)?hinweis"
)
_TITLE_LINE = _any_of(rf"\W*(?:{_LEGAL_TITLE})\W*")
_LEGAL_START = _any_of(
    rf"\W*(?:(?:{_LEGAL_TITLE})\s*[:*.-]|this (?:e-?mail|electronic|message|communication|transmission)",
    r"the (?:information|contents?)\b|if you (?:are not|have received)|est[ea] (?:mensaje|correo|mensagem|e-?mail)",
    r"la información|diese (?:e-?mail|nachricht)|ce (?:message|courriel)|questo messaggio|le informazioni|dit bericht)",
)
_ADDRESSEE = _any_of(
    r"(?:intended|named|authori[sz]ed) recipient|addressee|(?:intended|meant) (?:only|solely|exclusively) for",
    r"(?:intended for|for) the (?:sole |exclusive )?use of|to whom (?:it is|they are) addressed|destinat[aá](?:ri|ire)",
    r"received (?:this [\w -]{1,30}|it|this) (?:in error|by mistake)",
    r"adressat|empfänger|geadresseerde|mottagare|modtager|adresat",
)
_SECRECY = _any_of(
    r"confiden[tcz]|privileg|prohibi|unauthori[sz]ed|(?:notify|contact|inform) the sender|vertraulich|nicht gestattet",
    r"riservat|vertrouwelijk|konfidentiel|fortrolig|poufn|interdit",
)
_LIABILITY = _any_of(
    r"\bliab(?:le|ility)|(?:views|opinions) (?:or \w+ )?(?:expressed|presented)|registered (?:in|office)"
)
_ITSELF = _any_of(
    r"\b(?:this|these|est[ea]|diese[rs]?|ce|cet|questo|questa|presente|dit|deze|detta|denne|ta) (?:\w+ )?"
    r"(?:e-?mail|mail|messag|communica|transmission|mensa[jg]e|correo|nachricht|courriel|bericht|medde|wiadomo)",
    r"(?:intended|named) recipient",
)
_UUENCODED = re.compile(r"begin [0-7]{3} \S")
_LONGEST_NOTICE = 40


def without_armour(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines that are left, and what was removed."""
    kept, block, is_signed = [], "", False
    for line in lines:
        if begins := _ARMOUR.fullmatch(line.strip()):
            block, is_signed = begins[1], begins[1] == "SIGNED MESSAGE"
        elif block == "SIGNED MESSAGE" and line.startswith(("Hash:", "Charset:", "NotDashEscaped:")):
            continue
        elif block in ("", "SIGNED MESSAGE"):
            # RFC 4880: signing puts "- " before each line that begins with a dash.
            kept.append(line.removeprefix("- ") if is_signed else line)
            block = ""
        elif line.strip().startswith("-----END PGP"):
            block = ""
    return kept, ["PGP armour"] * (len(kept) < len(lines))


def without_boilerplate(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines that are left, and what was removed. A notice takes only its own paragraph with it."""
    end = next((at for at, line in enumerate(lines) if _NEXT_PART.fullmatch(line.strip())), len(lines))
    kept = [_STUB.sub("", line) for line in lines[:end]]
    removed = ["attachment stub"] * (kept != lines)
    bare = [line.strip() for line in kept]
    dropped: set[int] = set()
    paragraphs = list(_paragraphs(bare))
    previous = ""
    for number, paragraph in enumerate(paragraphs):
        found = _banner(bare, paragraph) if number < 4 else None
        is_late = len(paragraphs) - number <= 3
        found = found or _notice(bare, paragraph, previous) or (_footer(bare, paragraph) if is_late else None)
        previous = found[0] if found else ""
        if found:
            removed.append(previous)
            dropped.update(_with_frame(bare, found[1]))
    return [line for at, line in enumerate(kept) if at not in dropped], removed


def _paragraphs(bare: list[str]) -> Iterator[range]:
    start = 0
    for at, line in enumerate([*bare, ""]):
        if not line or _RULE.fullmatch(line):
            if at > start:
                yield range(start, at)
            start = at + 1


def _with_frame(bare: list[str], lines: range) -> range:
    """With the rules and the title around it."""
    start, stop = lines.start, lines.stop
    for at in range(start - 1, max(start - 6, -1), -1):
        if _RULE.fullmatch(bare[at]) or _TITLE_LINE.fullmatch(bare[at][:100]):
            start = at
        elif bare[at]:
            break
    return range(start, stop + (stop < len(bare) and bool(_RULE.fullmatch(bare[stop]))))


def _joined(bare: list[str], start: int, stop: int) -> str:
    return " ".join(line[:3000] for line in bare[start : min(stop, start + _LONGEST_NOTICE)])[:3000]


def _banner(bare: list[str], paragraph: range) -> tuple[str, range] | None:
    """The first lines of the paragraph, because the sender's may follow with no blank line."""
    stop = paragraph.start
    while stop < paragraph.stop and _BANNER_LINE.fullmatch(bare[stop][:300]):
        stop += 1
    for at in paragraph[:5]:
        text = _joined(bare, paragraph.start, at + 1)
        if len(text) > 500 or _PERSONAL.search(text):
            break
        if stop > paragraph.start and at >= stop and bare[at - 1][-1] in ".!" and not _RISK.search(bare[at]):
            break
        is_whole = text[-1] in ".!]*" or at == paragraph[-1]
        if is_whole and _EXTERNAL.search(text) and _WARNING.search(text) and _RISK.search(text):
            stop = max(stop, at + 1)
    return ("external-sender banner", range(paragraph.start, stop)) if stop > paragraph.start else None


def _notice(bare: list[str], paragraph: range, previous: str) -> tuple[str, range] | None:
    """A disclaimer or a footer, by its wording. It may begin on any line of the paragraph."""
    if _UUENCODED.match(bare[paragraph.start]) and bare[paragraph[-1]] == "end":
        return "attachment stub", paragraph
    for at in paragraph[-_LONGEST_NOTICE:]:
        line, is_first = bare[at][:400], at == paragraph.start
        what = "list footer" if _FOOTER.match(line) else "provider footer" if _PROVIDER.match(line) else ""
        if not (what or is_first or _LEGAL_START.match(line)):
            continue
        text = _joined(bare, at, paragraph.stop)
        if _PERSONAL.search(text):
            continue
        if what == "provider footer" or (what and (_LINK.search(text) or not line.startswith("To "))):
            return what, range(at, paragraph.stop)
        is_titled = any(_TITLE_LINE.fullmatch(each[:100]) for each in bare[max(at - 2, 0) : at])
        is_about_itself = is_titled or _LEGAL_START.match(line) or _ITSELF.search(text)
        is_legal = is_about_itself and _ADDRESSEE.search(text) and _SECRECY.search(text)
        if is_legal and (_LEGAL_START.match(line) or _ADDRESSEE.search(line) or _SECRECY.search(line)):
            return "disclaimer", range(at, paragraph.stop)
        if (
            is_first
            and previous == "disclaimer"
            and any(cue.search(text) for cue in (_ADDRESSEE, _SECRECY, _LIABILITY))
        ):
            return previous, paragraph
        if is_first and previous.endswith("footer") and _LINK.search(text) and len(paragraph) <= 4:
            return previous, paragraph
    return None


def _footer(bare: list[str], paragraph: range) -> tuple[str, range] | None:
    """A short paragraph under a long rule, near the end, that advertises or names a list."""
    rule = next((line for line in reversed(bare[max(paragraph.start - 2, 0) : paragraph.start]) if line), "")
    text = _joined(bare, paragraph.start, paragraph.stop)
    if len(rule) < 20 or not _RULE.fullmatch(rule) or len(paragraph) > 6 or _PERSONAL.search(text):
        return None
    if _LIST_WORDS.search(text) and _LINK.search(text):
        return "list footer", paragraph
    is_advert = _ADVERTISER.search(text) or (len(rule) >= 45 and ("http" in text or "www." in text))
    return ("provider footer", paragraph) if is_advert else None
