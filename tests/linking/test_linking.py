import io
import json

import pytest

import whowrote as library
from tests.evidence.cases import upload, whowrote
from tests.samples import SPANISH
from tests.verification.writers import written
from whowrote.analysis.linking.question import MOST_ACCOUNTS
from whowrote.api.app import create_app
from whowrote.api.schemas.casework import LinkRequest
from whowrote.errors import InvalidInputError
from whowrote.jobs.job_folder import FIRST
from whowrote.jobs.store import JobStore
from whowrote.jobs.tasks import JobTask
from whowrote.settings import Settings
from whowrote.text.text import text_sha256
from whowrote.wiring import open_registry, open_shared

TWINS = [[f"w{w}a", f"w{w}b"] for w in range(3)]
_WRITERS = {name: w for w, pair in enumerate(TWINS) for name in pair} | {f"w{w}": w for w in range(3, 17)}
ACCOUNTS = {name: [written(w, f"{name} {n}", 200) for n in range(4)] for name, w in _WRITERS.items()}
ACCOUNTS |= {"brief": ["See you at the station."], "abroad": [SPANISH]}
FEW = LinkRequest.model_json_schema()["examples"][0]


def lines(accounts):
    return "\n".join(json.dumps({"author": name, "text": text}) for name, own in accounts.items() for text in own)


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    home = tmp_path_factory.mktemp("linking")
    limits = {"max_link_accounts": len(ACCOUNTS), "max_text_characters": 150_000, "max_body_bytes": 500_000}
    return Settings(home=home, audit_log=home / "log", **limits)


@pytest.fixture(scope="module")
def http(settings):
    return create_app(settings).test_client()


@pytest.fixture(scope="module")
def served(http):
    return http.post("/v1/link", json={"accounts": ACCOUNTS}).json


def test_twins_are_linked_and_strangers_are_not(served):
    assert sorted(pair["accounts"] for pair in served["pairs"][:3]) == TWINS
    assert served["groups"]
    assert all(group in TWINS for group in served["groups"])
    ratios = [pair["log10_lr"] for pair in served["pairs"]]
    assert ratios == sorted(ratios, reverse=True)
    assert {name for pair in served["pairs"] for name in pair["accounts"]} == set(_WRITERS)
    assert ([*served["left_out"]], served["population"]) == (["abroad", "brief"], "the 20 accounts themselves")


def test_order_changes_no_digit_in_python(served):
    found = library.link({name: own[::-1] for name, own in reversed(ACCOUNTS.items())})
    assert json.loads(found.model_dump_json()) == served


def test_a_few_accounts_by_json_files_and_corpus(http, settings, tmp_path):
    found, texts = http.post("/v1/link", json=FEW).json, [text for own in FEW["accounts"].values() for text in own]
    assert (found["pairs"][0]["accounts"], "too few" in found["warnings"][0]) == (["ash", "cedar"], True)
    logged = json.loads(settings.audit_log.read_text().splitlines()[-1])
    assert (logged["action"], logged["inputs"]) == ("link", [*map(text_sha256, texts)])
    assert logged["models"] == ["{name}@{version}".format(**found["model"])]
    form = {f"account.{name}": [upload(text, "a.txt") for text in own] for name, own in FEW["accounts"].items()}
    assert http.post("/v1/link", data=form).json == found | {"removed": []}
    (corpus := tmp_path / "accounts.jsonl").write_text(lines(FEW["accounts"]))
    assert json.loads(whowrote("link", corpus, "--json").stdout) == found
    assert json.loads(library.link(corpus).model_dump_json()) == found
    assert 'operation="link",status="200"' in http.get("/metrics").text


def test_a_copy_is_no_link():
    ash, birch, _ = FEW["accounts"].values()
    found = library.link(FEW["accounts"] | {"birch": birch + ash})
    assert ([*found.left_out], "a copy is not style" in found.warnings[-1]) == (["ash"], True)


