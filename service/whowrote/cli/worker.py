"""`whowrote worker`."""

import click

from whowrote.logs import log_as_json
from whowrote.settings import Settings, read_settings
from whowrote.storage.registry import Registry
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
    from whowrote.jobs.worker import Worker

    Worker(JobStore(open_shared(settings) / "jobs", settings), registry, parent).run()
