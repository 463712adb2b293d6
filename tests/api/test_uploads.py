import hashlib
import io
import json

import pytest
from click.testing import CliRunner
from flask_openapi import APIBlueprint, OpenAPI

from tests.documents import docx_of, eml_of, html_of, pdf_of, tei_of, zip_of
from tests.samples import LETTER, NOVEL
from whowrote.analysis.question import Options
from whowrote.api.app import create_app
from whowrote.api.context import Service, read_body
from whowrote.api.uploads import ByName, takes_files, uploads
from whowrote.cli import main
from whowrote.settings import Settings

SAVERS = {"a.txt": str.encode, "a.docx": docx_of, "a.pdf": pdf_of, "a.html": html_of, "a.xml": tei_of, "a.eml": eml_of}


def file(content, name="a.txt"):
    return io.BytesIO(content.encode() if isinstance(content, str) else content), name


def send(client, path, status=200, **form):
    response = client.post(path, data=form, content_type="multipart/form-data")
    assert response.status_code == status, response.text
    return response.json


@pytest.mark.parametrize("name", SAVERS)
def test_every_kind_gets_the_same_profile_and_spans_index_its_text(client, profile, name):
    answer, clean = send(client, "/v1/profile", file=file(SAVERS[name](LETTER), name)), profile(LETTER)
    for trait, prediction in clean["predictions"].items():
        assert answer["predictions"][trait]["probabilities"] == prediction["probabilities"]
    whilst = next(f for f in answer["predictions"]["nationality"]["features"] if f["feature"] == "whilst")
    assert answer["text"][slice(*whilst["spans"][0])] == "whilst"
    assert not {"text", "removed"} & set(clean)


@pytest.mark.parametrize("traits", [["gender", "age"], '["gender", "age"]'])
def test_fields_carry_the_options(client, profile, traits):
    priors = {"gender": {"female": 0.1, "male": 0.9}}
    form = {"traits": traits, "top_features": "3", "priors": json.dumps(priors), "cache": "False", "language": ""}
    expected = profile(LETTER, traits=["gender", "age"], top_features=3, priors=priors)
    assert send(client, "/v1/profile", file=file(LETTER), **form) == expected | {"text": LETTER, "removed": []}


def test_several_files_are_pooled_and_an_unreadable_one_is_listed(client, profile):
    files = [file(html_of(LETTER), "a.html"), file("", "b.txt"), file(NOVEL, "c.txt")]
    assert send(client, "/v1/profile", file=files) == profile(texts=[LETTER, NOVEL]) | {
        "texts": [LETTER, NOVEL],
        "files": ["a.html", "c.txt"],
        "removed": ["a.html: navigation"],
        "skipped": ["b.txt is empty."],
    }


@pytest.mark.parametrize("path", ["/v1/profile/batch", "/v1/models/gender-en-modern-svm/predict"])
@pytest.mark.parametrize("part", ["file", "documents"])
def test_an_unreadable_file_fails_alone(client, path, part):
    files = [file(pdf_of(""), "scan.pdf"), file(html_of(LETTER), "año.html")]
    bad, good = send(client, path, **{part: files})["results"]
    assert (bad["id"], bad["error"]["status"], "scanned" in bad["error"]["detail"]) == ("scan.pdf", 422, True)
    assert (good["id"], good["text"], good["removed"]) == ("año.html", LETTER, ["navigation"])


def test_features_and_characteristic_features(client):
    answer = send(client, "/v1/features", file=file(docx_of("a cat, a dog"), "a.docx"), families="word")
    assert (answer["features"]["word"]["a"], answer["text"]) == (2, "a cat, a dog")
    path = "/v1/characteristic-features"
    expected = client.post(path, json={"target": [LETTER], "reference": [NOVEL], "method": "zeta"}).json
    answer = send(client, path, target=file(html_of(LETTER), "a.html"), reference=file(NOVEL), method="zeta")
    assert answer == expected | {"removed": ["a.html: navigation"]}


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"top_features": "many"}, "top_features"),
        ({"top_features": ["1", "2"]}, "top_features"),
        ({"priors": "[" * 5000}, "priors"),
        ({"colour": "red"}, "colour"),
        ({"text": "also this"}, "text"),
        ({"file": "letter.txt"}, "file"),
        ({"file": []}, "file"),
        ({"file": file("", "")}, "file"),
        ({"file": file("{\\rtf1}")}, "file"),
        ({"upload": file("text")}, "upload"),
    ],
)
def test_a_wrong_form_names_the_field(client, form, field):
    assert send(client, "/v1/profile", 422, **{"file": file(LETTER)} | form)["errors"][0]["field"] == field


def test_a_malformed_form_is_a_problem(client):
    response = client.post("/v1/profile", data=b"--x\r\nnonsense", content_type="multipart/form-data; boundary=x")
    assert (response.status_code, "malformed" in response.json["detail"]) == (422, True)


def test_limits_hold():
    client = create_app(Settings(max_body_bytes=30_000, max_batch_documents=2, max_text_characters=1000)).test_client()
    swelling = zip_of("word/document.xml", f"<t>{'word ' * 10_000}</t>")
    for files, cause in [
        (file("a" * 30_000), "BODY_BYTES"),
        (file(swelling, "a.docx"), "BODY_BYTES"),
        (file("a" * 1001), "TEXT_CHARACTERS"),
        ([file("a") for _ in range(3)], "BATCH_DOCUMENTS"),
        ([file("a") for _ in range(150)], "BATCH_DOCUMENTS"),
    ]:
        assert cause in send(client, "/v1/profile", 413, file=files)["detail"]


def test_a_route_can_take_files_by_name_and_reach_their_hashes():
    class Named(Options):
        candidates: dict[str, list[str]]

    routes, app = APIBlueprint("named", __name__), OpenAPI(__name__, doc_ui=False)

    @takes_files(routes, ByName("candidates", "candidates"))
    @routes.post("/named")
    def named(body: Named):
        return {"candidates": body.candidates, "hashes": {each.name: each.sha256 for each in uploads()}}

    app.register_api(routes)
    app.extensions["whowrote"] = Service(Settings(), None, None, None)
    app.before_request(read_body)
    form = {"candidates.A. Lee": [file("a", "a"), file("b", "b")], "candidates.Bo": file("c", "c")}
    assert send(app.test_client(), "/named", **form) == {
        "candidates": {"A. Lee": ["a", "b"], "Bo": ["c"]},
        "hashes": {name: hashlib.sha256(name.encode()).hexdigest() for name in "abc"},
    }


@pytest.mark.parametrize(("command", "form"), [("profile", {}), ("features --family word", {"families": "word"})])
def test_commands_print_what_an_upload_returns_and_say_what_was_removed(client, tmp_path, command, form):
    (path := tmp_path / "a.eml").write_bytes(eml_of(LETTER))
    result = CliRunner().invoke(main, [*command.split(), str(path), "--json"])
    answer = send(client, f"/v1/{command.split()[0]}", file=file(path.read_bytes(), "a.eml"), **form)
    assert json.loads(result.stdout) == answer
    assert result.stderr == f"{path}: removed mail headers, quoted reply (2 lines), signature.\n"
