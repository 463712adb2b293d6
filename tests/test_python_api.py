import inspect
import json
import subprocess
import sys

import pytest

import whowrote
from tests.samples import LETTER, synthetic_rows
from whowrote.analysis.attribution.question import AttributionQuestion
from whowrote.analysis.profile.question import ProfileQuestion
from whowrote.analysis.training import TrainingOptions
from whowrote.analysis.verification.question import VerificationQuestion
from whowrote.api.schemas.casework import AttributeRequest
from whowrote.errors import InvalidInputError
from whowrote.evidence import audit_log

AttributeRequest.model_config["json_schema_extra"](schema := {"properties": {}})
CANDIDATES = schema["examples"][0]["candidates"]


def as_json(answer):
    return json.loads(answer.model_dump_json())


def test_importing_it_loads_nothing_heavy():
    code = "import sys, whowrote; print(sorted({'numpy', 'pydantic', 'flask', 'click'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("function", "question"),
    [
        (whowrote.profile, ProfileQuestion),
        (whowrote.attribute, AttributionQuestion),
        (whowrote.verify, VerificationQuestion),
        (whowrote.train, TrainingOptions),
    ],
)
def test_a_function_takes_every_option_of_its_question(function, question):
    options = {name for name, each in inspect.signature(function).parameters.items() if each.default is None}
    assert options - {"reference", "text_column", "author_column"} == {
        field.alias or name for name, field in question.model_fields.items()
    }


def test_a_profile_is_what_the_service_answers(profile):
    priors = {"gender": {"female": 1, "male": 3}}
    found = whowrote.profile(LETTER, traits=("gender", "age"), method="rd", priors=priors)
    assert as_json(found) == profile(LETTER, traits=["gender", "age"], method="rd", priors=priors)
    assert found.predictions["gender"].probabilities.keys() == {"female", "male"}


def test_casework_is_what_the_service_answers(client):
    body = {"candidates": CANDIDATES, "documents": [{"id": 1, "text": LETTER}], "open_set": False}
    (served,) = client.post("/v1/attribute", json=body).json["results"]
    assert as_json(whowrote.attribute(CANDIDATES, LETTER, open_set=False)) | {"id": 1} == served
    served = client.post("/v1/verify", json={"known": CANDIDATES["Ash"], "questioned": LETTER}).json
    assert as_json(whowrote.verify(CANDIDATES["Ash"], LETTER)) == served


def test_rows_and_a_file_train_the_same_model(tmp_path, monkeypatch):
    monkeypatch.setenv("WHOWROTE_HOME", str(tmp_path))
    rows, corpus = synthetic_rows(), tmp_path / "known.jsonl"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
    trained = whowrote.train([*rows, {"author": "nobody"}], name="rows", target="author", recipe={"folds": 3})
    assert trained.version == whowrote.train(corpus, name="file", target="author", recipe={"folds": 3}).version
    assert any(warning.startswith(f"Skipped row {len(rows) + 1}") for warning in trained.warnings)
    found = whowrote.profile(rows[0]["text"], traits=["author"], models={"author": "rows"})
    assert found.predictions["author"].label == rows[0]["author"]


@pytest.mark.parametrize(
    ("arguments", "field"),
    [({"text": b"bytes"}, "text"), ({"text": []}, "text"), ({"text": LETTER, "method": "oracle"}, "method")],
)
def test_wrong_input_names_its_field(arguments, field):
    with pytest.raises(InvalidInputError) as caught:
        whowrote.profile(**arguments)
    assert caught.value.field == field


def test_calls_are_in_the_audit_log(tmp_path, monkeypatch):
    monkeypatch.setenv("WHOWROTE_AUDIT_LOG", str(log := tmp_path / "audit.log"))
    found = whowrote.profile(LETTER, traits=["gender"])
    done = json.loads(log.read_text().splitlines()[-1])
    assert (audit_log.verify(log).entries, done["stage"], done["inputs"]) == (2, "done", [found.text_sha256])
    assert any(model.startswith("gender-en-modern-svm@") for model in done["models"])
