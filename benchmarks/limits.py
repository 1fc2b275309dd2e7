"""Score the forecast alarms and bands of the fenders, hawsers and loading arms.

    .venv/bin/python benchmarks/limits.py [--seas held-out | tuning | ordinary] [RECORD ...]

The settings were chosen on the tuning seas alone. Those and the held-out ones are far rougher than any in which cargo
is moved, because only such seas reach the limits. RECORDs are pairs' clean tables at the reference site.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.alarms.gauges import Gauge, Gauges
from engine.alarms.latch import Latch
from engine.alarms.limit_stages import CLEAR_USE, LIKELY_TO_PASS, MAY_PASS, MEASURED, STAGE_OF, Stage
from engine.alarms.limit_use import CAUTION_HORIZON, USE_HORIZONS_S
from engine.analysis.alarm_scores import AlarmScore, Breaches, alarm_intervals, pooled, spells
from engine.catalogue import ALARMS, Change, Priority
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.samples import Array, Samples
from engine.simulation.conditions import Condition, Veer, find_condition
from engine.simulation.simulator import simulate
from engine.site import load_site
from engine.sources import open_record

SITE = load_site()
HOURS, JUDGED_FROM_S, CHUNK = 3.25, 1200.0, 2000
PLAIN_USE = 0.8  # the threshold that the forecast is compared with
CHANCE_BINS = (0, 0.02, 0.1, 0.3, 0.5, 0.8, 1)


def storm(hs_m: float, tp_s: float, from_deg: float, wind_mps: float) -> Condition:
    weather = {"wave_from_deg": from_deg, "wind_from_deg": from_deg, "wind_mps": wind_mps}
    return replace(find_condition("DL25"), hs_m=hs_m, tp_s=tp_s, **weather)


SEAS = {  # each sea's weather, its change, and its seed
    "tuning": [
        (storm(4.0, 10.0, -60, 22), None, 0),
        (storm(3.3, 9.0, 0, 14), Veer(4000, 1200, 35, 1.5), 1),
        (storm(4.5, 12.2, 30, 15), None, 2),
        (storm(4.6, 8.0, 10, 16), None, 3),
    ],
    "held-out": [
        (storm(4.2, 9.5, -45, 20), None, 100),
        (storm(3.2, 9.5, 10, 14), Veer(4000, 1200, -45, 1.6), 101),
        (storm(4.4, 10.5, 50, 15), None, 102),
        (storm(5.0, 8.5, -10, 16), None, 103),
    ],
    "ordinary": [(find_condition(name), None, 200) for name in ("DL25", "DL26", "DL27")],
}


@dataclass(frozen=True)
class Run:
    gauges: Gauges
    time: Array
    excursions: Array
    rows: Array
    changes: list[Change]


def watch(samples: Samples, workers: Workers) -> Run:
    hybrid = Hybrid(SITE, samples.channels, float(np.median(np.diff(samples.time))), workers)
    pipeline, gauges = Pipeline(SITE, samples.channels, hybrid), Gauges(SITE, samples.channels)
    rows, changes = [], []
    for start in range(0, len(samples), CHUNK):
        results = pipeline.push(samples[start : start + CHUNK])
        rows.append(results.limits)
        changes += results.changes
    return Run(gauges, samples.time, gauges.excursions(samples.values), np.concatenate(rows), changes)


def stage_scores(run: Run, stage: Stage) -> tuple[AlarmScore, AlarmScore]:
    """Of the stage's own forecast alarms, and of a plain threshold on its measured use."""
    bounds = stage.bounds(run.gauges)
    use = (run.excursions[bounds] / run.gauges.stages[bounds, stage.level, None]).max(axis=0)
    breaches = Breaches(run.time, use, 1.0, above=True, from_s=JUDGED_FROM_S)
    caution, action = (
        alarm_intervals(run.changes, next((name for name in names if names[name] == stage), ""))
        for names in (MAY_PASS, LIKELY_TO_PASS)
    )
    latch = Latch("plain", SITE.alarms.off_delay_s, SITE.alarms.data_timeout_s)
    plain = alarm_intervals(latch.update(run.time, use > PLAIN_USE, use < CLEAR_USE * PLAIN_USE), "plain")
    return breaches.score(caution, action), breaches.score(plain, plain[:0])


