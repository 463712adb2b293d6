import httpx
import pytest

from tests.processes import running_service


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("jobs-home")


@pytest.fixture(scope="module")
def server(home):
    with (
        (home / "log").open("w") as log,
        running_service(1, log, jobs=True, home=home, job_stale_seconds=3, max_text_characters=5000) as server,
    ):
        yield server


@pytest.fixture(scope="module")
def api(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client
