"""A path or an upload, as bytes that can be read more than once."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from stewart_widgets.errors import StewartError
from stewart_widgets.limits import UNPACKED, UPLOAD


class Source:
    """`ending` and `size` are those of the file within, if it is compressed with gzip."""

    def __init__(self, given: Any) -> None:
        self._content: bytes | None = None
        if isinstance(given, str | os.PathLike):
            self._path = Path(given).expanduser()
        elif hasattr(given, "read") and isinstance(given.read(0), bytes):
            if given.seekable():
                given.seek(0)  # an upload is often read more than once
            self._path = Path(str(getattr(given, "name", "file")))
            self._content = given.read(UPLOAD.most + 1)
            UPLOAD.check(len(self._content), "This upload")
        else:
            raise StewartError(
                f'read needs a path or a file opened with "rb", not a {type(given).__name__}.'
            )
        # A later pass must find the file from any working directory.
        self.name, self._found = self._path.name, self._path.absolute()
        self._is_packed = self._path.suffix.lower() == ".gz"
        self.ending = Path(self._path.stem if self._is_packed else self.name).suffix.lower()
        with self.opened() as file, self.naming_errors():
            self.size = self._unpacked_size(file) if self._is_packed else file.seek(0, os.SEEK_END)

    @property
    def path(self) -> Path | None:
        """Where those very bytes lie, if they are on disk."""
        return self._found if self._content is None and not self._is_packed else None

    def _unpacked_size(self, file: IO[bytes]) -> int:
        limit = UNPACKED if self._content is None else UPLOAD
        try:
            size = file.seek(limit.most + 1)  # which unpacks, and keeps nothing
        except (OSError, EOFError, zlib.error) as error:
            raise StewartError(f"It is damaged or not gzip ({error}). Save it again.") from error
        limit.check(size, "Unpacking it")
        return size

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            file = self._found.open("rb") if self._content is None else io.BytesIO(self._content)
        except OSError as error:
            message = f"Cannot open {self._path}: {error.strerror}. Check the path."
            raise StewartError(message) from error
        with file:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if self._is_packed else file

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except StewartError as error:
            raise StewartError(f"Cannot read {self.name}. {error}") from error.__cause__
