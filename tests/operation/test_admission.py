import io
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.exceptions import ServiceUnavailable

from tests.evidence.cases import CANDIDATES, QUESTIONED, VERIFICATION
from tests.processes import wait_until
from tests.samples import LETTER
from whowrote.api.admission import LONG_CHARACTERS, Admission, Ticket, Turns
from whowrote.server.master import CONNECTIONS

LONG = LONG_CHARACTERS + 1
DOCUMENTS = {"documents": [{"id": 1, "text": LETTER}]}
ANALYSES = {
    "/v1/profile": {"text": LETTER},
    "/v1/profile/batch": DOCUMENTS,
    "/v1/features": {"text": LETTER, "families": ["word"]},
    "/v1/models/gender-en-modern-svm/predict": DOCUMENTS,
    "/v1/characteristic-features": {"target": [LETTER] * 2, "reference": [QUESTIONED] * 2},
    "/v1/attribute": {"candidates": CANDIDATES, "documents": [{"id": 1, "text": QUESTIONED}]},
    "/v1/cluster": {"documents": [{"text": LETTER}, {"text": QUESTIONED}]},
    "/v1/verify": VERIFICATION,
}


@pytest.fixture
def admission(client):
    return client.application.extensions["whowrote"].admission


@contextmanager
def filled(admission, size):
    """With requests of this size, or None for those that analyse nothing."""
    tickets = []
    with suppress(ServiceUnavailable):
        for ticket in (Ticket() for _ in range(1000)):
            admission.admit_other(ticket) if size is None else admission.admit(ticket, size)
            tickets.append(ticket)
    try:
        yield len(tickets)
    finally:
        for ticket in tickets:
            admission.release(ticket)


def is_overload(response):
    return response.status_code == 503 and int(response.headers["Retry-After"]) > 0


def test_a_burst_fits_and_threads_are_left_over(admission):
    with filled(admission, 3000) as short, filled(admission, LONG) as long, filled(admission, None) as other:
        assert short > 64
        assert short + long + other < CONNECTIONS * 3 // 4
    with filled(admission, 10**7) as longest:
        assert longest == 2


@pytest.mark.parametrize("path", ANALYSES)
def test_every_analysis_is_refused_when_there_is_no_room(client, admission, path):
    with filled(admission, 0):
        assert is_overload(client.post(path, json=ANALYSES[path]))
        assert is_overload(client.post(path, data={"file": (io.BytesIO(b"not read"), "a.pdf")}))


@pytest.mark.parametrize("path", [*ANALYSES, "a file"])
def test_every_analysis_waits_for_its_turn(client, admission, path):
    turns = admission.turns(LONG if path == "/v1/attribute" else 0)
    with ThreadPoolExecutor(1) as pool:
        with turns:
            if path == "a file":  # It is unreadable, so nothing but its extraction can be waiting.
                asked = pool.submit(client.post, "/v1/profile", data={"file": (io.BytesIO(b"%PDF-"), "a.pdf")})
            else:
                asked = pool.submit(client.post, path, json=ANALYSES[path])
            wait_until(lambda: len(turns._line) == 2 or asked.done())
            assert not asked.done()
        assert asked.result().status_code == (422 if path == "a file" else 200)


def test_long_work_does_not_crowd_out_the_rest(client, admission):
    with filled(admission, LONG), admission.turns(LONG):
        assert client.post("/v1/profile", json={"text": LETTER}).status_code == 200
        assert client.get("/v1/jobs").status_code == 200
        assert is_overload(client.post("/v1/attribute", json=ANALYSES["/v1/attribute"]))
        assert is_overload(client.post("/v1/profile/batch", json={"documents": [{"id": 1, "text": ""}] * 200}))
        body = io.BytesIO(bytes(2 * LONG))
        assert is_overload(client.post("/v1/profile", input_stream=body, content_type="application/json"))
        assert body.tell() == 0


def test_checks_and_metrics_are_answered_when_all_else_is_refused(client, admission):
    with filled(admission, 0), filled(admission, LONG), filled(admission, None):
        assert is_overload(client.get("/v1/jobs"))
        assert {client.get(path).status_code for path in ("/health/live", "/health/ready", "/metrics")} == {200}


def test_a_place_is_given_back_however_the_request_ends(client, admission):
    with filled(admission, 0) as short, filled(admission, LONG) as long:
        pass
    for body in ({"text": LETTER}, {"text": 1}, {"text": LETTER, "models": {"age": "missing"}}, {"a": "a" * LONG}) * 2:
        client.post("/v1/profile", json=body)
    with filled(admission, 0) as short_after, filled(admission, LONG) as long_after:
        assert (short_after, long_after) == (short, long)


def test_bodies_on_their_way_in_are_bounded_together():
    admission, tickets = Admission(1000, max_body_bytes=LONG), [Ticket() for _ in range(5)]
    for ticket in tickets[:3]:
        admission.receive(ticket, LONG)
    with pytest.raises(ServiceUnavailable):
        admission.receive(tickets[3], LONG)
    admission.release(tickets[0])
    admission.receive(tickets[3], LONG)
    admission.receive(tickets[4], 3000)


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["admit", "receive"]), st.integers(0, 3 * LONG))))
def test_no_order_of_events_loses_a_place(events):
    admission, tickets = Admission(2 * LONG, LONG), [Ticket() for _ in range(6)]
    for number, event, size in events:
        with suppress(ServiceUnavailable):
            getattr(admission, event)(tickets[number], size)
    for ticket in tickets:
        admission.release(ticket)
    for size in (0, LONG):
        with filled(admission, size) as places, filled(Admission(2 * LONG, LONG), size) as when_new:
            assert places == when_new
    admission.receive(Ticket(), 3 * LONG)


def test_turns_come_in_order_of_arrival():
    turns, order = Turns(), []

    def take(name):
        with turns:
            order.append(name)

    with turns:
        for number in range(5):
            threading.Thread(target=take, args=(number,)).start()
            wait_until(lambda number=number: len(turns._line) == number + 2)
    take("again")
    assert order == [0, 1, 2, 3, 4, "again"]
