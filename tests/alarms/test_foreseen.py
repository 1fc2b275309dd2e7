import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.alarms.foreseen import ForecastAlarms, GapRule
from engine.analysis.tuning import with_limit
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.protocol import RISK_DTYPE, step_of
from engine.samples import GAP, Samples
from engine.screening import Screening
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate


def risk_rows(near, far):
    risk = np.zeros(len(far), RISK_DTYPE)
    risk["time"] = 2.0 * np.arange(len(far))
    risk["chance"][:, step_of(16)], risk["chance"][:, step_of(32)] = near, far
    return risk


def forecast_changes(site, near, far):
    return [(change.time, change.alarm, change.active) for change in GapRule(site.alarms).watch(risk_rows(near, far))]


def test_a_caution_holds_within_its_deadband(site):
    raising = site.alarms.caution_chance
    far = [0, raising + 0.01, *[0.7 * raising] * 20, *[0] * 20]
    assert forecast_changes(site, 0, far) == [(2, "gap_caution", True), (60, "gap_caution", False)]


def test_action_needs_a_near_breach_or_a_lasting_one(site):
    assert (2, "gap_action", True) in forecast_changes(site, [0, 0.9], [0, 0.9])
    assert forecast_changes(site, 0, [0, 0.9, 0.9, 0.3]) == [(2, "gap_caution", True)]
    assert (10, "gap_action", True) in forecast_changes(site, 0, [0, *[0.9] * 6])


def test_an_unknown_chance_clears_nothing(site):
    assert forecast_changes(site, 0, [0.5, *[np.nan] * 30]) == [(0, "gap_caution", True)]


@given(st.lists(st.sampled_from([0.01] * 8 + [0.25, 0.45, 0.9, np.nan]), min_size=1, max_size=120), st.integers(1, 9))
def test_nothing_chatters_and_chunks_change_nothing(site, chances, size):
    risk, rule = risk_rows(chances, chances), GapRule(site.alarms)
    changes = [change for start in range(0, len(risk), size) for change in rule.watch(risk[start : start + size])]
    assert set(changes) == set(GapRule(site.alarms).watch(risk))
    for alarm in ("gap_caution", "gap_action"):
        stood_s = np.diff([change.time for change in changes if change.alarm == alarm])[::2]
        assert (stood_s > site.alarms.off_delay_s).all()


@pytest.fixture(scope="module")
def eventful(site, fit_workers):
    """Screened samples with a hole, a quick drift and a breach; `hybrid`'s forecasts; and their channels."""
    raw = simulate(find_condition("DL25"), duration_s=900, seed=1)
    raw.values[:, 7] -= np.interp(raw.time, [700, 730, 780, 810], [0, 2, 2, 0])
    raw.values[(raw.time > 400) & (raw.time < 420), 3] = np.nan
    samples, jumps = Screening(site, raw.channels).check(raw[(raw.time < 560) | (raw.time > 563)])
    hybrid = Hybrid(site, raw.channels, 0.16, fit_workers)
    return samples, hybrid.observe(samples, jumps)[0], hybrid.channels


def between(samples: Samples, forecasts):
    return samples, forecasts[(forecasts["time"] >= samples.time[0]) & (forecasts["time"] <= samples.time[-1])]


def test_chunks_restarts_and_a_rebuild_change_nothing(site, eventful):
    samples, forecasts, channels = eventful
    risk, changes = ForecastAlarms(site, channels).watch(samples, forecasts)
    assert {change.alarm for change in changes} == {"gap_caution", "gap_action", "forecast_degraded"}
    assert risk["drift_mps"].any()

    alarms, parts = ForecastAlarms(site, channels), []
    edges = np.cumsum(np.random.default_rng(0).choice([1, 1, 2, 7, 90], 1000))
    for rows in np.split(np.arange(len(samples)), edges[edges < len(samples)]):
        parts.append(alarms.watch(*between(samples[rows], forecasts)))
        alarms.watch(samples[:0], forecasts[:0])
        if len(rows) == 90:
            other = ForecastAlarms(with_limit(site, 2.0), channels)
            other.restore(alarms.state())
            alarms = ForecastAlarms(site, channels)
            alarms.restore(other.state())
    assert {change for _, found in parts for change in found} == set(changes)
    for field in RISK_DTYPE.names:
        np.testing.assert_allclose(np.concatenate([rows[field] for rows, _ in parts]), risk[field], atol=1e-5)


def test_the_chance_rises_with_the_horizon_and_the_limit_and_is_never_certain(site, eventful):
    samples, forecasts, channels = eventful
    low, high = (ForecastAlarms(with_limit(site, m), channels).watch(samples, forecasts)[0]["chance"] for m in (3, 3.5))
    assert (np.diff(low, axis=1) >= 0).all()
    assert (high >= low).all()
    assert 0 < low.min() < 0.001
    assert 0.999 < low.max() < 1
    past = samples.column(GAP)[np.searchsorted(samples.time, forecasts["time"])] < 2.7
    assert low[past].min() > 0.9


def test_what_stood_before_a_restart_clears_only_on_evidence(site, eventful):
    alarms = ForecastAlarms(site, eventful[2])
    alarms.resume({"gap_caution", "forecast_degraded"})
    _, changes = alarms.watch(*between(eventful[0][:2400], eventful[1]))
    (caution,) = changes
    assert not caution.active
    assert caution.time >= eventful[1]["time"][0] + site.alarms.off_delay_s
    assert alarms.active == {"forecast_degraded"}  # too few forecasts have come true yet
