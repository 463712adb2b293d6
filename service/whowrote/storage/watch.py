"""Whether a folder can be read, for a health check that must not wait for one that hangs."""

import threading
import time

from whowrote.errors import StorageError
from whowrote.storage.folder import Folder

FRESH_SECONDS, PATIENCE_SECONDS = 5.0, 0.5


class FolderWatch:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._looking = folder, threading.Lock()
        self._was_up, self._next_look = True, 0.0

    def is_up(self) -> bool:
        """What the last look that has ended found."""
        if time.monotonic() >= self._next_look and self._looking.acquire(blocking=False):
            (look := threading.Thread(target=self._look, daemon=True)).start()
            look.join(PATIENCE_SECONDS)
        return self._was_up

    def _look(self) -> None:
        try:
            self._folder.names()
            self._was_up = True
        except StorageError:
            self._was_up = False
        finally:
            self._next_look = time.monotonic() + FRESH_SECONDS
            self._looking.release()
