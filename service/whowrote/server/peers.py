"""Which user of this machine is at the other end of a connection."""

import os
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

# From linux/netlink.h, linux/sock_diag.h and linux/inet_diag.h.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, _ANY = 4, 20, 1, 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")  # nlmsghdr
_REQUEST = struct.Struct("=BBxxI4s16s16sIII")  # inet_diag_req_v2
_REPLY = struct.Struct("=4x4s56xII")  # inet_diag_msg's ports, uid and inode
_CREDENTIALS = struct.Struct("=iII")  # ucred
_LSOF_SECONDS = 10


def is_from_owner(environ: Mapping[str, Any]) -> bool:
    """A request with no connection was made inside this process."""
    connection = environ.get("gunicorn.socket")
    return connection is None or bool(connection.is_owners)


def is_same_user(client: socket.socket) -> bool:
    """Whether the peer's socket belongs to the user who runs this process. False if the system does not say."""
    try:
        if sys.platform == "linux":
            return peer_uid(client) == os.geteuid()
        # Elsewhere a unix socket has only the permissions of its file.
        return client.family == socket.AF_UNIX or is_listed_as_own(client)
    except (OSError, subprocess.TimeoutExpired):
        return False


def peer_uid(client: socket.socket) -> int | None:
    """Asks Linux for the one socket, where /proc/net/tcp would list them all and may skip some."""
    if client.family == socket.AF_UNIX:
        return int(_CREDENTIALS.unpack(client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size))[1])
    ends = client.getpeername(), client.getsockname()
    ports = struct.pack("!HH", *(end[1] for end in ends))
    hosts = (socket.inet_pton(client.family, end[0]) for end in ends)
    query = _REQUEST.pack(client.family, socket.IPPROTO_TCP, _ANY, ports, *hosts, 0, _ANY, _ANY)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_HEADER.pack(_HEADER.size + len(query), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0) + query)
        reply = kernel.recv(4096)
    if _HEADER.unpack_from(reply)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    found_ports, uid, inode = _REPLY.unpack_from(reply, _HEADER.size)
    # A closed socket has no inode and may be given as root's. With no such connection, a listener may be given.
    return int(uid) if inode and found_ports == ports else None


def is_listed_as_own(client: socket.socket) -> bool:
    """For macOS and the BSDs: whether lsof finds the peer's socket among this user's."""
    ends = client.getpeername(), client.getsockname()
    name = "->".join(f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port, *_ in ends)
    command = ["lsof", "-nP", "-Fn", "-a", f"-u{os.geteuid()}", f"-iTCP:{ends[0][1]}"]
    listed = subprocess.run(command, capture_output=True, text=True, timeout=_LSOF_SECONDS, check=False)
    return f"n{name}" in listed.stdout.splitlines()
