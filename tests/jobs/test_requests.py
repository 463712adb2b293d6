"""What is refused at once, and what is accepted, with no worker about."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from tests.cli.profiles import OF_ALL, OF_ONE, PROFILE, always_answer
from tests.samples import LETTER, SPANISH
from whowrote.api.app import create_app
from whowrote.cli import main
from whowrote.jobs.records import Scoring
from whowrote.jobs.scoring import BulkScorer, Entry, header
from whowrote.settings import Settings

DOCUMENTS = [{"id": 1, "text": "private words", "gender": "female"}]
TRAIN = "/v1/models/mine/versions"


@pytest.fixture(scope="module")
def app(home):
    return create_app(Settings(home=home, max_body_bytes=100_000, max_upload_bytes=200_000))


@pytest.fixture
def http(app):
    return app.test_client()


def post_form(http, content, name="a.jsonl", **fields):
    parts = [f'name="{key}"\r\n\r\n{value}' for key, value in fields.items()]
    parts += [f'name="file"; filename="{name}"\r\n\r\n{content}'] if content is not None else []
    body = "".join(f"--b\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--b--\r\n"
    return http.post(TRAIN, data=body, content_type="multipart/form-data; boundary=b")


@pytest.mark.parametrize(
    ("path", "options", "field"),
    [
        ("/v1/models/Bad Name/versions", {"target": "gender"}, "name"),
        ("/v1/models/gender-en-modern-svm/versions", {"target": "gender"}, "name"),
        (TRAIN, {}, "target"),
        (TRAIN, {"target": "age"}, "target"),
        (TRAIN, {"task": "verification"}, "target"),
        (TRAIN, {"target": "gender"}, "group_by"),
        (TRAIN, {"target": "gender", "group_by": "thread"}, "group_by"),
        (TRAIN, {"target": "gender", "recipe": {"target": "age"}}, "target"),
        (TRAIN, {"target": "gender", "recipe": {"folds": 1}}, "recipe.folds"),
        (TRAIN, {"target": "gender", "colour": 1}, "colour"),
        ("/v1/models/age-en-modern-svm/evaluations", {}, "target"),
        ("/v1/jobs/score", {"format": "xlsx"}, "format"),
        ("/v1/jobs/score", {"models": {"age": "gender-en-modern-svm"}}, "models"),
    ],
)
def test_what_can_be_known_at_once_is_refused_at_once(http, path, options, field):
    response = http.post(path, json={"documents": DOCUMENTS, **options})
    assert (response.status_code, response.json["errors"][0]["field"]) == (422, field)
    assert "private" not in response.text


def test_training_takes_more_than_a_batch_and_keeps_only_the_given_keys(http, home):
    body = {"documents": DOCUMENTS * 1500, "target": "gender", "group_by": "id", "recipe": {"learner": {"c": 2}}}
    job = http.post(TRAIN, json=body).json
    submission = json.loads((home / "jobs" / "records" / job["id"] / "submission").read_bytes())
    assert submission["work"]["recipe"] == {"target": "gender", "group_by": "id", "learner": {"c": 2}}
    assert http.get("/v1/jobs?status=queued&limit=1").json == {"jobs": [job]}
    assert http.get(f"/v1/jobs/{job['id']}/result").status_code == 404


def test_json_and_uploads_have_their_own_limits(http):
    response = http.post(TRAIN, json={"documents": DOCUMENTS * 3000, "target": "gender"})
    assert (response.status_code, "WHOWROTE_MAX_BODY_BYTES" in response.text) == (413, True)
    assert post_form(http, "x" * 200_000, target="author").status_code == 202
    for size in (200_001, 2_000_000):
        response = post_form(http, "x" * size, target="author")
        assert (response.status_code, "WHOWROTE_MAX_UPLOAD_BYTES" in response.text) == (413, True)


@pytest.mark.parametrize(
    ("content", "fields", "field"),
    [(None, {}, "file"), ("", {}, "file"), ("x", {"recipe": "{"}, "recipe"), ("x", {"people": "[]"}, "people")],
)
def test_a_bad_form_names_its_field(http, content, fields, field):
    response = post_form(http, content, target="author", **fields)
    assert (response.status_code, response.json["errors"][0]["field"]) == (422, field)


@pytest.mark.parametrize("job", ["0" * 32, "..", "%00", "é"])
def test_an_unknown_job_is_not_found(http, job):
    path = f"/v1/jobs/{job}"
    answers = http.get(path), http.delete(path), http.post(f"{path}/cancel"), http.get(f"{path}/result")
    assert [answer.status_code for answer in answers] == [404] * 4


def test_the_command_line_scores_as_the_service_does(http, tmp_path):
    documents = [{"id": "@a", "text": LETTER}, {"id": "b", "text": SPANISH}]
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("\n".join([*map(json.dumps, documents), "{"]))
    for out in ("out.jsonl", "out.csv"):
        done = CliRunner().invoke(main, ["score", str(corpus), "--out", str(tmp_path / out)])
        assert (done.exit_code, "Skipped corpus.jsonl:3" in done.stderr) == (0, True), done.output
    again = CliRunner().invoke(main, ["score", str(corpus), "--out", str(corpus)])
    assert (again.exit_code, "The file exists" in again.stderr) == (2, True)
    served = http.post("/v1/profile/batch", json={"documents": documents, "top_features": 0}).json["results"]
    assert [*map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())] == served
    first, _ = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text()))
    gender = served[0]["predictions"]["gender"]
    assert (first["id"], first["gender_label"]) == ("'@a", gender["label"])
    assert float(first["gender_probability"]) == gender["probabilities"][gender["label"]]
    assert float(first["gender_accuracy"]) == gender["validation"]["accuracy"]


def csv_rows(registry, **options):
    work, out = Scoring(format="csv", **options), io.BytesIO()
    refusal = {"status": 422, "title": "Unprocessable", "detail": "It is empty."}
    BulkScorer(registry, work).write([Entry("a", LETTER), Entry("b", "", refusal)], out)
    names, *rows = csv.reader(io.StringIO((header(work) + out.getvalue()).decode()))
    return names, *(dict(zip(names, row, strict=True)) for row in rows)


def test_csv_has_the_cautions_after_the_error_column(registry, monkeypatch):
    age = PROFILE.predictions["age"].model_copy(update={"warnings": [OF_ONE, OF_ALL]})
    always_answer(monkeypatch, PROFILE.model_copy(update={"predictions": PROFILE.predictions | {"age": age}}))
    names, row, refused = csv_rows(registry)
    answers = [f"{trait}_{c}" for trait in PROFILE.predictions for c in ("label", "probability", "reason", "model")]
    assert names[:23] == ["id", "language", "register", "words", *answers, "error", "genre", "machine_written"]
    expected = {
        "genre": "work-email",
        "machine_written": "true",
        "author_warnings": OF_ALL,
        "nationality_none_probability": "0.7",
        "age_warnings": f"'{OF_ONE} {OF_ALL}",
        "age_accuracy": "0.61",
        "age_validation_genre": "work-email",
    }
    assert expected.items() <= row.items()
    assert {name: cell for name, cell in refused.items() if cell} == {"id": "b", "error": "It is empty."}


def test_csv_of_one_model(registry, small_model):
    registry.save("mine", small_model)
    names, row, refused = csv_rows(registry, model="mine")
    assert names[:8] == ["id", "label", "probability", "reason", "model", "error", "none_probability", "warnings"]
    assert (row["error"], refused["error"]) == ("", "It is empty.")


@pytest.mark.parametrize("option", ["people", "recipe"])
def test_an_option_sent_as_a_file_is_named(http, option):
    form = {"target": "author", "file": (io.BytesIO(b"text"), "a.csv"), option: (io.BytesIO(b"a"), "b.csv")}
    problem = http.post(TRAIN, data=form).json
    assert (problem["status"], problem["errors"][0]["field"], "JSON object" in problem["detail"]) == (422, option, True)
