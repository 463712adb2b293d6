"""Settings, read from `WHOWROTE_*` environment variables."""

import base64
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, RedisDsn, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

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
    callback_secret: SecretStr | None = None
    callback_urls: Annotated[tuple[str, ...] | None, NoDecode] = None

    @property
    def callback_key(self) -> bytes:
        secret = self.callback_secret.get_secret_value() if self.callback_secret else ""
        return base64.b64decode(secret.removeprefix("whsec_"))

    @field_validator("callback_secret")
    @classmethod
    def _is_webhook_secret(cls, secret: SecretStr | None) -> SecretStr | None:
        in_base64 = r"whsec_(?=.{32})([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?"
        if secret is not None and not re.fullmatch(in_base64, secret.get_secret_value()):
            raise ValueError("It must be whsec_ and then the output of `openssl rand -base64 32`")
        return secret

    @field_validator("callback_urls", mode="before")
    @classmethod
    def _are_whole_addresses(cls, given: str | tuple[str, ...] | None, info: ValidationInfo) -> tuple[str, ...] | None:
        urls = tuple(given.replace(",", " ").split()) if isinstance(given, str) else given
        if not all(re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w.~%:/-]*)?", url, re.ASCII) for url in urls or ()):
            raise ValueError("Each must be an http or https address with no user, query or wildcard")
        if urls and not info.data.get("callback_secret"):
            raise ValueError("Callbacks are signed, so they need WHOWROTE_CALLBACK_SECRET")
        return urls

    @field_validator("redis_url")
    @classmethod
    def _known_options(cls, url: RedisDsn | None) -> RedisDsn | None:
        if url and url.query:
            from redis import ConnectionPool, RedisError
            from redis.connection import URL_QUERY_ARGUMENT_PARSERS

            try:
                # The client takes any other as a string, where it needs an object, or decodes the cache's bytes by it.
                usable = {*URL_QUERY_ARGUMENT_PARSERS, "username", "password", "client_name", "lib_name", "lib_version"}
                if not all(name in usable or name.startswith("ssl_") for name, _ in url.query_params()):
                    raise ValueError
                # The client looks at its options only here, at the first command. No socket is opened.
                ConnectionPool.from_url(str(url)).make_connection()
            except (TypeError, ValueError, RedisError):
                raise ValueError("An option after the `?` cannot be used. For TLS, use rediss://") from None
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
