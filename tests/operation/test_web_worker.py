"""Connections to a real server: slow ones, unusual ones, and those open at SIGTERM."""

import http.client
import json
import os
import platform
import pty
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psutil
import pytest

from tests.operation.slow_clients import KINDS, slow_clients
from tests.operation.watching import metrics_of
from tests.processes import free_port, running_service, serving, wait_until
from tests.samples import LETTER
from whowrote.server.master import CONNECTIONS

BODY = json.dumps({"text": LETTER}).encode()
JSON = {"Content-Type": "application/json"}


def connection_to(server):
    return closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60))


def post(connection, body=BODY):
    connection.request("POST", "/v1/profile", body, JSON)
    response = connection.getresponse()
    return response.status, response.read()


def offer_post(connection, length, path="/v1/profile", kind="application/json"):
    head = f"Host: localhost\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nExpect: 100-continue"
    connection.send(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())


def begin_post(connection, length):
    """Returns once the service has taken the request up."""
    offer_post(connection, length)
    assert connection.sock.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"


def read_all(connection):
    with connection.sock.makefile("rb") as answer:
        return answer.read()


@pytest.fixture(scope="module")
def patient():
    with running_service(1, slow_client_seconds=600, max_body_bytes=2_000_000, backlog_characters=200_000) as server:
        yield server


@pytest.mark.parametrize("kind", KINDS)
def test_more_slow_clients_than_threads_starve_nobody(patient, kind):
    with slow_clients(patient.port, kind, CONNECTIONS + 30), connection_to(patient) as connection:
        assert post(connection)[0] == 200


def test_a_burst_is_served(patient):
    def ask(_):
        with connection_to(patient) as connection:
            return post(connection)

    with ThreadPoolExecutor(64) as pool:
        ((status, _),) = set(pool.map(ask, range(128)))
    assert status == 200


def test_overload_is_refused_and_the_sender_gets_to_read_why(patient):
    novel = json.dumps({"text": " ".join(f"{word}{n % 997}" for n in range(900) for word in LETTER.split())})

    def ask(_):
        response = httpx.post(f"{patient.url}/v1/profile", content=novel, headers=JSON, timeout=60, trust_env=False)
        return response.status_code, response.headers.get("Retry-After")

    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(ask, range(12))) == {(200, None), (503, "5")}


def test_a_body_that_is_not_read_does_not_spoil_the_next_request(patient):
    with connection_to(patient) as connection:
        for size in (10, 60_000, 10**7):
            for body in (bytes(size), iter([bytes(size)])):
                connection.request("POST", "/nowhere", body)
                response = connection.getresponse()
                assert (response.status, json.load(response)["status"]) == (404, 404)
                assert post(connection, iter([BODY[:50], BODY[50:]]))[0] == 200
        assert post(connection, bytes(10**7))[0] == 413


@pytest.mark.parametrize(
    ("length", "path", "kind", "status"),
    [
        (2_000_001, "/v1/profile", "application/json", 413),
        (2**31, "/v1/jobs/score", "multipart/form-data; boundary=b", 413),
        (2**30 + 1, "/v1/models/own/import", "application/octet-stream", 413),
        (10, "/nowhere", "application/json", 404),
    ],
)
def test_a_body_that_would_be_refused_is_not_asked_for(patient, length, path, kind, status):
    with connection_to(patient) as connection:
        offer_post(connection, length, path, kind)
        head, body = read_all(connection).split(b"\r\n\r\n")
    assert (int(head.split()[1]), json.loads(body)["status"]) == (status, status)
    assert b"Connection: close" in head


def test_a_client_need_not_wait_to_be_asked_for_its_body(patient):
    with connection_to(patient) as connection:
        for body in (BODY, BODY.ljust(2_000_000), iter([BODY]), BODY):
            connection.request("POST", "/v1/profile", body, JSON | {"Expect": "100-continue"})
            response = connection.getresponse()
            assert (response.status, response.will_close, json.load(response)["language"]) == (200, False, "en")


def test_requests_sent_together_are_answered_in_order(patient):
    with connection_to(patient) as connection:
        connection.send(b"HEAD /docs HTTP/1.1\r\nHost: a\r\n\r\nGET /health/live HTTP/1.0\r\n\r\n")
        first, second, body = read_all(connection).split(b"\r\n\r\n")
    assert (first[:12], second[:12], json.loads(body)) == (b"HTTP/1.1 200", b"HTTP/1.0 200", {"status": "ok"})


def test_a_body_that_is_cut_short_is_not_analysed(patient):
    with connection_to(patient) as connection:
        begin_post(connection, len(BODY) + 1)
        connection.sock.sendall(BODY)
        connection.sock.shutdown(socket.SHUT_WR)
        assert read_all(connection).startswith(b"HTTP/1.1 400")


def test_a_client_that_dawdles_is_dropped_and_an_idle_one_is_kept():
    with running_service(1, slow_client_seconds=1) as server, connection_to(server) as idle:
        assert post(idle)[0] == 200
        (worker,) = psutil.Process(server.process.pid).children()
        files = worker.num_fds()
        for kind in KINDS:
            with slow_clients(server.port, kind, 3) as trickle:
                wait_until(lambda: worker.num_fds() > files)
                wait_until(lambda: trickle() or worker.num_fds() <= files)
        assert post(idle)[0] == 200


