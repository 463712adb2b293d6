"""`whowrote serve`."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from whowrote.api.metrics_folder import sharing_metrics
from whowrote.cli.worker import work
from whowrote.logs import log_as_json
from whowrote.settings import read_settings
from whowrote.text.language import identifier
from whowrote.wiring import open_registry


@click.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True, metavar="HOST:PORT")
@click.option("--workers", type=click.IntRange(min=1), help="Processes. By default, one for each CPU.")
@click.option("--jobs/--no-jobs", default=True, show_default=True, help="Also run a job worker, at low priority.")
def serve(bind: str, workers: int | None, jobs: bool) -> None:
    """Start the HTTP service."""
    settings = read_settings()
    log_as_json()
    registry = open_registry(settings)
    job_worker = partial(work, settings, registry) if jobs else None
    with sharing_metrics():
        # Unpacking the language identifier leaves the interpreter free for the imports.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(identifier)
            from whowrote.api import app, server

        server.serve(app.create_app(settings, registry, bind=bind), bind, workers, job_worker, settings)
