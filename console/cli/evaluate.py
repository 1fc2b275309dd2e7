"""`gapwatch evaluate`: compare models and records by the published protocol."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from console.cli import campaign_text
from console.cli.options import (
    Accuracy,
    Choices,
    ResultsPath,
    Scale,
    Seed,
    SitePath,
    refuse_overlap,
    with_import_options,
)
from console.cli.progress import terminal_progress
from engine.errors import InputError
from engine.forecast.sensor import SENSOR_ACCURACY

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
ConditionsPath = Annotated[
    Path | None,
    typer.Option(metavar="TABLE", help="A row for each test. [default: conditions.csv or the like in the folder]"),
]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Jobs at a time. [default: one for each core]")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train and score on this Dask cluster.")]


def model_list(given: list[str]) -> list[str]:
    from engine.forecast.models import MODEL_NAMES

    models: list[str] = []
    for text in given:
        models += MODEL_NAMES if text == "all" else [text] if Path(text).is_file() else text.split(",")
    return models


@with_import_options
def evaluate(
    paths: Annotated[list[Path], typer.Argument(metavar="RECORD_OR_FOLDER", help="Records, or a campaign.")],
    conditions: ConditionsPath = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="Repeat it, or give names between commas, or all. Persistence is always scored. "
            "[default: hybrid,ar,sl-nn; for a campaign, ar]",
        ),
    ] = None,
    cross: Annotated[
        bool | None,
        typer.Option(help="Also train on each record and test on every other. [default: for a campaign]"),
    ] = None,
    out: ResultsPath = None,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the transfer matrix: PNG, SVG or PDF.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    accuracy: Accuracy = SENSOR_ACCURACY,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Score models on each record's last 30%: RMSE, MAE, skill and band coverage, by channel and horizon.

    A folder, or records with --conditions, is a campaign: a file that fails is left out, and the exit code is 3.
    """
    from engine.analysis import evaluation
    from engine.analysis.campaign import run
    from engine.analysis.campaign.inputs import find_inputs
    from engine.analysis.results import write_results
    from engine.forecast.models import is_model_file
    from engine.records.output import output_bytes, output_file
    from engine.site import load_site

    is_campaign = conditions is not None or any(path.is_dir() for path in paths)
    models = model_list(model or [*(run.USUAL_MODELS if is_campaign else evaluation.USUAL_MODELS)])
    inputs = find_inputs(paths, conditions, choices)
    for path in (*inputs.paths, inputs.conditions_path, *(Path(name) for name in models if is_model_file(name))):
        refuse_overlap(input=path, site=site_path, output=out, figure=figure)
    if figure and figure.suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"{figure}: the figure's name must end in one of {', '.join(FIGURE_SUFFIXES)}")
    if figure and cross is False:
        raise InputError("--figure draws the transfer matrix, so it does not go with --no-cross")
    if (cross or figure) and len(inputs.paths) < 2:
        raise InputError("a cross test needs at least two records")

    with ExitStack() as stack:
        file = stack.enter_context(output_file(out)) if out else None
        picture = stack.enter_context(output_bytes(figure)) if figure else None
        campaign = run.run_campaign(
            paths, load_site(site_path) if site_path else None, models, conditions=conditions, scale=scale,
            choices=choices, cross=(is_campaign or bool(figure)) if cross is None else cross, seed=seed,
            accuracy=accuracy, scheduler=scheduler, jobs=jobs, strict=not is_campaign,
            report=stack.enter_context(terminal_progress()),
        )  # fmt: skip
        if campaign.scores.empty:
            raise InputError(str(campaign.failures[0]))
        if file and out:
            about = {"site": campaign.site.name, "scale": campaign.scale, "seed": seed}
            write_results(file, out, campaign.scores, about)
        if picture and figure:
            from engine.analysis.reports.figures import transfer_matrix

            transfer_matrix(campaign).savefig(picture, format=figure.suffix[1:].lower(), dpi=200)

    for record in () if is_campaign else campaign.records:
        typer.echo(campaign_text.full_scores(campaign, record))
    if is_campaign:
        typer.echo(campaign_text.summary(campaign))
    for transfer in campaign.transfers:
        typer.echo(campaign_text.shaded(transfer, campaign.simulated, sys.stdout.encoding or "ascii"))
    campaign_text.tell_failures(campaign.notes, campaign.failures)
