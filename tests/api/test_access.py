import hashlib
import io
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from flask import g
from flask_openapi import APIBlueprint

from tests.samples import LETTER
from whowrote.analysis.registry import Registry
from whowrote.api import app as application
from whowrote.api.access import Access
from whowrote.errors import InvalidInputError
from whowrote.settings import Settings
from whowrote.storage.registry import bundled_folder

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1" / "models"
PUBLIC = ["/health/live", "/health/ready", "/openapi.json", "/docs", "/docs/assets/css/swagger-ui.css", "/"]
DOCUMENTS = {"documents": [{"id": "1", "text": LETTER}]}


class Later:
    """Routes that the rules were written without."""

    routes = APIBlueprint("later", __name__)
    routes.get("/new", operation_id="new", endpoint="new")(lambda: g.caller)
    routes.post("/attribute", operation_id="attribute", endpoint="attribute")(lambda: g.caller)


class Unread(io.BytesIO):
    def read(self, *_):
        raise AssertionError("The body was read.")

    readinto = read


@pytest.fixture(scope="module")
def clients(tmp_path_factory):
    """No socket is opened: the bind only chooses the rules."""
    registry = Registry(shutil.copytree(FIXTURE, tmp_path_factory.mktemp("access") / "models"), bundled_folder())
    ways = {
        "keys": ("one, dós, reader:analyse, a:b:manage, both, both:analyse", "127.0.0.1:1"),
        "local": (None, "[::1]:1"),
        "open": (None, "0.0.0.0:1"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(application, "_ROUTES", (*application._ROUTES, Later))
        return {
            way: application.create_app(Settings(api_keys=keys), registry, bind).test_client()
            for way, (keys, bind) in ways.items()
        }


def refused(client, status=401, **options):
    """The operations that answer `status` before they read a body."""
    found = {}
    for path, item in client.get("/openapi.json").json["paths"].items():
        for method, operation in item.items():
            url = path.replace("{ref}", "gender-en-modern-svm").replace("{id}", "0" * 32)
            url = url.replace("{", "").replace("}", "")
            body = {"input_stream": Unread(b"{}"), "content_type": "application/json"}
            response = client.open(url, method=method, **body, **options)
            found[operation["operationId"]] = response.status_code == status
            if response.status_code == 401:
                assert response.headers["WWW-Authenticate"].startswith("Bearer")
                assert response.content_type == "application/problem+json"
                assert "401" in operation["responses"]
    return found


@pytest.mark.parametrize("way", ["keys", "local", "open"])
def test_public_pages_need_nothing(clients, way):
    for url in PUBLIC:
        with clients[way].get(url, headers={"Host": "example.org"}) as response:
            assert response.status_code in (200, 302), url


def test_with_keys_all_else_needs_one(clients):
    assert {name for name, is_refused in refused(clients["keys"]).items() if not is_refused} == {"live", "ready"}
    for header in ("Bearer", "Bearer ", "Bearer on", "Bearer one,dós", "Basic one", "one", "Bearer ÿ"):
        assert clients["keys"].get("/new", headers={"Authorization": header}).status_code == 401
    for key in ("one", "dós"):
        headers = {"Authorization": f"bearer {key.encode().decode('latin-1')}", "Host": "example.org"}
        assert clients["keys"].get("/new", headers=headers).text == hashlib.sha256(key.encode()).hexdigest()[:8]
        assert clients["keys"].get("/v1/models/habits", headers=headers).status_code == 200


def test_a_keyless_open_bind_only_analyses(clients):
    client = clients["open"]
    served = {name for name, is_refused in refused(client).items() if not is_refused}
    assert served == {
        *("live", "ready", "profile", "profile_batch", "features", "characteristic_features", "read_corpus"),
        *("list_models", "get_model", "get_model_tree", "predict", "attribute", "verify", "link", "cluster"),
    }
    assert client.post("/v1/profile", json={"text": LETTER}).status_code == 200
    assert client.post("/attribute", json={"recipe": None}).text == "anonymous"
    assert client.post("/attribute", json={"recipe": {}}).status_code == 401
    assert clients["local"].post("/attribute", json={"recipe": {}}).text == "local"


@pytest.mark.parametrize("name", ["habits", "never-stored"])
def test_a_keyless_open_bind_hides_users_models(clients, name):
    client = clients["open"]
    assert clients["local"].get("/v1/models/habits").status_code == 200
    assert "habits" not in client.get("/v1/models").text
    for response in (
        client.get(f"/v1/models/{name}"),
        client.post(f"/v1/models/{name}@default/predict", json=DOCUMENTS),
        client.post("/v1/profile", json={"text": LETTER, "models": {"author": name}}),
        client.post("/v1/profile/batch", json=DOCUMENTS | {"models": {"author": name}}),
    ):
        assert response.status_code == 401
        assert "WHOWROTE_API_KEYS" in response.json["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        *(({"Host": host}, 200) for host in ("LOCALHOST", "127.0.0.1:8000", "[::1]:8000", "[::1]")),
        *(({"Host": host}, 403) for host in ("example.org", "localhost.example.org", "127.0.0.1.example.org:80")),
        *(({"Host": host}, 403) for host in ("0.0.0.0:8000", "localhost:80@example.org")),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        *(({"Origin": origin}, 403) for origin in ("http://example.org", "null", "http://localhost:3000")),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"X-Forwarded-For": "192.0.2.1"}, 403),
    ],
)
def test_a_keyless_loopback_bind_serves_only_local_callers(clients, headers, status):
    assert clients["local"].get("/new", headers=headers).status_code == status


