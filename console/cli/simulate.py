"""`gapwatch simulate`: a simulated record, or a campaign of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from console.cli.options import Scale, SitePath, refuse_overlap
from console.cli.progress import terminal_progress
from engine.errors import InputError
from engine.forecast.progress import Progress, Report

if TYPE_CHECKING:
    from engine.samples import Samples
    from engine.simulation.conditions import Condition
    from engine.site import Site

MAX_HOURS = 240
USUAL_HOURS, USUAL_RATE_HZ = 4.0, 6.25


def simulate(
    name: Annotated[
        str,
        typer.Argument(metavar="CONDITION", help="DL11 to DL16, DL19 to DL24, DL25 to DL27 (side by side), or all."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="PATH", help="The table to write, gzipped if it ends in .gz; for all, a new folder.")
    ],
    hours: Annotated[float, typer.Option(metavar="N", help="The length, at full scale.")] = USUAL_HOURS,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same record.")] = 0,
    rate: Annotated[
        float, typer.Option(metavar="HZ", help="Samples a second at full scale, 1 to 100.")
    ] = USUAL_RATE_HZ,
    wave_probe: Annotated[bool, typer.Option("--wave-probe", help="Add wave_m, measured 700 m up-wave.")] = False,
    days: Annotated[
        float | None,
        typer.Option(metavar="N", help="Instead, N days of changing weather, a row a minute, for `gapwatch outlook`."),
    ] = None,
    site_path: SitePath = None,
    scale: Scale = 1.0,
    as_basin: Annotated[
        float | None,
        typer.Option(metavar="N", help="With all: write them as a basin would, at 1:N, in centimetres."),
    ] = None,
) -> None:
    """Write a simulated record of one of the 15 basin conditions, or all of them with their table."""
    from engine.records.clean_table import write_clean_table
    from engine.records.output import output_file
    from engine.records.provenance import mark_simulated
    from engine.records.record import MAX_ROWS, RATE_RANGE_HZ, check_scale, froude_scaled
    from engine.simulation import simulator
    from engine.simulation.conditions import CONDITIONS, find_condition
    from engine.site import load_site

    refuse_overlap(site=site_path, output=out)
    is_campaign = name.strip().lower() == "all"
    if as_basin is not None and (not is_campaign or scale not in (1, as_basin)):
        raise InputError("--as-basin goes only with all, and gives the scale by itself")
    check_scale(scale := scale if as_basin is None else as_basin)
    if not RATE_RANGE_HZ[0] <= rate <= RATE_RANGE_HZ[1]:
        raise InputError(f"--rate must be between 1 and 100 Hz, not {rate:g}")
    if not 0 < hours <= MAX_HOURS or hours * 3600 * rate > MAX_ROWS:
        raise InputError(f"--hours must be above 0, at most {MAX_HOURS}, and give at most {MAX_ROWS:,} rows")
    if days is not None and (hours, rate, wave_probe) != (USUAL_HOURS, USUAL_RATE_HZ, False):
        raise InputError("--days does not go with --hours, --rate or --wave-probe")
    site = load_site(site_path)
    length = f"{hours:g} h at {rate:g} Hz" if days is None else f"{days:g} days of changing weather"
    about = f"{length}; {site.name}, scale 1:{scale:g}"
    if is_campaign:
        from engine.analysis.campaign.simulated import write_campaign

        if days is not None:
            raise InputError("--days does not go with all")
        with terminal_progress() as report:
            write_campaign(
                out, site, scale=scale, as_basin=as_basin is not None, hours=hours, rate_hz=rate, seed=seed,
                wave_probe=wave_probe, about=about, report=report,
            )  # fmt: skip
        typer.echo(f"Simulated all {len(CONDITIONS)} conditions, seeds from {seed} on, {about}", err=True)
        return

    condition = find_condition(name)
    with output_file(out) as file, terminal_progress() as report:
        if days is None:
            samples = simulator.simulate(
                condition, duration_s=hours * 3600, seed=seed, rate_hz=rate, wave_probe=wave_probe, site=site
            )
        else:
            samples = _days_on_all_cores(condition, days, seed, site, report)
        write_clean_table(file, froude_scaled(samples, 1 / scale))
    description = f"{condition.name}, seed {seed}, {about}"
    if out.is_file():
        mark_simulated(out, description)
    typer.echo(f"Simulated {description}", err=True)


def _days_on_all_cores(condition: "Condition", days: float, seed: int, site: "Site", report: Report) -> "Samples":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    from engine.forecast.workers import serve_parent
    from engine.simulation.long_record import joined, simulate_days, spell_count

    spells, count = [], spell_count(days)
    pool = ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=serve_parent)
    try:
        for spell in simulate_days(condition, days=days, seed=seed, site=site, each=pool.map):
            spells.append(spell)
            report(Progress("Simulating", len(spells) / count))
    finally:
        pool.shutdown(cancel_futures=True)
    return joined(spells)
