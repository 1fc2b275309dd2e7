"""`gapwatch train`: fit a model and save it."""

from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import (
    Accuracy,
    Choices,
    RecordPath,
    Scale,
    Seed,
    SitePath,
    refuse_overlap,
    with_import_options,
)
from console.cli.progress import terminal_progress
from console.cli.score_tables import as_text, by_horizon, heading
from engine.forecast.sensor import SENSOR_ACCURACY


@with_import_options
def train(
    record_path: RecordPath,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")],
    model: Annotated[
        str, typer.Option(metavar="NAME", help="hybrid, ar, sl-nn, mac-net, bnn, lstm, ann or persistence.")
    ] = "hybrid",
    seed: Seed = 0,
    accuracy: Accuracy = SENSOR_ACCURACY,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Train a model on a record, score it on the last 30%, and save it for `forecast --model FILE`."""
    from engine.analysis.training import train_model
    from engine.forecast.workers import Workers
    from engine.sources import open_with_site

    refuse_overlap(record=record_path, site=site_path, model=out)
    site, record = open_with_site(record_path, site_path, scale, choices)
    with Workers() as workers, terminal_progress() as report:
        result = train_model(model, site, record, out, workers, seed=seed, accuracy=accuracy, report=report)
    typer.echo(f"{heading(record, site)}\n{by_horizon(result.scores, ['channel'])}")
    if result.attention is not None:
        typer.echo(f"\nAttention that each row's channel gives each column's\n{as_text(result.attention)}")
    typer.echo(f"\nSaved {result.card.model}, seed {seed}, as {out}")
