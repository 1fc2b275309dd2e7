"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError

RecordPath = Annotated[Path, typer.Argument(metavar="RECORD", help="A clean table: CSV, also gzipped.")]
SitePath = Annotated[
    Path | None, typer.Option("--site", metavar="FILE", help="The site. [default: the reference site]")
]
Scale = Annotated[float, typer.Option("--scale", metavar="N", help="The record is a 1:N model test.")]
OutPath = Annotated[Path, typer.Option("--out", metavar="FILE", help="The table to write; gzipped if it ends in .gz.")]


def refuse_overlap(**paths: Path | None) -> None:
    """No output may overwrite an input, or another output."""
    seen: dict[Path, str] = {}
    for role, path in paths.items():
        if path is not None and (path.is_file() or not path.exists()):
            first = seen.setdefault(path.resolve(), role)
            if first != role:
                raise InputError(f"{path}: named both as the {first} and as the {role} file")
