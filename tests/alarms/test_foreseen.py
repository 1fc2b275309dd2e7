import numpy as np
import pytest
from scipy.stats import norm

from engine.alarms.foreseen import ForecastAlarms
from engine.alarms.risk import assess_risk
from engine.forecast.protocol import AHEAD_S, RISK_DTYPE, forecast_dtype, step_of


def forecast_changes(site, near, far):
    risk = np.zeros(len(far), RISK_DTYPE)
    risk["time"] = 2.0 * np.arange(len(far))
    risk["chance"][:, step_of(16)], risk["chance"][:, step_of(32)] = near, far
    return [(change.time, change.alarm, change.active) for change in ForecastAlarms(site, ()).watch_risk(risk)]


def test_a_caution_holds_within_its_deadband(site):
    raising = site.alarms.caution_chance
    far = [0, raising + 0.01, *[0.7 * raising] * 20, *[0] * 20]
    assert forecast_changes(site, 0, far) == [(2, "gap_caution", True), (60, "gap_caution", False)]


def test_action_needs_a_near_breach_or_a_lasting_one(site):
    assert (2, "gap_action", True) in forecast_changes(site, [0, 0.9], [0, 0.9])
    assert forecast_changes(site, 0, [0, 0.9, 0.9, 0.3]) == [(2, "gap_caution", True)]
    assert (10, "gap_action", True) in forecast_changes(site, 0, [0, *[0.9] * 6])


def test_risk_says_how_likely_when_and_where(site, starboard_site):
    channels, forecast = ("gap_m", "least_gap_m", "relative_yaw_deg"), np.zeros(1, forecast_dtype(3))
    closing = 4.5 - AHEAD_S / 13  # passes 3.0 m at 19.5 s
    forecast["mean"][0], forecast["half_width"] = np.c_[closing, closing, np.full(50, -0.3)], 1.96 * 0.25
    (risk,) = assess_risk(site, forecast, channels)
    assert risk["chance"][step_of(16)] == pytest.approx(norm.cdf(3.0, 4.5 - 16 / 13, 0.25), rel=1e-4)
    assert risk["when_s"][step_of(32)] == pytest.approx(20.8)
    assert risk["fore"].all()
    assert not assess_risk(starboard_site, forecast, channels)["fore"].any()
