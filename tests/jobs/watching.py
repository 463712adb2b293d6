"""Following jobs and their processes from outside."""

from datetime import datetime, timedelta

import psutil

from tests.processes import wait_until
from tests.samples import synthetic_rows

ENDED = ("succeeded", "failed", "cancelled")
# It takes some seconds, so that a test can interrupt it.
LONG_TRAINING = {"documents": synthetic_rows(300), "target": "author", "recipe": {"folds": 10}}


def accepted(response):
    assert response.status_code == 202, response.text
    assert response.headers["location"] == f"/v1/jobs/{response.json()['id']}"
    return response.headers["location"]


def wait_for(api, location, condition):
    wait_until(lambda: condition(job := api.get(location).json()) or job["status"] in ENDED, 120)
    return api.get(location).json()


def finished(api, location, status="succeeded"):
    job = wait_for(api, location, lambda job: False)
    assert job["status"] == status, job
    return job


def drain(jobs):
    """Do in this process what a worker would, until nothing is due. Earlier retries are due at once."""
    for task in jobs.queue.read_schedule(datetime.now() + timedelta(days=2)):
        task.eta = None
        jobs.queue.enqueue(task)
    while jobs.recover() or ((task := jobs.queue.dequeue()) and not jobs.queue.execute(task)):
        pass


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def job_worker(server):
    """The one child of the service that runs at a lower priority."""
    master = psutil.Process(server.process.pid)

    def found():
        try:
            return [child for child in master.children() if not is_gone(child) and child.nice() > master.nice()]
        except psutil.NoSuchProcess:
            return []

    wait_until(found)
    (worker,) = found()
    return worker


def task_process(worker):
    """The consumer starts its scheduler first."""
    wait_until(lambda: len(worker.children()) == 2)
    return max(worker.children(), key=lambda child: (child.create_time(), child.pid))


def files_holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
