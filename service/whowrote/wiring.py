"""Builds the registry and the cache that the settings ask for."""

from contextlib import suppress
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from whowrote.analysis.registry import Registry
from whowrote.evidence.audit_trail import AuditedRegistry
from whowrote.settings import Settings
from whowrote.storage.cache import MemoryStore, Store
from whowrote.storage.folder import Folder
from whowrote.storage.registry import bundled_folder

if TYPE_CHECKING:
    from whowrote.storage.redis_store import RedisLink


def open_shared(settings: Settings) -> Folder:
    """What every replica and worker reaches: models, job records and uploads."""
    return Folder(settings.registry_url or str(settings.home.expanduser().absolute()))


def import_storage(settings: Settings) -> None:
    """For a server to call before it forks. Otherwise each new worker's first request would wait seconds for it."""
    protocol, is_url, _ = (settings.registry_url or "").partition("://")
    if is_url:
        from fsspec import get_filesystem_class

        with suppress(ImportError, ValueError):  # The first use reports it.
            get_filesystem_class(protocol)


def open_registry(settings: Settings) -> Registry:
    own = open_shared(settings) / "models"
    own.make_private()
    if settings.audit_log:
        return AuditedRegistry(own, bundled_folder(), settings.audit_log)
    return Registry(own=own, bundled=bundled_folder())


@cached(LRUCache(1), key=lambda settings: (settings.home, settings.registry_url, settings.audit_log))
def shared_registry(settings: Settings) -> Registry:
    """The same one while the settings stay, so that a program loads each model once."""
    return open_registry(settings)


def open_redis(settings: Settings) -> "RedisLink | None":
    if not settings.redis_url:
        return None
    from whowrote.storage.redis_store import RedisLink  # The client takes half a second to import.

    return RedisLink(str(settings.redis_url), settings.redis_timeout_seconds)


def open_cache_store(settings: Settings, redis: "RedisLink | None") -> Store:
    if not redis:
        return MemoryStore(settings.cache_seconds, settings.cache_megabytes * 2**20)
    from whowrote.storage.redis_store import RedisStore

    return RedisStore(redis, settings.cache_seconds)
