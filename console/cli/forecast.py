"""`gapwatch forecast`: the engine with no window."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import OutPath, RecordPath, Scale, SitePath, refuse_overlap
from engine.errors import InputError

CHUNK_S = 320.0


def forecast(
    record_path: RecordPath,
    out: OutPath,
    alarms: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the alarm table.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The forecaster.")] = "hybrid",
    site_path: SitePath = None,
    scale: Scale = 1.0,
) -> None:
    """Forecast a whole record with no window, as fast as the engine goes."""
    from rich.console import Console
    from rich.progress import Progress

    from engine.feeds.replay import replay
    from engine.forecast.models import make_forecaster
    from engine.forecast.workers import Workers
    from engine.pipeline import Pipeline
    from engine.records.clean_table import read_record
    from engine.records.output import output_file
    from engine.records.tables import AlarmTable, ForecastTable
    from engine.site import load_site

    refuse_overlap(record=record_path, site=site_path, forecast=out, alarm=alarms)
    site, record = load_site(site_path), read_record(record_path, scale)
    channels = record.samples.channels
    terminal, count, faults = Console(stderr=True), 0, set()
    with ExitStack() as stack:
        forecaster = make_forecaster(model, site, record, stack.enter_context(Workers()))
        pipeline = Pipeline(site, channels, forecaster)
        forecast_table = ForecastTable(stack.enter_context(output_file(out)), forecaster.channels)
        alarm_table = AlarmTable(stack.enter_context(output_file(alarms))) if alarms else None
        progress = stack.enter_context(Progress(console=terminal, transient=True, disable=not terminal.is_terminal))
        task = progress.add_task("Forecasting", total=record.duration_s)
        for samples in replay(record, CHUNK_S):
            results = pipeline.push(samples)
            if pipeline.status.stopped:
                raise InputError(f"{record_path}: the model failed at {samples.time[0]:.0f} s: {pipeline.status.fault}")
            forecast_table.write(results.forecasts)
            if alarm_table:
                alarm_table.write(results.changes)
            count += len(results.forecasts)
            faults |= {status.fault for _, status in results.statuses if status.fault}
            progress.update(task, completed=results.now_s)

    kind = "simulated record" if record.simulated else "record"
    notes = [
        f"{count:,} forecasts from the {kind} {record.name}, {record.duration_s / 60:,.0f} min; "
        f"{site.name}, scale 1:{scale:g}"
    ]
    notes += [f"note: {note}" for note in record.notes()]
    notes += [
        f"warning: the Bayesian network could not be trained ({fault}); the rest went on" for fault in sorted(faults)
    ]
    if not count:
        notes.append("warning: no forecast was made; the first needs about 200 s of unbroken data")
    typer.echo("\n".join(notes), err=True)
