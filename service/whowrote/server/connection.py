"""A client's socket, which keeps count of how long the client has made the service wait."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from whowrote.server.peers import is_same_user

_Result = TypeVar("_Result")
_SLOWEST_BYTES_A_SECOND = 10_000
_BLOCK_BYTES = 2**16
_DISCARD_SECONDS = 30


class Connection:
    """Its own thread blocks on it with no timeout. Another thread watches `lag`, and may call `drop`."""

    def __init__(self, client: socket.socket) -> None:
        self._socket, self._closing = client, threading.Lock()
        self._unsent = b""
        self._earlier_lag = 0.0
        self._waiting_since: float | None = None
        self.is_idle, self.is_dropped = True, False
        self._invitation = b""

    @cached_property
    def is_owners(self) -> bool:
        """Whether the client runs as the service's own user."""
        return is_same_user(self._socket)

    def lag(self, now: float) -> float:
        """Seconds waited on this request, less those that its bytes have earned. 0 while it is the service's turn."""
        since = self._waiting_since
        return 0 if since is None else self._earlier_lag + now - since

    def has_gone(self) -> bool:
        """Whether the client has closed its end. After `drop`, that cannot be told."""
        try:
            return not self.is_dropped and not self._socket.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def expect_request(self) -> None:
        self.is_idle, self._earlier_lag = True, 0

    def recv(self, size: int) -> bytes:
        if invitation := self.withdraw_invitation():
            self.sendall(invitation)
            self.flush()
        content = self._wait_for(self._socket.recv, size)
        if self.is_idle:
            self.is_idle, self._earlier_lag = False, 0
        elif not content:
            # gunicorn would pass the part of a body that it has for the whole.
            raise ConnectionAbortedError
        self._credit(len(content))
        return content

    def sendall(self, content: bytes) -> None:
        """Holds small pieces back until `flush`, so that a response's head and body leave together."""
        self._unsent += content
        if len(self._unsent) > _BLOCK_BYTES:
            self.flush()

    def send(self, content: bytes) -> None:
        """How gunicorn says `100 Continue`. It waits until the body is read, so that a refusal can go instead."""
        self._invitation = content

    def withdraw_invitation(self) -> bytes:
        """The `100 Continue` that has not been sent, if there is one."""
        invitation, self._invitation = self._invitation, b""
        return invitation

    def flush(self) -> None:
        unsent, self._unsent = memoryview(self._unsent), b""
        while unsent:
            sent = self._wait_for(self._socket.send, unsent[: 4 * _BLOCK_BYTES])
            self._credit(sent)
            unsent = unsent[sent:]

    def discard_input(self) -> None:
        """Closing on a client that is still sending would reset the connection, and lose the answer."""
        deadline = time.monotonic() + _DISCARD_SECONDS
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            while time.monotonic() < deadline and self.recv(16 * _BLOCK_BYTES):
                pass

    def drop(self) -> None:
        """If it was idle, a request that has arrived this very moment is still answered."""
        with self._closing, suppress(OSError):
            how = socket.SHUT_RD if self.is_idle and not self.is_dropped else socket.SHUT_RDWR
            self.is_dropped = True
            self._socket.shutdown(how)

    def close(self) -> None:
        with self._closing:
            self._socket.close()

    def _wait_for(self, transfer: Callable[[Any], _Result], argument: object) -> _Result:
        since = self._waiting_since = time.monotonic()
        try:
            return transfer(argument)
        finally:
            self._waiting_since = None
            self._earlier_lag += time.monotonic() - since

    def _credit(self, size: int) -> None:
        self._earlier_lag = max(0, self._earlier_lag - size / _SLOWEST_BYTES_A_SECOND)
