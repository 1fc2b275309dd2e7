from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from engine.simulation.conditions import CONDITIONS
from engine.simulation.sea import Sea
from engine.simulation.signals import KERNEL_HZ, KERNEL_STEPS, STEP_S, colour, resample


def long_sea(**changes):
    return Sea(replace(CONDITIONS["DL14"], **changes), np.random.default_rng(0), np.ones(100_000))


@pytest.mark.parametrize(("hs_m", "tp_s", "spreading_deg"), [(4.7, 14.2, 25), (2.0, 6.0, 0)])
def test_the_sea_has_the_height_and_peak_period_asked_for(hs_m, tp_s, spreading_deg):
    elevation = long_sea(hs_m=hs_m, tp_s=tp_s, spreading_deg=spreading_deg).trains_m.sum(axis=1)
    hz, power = signal.welch(elevation, 1 / STEP_S, nperseg=1024)
    assert 4 * elevation.std() == pytest.approx(hs_m, rel=0.02)
    assert 1 / np.average(hz, weights=power**5) == pytest.approx(tp_s, rel=0.015)  # steadier than the highest bin


def test_the_zero_crossing_period_is_jonswaps():
    hz, power = signal.welch(long_sea().trains_m.sum(axis=1), 1 / STEP_S, nperseg=1024)
    # Tz = 0.777 Tp at γ 3.3; leaving out the shortest waves lengthens it by 1%
    assert np.sqrt(power.sum() / (power * hz**2).sum()) == pytest.approx(0.777 * 14.2, rel=0.025)


def test_the_directions_spread_as_asked():
    sea = long_sea(spreading_deg=15)
    assert np.degrees(np.sqrt(np.average(sea.fan_rad**2, weights=sea.trains_m.var(axis=0)))) == pytest.approx(15, 0.04)


def test_the_sea_does_not_repeat():
    elevation = long_sea().trains_m.sum(axis=1)
    correlation = signal.correlate(elevation, elevation)[len(elevation) - 1 :]
    assert np.abs(correlation[200:]).max() < 0.06 * correlation[0]


def test_the_probe_leads_by_deep_water_dispersion():
    sea = long_sea(spreading_deg=0)
    hz, cross = signal.csd(sea.trains_m[:, 0], sea.up_wave(700), 1 / STEP_S, nperseg=4096)
    band = (hz > 0.05) & (hz < 0.2)
    lead = (2 * np.pi * hz[band]) ** 2 / 9.81 * 700
    assert np.abs(np.angle(cross[band] * np.exp(-1j * lead))).max() < 0.15


def test_colouring_is_seamless_across_its_pieces():
    noise = np.random.default_rng(0).standard_normal((40_000, 2))
    delayed = colour(noise, np.exp(-2j * np.pi * KERNEL_HZ * 3 * STEP_S))
    np.testing.assert_allclose(delayed, noise[KERNEL_STEPS // 2 - 3 :][: len(delayed)], atol=1e-9)


def test_resampling_follows_a_five_second_wave():
    per_step = 2 * np.pi * STEP_S / 5
    at_steps = np.linspace(3, 90, 20_000)
    resampled = resample(np.sin(per_step * np.arange(100))[:, None], at_steps)
    np.testing.assert_allclose(resampled[:, 0], np.sin(per_step * at_steps), atol=1e-3)
