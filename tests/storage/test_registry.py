import json
import resource
import shutil
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from tests.buckets import running_bucket
from tests.processes import running_service
from whowrote.analysis.catalogue import describe_model, list_models
from whowrote.analysis.profile.prediction import predict
from whowrote.analysis.registry import Registry
from whowrote.analysis.screening import Case
from whowrote.errors import (
    ConflictError,
    DamagedModelError,
    InvalidInputError,
    ModelNotFoundError,
    StorageError,
    StorageFullError,
)
from whowrote.storage.folder import Folder
from whowrote.storage.model_folder import ModelFolder
from whowrote.storage.registry import bundled_folder

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
PINNED = json.loads((FIXTURE / "answers.json").read_bytes())


def opened(folder):
    return Registry(folder, FIXTURE / "none")


def variant(number):
    return replace(opened(FIXTURE / "models").get("habits"), min_words=number)


@pytest.fixture(scope="module")
def bucket():
    with running_bucket() as url:
        yield url


@pytest.fixture(params=["disk", "s3"])
def folder(request, tmp_path):
    root = request.getfixturevalue("bucket") if request.param == "s3" else tmp_path / "a [b]::c"
    return Folder(f"{root}/{uuid.uuid4().hex}")


def test_a_model_of_format_1_gives_its_pinned_answers():
    """Never rebuild this fixture: users have models like it."""
    registry = opened(FIXTURE / "models")
    model = registry.get("habits@pinned")
    assert model.version == describe_model(registry, "habits").version == PINNED["version"]
    for pinned in PINNED["answers"]:
        answer = predict(Case(pinned["text"], None), model, 3)
        assert (answer.label, [f.feature for f in answer.features]) == (pinned["label"], pinned["features"])
        assert answer.score == pytest.approx(pinned["score"], rel=1e-5)
        assert answer.probabilities == pytest.approx(pinned["probabilities"], rel=1e-4)


def test_a_folder_replaces_whole_files_and_removes_only_what_is_named(folder):
    for name in ("a", "ab", "d/a", "dd/a"):
        with folder.writing(name) as file:
            file.write(b"old")

    def fail_midway():
        with folder.writing("ab") as file:
            file.write(b"new")
            raise KeyError

    with pytest.raises(KeyError):
        fail_midway()
    for name in ("a", "d", "missing"):
        folder.remove(name)
    assert (folder.names(), folder.read("ab"), (folder / "ab").names()) == (["ab", "dd"], b"old", [])
    assert [folder.has(name) for name in ("a", "ab", "d", "dd")] == [False, True, False, True]
    with pytest.raises(FileNotFoundError):
        folder.read("a")


def test_storage_that_cannot_be_used_is_named(bucket, tmp_path):
    (tmp_path / "file").touch()
    for url in (f"{bucket}-missing", "nonsense://user:secret@a", str(tmp_path / "file")):
        with pytest.raises(StorageError, match="WHOWROTE_REGISTRY_URL") as caught:
            opened(Folder(url)).save("a", variant(1))
        assert "secret" not in str(caught.value)


def test_the_version_names_what_decides_the_answers(registry, small_model):
    first = registry.save("a", small_model).version
    described = replace(small_model, card=small_model.card.model_copy(update={"limits": ["new"]}))
    assert registry.save("b", described).version == first
    assert registry.save("c", replace(small_model, labels=["x", "y", "z"])).version != first


def test_a_version_becomes_the_default_only_as_asked(registry):
    first = registry.save("a", variant(1), make_default=False).version
    assert [(m.version, m.is_default, m.aliases) for m in list_models(registry).models] == [(first, False, {})]
    with pytest.raises(ModelNotFoundError, match=f"no default.*a@VERSION.*{first}"):
        registry.get("a")
    second, third = (registry.save("a", variant(n)).version for n in (2, 3))
    assert [registry.get(r).version for r in ("a", "a@default", f"a@{third}")] == [second, second, third]
    assert [v.version for v in list_models(registry).models[0].versions] == [third, second, first]
    registry.save("a", variant(3), make_default=True)
    assert registry.get("a").version == third


