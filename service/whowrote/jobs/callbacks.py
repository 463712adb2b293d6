"""Tells a caller that its job has ended, as https://www.standardwebhooks.com describes.

A job's `callbacks/` holds an empty file for each attempt, named by its time, and `delivered` once one was accepted.
"""

import base64
import hmac
import json
import logging
import re
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from whowrote.jobs.job_folder import JobFolder
from whowrote.jobs.records import Job
from whowrote.settings import Settings

log = logging.getLogger(__name__)

# The wait before each attempt, from the one before.
PAUSE_SECONDS = (0, 5, 60, 300, 1800, 7200, 18_000, 36_000)
_TIMEOUT_SECONDS = 5
_DELIVERED = "delivered"
_QUERY = re.compile(r"[\w.~%&=+:,/-]{0,1000}", re.ASCII)


def is_allowed(url: str, settings: Settings) -> bool:
    """The whole address must be listed, so there is no parsing to mislead. Only the query is the caller's."""
    address, _, query = url.partition("?")
    return address in (settings.callback_urls or ()) and bool(_QUERY.fullmatch(query))


def next_attempt(job: JobFolder, settings: Settings) -> float | None:
    """When an ended job's callback is due, or None if none is owed."""
    if not settings.callback_urls or not is_allowed(job.submission().callback_url or "", settings):
        return None
    attempts = (job.files / "callbacks").names()
    if _DELIVERED in attempts or len(attempts) >= len(PAUSE_SECONDS):
        return None
    return max(map(int, attempts), default=0) + PAUSE_SECONDS[len(attempts)]


def signature(key: bytes, message_id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def deliver(folder: JobFolder, job: Job, settings: Settings) -> bool:
    """One attempt. The message holds nothing of the result, which the caller fetches with its own key."""
    now, message_id, attempts = int(time.time()), f"msg_{job.id}", folder.files / "callbacks"
    attempts.write(str(now), b"")
    data = job.model_dump(mode="json", include={"id", "kind", "status", "ended_at"})
    body = json.dumps({"type": f"job.{job.status}", "timestamp": data["ended_at"], "data": data}).encode()
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": signature(settings.callback_key, message_id, now, body),
    }
    try:
        answer = str(_post(folder.submission().callback_url or "", body, headers))
    except (OSError, HTTPException) as error:
        answer = type(error).__name__
    if is_accepted := answer.startswith("2"):
        attempts.write(_DELIVERED, b"")
    else:
        log.warning("Job %s: its callback was not accepted (%s).", job.id, answer)
    return is_accepted


def _post(url: str, body: bytes, headers: dict[str, str]) -> int:
    """`http.client` follows no redirect and uses no proxy, so only the allowed address is reached."""
    parts = urlsplit(url)
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    with closing(connect(parts.netloc, timeout=_TIMEOUT_SECONDS)) as connection:
        connection.request("POST", parts._replace(scheme="", netloc="").geturl(), body, headers)
        return connection.getresponse().status