def test_a_socket_that_was_inherited_still_listens_afterwards():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address, handle = listener.getsockname(), listener.fileno()
        command = [sys.executable, "-m", "whowrote", "serve", f"--bind=fd://{handle}", "--workers=1", "--no-jobs"]
        with subprocess.Popen(command, pass_fds=[handle], stderr=subprocess.DEVNULL) as process:
            try:
                httpx.get(f"http://127.0.0.1:{address[1]}/health/live", timeout=60, trust_env=False).raise_for_status()
            finally:
                process.terminate()
        socket.create_connection(address, timeout=10).close()


def in_own_group(*wrapper, **options):
    port = free_port()
    command = [*wrapper, sys.executable, "-m", "whowrote", "serve", f"--bind=127.0.0.1:{port}", "--workers=1"]
    return serving(command, port, start_new_session=True, stdout=subprocess.DEVNULL, **options)


def test_a_terminal_that_closes_drains_the_service():
    terminal, far_end = pty.openpty()
    with in_own_group(stderr=far_end) as server, connection_to(server) as unfinished:
        begin_post(unfinished, len(BODY))
        os.close(far_end)
        os.close(terminal)
        os.killpg(server.process.pid, signal.SIGHUP)
        unfinished.send(BODY)
        assert unfinished.sock.recv(12) == b"HTTP/1.1 200"
        assert server.process.wait(60) == 0


def test_under_nohup_every_process_outlives_a_hang_up():
    with in_own_group("nohup", stderr=subprocess.DEVNULL) as server, connection_to(server) as connection:
        master = psutil.Process(server.process.pid)
        wait_until(lambda: len(master.children()) == 2)
        children = set(master.children())
        os.killpg(master.pid, signal.SIGHUP)
        # The master takes signals in order, so it has dealt with the hang-up once it has added a worker.
        master.send_signal(signal.SIGTTIN)
        wait_until(lambda: set(master.children()) > children or server.process.poll() is not None)
        assert set(master.children()) > children
        assert post(connection)[0] == 200


def test_a_batch_stops_when_its_client_has_gone():
    batch = json.dumps({"documents": [{"id": 1, "text": LETTER * 80}] * 1000, "cache": False})
    with running_service(workers=1) as server, httpx.Client(base_url=server.url, trust_env=False, timeout=60) as api:
        with connection_to(server) as connection:
            connection.request("POST", "/v1/profile/batch", batch, JSON)
        wait_until(lambda: any("profile_batch" in key for key in metrics_of(api)))
        assert metrics_of(api)["whowrote_requests_total", "profile_batch", "499"] == 1
        assert api.post("/v1/profile", json={"text": LETTER * 80}).status_code == 200


def test_sigterm_fails_no_request_and_leaves_nothing_behind(tmp_path):
    port, (terminal, far_end), outcomes = free_port(), pty.openpty(), []
    command = [sys.executable, "-m", "whowrote", "serve", f"--bind=127.0.0.1:{port}", "--workers=2", "--no-jobs"]
    options = {"stdout": far_end, "stderr": subprocess.DEVNULL, "env": os.environ | {"TMPDIR": str(tmp_path)}}

    def ask_until_refused(reconnects):
        with connection_to(server) as connection, pytest.raises(ConnectionRefusedError):  # noqa: PT012
            while True:
                outcomes.append(post(connection))
                if reconnects:
                    connection.close()

    with serving(command, port, **options) as server, connection_to(server) as unfinished, ThreadPoolExecutor() as pool:
        assert os.read(terminal, 100).decode().strip() == f"whowrote is listening at {server.url}"
        assert [*tmp_path.iterdir()]
        with connection_to(server) as idle:
            post(idle)
            begin_post(unfinished, len(BODY))
            clients = [pool.submit(ask_until_refused, reconnects) for reconnects in (False, True) * 3]
            wait_until(lambda: len(outcomes) > 50)
            server.process.terminate()
            for client in clients:
                client.result()
            assert read_all(idle) == b""
        unfinished.sock.sendall(BODY)
        head, answer = read_all(unfinished).split(b"\r\n\r\n")
        assert b"Connection: close" in head
        assert server.process.wait(60) == 0
    os.close(terminal)
    os.close(far_end)
    assert set(outcomes) == {(200, answer)}
    assert [*tmp_path.iterdir()] == []


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Other allocators have other heaps")
def test_a_workers_threads_share_one_heap(patient):
    with connection_to(patient) as first, connection_to(patient) as second:
        assert post(first)[0] == post(second)[0] == 200
    (worker,) = psutil.Process(patient.process.pid).children()
    # Any other heap is an aligned 64 MB, whose unused end is closed to access.
    closed = [each for each in worker.memory_maps(grouped=False) if (each.perms, each.path) == ("---p", "[anon]")]
    assert closed, "The threads' stacks have guard pages."
    assert [each.addr for each in closed if each.size > 2**20 and int(each.addr.split("-")[1], 16) % 2**26 == 0] == []