def test_the_life_of_a_name(folder):
    registry = opened(folder)
    registry.save("ab", variant(1))
    first, second, third, fourth = (registry.save("a", variant(n), True).version for n in (1, 2, 3, 4))
    registry.set_alias("a", "default", fourth)
    with pytest.raises(ConflictError, match="a@default"):
        registry.delete(f"a@{fourth}")
    registry.delete(f"a@{second}")
    assert [registry.roll_back("a"), registry.roll_back("a"), registry.get("a").version] == [third, first, first]
    with pytest.raises(ConflictError, match="no earlier"):
        registry.roll_back("a")
    with pytest.raises(InvalidInputError, match="look like a version"):
        registry.set_alias("a", third, first)
    with pytest.raises(ModelNotFoundError):
        registry.set_alias("a", "gone", second)
    registry.delete("a@default")
    assert (registry.aliases("a"), registry.versions("a")) == ({}, sorted([first, third, fourth]))
    with pytest.raises(ConflictError, match="all=true"):
        registry.delete("a")
    registry.delete("a", everything=True)
    assert registry.names() == folder.names() == ["ab"]
    with pytest.raises(ModelNotFoundError):
        registry.get(f"a@{first}")


@pytest.mark.parametrize("reference", ["b", "a@", "a@other", "a@aliases", "../own/a", "a@../a", "A", "", "a\n", "."])
def test_a_reference_reaches_nothing_but_a_model(registry, reference):
    registry.save("a", variant(1))
    for action in (registry.get, registry.files, lambda r: registry.delete(r, everything=True)):
        with pytest.raises(ModelNotFoundError):
            action(reference)


@pytest.mark.parametrize("name", ["../a", "a/b", "a@b", "", "gender-en-modern-svm"])
def test_a_name_cannot_escape_or_replace_a_bundled_model(tmp_path, name):
    with pytest.raises(InvalidInputError):
        Registry(tmp_path, bundled_folder()).save(name, variant(1))
    assert not list(tmp_path.iterdir())


def test_a_bundled_model_cannot_be_changed_and_is_read_once(tmp_path):
    registry = Registry(tmp_path / "own", shutil.copytree(FIXTURE / "models", tmp_path / "bundled"))
    for change in (
        lambda: registry.delete("habits", everything=True),
        lambda: registry.set_alias("habits", "other", PINNED["version"]),
        lambda: registry.roll_back("habits"),
    ):
        with pytest.raises(ConflictError, match="bundled"):
            change()
    card = describe_model(registry, "habits")
    shutil.rmtree(tmp_path / "bundled")
    assert describe_model(registry, "habits@pinned") == card


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("arrays.safetensors", lambda b: b[:-1], "checksum"),
        ("manifest.json", lambda b: b[:50], "unreadable"),
        ("manifest.json", lambda b: b"[]", "unreadable"),
        ("manifest.json", lambda b: b.replace(b'"Ash"', b'"Oak"'), "does not match its version"),
        ("manifest.json", lambda b: b.replace(b'"groups": ', b'"groups": 1'), "checksum"),
        ("manifest.json", lambda b: b.replace(b"manifest_sha256", b"other"), "checksum"),
        ("manifest.json", lambda b: json.dumps(json.loads(b) | {"format_version": 99}).encode(), "newer"),
    ],
)
def test_a_damaged_model_is_refused_alone_until_it_is_saved_again(tmp_path, file, damage, cause):
    version = [opened(tmp_path).save(name, variant(1)).version for name in "ab"].pop()
    path = tmp_path / "a" / version / file
    path.write_bytes(damage(path.read_bytes()))
    registry = opened(tmp_path)
    for action in (lambda: registry.get("a"), lambda: registry.set_alias("a", "other", version)):
        with pytest.raises(DamagedModelError, match=cause):
            action()
    listing = list_models(registry)
    assert registry.get("b").name == listing.models[-1].name == "b"
    assert [fault.name for fault in listing.damaged] == ["a"] * (file == "manifest.json")
    registry.save("a", variant(1))
    assert opened(tmp_path).get("a").version == version


