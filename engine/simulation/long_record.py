"""Days of changing weather, for the ten-minute outlook: spells of the simulator, joined end to end.

Within a spell the wave height and the direction move smoothly to the next spell's. The wave period and the wind speed
step. Each spell is its own run, faded into the next, so the vessels' swing is not one unbroken motion across a join.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from engine.samples import Array, Samples, are_yaws, wrap_degrees
from engine.simulation.conditions import Condition, Veer, require_within
from engine.simulation.simulator import simulate
from engine.site import Site

SPELL_S = 6 * 3600
FADE_S = 1200
ROW_S = 60  # the platform study's blocks held ten one-minute values
MAX_DAYS = 90
WEATHER_MEMORY_S = 36 * 3600
USUAL_HEIGHT = 0.6  # of the condition's own, which is a storm
HEIGHT_SPREAD, TURN_SPREAD_DEG = 0.35, 35.0  # standard deviations of the log of the height, and of the direction

Map = Callable[[Callable[[int], Samples], Iterable[int]], Iterable[Samples]]


def spell_count(days: float) -> int:
    require_within("the number of days", days, 0.25, MAX_DAYS)
    return math.ceil(days * 86400 / SPELL_S)


def simulate_days(
    condition: Condition, *, days: float, seed: int, site: Site | None = None, each: Map = map
) -> Iterator[Samples]:
    """One row a minute, a spell at a time. The weather wanders about the condition's. `each` may be a pool's map."""
    spells, rows, fade = spell_count(days), SPELL_S // ROW_S, FADE_S // ROW_S
    wander = _wander(np.random.default_rng([abs(seed), 4]), spells + 1)
    heights, turns = USUAL_HEIGHT * np.exp(HEIGHT_SPREAD * wander[:, 0].clip(-2, 2)), TURN_SPREAD_DEG * wander[:, 1]
    fading = np.cos(np.pi / 2 * np.arange(fade) / fade)[:, None] ** 2
    overlap = None
    for spell, run in enumerate(each(partial(_spell, condition, site, seed, heights, turns), range(spells))):
        values, is_yaw = run.values, are_yaws(run.channels)
        if overlap is not None:
            apart = overlap - values[:fade]
            values[:fade] += fading * np.where(is_yaw, wrap_degrees(apart), apart)
        overlap, time = values[rows:], spell * SPELL_S + run.time[:rows]
        yield Samples(run.channels, time, np.where(is_yaw, wrap_degrees(values), values)[:rows])[time < days * 86400]


def _spell(condition: Condition, site: Site | None, seed: int, heights: Array, turns: Array, spell: int) -> Samples:
    weather = replace(
        condition,
        hs_m=condition.hs_m * heights[spell],
        tp_s=condition.tp_s * heights[spell] ** 0.25,
        wind_mps=condition.wind_mps * heights[spell] ** 0.5,
        wave_from_deg=condition.wave_from_deg + turns[spell],
        wind_from_deg=condition.wind_from_deg + turns[spell],
    )
    veer = Veer(0.0, SPELL_S, turns[spell + 1] - turns[spell], heights[spell + 1] / heights[spell])
    run = simulate(weather, duration_s=SPELL_S + FADE_S, seed=seed * 1000 + spell, rate_hz=1, site=site, veer=veer)
    return run[::ROW_S]


def joined(spells: list[Samples]) -> Samples:
    time, values = np.concatenate([part.time for part in spells]), np.concatenate([part.values for part in spells])
    return Samples(spells[0].channels, time, values)


def _wander(random: np.random.Generator, count: int) -> Array:
    """Two independent first-order autoregressions of unit variance: (count, 2)."""
    keep, series = math.exp(-SPELL_S / WEATHER_MEMORY_S), random.standard_normal((count, 2))
    for row in range(1, count):
        series[row] = keep * series[row - 1] + math.sqrt(1 - keep**2) * series[row]
    return series
