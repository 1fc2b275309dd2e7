from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from engine.alarms.risk import CHANNELS, RiskWatch
from engine.analysis.alarm_scores import Breaches, alarm_intervals
from engine.analysis.tuning import with_limit
from engine.clearance.gap import corner_gaps
from engine.forecast.protocol import AHEAD_S, forecast_dtype, step_of
from engine.samples import CORNERS, GAP, GAP_ACCURACY, Samples
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate

AT_32 = step_of(32)


def assess(site, path, yaw=0.0, roll=0.0, sigma=0.15, accuracy=0.0, present=4.5):
    """One forecast, with its bands widened as a live watch widens them."""
    forecast = np.zeros(1, forecast_dtype(4))
    forecast["mean"][0] = np.column_stack(np.broadcast_arrays(path, np.minimum.accumulate(path), yaw, roll))
    forecast["half_width"] = 1.96 * np.hypot(sigma, accuracy)
    samples = Samples((GAP, GAP_ACCURACY), np.zeros(1), np.array([[present, accuracy]]))
    return RiskWatch(site, CHANNELS).assess(samples, forecast)[0]


@pytest.mark.parametrize("yaw", [-0.3, 0.3])
@pytest.mark.parametrize("roll", [-1.0, 1.0])
def test_risk_says_when_and_names_the_corner_that_geometry_does(site, starboard_site, yaw, roll):
    for either in (site, starboard_site):
        risk = assess(either, 4.5 - AHEAD_S / 13, yaw, roll)  # passes 3.0 m at 19.5 s
        nearest = CORNERS[corner_gaps(either, np.array([[0] * 9 + [roll, 0, yaw]], float)).argmin()]
        assert (risk["fore"][AT_32], risk["deck"][AT_32]) == ("fore" in nearest, "deck" in nearest)
        assert risk["when_s"][AT_32] == pytest.approx(20.8)
        assert risk["chance"][step_of(8)] < 0.01 < 0.99 < risk["chance"][AT_32]


@pytest.mark.parametrize("accuracy", [0.05, 0.15, 0.3])
def test_a_coarse_sensor_counts_as_an_unknown_offset(site, accuracy):
    path = np.full(50, 3.3)
    offsets = norm.ppf((np.arange(100) + 0.5) / 100, scale=accuracy)
    averaged = np.mean([assess(site, path + offset)["chance"][AT_32] for offset in offsets])
    coarse = assess(site, path, accuracy=accuracy)["chance"][AT_32]
    assert coarse == pytest.approx(averaged, abs=0.015)
    assert coarse > assess(site, path)["chance"][AT_32]


def test_the_measured_gap_counts_whatever_the_forecast_says(site):
    past, near = (assess(site, np.full(50, 4.4), sigma=0.05, present=present) for present in (2.8, 3.02))
    assert past["chance"].min() > 0.99
    assert 0.2 < near["chance"][0] < 0.5
    assert past["least_m"][AT_32] == pytest.approx(2.8)


@pytest.mark.parametrize("wrong", [np.nan, np.inf])
def test_a_forecast_that_is_not_finite_gives_no_chance(site, wrong):
    assert np.isnan(assess(site, np.r_[np.full(49, 4.4), wrong])["chance"]).all()


@pytest.mark.parametrize(("speed_mps", "lead_s"), [(0.004, 24), (0.03, 24), (0.1, 8)])
def test_a_drift_that_the_model_has_never_seen_is_warned_of(run_engine, speed_mps, lead_s):
    calm = replace(find_condition("DL25"), hs_m=0.5, wind_mps=5.0, current_mps=0.4)
    samples = simulate(calm, duration_s=620 + 1.5 / speed_mps, seed=2)
    samples.values[:, 7] -= speed_mps * (samples.time - 600).clip(min=0)
    run = run_engine(samples)
    stages = [alarm_intervals(run.changes, name) for name in ("gap_caution", "gap_action")]
    score = Breaches(samples.time, run.values[:, run.pipeline.channels.index(GAP)], 3.0).score(*stages)
    assert score.leads_s[0] >= lead_s
    assert score.acted[0]
    assert [start_s > 600 for start_s, _ in stages[0]] == [True]  # one caution, from the drift on
    assert not run.risk["drift_mps"][run.risk["time"] < 600].any()
    if speed_mps > 0.01:
        at_onset = run.risk[np.searchsorted(run.risk["time"], score.onsets_s[0]) - 3]
        assert at_onset["drift_mps"] == pytest.approx(speed_mps, rel=0.3)


def test_chances_come_true_about_as_often_as_they_say(site, sea, run_engine):
    run = run_engine(sea)
    gap = np.convolve(run.values[:, run.pipeline.channels.index(GAP)], np.full(5, 0.2), "same")
    samples = Samples(run.pipeline.channels, sea.time, run.values)
    forecasts = run.forecasts[run.forecasts["time"] < sea.time[-1] - 40]
    now = np.searchsorted(sea.time, forecasts["time"])
    least = np.array([gap[row : row + 201].min() for row in now])
    limits = (3.2, 3.35, 3.5, 3.65)
    said = [RiskWatch(with_limit(site, m), run.channels).assess(samples, forecasts)["chance"][:, AT_32] for m in limits]
    said, came = np.concatenate(said), np.concatenate([least < m for m in limits])
    for low, high in ((0, 0.1), (0.1, 0.4), (0.4, 0.7), (0.7, 1)):
        inside = (said > low) & (said <= high)
        assert came[inside].mean() == pytest.approx(said[inside].mean(), abs=0.2)  # 40 minutes say no more
