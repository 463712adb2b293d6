"""Answers several short texts a stage at a time, so that each stage's code and tables stay in the processor's cache."""

from collections.abc import Callable, Generator, Iterable
from typing import Generic, TypeVar

from whowrote.errors import WhowroteError

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
# The work on one text, which yields between its stages.
Stages = Generator[None, None, _Answer]
# Larger groups gain little, and keep other requests waiting. A longer text is a group of its own.
_GROUP_CHARACTERS, _GROUP_TEXTS = 75_000, 50


def finish(stages: Stages[_Answer]) -> _Answer:
    try:
        while True:
            next(stages)
    except StopIteration as end:
        answer: _Answer = end.value
        return answer


class Staged(Generic[_Item, _Answer]):
    """Called with one of `items`, it gives that one's answer or raises its error. Its neighbours' are kept ready."""

    def __init__(
        self, items: Iterable[_Item], size: Callable[[_Item], int], stages: Callable[[_Item], Stages[_Answer]]
    ) -> None:
        self._stages = stages
        self._groups: dict[int, list[_Item]] = {}
        self._ready: dict[int, _Answer | WhowroteError] = {}
        group: list[_Item] = []
        total = 0
        for item in items:
            if (total := total + size(item)) > _GROUP_CHARACTERS or len(group) == _GROUP_TEXTS:
                group, total = [], size(item)
            group.append(item)
            self._groups[id(item)] = group

    def __call__(self, item: _Item) -> _Answer:
        if id(item) not in self._ready:
            running = {id(each): self._stages(each) for each in self._groups[id(item)]}
            while running:
                running = {key: stages for key, stages in running.items() if self._advance(key, stages)}
        if isinstance(answer := self._ready.pop(id(item)), WhowroteError):
            raise answer
        return answer

    def _advance(self, key: int, stages: Stages[_Answer]) -> bool:
        try:
            next(stages)
        except StopIteration as end:
            self._ready[key] = end.value
        except WhowroteError as error:
            self._ready[key] = error
        else:
            return True
        return False
