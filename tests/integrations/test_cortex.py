import hashlib
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.profiles import OF_ALL, OF_ONE, OF_TWO, PROFILE
from tests.processes import free_port, running_service
from tests.samples import HABITS, LETTER, synthetic_text
from whowrote.evidence.wording import percent
from whowrote.settings import Settings
from whowrote.wiring import open_registry

ANALYZERS = Path(__file__).parents[2] / "integrations" / "cortex"
DEFINITION = json.loads((ANALYZERS / "Whowrote" / "Whowrote_Profile.json").read_text())


@pytest.fixture(scope="module")
def config(tmp_path_factory, small_model):
    home = tmp_path_factory.mktemp("cortex")
    open_registry(Settings(home=home)).save("suspects", small_model)
    with running_service(workers=1, home=home, api_keys="a-key") as server:
        yield {"url": f"{server.url}/", "key": "a-key"}


@pytest.fixture
def analyse(tmp_path):
    """As Cortex runs one: with a job folder, and the definition's `config` under the user's."""

    def run(config, **observable):
        (tmp_path / "input").mkdir(exist_ok=True)
        job = {"dataType": "other", "tlp": 2, "pap": 2, "config": DEFINITION["config"] | config, **observable}
        (tmp_path / "input/input.json").write_text(json.dumps(job))
        done = subprocess.run([sys.executable, ANALYZERS / DEFINITION["command"], tmp_path], env={}, timeout=60)
        output = json.loads((tmp_path / "output/output.json").read_text())
        assert (done.returncode == 0) == output["success"]
        return output

    return run


def tags(output):
    return {tag["predicate"]: tag["value"] for tag in output["summary"]["taxonomies"]}


def test_a_text_gets_the_services_profile(analyse, config, profile):
    output, served = analyse(config, data=LETTER), profile(LETTER)
    assert (output["full"]["result"], output["artifacts"]) == (served, [])
    gender = served["predictions"]["gender"]
    assert tags(output)["gender"] == f"{gender['label']} ({percent(gender['probabilities'][gender['label']])})"
    assert tags(output)["author"] == "no answer (no_model)"


def test_the_tags_carry_each_caution_once():
    made = [*runpy.run_path(ANALYZERS / DEFINITION["command"])["_tags"](PROFILE.model_dump())]
    warnings = [value for name, value in made if name == "warning"]
    assert warnings == [OF_ALL, f"gender, age: {OF_TWO}", f"gender: {OF_ONE}"]
    assert {
        ("nationality", "another country or first language (70%)"),
        ("gender_accuracy", "61% in tests (50% by always giving one label)"),
        ("genre", "work-email"),
        ("machine_written", "probably"),
    } <= {*made}


def test_a_file_with_a_model_of_suspects(analyse, config, tmp_path):
    content = f"<p>{synthetic_text(HABITS['Ash'], 'new', 400, 0.2)}".encode()
    (tmp_path / "input").mkdir()
    (tmp_path / "input/attachment1").write_bytes(content)
    output = analyse(config | {"author_model": "suspects"}, dataType="file", file="attachment1", filename="é.html")
    assert tags(output)["author"].startswith("Ash (")
    assert output["full"]["inputs"][0]["sha256"] == hashlib.sha256(content).hexdigest()


def test_failures_name_their_cause_and_keep_the_key(analyse, config):
    for changes, observable, cause in [
        ({"url": None}, {}, "Set `url`"),
        ({"url": f"http://127.0.0.1:{free_port()}"}, {}, "cannot be reached"),
        ({"key": "a-key-that-is-wrong"}, {}, "answered 401"),
        ({"author_model": "missing"}, {}, "no model missing"),
        ({}, {"tlp": 3}, "TLP"),
        ({}, {"dataType": "ip"}, "not supported"),
    ]:
        output = analyse(config | changes, data=LETTER, **observable)
        assert cause in output["errorMessage"]
        assert "a-key" not in json.dumps(output)


def test_the_address_has_no_default():
    (url,) = (item for item in DEFINITION["configurationItems"] if item["name"] == "url")
    assert url["required"]
    assert "defaultValue" not in url


@pytest.mark.parametrize("marking", ["tlp", "pap"])
def test_red_is_held_back_unless_its_check_is_explicitly_off(analyse, marking):
    for check, cause in [(None, f"{marking.upper()} is higher"), (False, "Set `url`")]:
        output = analyse({f"check_{marking}": check, f"max_{marking}": None}, data=LETTER, **{marking: 3})
        assert cause in output["errorMessage"]
