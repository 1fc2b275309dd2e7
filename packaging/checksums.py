"""Checksum lists, as `sha256sum --check` and dpkg read them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def write_checksums(listing: Path, files: Iterable[Path], base: Path, algorithm: str = "sha256") -> None:
    lines = []
    for path in files:
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, algorithm).hexdigest()}  {path.relative_to(base).as_posix()}\n")
    listing.write_text("".join(lines), encoding="utf-8", newline="\n")
