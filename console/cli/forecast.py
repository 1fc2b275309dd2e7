"""`gapwatch forecast`: the engine with no window."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import Choices, OutPath, RecordPath, Scale, Seed, SitePath, refuse_overlap, with_import_options
from console.cli.progress import terminal_progress


@with_import_options
def forecast(
    record_path: RecordPath,
    out: OutPath,
    alarms: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the alarm table.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help="A model's name, or a saved model.")] = "hybrid",
    seed: Seed = 0,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Forecast a whole record with no window, as fast as the engine goes."""
    from engine.analysis.watching import watch_through
    from engine.forecast.models import is_model_file, make_forecaster, seen_until_s
    from engine.forecast.workers import Workers
    from engine.outputs.tables import AlarmTable, ForecastTable
    from engine.records.output import output_file
    from engine.sources import open_with_site

    model_path = Path(model) if is_model_file(model) else None
    refuse_overlap(record=record_path, site=site_path, model=model_path, forecast=out, alarm=alarms)
    site, record = open_with_site(record_path, site_path, scale, choices)
    count, last_s, faults = 0, 0.0, set()
    with ExitStack() as stack:
        forecast_file, report = stack.enter_context(output_file(out)), stack.enter_context(terminal_progress())
        alarm_table = AlarmTable(stack.enter_context(output_file(alarms))) if alarms else None
        workers = stack.enter_context(Workers())
        forecaster = make_forecaster(model, site, record, workers, seed=seed, report=report)
        forecast_table = ForecastTable(forecast_file, forecaster.channels)
        for results in watch_through(record, site, forecaster, workers, report):
            forecast_table.write(results.forecasts)
            if alarm_table:
                alarm_table.write(results.changes)
            count += len(results.forecasts)
            last_s = max(results.forecasts["time"], default=last_s)
            faults |= {status.fault for _, status in results.statuses if status.fault}

    kind = "simulated record" if record.simulated else "record"
    notes = [
        f"{count:,} forecasts from the {kind} {record.name}, {record.duration_s / 60:,.0f} min; "
        f"{site.name}, scale 1:{record.scale:g}"
    ]
    notes += [f"note: {note}" for note in record.notes()]
    notes += [
        f"warning: the Bayesian network could not be trained ({fault}); the rest went on" for fault in sorted(faults)
    ]
    if seen_s := seen_until_s(model, record):
        notes.append(f"warning: the model was trained on a record of this name; up to {seen_s:.0f} s is in sample")
    if not count:
        notes.append("warning: no forecast was made; the first needs about 200 s of unbroken data")
    elif last_s < record.duration_s - 10:
        notes.append(f"warning: the forecasts stop at {last_s:.0f} s, as data is missing from there on")
    typer.echo("\n".join(notes), err=True)
