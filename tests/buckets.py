"""S3 on loopback, with an environment that leads nowhere else."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from tests.processes import _running, free_port
from whowrote.storage.bucket import Bucket


@contextmanager
def running_bucket():
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    environment = {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        Bucket.clear_instance_cache()
        command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with _running(command, port, lambda: True, 60, **quiet):
            httpx.put(f"{endpoint}/shared", trust_env=False, timeout=60).raise_for_status()
            yield "s3://shared"
