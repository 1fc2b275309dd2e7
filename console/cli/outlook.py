"""`gapwatch outlook`: the ten-minute outlook, studied on a long record."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import (
    Accuracy,
    Choices,
    RecordPath,
    ResultsPath,
    Scale,
    Seed,
    SitePath,
    refuse_overlap,
    with_import_options,
)
from console.cli.progress import terminal_progress
from console.cli.score_tables import as_text, heading
from engine.forecast.sensor import SENSOR_ACCURACY

LEGEND = "skill is R²; coverage is of the calibrated 95% band, and own_coverage of the Bayesian network's own"


@with_import_options
def outlook(
    record_path: RecordPath,
    out: ResultsPath = None,
    series: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the test part's forecasts and bands.")
    ] = None,
    seed: Seed = 0,
    accuracy: Accuracy = SENSOR_ACCURACY,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Forecast each ten minutes' mean, maximum and minimum: bnn beside lstm, ann and persistence."""
    from engine.analysis.outlook_blocks import STATISTICS
    from engine.analysis.outlook_study import study_outlook
    from engine.analysis.results import write_results
    from engine.forecast.workers import Workers
    from engine.records.output import output_file
    from engine.sources import open_with_site

    refuse_overlap(record=record_path, site=site_path, scores=out, series=series)
    site, record = open_with_site(record_path, site_path, scale, choices)
    with ExitStack() as stack:
        files = {path: stack.enter_context(output_file(path)) for path in (out, series) if path}
        workers, report = stack.enter_context(Workers()), stack.enter_context(terminal_progress())
        study = study_outlook(record, site, workers, seed=seed, accuracy=accuracy, report=report)
        for path, table in ((out, study.scores), (series, study.series)):
            if path:
                write_results(files[path], path, table, {"site": site.name, "scale": record.scale, "seed": seed})

    typer.echo(f"{heading(record, site)}\n{study.blocks:,} ten-minute blocks, scored on the last 20%; {LEGEND}")
    for channel, length in study.input_lengths.items():
        rows = study.scores[study.scores["channel"] == channel].set_index(["statistic", "model"])
        table = rows.loc[list(STATISTICS)][["rmse", "mae", "skill", "coverage", "own_coverage"]]
        typer.echo(f"\n{channel}: input length {length}, by autocorrelation\n{as_text(table)}")
    for channel in study.skipped:
        typer.echo(f"warning: {channel} has too few whole blocks, and is left out", err=True)
