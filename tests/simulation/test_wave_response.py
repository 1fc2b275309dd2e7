from dataclasses import replace

import numpy as np
import pytest

from engine.simulation.conditions import CONDITIONS
from engine.simulation.sea import wavenumber
from engine.simulation.signals import KERNEL_HZ, colour, white_noise
from engine.simulation.vessels import BALLASTED_CARRIER, FLNGS
from engine.simulation.wave_action import BEFORE, HOP, SEGMENT, WaveAction, segment_spectra
from engine.simulation.wave_response import response_per_metre, shelter
from engine.simulation.weather import make_weather

FLNG = FLNGS["full"]


def test_a_hull_follows_the_water_in_a_very_long_wave():
    hz, bearing = np.array([0.002]), np.radians([30.0])
    k, ahead, abeam = wavenumber(hz)[0], np.cos(bearing[0]), np.sin(bearing[0])
    surge, sway, heave, roll, pitch, _ = response_per_metre(FLNG, hz, bearing)[0, 0]
    assert [surge, sway, heave] == pytest.approx([1j * ahead, 1j * abeam, 1], abs=0.02)
    assert pitch == pytest.approx(-1j * k * ahead, rel=0.05)  # bow down where the surface falls ahead
    assert roll == pytest.approx(1j * k * abeam, rel=0.15)


@pytest.mark.parametrize(
    ("vessel", "periods_s"),
    [(FLNG, (12.5, 16.8, 12.2)), (FLNGS["ballast"], (11.6, 14.3, 11.4)), (BALLASTED_CARRIER, (9.71, 7.65, 9.03))],
)
def test_each_motion_lags_its_excitation_by_a_quarter_cycle_at_its_natural_period(vessel, periods_s):
    nearly_abeam = np.radians([89.99])
    response = response_per_metre(vessel, 1 / np.array(periods_s), nearly_abeam)[0]
    stiff = replace(vessel, heave_period_s=1e-6, roll_period_s=1e-6, pitch_period_s=1e-6)
    excitation = response_per_metre(stiff, 1 / np.array(periods_s), nearly_abeam)[0]
    assert np.angle(np.diag(response[:, 2:5] / excitation[:, 2:5]), deg=True) == pytest.approx([-90] * 3, abs=0.1)


def test_a_head_sea_neither_rolls_nor_sways_and_short_waves_hardly_heave():
    head, beam = np.abs(response_per_metre(FLNG, np.array([1 / 14, 1 / 5]), np.radians([0.0, 90.0])))
    assert head[:, [1, 3, 5]].max() == 0
    assert beam[0, 2] > 2 * head[0, 2]
    assert max(head[1, 2], beam[1, 2]) < 0.01


def test_a_neighbour_shelters_only_from_its_own_side():
    from_port, from_starboard = shelter(FLNG, -1, np.array([0.15]), np.radians([60.0, -60.0]))[:, 0]
    assert from_port == 1
    assert from_starboard < 0.6


def test_windows_add_up_to_one_linear_filter_and_the_mean_drift():
    steps, place, heading = 12_000, 120 - 60j, np.radians(10)
    condition = replace(CONDITIONS["DL16"], spreading_deg=0)
    weather = make_weather(condition, None, 1.0, np.zeros(steps), seed=0)
    action = WaveAction(FLNG, weather)
    for step in range(BEFORE, steps - SEGMENT, HOP):
        action.add_window(step, segment_spectra(weather, step), place, heading)

    hz = np.maximum(KERNEL_HZ, 1e-6)
    travel = np.exp(1j * wavenumber(hz) * (120 * np.cos(np.pi / 6) - 60 * np.sin(np.pi / 6)))
    gains = response_per_metre(FLNG, hz, np.radians([20.0]))[0].T * travel * weather.sea.gain
    noise = white_noise(np.random.default_rng([0, 1]), steps, 1)
    expected = np.hstack([colour(noise, gain) for gain in gains])
    rows = slice(SEGMENT, -SEGMENT)
    assert ((action.motion - expected)[rows].std(axis=0) < 0.06 * expected.std(axis=0)).all()
    assert action.drift[rows].mean() == pytest.approx(action.mean_drift(), rel=0.12)
