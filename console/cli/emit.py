"""`gapwatch emit`: a record as a site's sensor traffic."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from console.cli.options import Choices, RecordPath, Scale, SitePath, refuse_overlap, with_import_options
from console.cli.progress import terminal_progress
from engine.errors import InputError
from engine.forecast.progress import Progress, Report
from engine.readings import Packet

MAX_RATE_HZ, MAX_JITTER_S = 200.0, 2.0
LEAD_S = 0.2  # from now to the first packet, beyond the time to prepare it
TRIAL_S = 5.0  # a feed with nothing to send in this long is mentioned


@with_import_options
def emit(
    record_path: RecordPath,
    site_path: SitePath = None,
    to: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The computer to send to. [default: this one alone]")
    ] = None,
    rate: Annotated[float, typer.Option(help="Cycles of telegrams a second, 1 to 200.")] = 10.0,
    jitter: Annotated[float, typer.Option(metavar="SECONDS", help="Delay each packet by up to this, at random.")] = 0.0,
    start: Annotated[float, typer.Option(metavar="SECONDS", help="Begin this far into the record.")] = 0.0,
    duration: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Play this much of the record. [default: to its end]")
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a timestamped log at once, and send nothing.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same jitter.")] = 0,
    scale: Scale = 1.0,
    choices: Choices = None,
) -> None:
    """Play a record as a site's sensor traffic, marked as simulated."""
    from engine.feeds.traffic import traffic
    from engine.feeds.traffic_log import log_lines
    from engine.feeds.transmitter import Transmitter
    from engine.records.output import output_file
    from engine.site import load_site
    from engine.sources import open_record

    refuse_overlap(record=record_path, site=site_path, log=log)
    _check_options(rate, jitter, duration)
    if log and to is not None:
        raise InputError("--log sends nothing, so it does not go with --to")
    site = load_site(site_path)
    if not site.feeds:
        raise InputError(f"{site_path}: the site has no [[feeds]] to play")
    record = open_record(record_path, site, scale, choices)
    if record.unsettled:  # whoever received it would compute a gap
        raise InputError(f"{record_path}: before it is played, settle {'; '.join(record.unsettled)}")
    if not 0 <= start < record.duration_s:
        raise InputError(f"--start must be from 0 to under the record's {record.duration_s:g} s, not {start:g}")
    pace = math.sqrt(site.scale)
    length_s = min(duration or math.inf, record.duration_s - start) / pace

    def packets(first_s: float, seconds: float) -> Iterator[Packet]:
        return traffic(
            record, site, first_s - start / pace, rate, jitter, seed, span_s=(start / pace, start / pace + seconds)
        )

    begun_s = time.time()
    heard = {packet.feed for packet in packets(begun_s, min(length_s, TRIAL_S))}
    if not heard and length_s <= TRIAL_S:
        raise InputError(f"{record_path}: that part of the record holds nothing that the site's feeds send")
    for feed in site.feeds:
        if feed.name not in heard:
            typer.echo(f"{feed.name}: the record has nothing for it at the start", err=True)
    first_s = round(2 * time.time() - begun_s + LEAD_S, 1)

    def played(stage: str, report: Report) -> Iterator[Packet]:
        for packet in packets(first_s, length_s):
            yield packet
            report(Progress(stage, (packet.received_s - first_s) / length_s))

    what = f"{length_s:g} s of {record.name} at {rate:g} Hz, marked as simulated"
    if log:
        with output_file(log) as file, terminal_progress() as report:
            file.writelines(log_lines(played("Writing", report), site.feeds))
        typer.echo(f"Wrote {what}", err=True)
        return
    with Transmitter(site.feeds, to) as transmitter:
        if not transmitter.playing:
            raise InputError("; ".join(transmitter.notes))
        for line in [f"{name}: {place}" for name, place in transmitter.playing.items()] + transmitter.notes:
            typer.echo(line, err=True)
        typer.echo(f"Playing {what}; Ctrl+C stops", err=True)
        with terminal_progress() as report:
            count = transmitter.play(played("Playing", report))
    typer.echo(f"Played {count:,} packets", err=True)


def _check_options(rate: float, jitter: float, duration: float | None) -> None:
    if not 1 <= rate <= MAX_RATE_HZ:
        raise InputError(f"--rate must be between 1 and {MAX_RATE_HZ:g} Hz, not {rate:g}")
    if not 0 <= jitter <= MAX_JITTER_S:
        raise InputError(f"--jitter must be between 0 and {MAX_JITTER_S:g} s, not {jitter:g}")
    if duration is not None and not duration > 0:
        raise InputError(f"--duration must be above 0, not {duration:g}")
