"""The drills through the real pipeline, on the reference site: what is raised, and how early.

    .venv/bin/python benchmarks/drills.py drift|hawser|loading [SEEDS] [DRIFT_MPS]

For the first time that each limit is passed, a lead is how long its situation had stood without a break by then: at
any lower stage, and at a warning. "First sign" is the first alarm of any kind after the event began.
"""

import sys
from collections import Counter

from engine.alarms.annunciator import STAGES
from engine.catalogue import ALARMS, Change, Priority
from engine.feeds import drills
from engine.feeds.replay import replay
from engine.forecast.models import HYBRID, make_forecaster
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.record import Record
from engine.site import load_site

SITE = load_site()
LIMITS = ("gap_breach", "arms_pre_alarm", "arms_stop_transfer", "arms_disconnect", "hawser_overload", "fender_overload")
MAKERS = {"drift": drills.steady_drift, "hawser": drills.parted_hawser, "loading": drills.calm_loading}


def changes_in(record: Record, workers: Workers) -> list[Change]:
    pipeline = Pipeline(SITE, record.samples.channels, make_forecaster(HYBRID, SITE, record, workers))
    return [change for samples in replay(record, 60.0) for change in pipeline.push(samples).changes]


def lead_s(changes: list[Change], breach: Change, least: Priority) -> float:
    stages = STAGES[ALARMS[breach.alarm].situation]
    lower = {name for name in stages[: stages.index(breach.alarm)] if ALARMS[name].priority >= least}
    active: set[str] = set()
    since_s = breach.time
    for change in changes:
        if change.alarm in lower and change.time < breach.time:
            since_s = since_s if active else change.time
            active ^= {change.alarm}
    return breach.time - since_s if active else 0.0


def summary(changes: list[Change]) -> str:
    rises = [change for change in changes if change.active]
    early = Counter(rise.alarm for rise in rises if rise.time < drills.STARTS_AT_S)
    rises = rises[early.total() :]
    parts = [f"beforehand {dict(early)}", f"afterwards {dict(Counter(rise.alarm for rise in rises))}"]
    parts += [f"first sign {rise.alarm} at {rise.time - drills.STARTS_AT_S:.0f} s" for rise in rises[:1]]
    for name in LIMITS:
        if breach := next((rise for rise in rises if rise.alarm == name), None):
            leads = (f"{lead_s(changes, breach, least):.0f}" for least in (Priority.CAUTION, Priority.WARNING))
            parts.append(f"{name} at {breach.time - drills.STARTS_AT_S:.0f} s, leads {' and '.join(leads)} s")
    return "\n    ".join(parts)


def main(name: str, seeds: str = "10", *options: str) -> None:
    with Workers() as workers:
        for seed in range(int(seeds)):
            record = MAKERS[name](SITE, seed, *map(float, options))
            print(f"{name}, seed {seed}: {summary(changes_in(record, workers))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
