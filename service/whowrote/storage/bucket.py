"""S3, with the failures that s3fs hides or waits out made quick and plain."""

import time
from contextlib import suppress
from typing import Any

from botocore.exceptions import ConnectTimeoutError, ReadTimeoutError
from s3fs import S3FileSystem

from whowrote.errors import StorageError


class Bucket(S3FileSystem):  # type: ignore[misc]
    # botocore tries twice. s3fs's own five tries would multiply that.
    connect_timeout, read_timeout, retries = 5, 5, 1
    pause_seconds = 5.0
    _paused_until = 0.0

    def abort_uploads(self, path: str, idle_since: float) -> None:
        """Drop the parts of unfinished uploads under `path`. No listing shows them, and no delete takes them."""
        bucket, key, _ = self.split_path(path)
        listing = self.call_s3("list_multipart_uploads", Bucket=bucket, Prefix=f"{key}/".lstrip("/"))
        for upload in listing.get("Uploads", ()):
            which = {"Bucket": bucket, "Key": upload["Key"], "UploadId": upload["UploadId"]}
            with suppress(FileNotFoundError):  # It was finished meanwhile, or another worker dropped it.
                parts = self.call_s3("list_parts", **which).get("Parts")
                if parts and max(part["LastModified"] for part in parts).timestamp() < idle_since:
                    self.call_s3("abort_multipart_upload", **which)

    def _prepare_config_kwargs(self) -> dict[str, Any]:
        return {"retries": {"total_max_attempts": 2}, **super()._prepare_config_kwargs()}

    async def _call_s3(self, method: str, *args: Any, **kwargs: Any) -> Any:
        """A circuit breaker, so that a hung bucket cannot hold every thread that the bundled models need."""
        if time.monotonic() < self._paused_until:
            raise _hung()
        if self._paused_until:  # One call finds out whether it is back, and the others do not wait with it.
            self._paused_until = time.monotonic() + 3 * self.read_timeout
        paused_until = 0.0
        try:
            answer = await super()._call_s3(method, *args, **kwargs)
        except (ConnectTimeoutError, ReadTimeoutError) as error:
            paused_until = time.monotonic() + self.pause_seconds
            raise _hung() from error
        except FileNotFoundError as error:
            if getattr(error.__cause__, "response", {}).get("Error", {}).get("Code") == "NoSuchBucket":
                raise StorageError("The bucket that WHOWROTE_REGISTRY_URL names does not exist.") from error
            raise
        finally:
            self._paused_until = paused_until
        if refused := answer.get("Errors"):  # A bulk delete answers 200 whatever became of each key.
            raise StorageError(
                f"The bucket refused to delete some files ({refused[0].get('Code')}), which are still stored. "
                "Check the permissions for WHOWROTE_REGISTRY_URL, and delete again."
            )
        return answer


def _hung() -> StorageError:
    return StorageError("The bucket that WHOWROTE_REGISTRY_URL names does not answer in time. Try again later.")
