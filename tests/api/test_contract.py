import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from tests.evidence.cases import CANDIDATES, QUESTIONED, VERIFICATION
from tests.processes import running_service
from tests.samples import LETTER, synthetic_rows

ROOT = Path(__file__).parents[2]
SPEC = ROOT / "openapi.yaml"
TOOLS = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

CLIENT_PROGRAM = """
import io
import sys
from whowrote_client import Client
from whowrote_client.api.models import get_model, list_models, predict
from whowrote_client.api.profile import profile, profile_batch
from whowrote_client.models import BatchRequest, Document, PredictRequest, ProfileRequest
from whowrote_client.models import ProfileFilesBody, ProfileFilesBodyPriors, ProfileFilesBodyTraitsItem
from whowrote_client.types import File

url, text = sys.argv[1:]
with Client(url, raise_on_unexpected_status=True) as client:
    print(profile.sync(client=client, body=ProfileRequest(text=text)).predictions["nationality"].label)
    documents = [Document(id="a", text=text), Document(id="b")]
    good, bad = profile_batch.sync(client=client, body=BatchRequest(documents=documents)).results
    print(good.language, bad.error.status)
    name = list_models.sync(client=client).models[0].name
    print(get_model.sync(name, client=client).target, get_model.sync("missing", client=client).status)
    good, bad = predict.sync(name, client=client, body=PredictRequest(documents=documents)).results
    print(good.status, bad.error.status)
    form = ProfileFilesBody(
        file=[File(io.BytesIO(f"<p>{text}<nav>Home".encode()), "letter.html")],
        traits=[ProfileFilesBodyTraitsItem.GENDER],
        priors=ProfileFilesBodyPriors.from_dict({"gender": {"female": 0.001, "male": 0.999}}),
    )
    answer = profile.sync(client=client, body=form)
    print(answer.predictions["gender"].label, answer.text == text, *answer.removed)
"""

CASEWORK_PROGRAM = """
import io
import json
import sys
import time
from whowrote_client import AuthenticatedClient, models
from whowrote_client.api.casework import attribute, verify
from whowrote_client.api.jobs import get_job, train_model
from whowrote_client.api.models import get_model
from whowrote_client.types import File

url, (candidates, questioned, verification, rows) = sys.argv[1], json.loads(sys.argv[2])


def file(text, name="a.txt"):
    return File(io.BytesIO(text.encode()), name)


with AuthenticatedClient(url, "a-key", raise_on_unexpected_status=True) as client:
    known = models.AttributeRequestCandidates.from_dict(candidates)
    body = models.AttributeRequest(known, [models.Document(id="a", text=questioned), models.Document(id="b")])
    good, bad = attribute.sync(client=client, body=body).results
    form = models.AttributeFilesBody([file(questioned)], open_set=False)
    for name, texts in candidates.items():
        form[f"candidate.{name}"] = file(" ".join(texts))
    print(good.label, bad.error.status, attribute.sync(client=client, body=form).results[0].label)

    plain = verify.sync(client=client, body=models.VerifyRequest(**verification))
    form = models.VerifyFilesBody([*map(file, verification["known"])], [file(verification["questioned"])])
    print(plain.status, plain.log10_lr == verify.sync(client=client, body=form).log10_lr)
    print(get_model.sync(plain.model.name, client=client).task)

    for body in (
        models.TrainingRequest([*map(models.LabelledDocument.from_dict, rows)], target="author"),
        models.TrainModelFilesBody(file("\\n".join(map(json.dumps, rows)), "c.jsonl"), target="author"),
    ):
        job = train_model.sync("suspects", client=client, body=body)
        while not job.ended_at:
            time.sleep(0.1)
            job = get_job.sync(job.id, client=client)
        print(job.status, *get_model.sync(f"suspects@{job.result['version']}", client=client).labels)
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=TOOLS, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_committed_document_is_current(client):
    assert yaml.safe_load(SPEC.read_bytes()) == client.get("/openapi.json").json, (
        "run: uv run python -m tests.api.write_openapi"
    )


def test_schemathesis_finds_nothing(live_service, tmp_path):
    config = ("--config-file", Path(__file__).with_name("schemathesis.toml"))
    run("schemathesis", *config, "run", SPEC, "--url", live_service.url, cwd=tmp_path)


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    options = ("--meta=none", "--fail-on-warning", "--output-path=whowrote_client")
    run("openapi-python-client", "generate", f"--path={SPEC}", *options, cwd=folder)
    return folder


def test_every_generated_operation_imports(generated):
    modules = [
        ".".join(path.relative_to(generated).with_suffix("").parts) for path in generated.glob("*/api/*/[!_]*.py")
    ]
    assert len(modules) == SPEC.read_text("utf-8").count("operationId:")
    run(sys.executable, "-c", f"import {', '.join(modules)}", cwd=generated)


def test_a_generated_client_profiles(live_service, generated):
    printed = run(sys.executable, "-c", CLIENT_PROGRAM, live_service.url, LETTER, cwd=generated)
    assert printed.splitlines() == ["GB", "en 422", "age 404", "ok 422", "male True navigation"]


def test_a_generated_client_attributes_verifies_and_trains(generated, tmp_path):
    case = json.dumps([CANDIDATES, QUESTIONED, VERIFICATION, synthetic_rows(5)])
    with running_service(workers=1, jobs=True, home=tmp_path, api_keys="a-key") as server:
        printed = run(sys.executable, "-c", CASEWORK_PROGRAM, server.url, case, cwd=generated)
    assert printed.splitlines() == ["Ash 422 Ash", "ok True", "verification", *["succeeded Ash Birch Cedar"] * 2]


def test_the_docs_page_needs_nothing_from_elsewhere(live_service):
    page = httpx.get(f"{live_service.url}/docs").text
    links = re.findall(r'(?:href=|src=|url: )"([^"]+)"', page)
    assert len(links) == 4
    assert all(httpx.get(f"{live_service.url}/{link}").status_code == 200 for link in links)


def test_health(client):
    assert client.get("/health/live").json == {"status": "ok"}
    bundled = len([*(ROOT / "models" / "registry").glob("*/aliases/default")])
    assert client.get("/health/ready").json == {"status": "ok", "models": bundled, "cache": "ok", "storage": "ok"}
