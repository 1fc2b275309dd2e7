"""`gapwatch report`: an operation or a campaign as one HTML or PDF file."""

from pathlib import Path
from typing import Annotated

import typer

from console.cli.campaign_text import tell_failures
from console.cli.evaluate import ConditionsPath, Jobs, Scheduler, model_list
from console.cli.options import Choices, Scale, Seed, SitePath, refuse_overlap, with_import_options
from console.cli.progress import terminal_progress


@with_import_options
def report(
    paths: Annotated[
        list[Path], typer.Argument(metavar="SOURCE", help="A recording or a record; or a folder, or several files.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="PDF if it ends in .pdf, else HTML.")],
    conditions: ConditionsPath = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="Repeat it, or give names between commas, or all. [default: hybrid; for a campaign, ar]",
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Write a report on one operation, or on a campaign of tests.

    A folder, several files, several models or --conditions make a campaign: a file that fails is named in the report,
    and the exit code is 3.
    """
    from engine.analysis.reports.order import Order
    from engine.analysis.reports.writing import make_report
    from engine.forecast.workers import Workers
    from engine.records.output import output_bytes
    from engine.site import load_site

    refuse_overlap(output=out)
    order = Order(
        out, tuple(paths), site=load_site(site_path) if site_path else None, site_path=site_path, scale=scale,
        choices=choices, conditions=conditions, models=tuple(model_list(model or [])), scheduler=scheduler, jobs=jobs,
        seed=seed,
    )  # fmt: skip
    with output_bytes(out) as file, Workers() as workers, terminal_progress() as progress:
        made = make_report(order, workers, progress)
        file.write(made.data)
    kind = "campaign" if order.is_campaign else "operation"
    tell_failures(made.notes, made.failures, f"Wrote the {kind}'s report to {out}")
