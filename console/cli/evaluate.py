"""`gapwatch evaluate`: compare models and records by the published protocol."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import Accuracy, ResultsPath, Scale, Seed, SitePath, refuse_overlap
from console.cli.progress import terminal_progress
from console.cli.score_tables import by_horizon, heading
from engine.forecast.sensor import SENSOR_ACCURACY


def evaluate(
    record_paths: Annotated[list[Path], typer.Argument(metavar="RECORD...", help="Clean tables.")],
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="Repeat it, or give names between commas, or all. Persistence is always scored. "
            "[default: hybrid,ar,sl-nn]",
        ),
    ] = None,
    cross: Annotated[bool, typer.Option("--cross", help="Also train on each record and test on every other.")] = False,
    out: ResultsPath = None,
    seed: Seed = 0,
    accuracy: Accuracy = SENSOR_ACCURACY,
    site_path: SitePath = None,
    scale: Scale = 1.0,
) -> None:
    """Score models on each record's last 30%: RMSE, MAE, skill and band coverage, by channel and horizon."""
    from engine.analysis import evaluation
    from engine.analysis.results import write_results
    from engine.forecast.models import MODEL_NAMES, is_model_file
    from engine.forecast.workers import Workers
    from engine.records.output import output_file
    from engine.sources import open_with_site

    models: list[str] = []
    for given in model or evaluation.USUAL_MODELS:
        models += MODEL_NAMES if given == "all" else [given] if Path(given).is_file() else given.split(",")
    for path in (*record_paths, *(Path(name) for name in models if is_model_file(name))):
        refuse_overlap(input=path, site=site_path, output=out)
    opened = [open_with_site(path, site_path, scale) for path in record_paths]
    site, records = opened[0][0], [record for _, record in opened]
    with ExitStack() as stack:
        file = stack.enter_context(output_file(out)) if out else None
        workers, report = stack.enter_context(Workers()), stack.enter_context(terminal_progress())
        scores = evaluation.evaluate(
            records, models, site, workers, cross=cross, seed=seed, accuracy=accuracy, report=report
        )
        if file and out:
            write_results(file, out, scores, {"site": site.name, "scale": scale, "seed": seed})

    for record in records:
        rows = scores[scores["record"] == record.name]
        source = " from " + rows["trained_on"] + rows["simulated"].map({True: " (simulated)", False: ""})
        rows = rows.assign(model=rows["model"] + source.where(rows["trained_on"] != record.name, ""))
        typer.echo(f"{heading(record, site)}\n{by_horizon(rows, ['channel', 'model'])}\n")
