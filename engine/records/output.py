"""Write a file whole or not at all."""

import gzip
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from engine.errors import InputError


@contextmanager
def output_file(path: Path) -> Iterator[IO[str]]:
    """Text that replaces `path` only if the block ends well. A name ending in .gz is gzipped."""
    with output_bytes(path) as raw:
        packed = gzip.GzipFile("", "wb", 3, raw, mtime=0) if path.suffix.lower() == ".gz" else raw
        with io.TextIOWrapper(packed, encoding="utf-8", newline="\n") as text:
            yield text


@contextmanager
def output_bytes(path: Path) -> Iterator[io.BufferedWriter]:
    """Bytes that replace `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    is_stream = path.exists() and not path.is_file()  # a pipe or device is written to, never replaced
    target = path if is_stream else path.resolve()
    draft = target if is_stream else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as raw:
            yield raw
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write the file: {error.strerror}") from error
    finally:
        if not is_stream and draft.exists():
            draft.unlink()