@pytest.mark.parametrize(("peer", "status"), [("", 200), ("::ffff:127.0.0.1", 200), ("192.0.2.1", 403)])
def test_the_peer_is_a_unix_socket_or_loopback(clients, peer, status):
    assert clients["local"].get("/new", environ_overrides={"REMOTE_ADDR": peer}).status_code == status


def test_another_user_of_the_machine_only_analyses(clients):
    client = clients["local"]
    other = {"environ_overrides": {"gunicorn.socket": SimpleNamespace(is_owners=False)}}
    assert refused(client, **other) == refused(clients["open"])
    assert client.post("/v1/profile", json={"text": LETTER}, **other).status_code == 200
    assert client.post("/attribute", json={"recipe": {}}, **other).status_code == 401
    assert client.post("/v1/models/habits/predict", json=DOCUMENTS, **other).status_code == 401
    assert "habits" not in client.get("/v1/models", **other).text
    assert "habits" in client.get("/v1/models").text


def test_a_keys_scope(clients):
    def forbidden(key):
        answers = refused(clients["keys"], 403, headers={"Authorization": f"Bearer {key}"})
        return {name for name, is_refused in answers.items() if is_refused}

    assert forbidden("reader") == forbidden("both")
    assert forbidden("reader") == {
        *("train_model", "evaluate_model", "import_model", "export_model", "delete_model", "set_alias", "roll_back"),
        *("list_jobs", "cancel_job", "delete_job", "new"),
    }
    for key, url, status in ("reader", "/v1/models/habits", 200), ("a:b", "/new", 200), ("reader:manage", "/new", 401):
        assert clients["keys"].get(url, headers={"Authorization": f"Bearer {key}"}).status_code == status
    with pytest.raises(InvalidInputError, match="scope with no key"):
        Access.of(Settings(api_keys="one,:analyse"), "127.0.0.1:80")


def test_which_binds_are_loopback():
    local = ["127.0.0.1:80", "127.8.0.1", "localhost:80", "[::1]:80", "tcp://127.0.0.1:80", "unix:/run/a.sock"]
    others = ["0.0.0.0:80", ":80", "", "[::]:80", "192.0.2.1:80", "localhost.example.org:80", "fd://3"]
    assert [bind for bind in local + others if Access.of(Settings(), bind).is_loopback] == local


def test_an_empty_list_of_keys_does_not_open_the_service():
    with pytest.raises(InvalidInputError, match="holds no key"):
        Access.of(Settings(api_keys=" , "), "127.0.0.1:80")
