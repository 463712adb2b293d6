"""Chat messages from any program, and how they are pooled into each sender's documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from whowrote.formats.records import folded, unix_lines
from whowrote.learning.data.corpus import CorpusDocument

SYSTEM, MEDIA, FORWARD, QUOTATION = "system lines", "media stubs", "forwarded messages", "quotations"
DELETED, BOT, CODE, MARK = "deleted messages", "bots' messages", "code blocks", "edit marks"

# As in Markdown, which most chat programs follow. Without the space, ">.<" and ">100" would be lost.
_QUOTED = re.compile(r"^>>> (?s:.*)|^> .*\n?", re.MULTILINE)
_FENCED = re.compile(r"```.*?```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Message:
    """`account` tells namesakes apart, where the export has such an id."""

    conversation: str
    day: str
    sender: str
    text: str
    account: str = ""
    labels: Mapping[str, str] | None = None


@dataclass
class Chat:
    """`removed` counts messages. `attachments` names the files that came with the export, and are nobody's prose."""

    layout: str
    messages: list[Message] = field(default_factory=list)
    removed: Counter[str] = field(default_factory=Counter)
    attachments: set[str] = field(default_factory=set)

    def add(
        self,
        conversation: str,
        day: str,
        sender: str,
        text: str,
        account: str = "",
        labels: Mapping[str, str] | None = None,
    ) -> None:
        text = self.cut(_QUOTED, self.cut(_FENCED, unix_lines(text), CODE), QUOTATION).strip()
        if text and (sender := " ".join(sender.split()) or account):
            self.messages.append(Message(conversation, day, _encodable(sender), _encodable(text), account, labels))
        elif text:
            self.removed[SYSTEM] += 1

    def cut(self, pattern: re.Pattern[str], text: str, kind: str) -> str:
        text, times = pattern.subn("", text)
        if times:
            self.removed[kind] += 1
        return text


def _encodable(text: str) -> str:
    """JSON may hold half of an emoji."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def day_of(seconds: str, per_second: int = 1) -> str:
    """From Unix time."""
    try:
        return datetime.fromtimestamp(float(seconds) / per_second, UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return ""


def by_sender(messages: Sequence[Message]) -> dict[str, list[Message]]:
    """One label an account, though it was renamed, and two for two accounts of one name."""
    accounts: dict[str, list[Message]] = defaultdict(list)
    for message in messages:
        accounts[message.account or folded(message.sender)].append(message)
    namesakes = Counter(folded(own[-1].sender) for own in accounts.values())
    return {
        f"{last.sender} ({last.account})" if last.account and namesakes[folded(last.sender)] > 1 else last.sender: own
        for own in accounts.values()
        for last in own[-1:]
    }


def pooled(messages: Sequence[Message], people: Mapping[str, str]) -> Iterator[CorpusDocument]:
    """A document for each sender, conversation and day. That day's talk is a thread, which no fold splits."""
    for sender, own in by_sender(messages).items():
        threads: dict[str, list[Message]] = defaultdict(list)
        for message in own:
            threads[_encodable(f"{message.conversation}#{message.day}".rstrip("#"))].append(message)
        for thread, pool in threads.items():
            first, *others = (message.labels or {} for message in pool)
            shared = {key: label for key, label in first.items() if all(o.get(key) == label for o in others)}
            keys = {"thread": thread, **shared, "author": people.get(sender.lower(), sender)}
            yield CorpusDocument(f"{thread}#{sender}", "\n".join(message.text for message in pool), keys)
