"""Clients that keep a connection to a loopback service, and hardly use it."""

import socket
import time
from contextlib import ExitStack, contextmanager, suppress

_POST = b"POST /v1/profile HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
_OPENINGS = {
    "headers": _POST + b"X-Slow: ",
    "bodies": _POST + b'Content-Length: 2000000\r\n\r\n{"text": "',
    # More than the system's buffers hold.
    "readers": b"GET /docs/assets/js/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20,
}
KINDS = tuple(_OPENINGS)


@contextmanager
def slow_clients(port, kind, count):
    """Gives a function that moves one more byte on each connection."""
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(count)]
        for client in clients:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            # Small segments keep the service's send buffer small, as on a slow link.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
            client.connect(("127.0.0.1", port))
            client.sendall(_OPENINGS[kind])
            client.setblocking(False)

        def trickle():
            time.sleep(0.3)
            for client in clients:
                with suppress(ConnectionError, BlockingIOError):
                    client.recv(1) if kind == "readers" else client.send(b"a")

        yield trickle
