"""What a reader of documents returns."""

from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Extracted:
    """The writer's prose, and short phrases for what was left out. The phrases never quote the file."""

    text: str
    removed: list[str]


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def phrases(removed: Counter[str]) -> list[str]:
    return [what if times == 1 else f"{what} ({times:,} times)" for what, times in removed.items() if times]
