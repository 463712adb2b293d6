"""Starts the command line, and sees that Ctrl-C never gives a traceback."""

import gc
import os
import signal
from typing import NoReturn


def run() -> None:
    # Idle BLAS threads otherwise spin for a tenth of a second each, from the moment that numpy is imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # pydantic would otherwise read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    was_interrupted = False

    def interrupt(*_: object) -> NoReturn:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    # A shell has its background commands ignore Ctrl-C.
    is_heeded = signal.getsignal(signal.SIGINT) != signal.SIG_IGN
    # Before and after the command, there is nothing to clean up.
    signal.signal(signal.SIGINT, _abort if is_heeded else signal.SIG_IGN)
    from whowrote.cli import main

    try:
        outside = signal.signal(signal.SIGINT, interrupt if is_heeded else signal.SIG_IGN)
        try:
            main(prog_name="whowrote")
        finally:
            signal.signal(signal.SIGINT, outside)
            gc.freeze()  # Python would search every object again as it exits.
    except (Exception, KeyboardInterrupt):
        # Commands import more as they go, and an import may turn the interrupt into any other error.
        if was_interrupted:
            _abort()
        raise


def _abort(*_: object) -> NoReturn:
    """As click does."""
    os.write(2, b"\nAborted!\n")
    os._exit(1)


if __name__ == "__main__":
    run()
