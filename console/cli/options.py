"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError


def _check_accuracy(accuracy: float) -> float:
    if not 1e-4 <= accuracy <= 1000:
        raise InputError(f"--accuracy must be from 0.0001 to 1000, not {accuracy:g}")
    return accuracy


RecordPath = Annotated[Path, typer.Argument(metavar="RECORD", help="A clean table, a log of telegrams or a recording.")]
SitePath = Annotated[
    Path | None, typer.Option("--site", metavar="FILE", help="The site. [default: the reference site]")
]
Scale = Annotated[float, typer.Option("--scale", metavar="N", help="The record is a 1:N model test.")]
OutPath = Annotated[Path, typer.Option("--out", metavar="FILE", help="The table to write; gzipped if it ends in .gz.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same networks.")]
Accuracy = Annotated[
    float, typer.Option(callback=_check_accuracy, help="The sensor's, one σ in metres or degrees; for bnn.")
]
ResultsPath = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Also write the scores: JSON if it ends in .json, else CSV."),
]


def refuse_overlap(**paths: Path | None) -> None:
    """No output may overwrite an input, or another output."""
    seen: dict[Path, str] = {}
    for role, path in paths.items():
        if path is not None and (path.is_file() or not path.exists()):
            first = seen.setdefault(path.resolve(), role)
            if first != role:
                raise InputError(f"{path}: named both as the {first} and as the {role} file")
