"""Write a site file, and lose nothing that someone else has written to it."""

import os
from itertools import count
from pathlib import Path

from engine.errors import InputError
from engine.records.output import output_bytes
from engine.site.reader import MAX_BYTES, parse_site, read_site_text


def has_changed(path: Path, text: str) -> bool:
    """Whether there is a file that no longer holds `text`."""
    try:
        return path.is_file() and read_site_text(path) != text
    except InputError:
        return True


def spare_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.other-{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())


def write_site(path: Path, text: str, keep_as: Path | None = None) -> None:
    """With the line endings that the file has. What it holds is first copied to `keep_as`."""
    parse_site(text, str(path))
    if len(text) > MAX_BYTES:
        raise InputError(f"{path}: a site file may hold at most 1 MB")
    try:
        old = path.read_bytes() if path.is_file() else None
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}") from error
    if old is not None and not os.access(path, os.W_OK):
        raise InputError(f"{path}: is read-only; save it under another name")
    if old is not None and keep_as:
        with output_bytes(keep_as) as file:
            file.write(old)
    with output_bytes(path) as file:
        file.write((text.replace("\n", "\r\n") if b"\r\n" in (old or b"") else text).encode())
