"""How much work one process takes on. What does not fit is refused at once, and the rest takes turns."""

import threading
from collections import deque
from dataclasses import dataclass

from werkzeug.exceptions import ServiceUnavailable

LONG_CHARACTERS = 100_000
# Together they are fewer than the server's threads.
_SHORT_PLACES, _LONG_PLACES, _OTHER_PLACES = 128, 16, 96
_BODIES_IN_MEMORY = 3


class Turns:
    """A lock that is handed on in order of arrival, so that a batch cannot keep taking it back."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[threading.Lock] = deque()

    def __enter__(self) -> None:
        with self._guard:
            self._line.append(gate := threading.Lock())
            if len(self._line) > 1:
                gate.acquire()
        gate.acquire()

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._line.popleft()
            if self._line:
                self._line[0].release()


@dataclass(eq=False)
class Ticket:
    """One request's place, and the bytes of its body that have arrived."""

    room: "Room | None" = None
    size: int = 0
    body_bytes: int = 0


class Room:
    """Has space while those behind the oldest request come to less than `capacity`. Each counts as a place at least."""

    def __init__(self, capacity: int, places: int, retry_seconds: int) -> None:
        self.capacity, self.least_size, self.retry_seconds = capacity, -(-capacity // places), retry_seconds
        self.sizes: dict[Ticket, int] = {}
        self.total = 0

    def check_space(self) -> None:
        if self.total - next(iter(self.sizes.values()), 0) >= self.capacity:
            raise self.refusal()

    def refusal(self) -> ServiceUnavailable:
        advice = f"Try again in {self.retry_seconds} s, or send a large corpus as a job."
        return ServiceUnavailable(f"The service has all the work it can take. {advice}", retry_after=self.retry_seconds)


class Admission:
    """Long texts wait and take turns apart, so that novels neither hold up messages nor crowd them out."""

    def __init__(self, backlog_characters: int, max_body_bytes: int) -> None:
        self._lock = threading.Lock()
        self._short = Room(backlog_characters, _SHORT_PLACES, retry_seconds=1)
        self._long = Room(backlog_characters, _LONG_PLACES, retry_seconds=5)
        self._other = Room(_OTHER_PLACES, _OTHER_PLACES, retry_seconds=1)
        self._free_bytes = _BODIES_IN_MEMORY * max_body_bytes
        # Threads that analyse at once only fight over the interpreter.
        self._short_turns, self._long_turns = Turns(), Turns()

    def turns(self, characters: int) -> Turns:
        return self._long_turns if characters > LONG_CHARACTERS else self._short_turns

    def expect_long(self) -> None:
        """Refuses a long body before it is read. It takes no place yet, because it may be slow to come."""
        with self._lock:
            self._long.check_space()

    def receive(self, ticket: Ticket, size: int) -> None:
        with self._lock:
            ticket.body_bytes += size
            self._free_bytes -= size
            if self._free_bytes < 0 and ticket.body_bytes > LONG_CHARACTERS:
                # Given back at once, so that of several bodies that arrive together, not all are refused.
                self._leave(ticket)
                raise self._long.refusal()

    def admit(self, ticket: Ticket, characters: int) -> None:
        """Hold a place for this much text. A request that has one keeps it, unless it turns out to be long."""
        if ticket.room is None or characters > ticket.size:
            self._enter(self._long if characters > LONG_CHARACTERS else self._short, ticket, characters)

    def admit_other(self, ticket: Ticket) -> None:
        """For a request that analyses nothing, but may wait for the storage."""
        if ticket.room is None:
            self._enter(self._other, ticket, 0)

    def release(self, ticket: Ticket) -> None:
        with self._lock:
            self._leave(ticket)

    def _enter(self, room: Room, ticket: Ticket, size: int) -> None:
        with self._lock:
            if ticket.room is not room:
                room.check_space()
                self._vacate(ticket)
            counted = max(size, room.least_size)
            room.total += counted - room.sizes.get(ticket, 0)
            ticket.room, ticket.size, room.sizes[ticket] = room, size, counted

    def _leave(self, ticket: Ticket) -> None:
        self._vacate(ticket)
        self._free_bytes += ticket.body_bytes
        ticket.body_bytes = 0

    def _vacate(self, ticket: Ticket) -> None:
        if room := ticket.room:
            room.total -= room.sizes.pop(ticket)
            ticket.room = None
