"""The workers that `engines` starts, each with the same task.

The peers get a record that counts attempts, and a step that queues it. They get no heartbeat in the record.
"""

import multiprocessing
import os
import signal
import sys
import time
import uuid
from pathlib import Path

import redis

HOME, URL = Path(os.environ["WHOWROTE_HOME"]), os.environ.get("WHOWROTE_REDIS_URL")
STALE = float(os.environ["WHOWROTE_JOB_STALE_SECONDS"])


def task():
    (HOME / f"start.{os.getpid()}.{uuid.uuid4().hex}").touch()
    if (HOME / "fatal").exists():
        os.kill(os.getpid(), signal.SIGKILL)
    while not (HOME / "go").exists():
        time.sleep(0.05)


def ready(*_, **__):
    (HOME / f"ready.{os.getpgrp()}").touch()


def is_unfinished():
    return (HOME / "submitted").exists() and not (HOME / "succeeded").exists() and not (HOME / "failed").exists()


def counted_task():
    """Neither peer limits the deliveries of a task that kills its process."""
    if len([*HOME.glob("attempt.*")]) >= 3:
        (HOME / "failed").touch()
    if is_unfinished():
        (attempt := HOME / f"attempt.{uuid.uuid4().hex}").touch()
        try:
            task()
            (HOME / "succeeded").touch()
        finally:
            attempt.unlink()


def queue_unfinished(send):
    """The mark is lost with the queue, so the task is sent once for each loss. With no Redis, the worker runs it."""
    while True:
        time.sleep(STALE / 3)
        if is_unfinished():
            try:
                if not URL:
                    counted_task()
                elif redis.Redis.from_url(URL, socket_timeout=1).set("queued", 1, nx=True):
                    send()
            except redis.RedisError:
                counted_task()


def start_step(send):
    multiprocessing.get_context("fork").Process(target=queue_unfinished, args=(send,), daemon=True).start()


def run_dramatiq():
    os.environ["dramatiq_queue_prefetch"] = "1"  # noqa: SIM112
    import dramatiq
    from dramatiq.brokers.redis import RedisBroker

    # Every command looks for dead workers. By default one in a thousand does.
    broker = RedisBroker(url=URL, heartbeat_timeout=STALE * 1000, maintenance_chance=10**6)
    actor = dramatiq.actor(counted_task, broker=broker, notify_shutdown=True, time_limit=float("inf"), min_backoff=1)
    start_step(actor.send)
    # Its own command takes a signal to the whole group for two signals, and then hands nothing back.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    (worker := dramatiq.Worker(broker, worker_threads=1, worker_timeout=250)).start()
    ready()
    signal.sigwait([signal.SIGTERM])
    worker.stop()


def run_celery():
    os.environ["REMAP_SIGTERM"] = "SIGQUIT"  # Otherwise it waits for the task to end.
    from celery import Celery, signals

    app = Celery(broker=URL)
    restoring = {"visibility_timeout": STALE, "unacked_restore_interval": 1, "unacked_restore_throttle": 1}
    app.conf.update(broker_transport_options=restoring, task_acks_late=True, task_reject_on_worker_lost=True)
    app.conf.update(worker_disable_prefetch=True, worker_prefetch_multiplier=1, worker_lost_wait=1)
    signals.worker_ready.connect(ready)
    start_step(app.task(counted_task, name="task", lazy=False).delay)
    app.worker_main(["worker", "--concurrency=1", "--without-mingle", "--without-gossip"])


def run_whowrote():
    from whowrote.cli import main
    from whowrote.jobs.tasks import JobTask

    JobTask._run = lambda job_task: (task(), job_task._succeed({}))
    ready()
    main(["worker"])


if __name__ == "__main__":
    if URL or sys.argv[1] == "whowrote":
        {"whowrote": run_whowrote, "dramatiq": run_dramatiq, "celery": run_celery}[sys.argv[1]]()
    else:
        # Their in-process brokers share nothing between workers, so each comes to this.
        ready()
        queue_unfinished(None)