def test_names_stay_text_in_a_terminal(tmp_path):
    names = "[red]a[/]", "b\x1b[2Jc", "d\x9be"
    accounts = dict(zip(names, FEW["accounts"].values(), strict=True)) | {"[/x]\x07": ["Hello."]}
    (corpus := tmp_path / "accounts.jsonl").write_text(lines(accounts))
    shown = whowrote("link", corpus).stdout
    assert all(name in shown for name in ("[red]a[/]", "b\ufffd[2Jc", "d\ufffde", "[/x]\ufffd"))
    assert "more pairs" in whowrote("link", corpus, "--top", 1).stdout


@pytest.mark.parametrize(
    "accounts",
    [ACCOUNTS | {"more": []}, {"a": ["x" * 150_001], "b": []}, {"a": [""] * 50_001, "b": []}, {"a": ["x" * 500_000]}],
)
def test_too_much_for_one_request_is_sent_to_a_job(http, accounts):
    response = http.post("/v1/link", json={"accounts": accounts})
    assert (response.status_code, "POST /v1/jobs/link" in response.json["detail"]) == (413, True)


@pytest.mark.parametrize("path", ["/v1/link", "/v1/jobs/link"])
@pytest.mark.parametrize(
    "accounts", [None, {}, {"a": ["private"]}, ["private"], {"": [], "b": []}, {"\ud83d": [], "b": []}]
)
def test_what_cannot_be_linked_is_refused_at_once(http, path, accounts):
    response = http.post(path, json={"accounts": accounts})
    assert (response.status_code, "private" in response.text) == (422, False)


def test_a_job_has_a_limit_too(http):
    accounts = {str(n): [] for n in range(MOST_ACCOUNTS + 1)}
    assert http.post("/v1/jobs/link", json={"accounts": accounts}).status_code == 413


@pytest.mark.parametrize("accounts", [["a", "b"], {1: "a", 2: "b"}, {"a": 1, "b": "b"}, {"a": "Hi.", "b": "Hello."}])
def test_python_refuses_what_is_no_accounts(accounts):
    with pytest.raises(InvalidInputError) as refusal:
        library.link(accounts)
    assert refusal.value.field == "accounts"


def run_job(http, settings, scratch, **request):
    job, shares = http.post("/v1/jobs/link", **request).json, []
    assert http.get(f"/v1/jobs/{job['id']}/result").status_code == 409
    folder = JobStore(open_shared(settings) / "jobs", settings).folder(job["id"])
    task = JobTask(folder, FIRST, open_registry(settings), settings, scratch, lambda done, _: shares.append(done))
    assert task.run() == "done"
    assert shares == sorted(shares)
    return http.get(f"/v1/jobs/{job['id']}").json, shares


@pytest.mark.parametrize("is_file", [False, True])
def test_a_job_gives_the_same_answer(http, settings, served, tmp_path, is_file):
    form = {"file": (io.BytesIO(lines(ACCOUNTS).encode()), "accounts.jsonl")}
    job, shares = run_job(http, settings, tmp_path, **({"data": form} if is_file else {"json": {"accounts": ACCOUNTS}}))
    assert (job["kind"], job["status"], job["result"]["compared"]) == ("linking", "succeeded", 20)
    assert len(set(shares)) > 10
    result = http.get(f"/v1/jobs/{job['id']}/result")
    assert (result.mimetype, result.json) == ("application/json", served)
    assert not [path for path in settings.home.rglob("*") if path.is_file() and b"See you at" in path.read_bytes()]


def test_a_job_on_a_corpus_without_authors_fails_with_the_cause(http, settings, tmp_path):
    job, _ = run_job(http, settings, tmp_path, data={"file": upload('{"text": "Hello there."}', "a.jsonl")})
    assert (job["status"], job["error"]["status"], "author" in job["error"]["detail"]) == ("failed", 422, True)


def test_brief_accounts_do_not_choose_the_language():
    brief = {f"quiet{n}": [f"{n}"] for n in range(5)} | {"hi": ["hola"]}
    found = library.link(FEW["accounts"] | brief)
    assert found.pairs == library.link(FEW["accounts"]).pairs
    assert found.left_out == dict.fromkeys(brief, "It has under 20 words of its own.")


def test_accounts_that_are_all_copies_are_refused_for_that():
    with pytest.raises(InvalidInputError, match="stand under two accounts"):
        library.link({"a": ACCOUNTS["w0a"], "b": ACCOUNTS["w0a"]})
