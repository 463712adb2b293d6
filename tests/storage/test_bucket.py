"""What s3fs would hide: refused deletes, a missing or hung bucket, and the parts of a killed upload."""

import json
import socket
import threading
import time

import pytest

from tests.buckets import running_bucket
from tests.processes import wait_until
from whowrote.api.app import create_app
from whowrote.errors import StorageError
from whowrote.jobs.store import JobStore
from whowrote.settings import Settings
from whowrote.storage import watch
from whowrote.storage.bucket import Bucket
from whowrote.storage.folder import Folder


@pytest.fixture(scope="module")
def bucket():
    with running_bucket() as url:
        yield Folder(url)


def test_a_refused_delete_is_an_error(bucket):
    for name in ("job/kept", "job/other"):
        bucket.write(name, b"text")
    remote, _ = bucket.locate()
    rule = {"Effect": "Deny", "Principal": "*", "Action": "s3:DeleteObject", "Resource": "arn:aws:s3:::shared/job/kept"}
    remote.call_s3("put_bucket_policy", Bucket="shared", Policy=json.dumps({"Statement": [rule]}))
    try:
        with pytest.raises(StorageError, match=r"refused to delete.*AccessDenied"):
            bucket.remove("job")
    finally:
        remote.call_s3("delete_bucket_policy", Bucket="shared")
    assert (bucket / "job").names() == ["kept"]
    bucket.remove("job")
    assert not bucket.has("job")


def test_a_missing_bucket_is_not_an_empty_one(bucket):
    missing = Folder(f"{bucket.url}-missing/models")
    for use in (lambda name: (missing / name).names(), missing.has, missing.read, missing.open, missing.remove):
        with pytest.raises(StorageError, match="does not exist"):
            use("a")


def test_readiness_tells_of_a_missing_bucket(bucket, tmp_path, monkeypatch):
    monkeypatch.setattr("whowrote.api.app._warm_up", lambda _: None)
    monkeypatch.setattr(watch, "PATIENCE_SECONDS", None)
    for url, states in ((bucket.url, ("ok", "ok")), (f"{bucket.url}-missing", ("degraded", "unreachable"))):
        ready = create_app(Settings(home=tmp_path, registry_url=url)).test_client().get("/health/ready")
        assert (ready.status_code, ready.json["status"], ready.json["storage"]) == (200, *states)


def test_readiness_looks_at_a_hung_storage_once_and_does_not_wait(monkeypatch):
    thaw, looks = threading.Event(), []

    def hang(_):
        looks.append(None)
        thaw.wait()
        raise StorageError("It hung.")

    monkeypatch.setattr(Folder, "names", hang)
    monkeypatch.setattr(watch, "FRESH_SECONDS", 3600)
    watched = watch.FolderWatch(Folder("anywhere"))
    assert [watched.is_up() for _ in range(3)] == [True] * 3
    thaw.set()
    wait_until(lambda: not watched.is_up())
    assert len(looks) == 1


def test_a_hung_bucket_is_asked_twice_and_then_left_alone(bucket, monkeypatch):
    monkeypatch.setattr(Bucket, "read_timeout", 0.1)
    monkeypatch.setattr(Bucket, "pause_seconds", 600)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remote = Bucket(endpoint_url=f"http://127.0.0.1:{silent.getsockname()[1]}", skip_instance_cache=True)
        for use in (remote.cat_file, remote.ls, remote.info):
            with pytest.raises(StorageError, match="does not answer"):
                use("shared/a")
        silent.setblocking(False)
        for _ in range(2):
            silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_bucket_is_used_again_after_its_pause(bucket):
    bucket.locate()[0]._paused_until = time.monotonic()
    bucket.write("back", b"again")
    assert bucket.read("back") == b"again"


def test_only_our_abandoned_uploads_lose_their_parts(bucket, monkeypatch):
    remote, _ = bucket.locate()
    for key in ("ours/a/upload", "ours-not/upload"):
        upload = remote.call_s3("create_multipart_upload", Bucket="shared", Key=key)["UploadId"]
        remote.call_s3("upload_part", Bucket="shared", Key=key, UploadId=upload, PartNumber=1, Body=b"text")

    def left():
        JobStore(bucket / "ours", Settings()).sweep()
        return {upload["Key"] for upload in remote.list_multipart_uploads("shared")}

    assert left() == {"ours/a/upload", "ours-not/upload"}
    monkeypatch.setattr("whowrote.storage.folder._ABANDONED_SECONDS", -60)
    assert left() == {"ours-not/upload"}
