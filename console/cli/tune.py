"""`gapwatch tune`: what the gap's alarms would have done on a record, as their sensitivity varies."""

from contextlib import ExitStack
from typing import Annotated

import typer

from console.cli.options import Choices, RecordPath, ResultsPath, Scale, SitePath, refuse_overlap, with_import_options
from console.cli.progress import terminal_progress
from console.cli.score_tables import heading


@with_import_options
def tune(
    record_path: RecordPath,
    out: ResultsPath = None,
    limit: Annotated[float | None, typer.Option(metavar="M", help="The gap's limit. [default: the site's]")] = None,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Score the gap's alarms on a record at several sensitivities, beside the published rule and a plain threshold."""
    import pandas as pd

    from console.tuning_wording import BREACH_HEADER, TRIAL_HEADER, breach_cells, trial_cells
    from engine.analysis import tuning
    from engine.analysis.results import write_results
    from engine.forecast.workers import Workers
    from engine.records.output import output_file
    from engine.sources import open_with_site

    refuse_overlap(record=record_path, site=site_path, output=out)
    site, record = open_with_site(record_path, site_path, scale, choices)
    with ExitStack() as stack:
        file = stack.enter_context(output_file(out)) if out else None
        workers, report = stack.enter_context(Workers()), stack.enter_context(terminal_progress())
        found = tuning.tune(record, site, workers, report, limit)
        if file and out:
            about = {"record": record.name, "simulated": record.simulated, "site": site.name, "scale": record.scale}
            about |= {"limit_m": found.limit_m, "from_s": found.from_s, "hours": found.site_trial.score.hours}
            write_results(file, out, pd.DataFrame([trial.row() for trial in found.trials]), about)

    typer.echo(f"{heading(record, site)}\n{found.summary()}\n")
    typer.echo(_table(TRIAL_HEADER, [trial_cells(trial) for trial in found.trials], names=2))
    if breaches := breach_cells(found.site_trial, found.limit_m):
        typer.echo(f"\nEach breach, with the site's settings\n{_table(BREACH_HEADER, breaches, names=1)}")


def _table(header: list[str], rows: list[list[str]], names: int) -> str:
    """Names to the left, figures to the right. A heading may take two lines."""
    top, _, bottom = zip(*(title.rpartition("\n") for title in header), strict=True)
    lines = [*([top] if any(top) else []), bottom, *rows]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(f"{cell:{'<' if k < names else '>'}{widths[k]}}" for k, cell in enumerate(line)) for line in lines
    )
