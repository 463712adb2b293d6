import os
import shutil

import pytest
from hypothesis import settings

from tests.processes import free_port, running_redis, running_service
from tests.samples import synthetic_documents, synthetic_rows
from whowrote.analysis.registry import Registry
from whowrote.api.app import create_app
from whowrote.learning.recipe import Recipe
from whowrote.learning.training import train
from whowrote.settings import Settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ:
            if name.startswith("WHOWROTE_") and name != "WHOWROTE_CORPORA":
                patch.delenv(name)
        patch.setenv("WHOWROTE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def client(_own_settings):
    return create_app(Settings()).test_client()


@pytest.fixture(scope="session")
def profile(client):
    def post(text=None, **options):
        response = client.post("/v1/profile", json={"text": text, **options})
        assert response.status_code == 200, response.text
        return response.json

    return post


@pytest.fixture(scope="session")
def live_service(_own_settings):
    with running_service() as server:
        yield server


@pytest.fixture
def redis_server():
    if not shutil.which("redis-server") and not os.environ.get("CI"):
        pytest.skip("redis-server is not installed")
    with running_redis(free_port()) as server:
        yield server


@pytest.fixture(scope="session")
def small_model():
    return train(Recipe(target="author", folds=3), synthetic_documents(synthetic_rows()))


@pytest.fixture
def registry(tmp_path):
    return Registry(own=tmp_path / "own", bundled=tmp_path / "bundled")