KILLED_WRITERS = """
import os, signal, sys
from dataclasses import replace
from pathlib import Path
from whowrote.analysis.registry import Registry

root = Path(sys.argv[1])
for survived in range(4):
    registry = Registry(root / str(survived), root / "none")
    model = replace(registry.get("habits"), min_words=7)
    if not os.fork():
        writes = iter(range(9))
        os.fsync = lambda _: next(writes) == survived and os.kill(os.getpid(), signal.SIGKILL)
        registry.save("habits", model, make_default=True)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_writer_may_be_killed_during_any_write(tmp_path):
    homes = [shutil.copytree(FIXTURE / "models", tmp_path / str(n)) for n in range(4)]
    done = subprocess.run([sys.executable, "-c", KILLED_WRITERS, tmp_path], capture_output=True, text=True, timeout=60)
    assert done.stdout.split() == ["-9", "-9", "-9", "0"], done.stderr
    for home in homes[:3]:
        registry = opened(home)
        assert registry.get("habits").version == PINNED["version"]
        assert all(registry.get(f"habits@{version}") for version in registry.versions("habits"))
        registry.save("habits", variant(7), make_default=True)
        assert opened(home).get("habits").min_words == 7


def test_a_full_disk_is_named_and_leaves_nothing(registry, tmp_path):
    registry.save("a", variant(1))
    before, model = sorted(tmp_path.rglob("*")), variant(2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(StorageFullError, match="no room"):
            registry.save("a", model, make_default=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert sorted(tmp_path.rglob("*")) == before
    assert registry.get("a").min_words == 1


def test_writers_at_once_leave_every_version_whole(folder):
    with ThreadPoolExecutor(6) as pool:
        versions = set(pool.map(lambda n: opened(folder).save("a", variant(n), True).version, [1, 1, 2, 2, 3, 3]))
    registry = opened(folder)
    assert {registry.get(f"a@{version}").min_words for version in registry.versions("a")} == {1, 2, 3}
    assert registry.get("a").version in versions


@pytest.mark.parametrize("deleting", [True, False])
def test_without_a_lock_an_alias_and_a_deletion_cannot_both_win(tmp_path, monkeypatch, deleting):
    first, second = (opened(tmp_path).save("a", variant(n)).version for n in (1, 2))
    shelf = ModelFolder(Folder(str(tmp_path)), "a")
    steps = [lambda: shelf.remove_version(second), lambda: shelf.point("default", second)]
    slow, quick = steps if deleting else steps[::-1]
    change = "remove" if deleting else "write"

    def overtaken(folder, *arguments):
        monkeypatch.undo()
        quick()
        getattr(folder, change)(*arguments)

    monkeypatch.setattr(Folder, change, overtaken)
    with pytest.raises(ConflictError if deleting else ModelNotFoundError):
        slow()
    assert opened(tmp_path).get("a").version == (second if deleting else first)


def test_forked_workers_follow_an_alias_in_a_bucket_with_no_failed_request(bucket):
    registry = opened(Folder(bucket) / "models")
    old, new = (registry.save("a", variant(n)).version for n in (1, 2))
    body = {"documents": [{"id": "1", "text": PINNED["answers"][0]["text"]}], "top_features": 0}
    with running_service(registry_url=bucket) as server, ThreadPoolExecutor(4) as pool:

        def ask(reference):
            return httpx.post(f"{server.url}/v1/models/{reference}/predict", json=body, trust_env=False, timeout=60)

        def served():
            return {r.raise_for_status().json()["results"][0]["model"]["version"] for r in pool.map(ask, "a" * 8)}

        assert served() == {old}
        registry.set_alias("a", "default", new)
        registry.delete(f"a@{old}")
        promised = time.monotonic() + 2
        while time.monotonic() < promised:
            assert served() <= {old, new}
        assert served() == {new}
        assert {response.status_code for response in pool.map(ask, [f"a@{old}"] * 8)} == {404}
