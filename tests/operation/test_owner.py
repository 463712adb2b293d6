import os
import shutil
import socket
import sys
from contextlib import contextmanager

import httpx
import pytest

from whowrote.server.peers import is_listed_as_own, is_same_user
from whowrote.settings import Settings
from whowrote.wiring import open_registry

OTHER = 12345
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs to act as a second user")


def socket_of(uid, family=socket.AF_INET):
    own = os.geteuid()
    os.seteuid(uid)
    try:
        return socket.socket(family)
    finally:
        os.seteuid(own)


@contextmanager
def connection(uid, host="127.0.0.1", family=socket.AF_INET):
    try:
        listener = socket.create_server((host, 0), family=family)
    except OSError:
        pytest.skip(f"this machine has no {host}")
    with listener, socket_of(uid, family) as client:
        client.connect(listener.getsockname())
        with listener.accept()[0] as accepted:
            yield client, accepted


@pytest.mark.parametrize("where", [("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6)])
@pytest.mark.parametrize("check", [is_same_user, is_listed_as_own])
def test_the_owner_is_known_only_while_their_socket_is_open(where, check):
    if check is is_listed_as_own and not shutil.which("lsof"):
        pytest.skip("lsof is not installed")
    with connection(os.geteuid(), *where) as (client, accepted):
        assert check(accepted)
        client.close()
        assert not check(accepted)


def test_the_owner_is_known_on_a_unix_socket():
    one, other = socket.socketpair()
    with one, other:
        assert is_same_user(one)


@as_root
def test_the_service_tells_another_user_from_its_owner(live_service):
    assert httpx.get(f"{live_service.url}/v1/jobs", trust_env=False).status_code == 200
    for path, status in (b"/v1/jobs", b"401"), (b"/v1/models", b"200"):
        with socket_of(OTHER) as client:
            client.connect(("127.0.0.1", live_service.port))
            client.sendall(b"GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n" % path)
            assert client.recv(100).split()[1] == status


def test_models_are_stored_for_their_owner_alone(tmp_path, small_model):
    settings, mask = Settings(home=tmp_path / "new/home"), os.umask(0)
    try:
        open_registry(settings).save("suspects", small_model)
    finally:
        os.umask(mask)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*")} == {0o700, 0o600}
    (models := settings.home / "models").chmod(0o755)
    open_registry(settings)
    assert models.stat().st_mode & 0o777 == 0o700
