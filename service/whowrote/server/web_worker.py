"""A gunicorn worker with a thread for each connection.

gunicorn's own threaded worker queues requests without bound behind a few threads, lets a slow client keep one of them,
and passes each request between threads twice. Here a request reaches the application at once, which admits or refuses
it, and a client that dawdles loses its place to one that does not.
"""

import os
import select
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from gunicorn import http
from gunicorn.http import errors, wsgi
from gunicorn.workers.base import Worker

from whowrote.server.connection import Connection
from whowrote.server.problem_details import PROBLEM_MEDIA_TYPE, problem

# The app's extension of this name takes the status and kind of a request that is not HTTP, and gives it an id.
NOTE_INVALID_HTTP = "whowrote.note_invalid_http"
# The key in a request's environ of a function that says so.
HAS_CLIENT_GONE = "whowrote.has_client_gone"

_TICK_SECONDS = 0.1
# Longer than the 60 s for which load balancers keep a connection, so that they are the ones to close it.
_KEEP_ALIVE_SECONDS = 75
# For a request that is already on its way when a drain begins.
_DRAIN_IDLE_SECONDS = 1
_CROWDED_LAG_SECONDS = 0.2
_MOST_SKIPPED_BYTES = 2**16
_STATUSES = {errors.LimitRequestLine: 414, errors.LimitRequestHeaders: 431, errors.ExpectationFailed: 417}


class WebWorker(Worker):  # type: ignore[misc]
    """gunicorn's `worker_connections` is the number of threads, and its `keepalive` the lag that a client may have."""

    alive: bool

    def init_signals(self) -> None:
        super().init_signals()
        # A terminal that closes signals the whole process group. The master decides what follows.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def run(self) -> None:
        self._connections: set[Connection] = set()
        self._is_draining = False
        self._next_check = 0.0
        self._most = self.cfg.worker_connections
        self._threads = ThreadPoolExecutor(self._most)
        for listener in self.sockets:
            listener.setblocking(False)
        while self.alive and self.ppid == os.getppid():
            self._check(_KEEP_ALIVE_SECONDS)
            for listener in select.select(self.sockets, [], [], _TICK_SECONDS)[0]:
                # Few at first, so that the workers share a burst, and then more, so that no queue builds up unseen.
                self._accept(listener, min(self._make_room(), 1 + len(self._connections) // 4))
        self._drain()

    def handle_quit(self, *_: object) -> None:
        """An ordinary exit would wait for the threads."""
        os._exit(0)

    def handle_abort(self, *_: object) -> None:
        os._exit(1)

    def _accept(self, listener: socket.socket, most: int) -> None:
        for _ in range(most):
            try:
                client, address = listener.accept()
            except BlockingIOError:
                return
            except ConnectionError:
                continue
            except OSError as error:  # Out of files or memory, which may pass.
                self.log.error("A connection cannot be accepted: %s", error.strerror)
                time.sleep(_TICK_SECONDS)
                return
            client.setblocking(True)
            self._connections.add(connection := Connection(client))
            self._threads.submit(self._serve, connection, address, listener.getsockname())

    def _make_room(self) -> int:
        """How many more connections fit. If none does, those that lag most are dropped."""
        if len(self._connections) >= self._most:
            now = time.monotonic()
            for connection in sorted(self._connections.copy(), key=lambda each: -each.lag(now))[: self._most // 8]:
                if connection.lag(now) > _CROWDED_LAG_SECONDS:
                    connection.drop()
            time.sleep(0.01)
        return int(self._most - len(self._connections))

    def _check(self, idle_seconds: float) -> None:
        if (now := time.monotonic()) > self._next_check:
            self._next_check = now + _TICK_SECONDS
            self.notify()
            for connection in self._connections.copy():
                if connection.lag(now) > (idle_seconds if connection.is_idle else self.cfg.keepalive):
                    connection.drop()

    def _drain(self) -> None:
        began = time.monotonic()
        for listener in self.sockets:
            # The system has accepted these on the service's behalf, and would reset them.
            self._accept(listener, self.cfg.backlog)
            listener.close()
        self._is_draining = True
        while self._connections and (seconds := time.monotonic() - began) < self.cfg.graceful_timeout:
            self._check(0 if seconds > _DRAIN_IDLE_SECONDS else _KEEP_ALIVE_SECONDS)
            time.sleep(0.02)
        if self._connections:
            self.log.error("The drain ran out of time with %s requests unanswered.", len(self._connections))
            self.handle_abort()

    def _serve(self, connection: Connection, client: Any, server: Any) -> None:
        try:
            with suppress(ConnectionError, TimeoutError, errors.NoMoreData):
                try:
                    for request in http.get_parser(self.cfg, connection, client):
                        if not self._answer(request, connection, client, server):
                            break
                except errors.ParseException as error:
                    self._refuse(connection, error)
        except Exception:
            self.log.exception("A connection failed.")
        finally:
            connection.close()
            self._connections.discard(connection)

    def _answer(self, request: Any, connection: Connection, client: Any, server: Any) -> bool:
        """Whether the connection stays open."""
        connection.is_idle = False
        response, environ = wsgi.create(request, connection, client, server, self.cfg)
        environ["wsgi.multithread"], environ[HAS_CLIENT_GONE] = True, connection.has_gone
        pieces = self.wsgi(environ, response.start_response)
        try:
            unread = _unread_bytes(request)
            is_crowded = len(self._connections) > self._most * 3 // 4
            # A client that was not asked for its body may send it or not, so the next request cannot be found.
            most_skipped = 0 if connection.withdraw_invitation() else _MOST_SKIPPED_BYTES
            if self._is_draining or is_crowded or connection.is_dropped or unread > most_skipped:
                response.force_close()
            for piece in pieces:
                response.write(piece)
            response.close()
            connection.flush()
        finally:
            if hasattr(pieces, "close"):
                pieces.close()
        if response.should_close():
            if unread:
                connection.discard_input()
            return False
        if unread:
            request.body.read()
        connection.expect_request()
        return True

    def _refuse(self, connection: Connection, error: Exception) -> None:
        """Without the error's message, which quotes what was sent."""
        status = HTTPStatus(_STATUSES.get(type(error), 400))
        detail = f"The request is not valid HTTP ({type(error).__name__})."
        request_id = self.wsgi.extensions[NOTE_INVALID_HTTP](status.value, type(error).__name__)
        body = problem(status, detail).model_dump_json()
        head = f"Connection: close\r\nContent-Type: {PROBLEM_MEDIA_TYPE}\r\nContent-Length: {len(body)}"
        connection.withdraw_invitation()
        connection.sendall(
            f"HTTP/1.1 {status.value} {status.phrase}\r\n{head}\r\nX-Request-ID: {request_id}\r\n\r\n{body}".encode()
        )
        connection.flush()
        connection.discard_input()


def _unread_bytes(request: Any) -> float:
    reader = request.body.reader
    if request.body.failed or getattr(reader, "parser", None):  # The rest of a chunked body may be of any length.
        return float("inf")
    return getattr(reader, "length", 0)
