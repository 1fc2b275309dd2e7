"""The simulated seas on which the gap's chance is fitted and tested, and what `hybrid` made of each."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from engine.alarms.risk import CHANNELS
from engine.analysis.alarm_scores import alarm_intervals
from engine.analysis.tuning_rivals import published_figures, published_index
from engine.feeds.replay import replay
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.protocol import forecast_dtype
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.record import Record
from engine.samples import GAP, PAIR, Samples
from engine.simulation import body, restraints
from engine.simulation.conditions import Veer, find_condition
from engine.simulation.simulator import simulate
from engine.site import Site, load_site
from engine.state import Arrays


@dataclass(frozen=True)
class Sea:
    seed: int
    condition: str
    hours: float
    weather: dict[str, Any] = field(default_factory=dict)  # in place of the condition's
    veer: Veer | None = None
    mooring: str = "reference"
    wave_probe: bool = False
    rate_hz: float = 6.25
    noise: float = 0.0  # on top of the simulator's
    drifting: bool = False  # five times the side drift force, a quarter of the damping: slow swings close the gap

    def site(self) -> Site:
        keys = load_site().model_dump()
        fenders, carrier = keys["fenders"], keys["carriers"][0]
        if self.mooring in ("soft", "stiff"):
            stiffness = (3500.0, 70.0) if self.mooring == "soft" else (8000.0, 200.0)
            fenders["rated_reaction_kn"], carrier["hawsers"]["stiffness_kn_per_m"] = stiffness
        elif self.mooring == "starboard":
            carrier.update(side="starboard", along_m=10.0)
        elif self.mooring == "small":
            fenders.update(diameter_m=3.3, rated_reaction_kn=3000.0)
            keys["gap"].update(at_rest_m=3.3, limit_m=2.0)
        return Site.model_validate(keys)

    def samples(self) -> Samples:
        condition = replace(find_condition(self.condition), **self.weather)
        with ExitStack() as stack:
            if self.drifting:
                stack.enter_context(patch.multiple(restraints, RELATIVE_SWAY_DECAY_S=240.0, RELATIVE_YAW_DECAY_S=240.0))
                stack.enter_context(patch.object(body, "DRIFT_ACROSS", 3.0))
            clean = simulate(
                condition, duration_s=3600 * self.hours, seed=self.seed, rate_hz=self.rate_hz,
                wave_probe=self.wave_probe, site=self.site(), veer=self.veer,
            )  # fmt: skip
        noise = np.random.default_rng(self.seed).normal(0, self.noise, clean.values.shape)
        return replace(clean, values=clean.values + noise)


FITTING = (
    Sea(101, "DL27", 8),
    Sea(102, "DL26", 6),
    Sea(103, "DL27", 6, {"hs_m": 3.6, "tp_s": 10.5}, mooring="soft"),
    Sea(104, "DL25", 4, veer=Veer(7200, 1200, 35, 1.4)),
    Sea(105, "DL27", 4, {"hs_m": 3.8, "wave_from_deg": 45}, wave_probe=True),
    Sea(106, "DL26", 4, {"hs_m": 2.4, "tp_s": 9.0}, mooring="starboard", rate_hz=10),
    Sea(107, "DL27", 4, {"hs_m": 3.5, "tp_s": 14.0}, noise=0.03, rate_hz=2),
    Sea(108, "DL27", 6, {"hs_m": 3.3, "wave_from_deg": -30}, mooring="stiff"),
    Sea(109, "DL26", 4, {"hs_m": 3.6}, Veer(6000, 2400, -30, 0.7), mooring="soft"),
    Sea(110, "DL25", 4, {"hs_m": 4.0}, mooring="starboard"),
    Sea(111, "DL27", 6, {"hs_m": 3.0, "tp_s": 10.0, "wave_from_deg": 40}),
    Sea(112, "DL27", 8, {"hs_m": 1.8}, drifting=True),
    Sea(113, "DL25", 6, {"hs_m": 1.8, "tp_s": 11.0}, mooring="soft", drifting=True),
    Sea(114, "DL26", 6, {"hs_m": 1.5}, mooring="starboard", drifting=True),
    Sea(115, "DL27", 8, {"hs_m": 1.3, "tp_s": 9.0}, mooring="soft", drifting=True),
)
HELD_OUT = (
    Sea(201, "DL27", 8, {"hs_m": 3.3}),
    Sea(202, "DL26", 6, {"tp_s": 11.0}, mooring="starboard"),
    Sea(203, "DL25", 4, {"hs_m": 2.8}, Veer(5400, 900, -40, 1.5), mooring="soft"),
    Sea(204, "DL26", 4, {"hs_m": 3.4}, wave_probe=True),
    Sea(205, "DL27", 4, {"hs_m": 2.7, "tp_s": 9.5}, mooring="stiff", noise=0.02, rate_hz=5),
    Sea(206, "DL27", 6, {"hs_m": 3.7, "tp_s": 13.0, "wave_from_deg": 50}, mooring="small"),
    Sea(207, "DL27", 6, {"hs_m": 1.6, "tp_s": 11.0}, drifting=True),
    Sea(208, "DL26", 6, {"hs_m": 1.7, "tp_s": 13.0}, mooring="soft", drifting=True),
)


def watch(samples: Samples, site: Site, workers: Workers) -> Arrays:
    """Run the whole pipeline, and keep what the gap's alarms read. None of that depends on the limit."""
    record = Record("", samples, simulated=True)
    hybrid = Hybrid(site, samples.channels, record.period_s(), workers)
    pipeline, columns = Pipeline(site, samples.channels, hybrid), [hybrid.channels.index(name) for name in CHANNELS]
    parts, changes = [], []
    for chunk in replay(record, 320.0):
        results = pipeline.push(chunk)
        made, kept = results.forecasts, np.zeros(len(results.forecasts), forecast_dtype(len(columns), "f4"))
        kept["time"] = made["time"]
        kept["mean"], kept["half_width"] = made["mean"][..., columns], made["half_width"][..., columns]
        index = published_figures(published_index(site, made["mean"][..., : len(PAIR)]))
        parts.append((results.samples.column(GAP).copy(), kept, index))
        changes += results.changes
    gap, forecasts, index_figures = map(np.concatenate, zip(*parts, strict=True))
    degraded = alarm_intervals(changes, "forecast_degraded")
    return {"time": samples.time, "gap": gap, "forecasts": forecasts, "index": index_figures, "degraded": degraded}


def watched(sea: Sea, workers: Workers, cache: Path) -> Arrays:
    path = cache / f"sea-{sea.seed}.npz"
    if not path.exists():
        np.savez(path, **watch(sea.samples(), sea.site(), workers))  # type: ignore[arg-type]
    with np.load(path) as stored:
        return dict(stored)