def outcomes(run: Run) -> Iterator[pd.DataFrame]:
    """Each forecast of each gauge beside what then happened."""
    rows = run.rows[(run.rows["time"] >= JUDGED_FROM_S) & (run.rows["time"] <= run.time[-1] - 81)]
    starts, use = np.searchsorted(run.time, rows["time"]), run.excursions / run.gauges.limits[:, None]
    for horizon, horizon_s in enumerate(USE_HORIZONS_S):
        edges = np.c_[starts, np.searchsorted(run.time, rows["time"] + horizon_s + 1e-3)].ravel()
        peaks = np.maximum.reduceat(use, edges, axis=1)[:, ::2]
        for gauge in list(Gauge)[:-1]:
            bounds = run.gauges.of(gauge)
            peak = peaks[bounds[rows["bound"][:, gauge, horizon]], np.arange(len(rows))].astype(np.float16)
            _, low, high = rows["use"][:, gauge, horizon].T
            yield pd.DataFrame({
                "gauge": gauge.name.lower(), "horizon_s": horizon_s, "inside": (low <= peak) & (peak <= high),
                "chance": rows["chance"][:, gauge, horizon, 0].astype(float), "passed": peaks[bounds].max(axis=0) > 1,
                "already": use[bounds][:, starts].max(axis=0) > 1,
            })  # fmt: skip


def burden(runs: list[Run]) -> str:
    rises = [[change for change in run.changes if change.active and change.alarm in STAGE_OF] for run in runs]
    names, hours = Counter(change.alarm for part in rises for change in part), sum(r.time[-1] for r in runs) / 3600
    audible = sum(count for name, count in names.items() if ALARMS[name].priority > Priority.CAUTION)
    joined = []
    for run, part in zip(runs, rises, strict=True):
        for start, end in spells(alarm_intervals(run.changes, "gap_breach")[:, 0], 30):
            joined.append(len({ALARMS[c.alarm].situation for c in part if start - 32 <= c.time <= end + 15}))
    return (
        f"{hours:.1f} hours: {names.total()} rises, {audible} of them above a caution: {dict(names)}\n"
        f"Gap breaches by how many of these situations rose with them: {np.bincount(joined, minlength=4)}"
    )


def report(runs: list[Run]) -> None:
    table = {}
    for name, stage in MEASURED.items():
        if Gauge.MOTIONS not in stage.gauges:
            forecast, plain = zip(*(stage_scores(run, stage) for run in runs), strict=True)
            table[name, "forecast"], table[name, "plain"] = pooled(forecast).figures(), pooled(plain).figures()
    print(pd.DataFrame(table).T.round(2).to_string(), end="\n\n")
    known = pd.concat([frame for run in runs for frame in outcomes(run)], ignore_index=True)
    print(known.pivot_table("inside", "gauge", "horizon_s").round(3).to_string(), end="\n\n")
    soon = known[(known["horizon_s"] == USE_HORIZONS_S[CAUTION_HORIZON]) & ~known["already"]]
    bins = soon.groupby(pd.cut(soon["chance"], CHANCE_BINS, include_lowest=True), observed=True)
    print(bins.agg(forecasts=("chance", "size"), said=("chance", "mean"), passed=("passed", "mean")).round(3), "\n")
    print(burden(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("records", nargs="*", type=Path)
    parser.add_argument("--seas", choices=SEAS, default="held-out")
    arguments = parser.parse_args()
    seas = (simulate(sea, duration_s=HOURS * 3600, seed=seed, veer=veer) for sea, veer, seed in SEAS[arguments.seas])
    records = (open_record(path).samples for path in arguments.records)
    with Workers() as workers:
        report([watch(samples, workers) for samples in (records if arguments.records else seas)])


if __name__ == "__main__":
    main()
