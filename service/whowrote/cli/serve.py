"""`whowrote serve` and `whowrote worker`."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from whowrote.analysis.registry import Registry
from whowrote.logs import log_as_json
from whowrote.server.processes import sharing_metrics, use_one_heap
from whowrote.settings import Settings, read_settings
from whowrote.text.detection import identifier
from whowrote.wiring import open_registry, open_shared


@click.command()
def worker() -> None:
    """Run jobs, one at a time. Start as many as you like, wherever the service's storage can be reached."""
    from threadpoolctl import threadpool_limits

    settings = read_settings()
    log_as_json()
    # As in the service, so that sums are added up in the same order and give the same answers.
    threadpool_limits(1)
    work(settings, open_registry(settings))


def work(settings: Settings, registry: Registry, parent: int | None = None) -> None:
    from whowrote.jobs.store import JobStore
    from whowrote.jobs.worker import consume

    consume(JobStore(open_shared(settings) / "jobs", settings), registry, parent)


@click.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True, metavar="HOST:PORT")
@click.option("--workers", type=click.IntRange(min=1), help="Processes. By default, one for each CPU.")
@click.option("--jobs/--no-jobs", default=True, show_default=True, help="Also run a job worker, at low priority.")
def serve(bind: str, workers: int | None, jobs: bool) -> None:
    """Start the HTTP service."""
    use_one_heap()
    settings = read_settings()
    log_as_json()
    registry = open_registry(settings)
    job_worker = partial(work, settings, registry) if jobs else None
    with sharing_metrics():
        # Unpacking the language identifier leaves the interpreter free for the imports.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(identifier)
            from whowrote.api import app
            from whowrote.server import master

        master.serve(app.create_app(settings, registry, bind=bind), bind, workers, job_worker, settings)
