"""Keeps files on S3-compatible storage, through Arrow's client, which is installed with LanceDB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pyarrow import fs

from rag_core.errors import SettingsError, StorageError, cause_of
from rag_core.messages import say
from rag_core.settings import Settings

_CONNECT_SECONDS = 5
_TRIES = 3


class Bucket:
    def __init__(self, settings: Settings) -> None:
        assert settings.store_url is not None
        self.place = settings.store_url
        self._root = settings.store_url.removeprefix("s3://")
        endpoint = settings.store_endpoint or os.environ.get("AWS_ENDPOINT_URL")
        region = settings.store_region or os.environ.get("AWS_REGION") or "us-east-1"
        key = settings.store_key_id
        secret = settings.store_secret and settings.store_secret.get_secret_value()
        if bool(key) != bool(secret):
            raise SettingsError(say("settings.store_keys"))
        if key or os.environ.get("AWS_ACCESS_KEY_ID"):
            # Without this, the client asks the EC2 metadata service for a region even though it has keys.
            os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
        lance_options = {
            "aws_endpoint": endpoint,
            "aws_region": region,
            "aws_access_key_id": key,
            "aws_secret_access_key": secret,
            "allow_http": "true" if endpoint and endpoint.startswith("http://") else None,
            "connect_timeout": f"{_CONNECT_SECONDS}s",
            "client_max_retries": str(_TRIES - 1),
        }
        self.options: dict[str, str] | None = {name: value for name, value in lance_options.items() if value}
        self._s3 = fs.S3FileSystem(
            access_key=key,
            secret_key=secret,
            region=region,
            endpoint_override=endpoint,
            connect_timeout=_CONNECT_SECONDS,
            request_timeout=60,
            retry_strategy=fs.AwsStandardS3RetryStrategy(_TRIES),
            allow_delayed_open=True,
        )

    @contextmanager
    def reading(self, name: str) -> Iterator[IO[bytes]]:
        with self._naming_failures():
            try:
                file = self._s3.open_input_file(f"{self._root}/{name}")
            except FileNotFoundError:
                self.check_reachable()
                raise
            with file:
                yield file

    def write(self, name: str, data: bytes) -> None:
        with self._naming_failures(), self._s3.open_output_stream(f"{self._root}/{name}", compression=None) as file:
            file.write(data)

    def copy_in(self, name: str, path: Path) -> None:
        with self._naming_failures():
            fs.copy_files(
                str(path),
                f"{self._root}/{name}",
                source_filesystem=fs.LocalFileSystem(),
                destination_filesystem=self._s3,
            )

    def names(self, folder: str) -> list[str]:
        with self._naming_failures():
            entries = self._s3.get_file_info(
                fs.FileSelector(f"{self._root}/{folder}", allow_not_found=True, recursive=True)
            )
        return [entry.path.removeprefix(f"{self._root}/") for entry in entries if entry.is_file]

    def delete(self, name: str) -> None:
        with suppress(FileNotFoundError), self._naming_failures():
            self._s3.delete_file(f"{self._root}/{name}")

    def delete_folder(self, folder: str) -> None:
        with suppress(FileNotFoundError), self._naming_failures():
            self._s3.delete_dir(f"{self._root}/{folder}")

    def check_reachable(self) -> None:
        """Lists the library's folder, since keys that are limited to that folder may not ask about the bucket."""
        with self._naming_failures():
            if not self._s3.get_file_info(fs.FileSelector(self._root, allow_not_found=True)) and self._is_missing():
                raise OSError(say("storage.no_such_bucket"))

    def _is_missing(self) -> bool:
        try:
            return bool(self._s3.get_file_info(self._root.partition("/")[0]).type == fs.FileType.NotFound)
        except OSError as error:
            if "ACCESS_DENIED" not in str(error):
                raise
        return False

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise
        except OSError as error:
            cause = cause_of(error).rpartition("operation: ")[2].rstrip(".")
            if "ACCESS_DENIED" in str(error):
                cause = say("storage.access_denied")
            elif "NETWORK_CONNECTION" in str(error):
                cause = say("storage.unreachable", cause=cause)
            raise StorageError(say("storage.store_failed", place=self.place, cause=cause)) from error
