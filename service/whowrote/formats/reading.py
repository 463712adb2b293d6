"""How to read a corpus, and the account of what reading it did."""

import re
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, ConfigDict, Field, field_validator

# A huge file of bad lines must not fill the memory with its own report.
MOST_LISTED = 10_000


class ReadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    target: str | None = Field(None, description="The key that subfolder names stand for; `author` by default.")
    text_column: str | None = Field(None, description="The column or key that holds the text.")
    author_column: str | None = Field(None, description="The column or key that names the writer.")
    held_out: bool = Field(False, description="Of stylo's two sets, read `secondary_set` and not `primary_set`.")
    people: dict[str, str] = Field(default_factory=dict, description="Mail address to person.")
    max_unpacked_bytes: int = Field(4 << 30, gt=0)

    @field_validator("target", "text_column", "author_column")
    @classmethod
    def _as_key(cls, name: str | None) -> str | None:
        return key_name(name or "") or None

    @field_validator("people")
    @classmethod
    def _as_addresses(cls, people: dict[str, str]) -> dict[str, str]:
        return {address.strip().lower(): person.strip() for address, person in people.items() if person.strip()}


class Skipped(BaseModel):
    name: str
    reason: str


class Reading(BaseModel):
    layout: str = ""
    documents: int = 0
    skipped: list[Skipped] = Field(default_factory=list)
    more_skipped: int = Field(0, description=f"How many were skipped after the first {MOST_LISTED:,}.")
    removed: dict[str, int] = Field(default_factory=dict, description="What was cut, and from how many documents.")
    notes: list[str] = Field(default_factory=list)

    def skip(self, name: str, reason: object) -> None:
        if len(self.skipped) < MOST_LISTED:
            self.skipped.append(Skipped(name=name, reason=str(reason).removeprefix(name).lstrip(": ")))
        else:
            self.more_skipped += 1

    def count_removed(self, kinds: Iterable[str]) -> None:
        for kind in dict.fromkeys(map(_uncounted, kinds)):
            self.removed[kind] = self.removed.get(kind, 0) + 1

    def note(self, note: str) -> None:
        if len(self.notes) < MOST_LISTED and note not in self.notes:
            self.notes.append(note)

    def sentences(self) -> Iterator[str]:
        """None at all for a clean corpus."""
        yield from (f"Skipped {skipped.name}: {skipped.reason}" for skipped in self.skipped)
        if self.more_skipped:
            yield f"Skipped {self.more_skipped:,} more."
        for kind, count in self.removed.items():
            yield f"Removed from {count:,} document{'s' * (count != 1)}: {kind}"
        yield from self.notes


def _uncounted(removed: str) -> str:
    """The kind of thing removed: "quoted reply" for "quoted reply (3 lines)", "attachments" for "1 attachment"."""
    kind = re.sub(r" \(\d[^()]*\)$", "", removed)
    return re.sub(r"^\d[\d,]* (\w+?)s?\b", r"\1s", kind)


def key_name(heading: str) -> str:
    """The key that a column's heading stands for."""
    return " ".join(heading.lower().split())
