"""Simulated events for operators to practise on. The simulator is imported only when one is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from engine.records.record import Record
from engine.site import Site

if TYPE_CHECKING:
    from engine.simulation.mishaps import Mishap

STARTS_AT_S = 1500.0  # the model has settled by then
OPENS_AT_S = STARTS_AT_S - 30
SEED = 1  # on the reference site, the parted hawser tells within two minutes

# Changes to DL25, whose waves, wind and current are in line
MODERATE = {"hs_m": 2.0}
CALM = {"hs_m": 1.0, "tp_s": 9.0, "wind_mps": 5.0, "current_mps": 0.5}

DRIFT_MPS = 0.005
DRIFT_PAST_LIMIT = 1.25  # it ends at this many times the way from rest to the gap's limit
PULL_SHARE = 0.75  # of the lines' hold at rest: 160 kN on the reference site
AFTERMATH_S = 1500.0
LOADING_S = 20 * 3600.0
CARRIER_SINKS_M, FLNG_RISES_M = 1.75, 1.0


@dataclass(frozen=True)
class Drill:
    title: str
    description: str
    make: Callable[[Site], Record]  # takes seconds: call it off the screen's thread
    opens_at_s: float


def steady_drift(site: Site, seed: int = SEED, speed_mps: float = DRIFT_MPS) -> Record:
    from engine.simulation.mishaps import SteadyDrift

    distance_m = DRIFT_PAST_LIMIT * (site.gap.at_rest_m - site.gap.limit_m)
    drift = SteadyDrift(site, STARTS_AT_S, speed_mps, distance_m)
    return _record("steady drift", site, seed, MODERATE, distance_m / speed_mps + 300, mishap=drift)


def parted_hawser(site: Site, seed: int = SEED) -> Record:
    from engine.simulation.mishaps import PartedHawser

    parting = PartedHawser(site, STARTS_AT_S, PULL_SHARE)
    return _record("parted hawser", site, seed, MODERATE, AFTERMATH_S, mishap=parting)


def calm_loading(site: Site, seed: int = SEED, loading_s: float = LOADING_S) -> Record:
    from engine.simulation.mishaps import change_drafts

    record = _record("calm loading", site, seed, CALM, loading_s + 300, rate_hz=2.0)
    change_drafts(record.samples, STARTS_AT_S, loading_s, CARRIER_SINKS_M, -FLNG_RISES_M)
    return record


def _record(
    name: str,
    site: Site,
    seed: int,
    weather: dict[str, float],
    lasts_s: float,
    rate_hz: float = 6.25,
    mishap: "Mishap | None" = None,
) -> Record:
    from engine.simulation.conditions import find_condition
    from engine.simulation.simulator import simulate

    condition = replace(find_condition("DL25"), **weather)  # type: ignore[arg-type]
    samples = simulate(
        condition, duration_s=STARTS_AT_S + lasts_s, seed=seed, rate_hz=rate_hz, site=site, mishap=mishap
    )
    return Record(f"Drill: {name}", samples, simulated=True, wind_mps=condition.wind_mps)


DRILLS = {
    "drift": Drill(
        "Steady drift toward the FLNG",
        "The carrier closes on the FLNG by 0.3 m a minute, until the gap is past its limit",
        steady_drift,
        OPENS_AT_S,
    ),
    "hawser": Drill(
        "Parted hawser",
        "A line parts unseen while the carrier is pulled off the berth, and that end of her swings out",
        parted_hawser,
        OPENS_AT_S,
    ),
    "loading": Drill(
        "Calm 20-hour loading",
        "The carrier sinks by 1.75 m and the FLNG rises by 1 m; nothing should be raised",
        calm_loading,
        OPENS_AT_S,
    ),
}
