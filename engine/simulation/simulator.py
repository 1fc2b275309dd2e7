"""A simulated record of one condition, as the sensors would give it."""

import math
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.samples import DOFS, PAIR, WAVE, Samples, are_yaws, wrap_degrees
from engine.simulation.conditions import Condition, Veer, require_within
from engine.simulation.mishaps import Mishap
from engine.simulation.sea import PROBE_DISTANCE_M
from engine.simulation.signals import STENCIL, STEP_S, resample
from engine.simulation.slow_drift import BLANK_END, BLANK_START, Fleet
from engine.simulation.vessels import FLNGS
from engine.simulation.weather import make_weather
from engine.site import Site, load_site

RUN_IN_STEPS = 1500  # simulated before time 0, and thrown away
SENSOR_NOISE = 0.02  # standard deviation, in metres or degrees


def simulate(
    condition: Condition,
    *,
    duration_s: float,
    seed: int,
    rate_hz: float = 6.25,
    wave_probe: bool = False,
    site: Site | None = None,
    veer: Veer | None = None,
    mishap: Mishap | None = None,
) -> Samples:
    """Samples from time 0 up to, but not at, `duration_s`.

    The seed fixes the weather, so another rate samples the same motion and a longer record carries it on. With a wave
    probe the sea is long-crested. `site` gives the carrier's side, place and mooring, but not the hulls' dynamics.
    """
    require_within("the rate in Hz", rate_hz, 1, 100)
    if not 0 < duration_s < math.inf:
        raise InputError(f"the duration must be above zero and finite, not {duration_s:g} s")
    if seed < 0:
        raise InputError(f"the seed must not be negative, as {seed} is")
    if wave_probe:
        condition = replace(condition, spreading_deg=0.0)
    site = (site or load_site()) if condition.side_by_side else None

    first_step = BLANK_START + RUN_IN_STEPS
    steps = first_step + math.ceil(duration_s / STEP_S) + STENCIL.stop + BLANK_END
    weather = make_weather(condition, veer, site.side if site else 1.0, (np.arange(steps) - first_step) * STEP_S, seed)
    channels: tuple[str, ...] = PAIR if site else DOFS
    truth = Fleet(FLNGS[condition.loading], weather, site, mishap).run()
    if wave_probe:
        channels += (WAVE,)
        truth = np.column_stack([truth, weather.sea.up_wave(PROBE_DISTANCE_M)])

    time = np.arange(max(1, math.ceil(duration_s * rate_hz - 1e-6))) / rate_hz
    values = resample(truth, first_step + time / STEP_S)
    values += np.random.default_rng([seed, 0]).normal(0, SENSOR_NOISE, values.shape)
    yaws = are_yaws(channels)
    values[:, yaws] = wrap_degrees(values[:, yaws])
    return Samples(channels, time, values)
