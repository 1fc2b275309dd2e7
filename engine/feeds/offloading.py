"""The built-in simulated offloading."""

from engine.records.record import Record
from engine.site import Site

CONDITION, SEED, DURATION_S = "DL27", 4, 2 * 3600.0
OPENS_AT_S = 1370.0  # the model has settled, and on the reference site the gap is about to close


def simulated_offloading(site: Site) -> Record:
    from engine.simulation.conditions import find_condition
    from engine.simulation.simulator import simulate

    condition = find_condition(CONDITION)
    samples = simulate(condition, duration_s=DURATION_S, seed=SEED, site=site)
    return Record(f"Built-in offloading, {CONDITION}", samples, simulated=True, wind_mps=condition.wind_mps)
