from dataclasses import replace

import numpy as np
import pytest

from engine.alarms.journal import Journal
from engine.alarms.scorecard import Scorecard
from engine.alarms.self_watch import SelfWatch
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.protocol import forecast_dtype
from engine.history import History
from engine.pipeline import Pipeline
from engine.samples import GAP, Samples, wrap_degrees
from engine.simulation.conditions import Veer, find_condition
from engine.simulation.simulator import simulate
from engine.site.operation import Operation, Setting
from engine.snapshot import Snapshot

TIME = np.arange(12_000) * 0.2


def made_up(channel=GAP, amplitude=0.5, error=0.05):
    """A swinging channel, and forecasts whose 8 s value has this error and an honest band."""
    forecasts = np.zeros(len(TIME[::8]), forecast_dtype(1))
    forecasts["time"], forecasts["half_width"] = TIME[::8], 1.96 * error
    noise = np.random.default_rng(0).normal(0, error, len(forecasts))
    forecasts["mean"][:, 4, 0] = 4 + amplitude * np.sin(0.5 * (TIME[::8] + 8)) + noise
    return Samples((channel,), TIME, 4 + amplitude * np.sin(0.5 * TIME)[:, None]), forecasts


def changes(site, samples, forecasts, stopped=False):
    return [(c.time, c.active) for c in SelfWatch(site, samples.channels).watch(samples, forecasts, stopped)]


def test_the_figures_are_those_of_the_errors():
    health = Scorecard((GAP,), 2.5).add(*made_up(error=0.2))
    assert np.nanmean(health["coverage"]) == pytest.approx(0.95, abs=0.02)
    assert np.nanmean(health["error"]) == pytest.approx(0.2, rel=0.05)
    assert np.nanmean(health["skill"]) == pytest.approx(1 - 0.2**2 / (0.5**2 / 2), abs=0.03)
    assert np.nanmean(health["growth"]) == pytest.approx(1, abs=0.05)


def test_a_heading_through_south_is_no_error(site):
    samples, forecasts = made_up("yaw_deg")
    forecasts["mean"] += 176
    assert not changes(site, replace(samples, values=wrap_degrees(samples.values + 176)), forecasts)


@pytest.mark.parametrize("channel", [GAP, "heave_m"])
def test_bands_that_stop_holding_raise_it_until_they_hold_again(site, channel):
    samples, forecasts = made_up(channel)
    forecasts["half_width"][(forecasts["time"] > 1000) & (forecasts["time"] < 1300)] /= 10
    (raised_s, _), (cleared_s, _) = changes(site, samples, forecasts)
    assert 1008 < raised_s < 1090
    assert 1368 < cleared_s < 1500


@pytest.mark.parametrize("channel", [GAP, "heave_m"])
def test_garbage_with_honest_bands_raises_it_but_tiny_errors_need_no_skill(site, channel):
    ((raised_s, _),) = changes(site, *made_up(channel, error=2.0))
    assert raised_s < 200
    assert not changes(site, *made_up(channel, amplitude=0.001, error=0.03))


def test_a_model_that_gives_nothing_usable_raises_it(site):
    samples, forecasts = made_up()
    assert changes(site, samples, forecasts[:501]) == [(pytest.approx(920.2), True)]
    assert changes(site, samples, forecasts[:0], stopped=True) == [(0, True)]
    forecasts["mean"][500, -1] = np.nan
    assert [active for _, active in changes(site, samples, forecasts)] == [True, False]


def test_neither_learning_nor_lost_data_is_held_against_the_model(site):
    samples, forecasts = made_up()
    samples.values[(TIME > 1000) & (TIME < 1400)] = np.nan
    time = forecasts["time"]
    assert not changes(site, samples, forecasts[((time > 600) & (time < 1000)) | (time > 1480)])


def test_a_sea_that_doubles_raises_it_and_the_snapshot_says_why(site, fit_workers):
    condition = replace(find_condition("DL27"), hs_m=2.0)
    samples = simulate(condition, duration_s=2350, seed=5, veer=Veer(2100, 30, hs_factor=2.0))
    pipeline = Pipeline(site, samples.channels, Hybrid(site, samples.channels, 0.16, fit_workers))
    setting = Setting(site, Operation.suggested(site))
    history = History(setting, Journal(site), pipeline.channels, pipeline.forecaster.channels, 0.16)
    history.add(results := pipeline.push(samples))
    (raised,) = [change for change in results.changes if change.alarm == "forecast_degraded"]
    assert raised.time > 2100
    assert Snapshot(site, history, raised.time, 120).health().growth > 1.6
    assert Snapshot(site, history, 2090, 120).health().growth < 1.3
    assert Snapshot(site, history, 100, 120).health() is None
    assert Snapshot(site, history, 2090, 120).risk(32).height in ("deck", "bilge")
