"""Settings, read from `WHOWROTE_*` environment variables."""

from pathlib import Path

from pydantic import Field, RedisDsn, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from whowrote.errors import InvalidInputError, invalid_fields


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WHOWROTE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: Path.home() / ".whowrote")
    registry_url: str | None = None
    api_keys: SecretStr | None = None
    audit_log: Path | None = None
    redis_url: RedisDsn | None = None
    redis_timeout_seconds: float = Field(default=0.05, gt=0)
    cache_seconds: int = Field(default=3600, ge=1)
    cache_megabytes: int = Field(default=32, ge=1)
    max_text_characters: int = Field(default=10_000_000, ge=1)
    max_features_characters: int = Field(default=1_000_000, ge=1)
    max_batch_documents: int = Field(default=1000, ge=1)
    max_link_accounts: int = Field(default=500, ge=2)
    max_body_bytes: int = Field(default=64 * 2**20, ge=1)
    max_upload_bytes: int = Field(default=2**30, ge=1)
    max_unpacked_bytes: int = Field(default=4 * 2**30, ge=1)
    requests_per_minute: int = Field(default=60_000, ge=0)
    backlog_characters: int = Field(default=10_000_000, ge=1000)
    slow_client_seconds: int = Field(default=30, ge=1)
    drain_seconds: int = Field(default=120, ge=1)
    job_keep_seconds: int = Field(default=7 * 24 * 3600, ge=1)
    job_stale_seconds: float = Field(default=10, ge=1)

    @field_validator("redis_url")
    @classmethod
    def _known_options(cls, url: RedisDsn | None) -> RedisDsn | None:
        if url and url.query:
            from redis import ConnectionPool, RedisError

            try:
                # The client looks at its options only here, at the first command. No socket is opened.
                ConnectionPool.from_url(str(url)).make_connection()
            except (TypeError, ValueError, RedisError):
                raise ValueError("Redis's client refuses an option after the `?`. For TLS, use rediss://") from None
        return url

    @field_validator("audit_log")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"WHOWROTE_{field.upper()}: {cause}." for field, cause in invalid_fields(error))
        raise InvalidInputError(" ".join(faults)) from None
