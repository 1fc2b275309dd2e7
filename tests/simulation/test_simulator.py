import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from engine.clearance.gap import corner_gaps
from engine.clearance.relative import relative_pose
from engine.errors import InputError
from engine.samples import DOFS, PAIR, WAVE
from engine.simulation.conditions import CONDITIONS, Veer
from engine.simulation.simulator import simulate
from engine.site import load_site

HOUR_S = 3600.0
DL14, DL27 = CONDITIONS["DL14"], CONDITIONS["DL27"]
PUBLISHED_DL14 = np.array([24.8 * 0.64, 34.6 * 0.64, 1.91 * 0.64, 1.32, 1.37, 15.97])  # cm at 1:64 → m


@pytest.mark.parametrize("name", CONDITIONS)
def test_every_condition_stays_on_station(name):
    condition = CONDITIONS[name]
    record = simulate(condition, duration_s=1200, seed=0, rate_hz=1)
    assert record.channels == (PAIR if condition.side_by_side else DOFS)
    assert (np.abs(record.values[:, :6]) < [80, 160, 6, 10, 6, 70]).all()
    assert record.values[:, 0].std() > 0.2
    assert (record.values[:, 2].std() > 0.1) == (condition.hs_m > 0)


@pytest.mark.parametrize("seed", [0, 1])
def test_dl14_is_within_a_factor_of_two_of_the_basin(seed):
    ratio = 2 * simulate(DL14, duration_s=4 * HOUR_S, seed=seed).values.std(axis=0) / PUBLISHED_DL14
    assert ((ratio > 0.5) & (ratio < 2)).all(), ratio


@pytest.mark.parametrize(("name", "fewest", "most"), [("DL25", 0, 0), ("DL27", 3, 16)])
def test_the_carrier_stays_alongside_and_only_oblique_seas_breach_the_limit(name, fewest, most):
    site = load_site()
    record = simulate(CONDITIONS[name], duration_s=4 * HOUR_S, seed=0)
    gap = corner_gaps(site, record.values).min(axis=1)
    breaches = (np.diff(record.time[gap < site.gap.limit_m], prepend=-np.inf) > 60).sum()
    assert fewest <= breaches <= most
    assert gap.min() > 2
    assert np.percentile(gap, 1) > 3.3
    assert gap.max() < 7
    assert np.abs(relative_pose(site, record.values[:, :6], record.values[:, 6:])[:, 0]).max() < 3


def test_the_seed_fixes_the_record_whatever_its_length():
    first, longer, other = (simulate(DL27, duration_s=s, seed=seed) for s, seed in [(120, 5), (400, 5), (120, 6)])
    np.testing.assert_allclose(longer.values[: len(first)], first.values, atol=1e-6)
    assert np.abs(other.values - first.values).mean() > 0.5


def test_another_rate_samples_the_same_motion_with_fresh_noise():
    slow, fast = (simulate(DL14, duration_s=600, seed=0, rate_hz=rate) for rate in (1, 100))
    np.testing.assert_array_equal(slow.time, np.arange(600))
    assert len(fast) == 60_000
    assert (fast.values[::100] - slow.values).std(axis=0) == pytest.approx([0.02 * math.sqrt(2)] * 6, rel=0.12)


def test_a_carrier_to_starboard_is_the_mirror_image():
    site = load_site()
    mirrored = site.model_copy(update={"carriers": [site.carrier.model_copy(update={"side": "starboard"})]})
    veer = Veer(start_s=50, over_s=100, turn_deg=20)
    port, starboard = (simulate(DL27, duration_s=300, seed=0, site=each, veer=veer) for each in (site, mirrored))
    assert np.abs(starboard.values * np.tile([1, -1, 1, -1, 1, -1], 2) - port.values).max() < 0.2  # sensor noise
    assert port.column("flng_yaw_deg").mean() > 3


def test_the_probe_sees_the_waves_one_group_delay_before_the_hull():
    record = simulate(CONDITIONS["DL11"], duration_s=2 * HOUR_S, seed=0, rate_hz=2, wave_probe=True)
    assert record.channels == (*DOFS, WAVE)
    wave, pitch = record.column(WAVE), record.column("pitch_deg")
    assert 4 * wave.std() == pytest.approx(4.7, rel=0.08)
    lag_s = signal.correlation_lags(len(pitch), len(wave)) / 2
    delay_s = lag_s[np.abs(signal.hilbert(signal.correlate(pitch, wave))).argmax()]
    group_speed_mps = 9.81 * 14.2 / (4 * math.pi)
    assert delay_s == pytest.approx(700 / group_speed_mps, abs=12)


def test_the_flng_follows_a_veer_past_180_degrees_into_a_higher_sea():
    condition = replace(DL14, current_mps=0, wave_from_deg=120, wind_from_deg=120)
    veer = Veer(start_s=HOUR_S, over_s=600, turn_deg=100, hs_factor=1.5)
    record = simulate(condition, duration_s=3 * HOUR_S, seed=0, rate_hz=1, veer=veer)
    before, after = record[:3600], record[-3600:]
    assert before.column("yaw_deg").mean() == pytest.approx(120, abs=5)
    assert after.column("yaw_deg").mean() == pytest.approx(220 - 360, abs=5)
    assert after.column("pitch_deg").std() / before.column("pitch_deg").std() == pytest.approx(1.5, rel=0.2)


def test_a_flat_calm_leaves_only_sensor_noise():
    values = simulate(replace(DL14, hs_m=0, wind_mps=0, current_mps=0), duration_s=600, seed=0).values
    assert np.sqrt((values**2).mean(axis=0)) == pytest.approx([0.02] * 6, rel=0.05)


@pytest.mark.parametrize(
    "change",
    [
        {"loading": "ballast"},
        {"hs_m": 3.0},
        {"tp_s": 10.0},
        {"wind_mps": 5.0},
        {"current_mps": 0.5},
        {"wave_from_deg": 20.0},
        {"wind_from_deg": 20.0},
        {"current_from_deg": 20.0},
        {"spreading_deg": 10.0},
        {"gamma": 1.0},
    ],
    ids=lambda change: next(iter(change)),
)
def test_every_field_of_a_condition_takes_effect(change):
    plain, changed = (simulate(case, duration_s=60, seed=0) for case in (DL14, replace(DL14, **change)))
    assert np.abs(changed.values - plain.values).max() > 0.2


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"rate_hz": 0.5}, "rate"),
        ({"rate_hz": math.nan}, "rate"),
        ({"duration_s": 0}, "duration"),
        ({"duration_s": math.inf}, "duration"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_mistaken_argument_is_named(mistake, named):
    with pytest.raises(InputError, match=named):
        simulate(DL14, **{"duration_s": 60, "seed": 0, **mistake})
