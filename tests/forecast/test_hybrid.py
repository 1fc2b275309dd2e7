import multiprocessing
import time

import numpy as np
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.api import VAR

from engine.forecast.hybrid import correction
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.protocol import step_of
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.samples import GAP, Samples, wrap_degrees
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate


@pytest.fixture(scope="module")
def whole(run_engine, sea):
    return run_engine(sea)


def assert_same(forecasts, expected, tolerance=1e-6):
    np.testing.assert_array_equal(forecasts["time"], expected["time"])
    for field in ("mean", "half_width"):
        np.testing.assert_allclose(forecasts[field], expected[field], atol=tolerance, rtol=0)


def errors(run, samples, channel, horizon_s, after_s=0):
    """And the half-widths."""
    made = run.forecasts[(run.forecasts["time"] > after_s) & (run.forecasts["time"] < samples.time[-1] - horizon_s)]
    truth = np.interp(made["time"] + horizon_s, samples.time, run.values[:, run.pipeline.channels.index(channel)])
    cell = (slice(None), step_of(horizon_s), run.channels.index(channel))
    return made["mean"][cell] - truth, made["half_width"][cell]


def rms(values):
    return np.sqrt(np.nanmean(np.square(values)))


def swell(period_s, duration_s, seed=0):
    """One body's heave: a resonance at 10 s, with sensor noise."""
    random, count = np.random.default_rng(seed), round(duration_s / period_s)
    pole = np.exp((-0.03 + 0.63j) * period_s)
    heave = (
        lfilter([1], np.poly([pole, pole.conjugate()] * 2).real, random.normal(size=count)) if period_s > 0.1 else None
    )
    if heave is None:
        slow = swell(0.2, duration_s, seed)
        heave = np.interp(period_s * np.arange(count), slow.time, slow.values[:, 0])
    values = heave / heave.std() + 0.02 * random.normal(size=count)
    return Samples(("heave_m",), period_s * np.arange(count), values[:, None])


def test_the_network_takes_part(whole):
    assert whole.pipeline.status.network == "helping"
    assert np.ptp(whole.forecasts["half_width"][-10:, -1, whole.channels.index(GAP)]) > 0  # its shape, within a round


@pytest.mark.parametrize("rows", [1500, 13_333])
def test_cutting_a_record_changes_no_earlier_forecast(run_engine, sea, whole, rows):
    cut, end_s = run_engine(sea[:rows]), sea.time[rows - 1]
    assert len(cut.forecasts) > 20
    assert_same(cut.forecasts, whole.forecasts[whole.forecasts["time"] <= end_s])
    assert cut.changes == [change for change in whole.changes if change.time <= end_s]


def test_chunk_size_changes_nothing(run_engine, sea, whole):
    chunked = run_engine(sea, chunks=(1, 7, 2, 333, 10, 64))
    assert_same(chunked.forecasts, whole.forecasts)
    assert (chunked.changes, chunked.statuses) == (whole.changes, whole.statuses)


def test_a_restored_pipeline_carries_on_exactly(run_engine, sea, whole, site, fit_workers):
    rows = 11_111
    state = run_engine(sea[:rows]).pipeline.state()
    assert not any(array.dtype.hasobject for array in state.values())
    restarted = Pipeline(site, sea.channels, Hybrid(site, sea.channels, 0.16, fit_workers))
    restarted.restore(state)
    rest = run_engine(sea[rows:], pipeline=restarted)
    assert_same(rest.forecasts, whole.forecasts[whole.forecasts["time"] >= sea.time[rows]])
    assert rest.changes == [change for change in whole.changes if change.time >= sea.time[rows]]


def test_it_beats_a_vector_autoregression_on_the_gap(sea, whole):
    data = np.c_[sea.values, whole.values[:, -1]][::10]
    var = VAR(data[:1100]).fit(10)
    theirs = [
        var.forecast(data[row - 9 : row + 1], 5)[-1, -1] - data[row + 5, -1] for row in range(1100, len(data) - 5)
    ]
    assert rms(errors(whole, sea, GAP, 8.0, after_s=1760)[0]) < 0.85 * rms(theirs)


def test_the_least_gap_is_unbiased(sea, whole):
    made = whole.forecasts[(whole.forecasts["time"] > 400) & (whole.forecasts["time"] < 2360)]
    truth = [whole.values[row : row + 201, -1].min() for row in np.searchsorted(sea.time, made["time"])]
    assert np.mean(made["mean"][:, step_of(32), -1] - truth) == pytest.approx(0, abs=0.06)


def test_forecasts_turn_with_the_pair_across_south(run_engine, sea, whole, site):
    rows, angle = 5000, 180 - sea.column("flng_yaw_deg")[2500]
    values, rest, turn = sea.values[:rows].copy(), complex(*site.carrier_at_rest[:2]), np.exp(1j * np.radians(angle))
    for first, home in ((0, 0), (6, rest)):
        place = (values[:, first] + 1j * values[:, first + 1] + home) * turn - home
        values[:, first], values[:, first + 1] = place.real, place.imag
        values[:, first + 5] = wrap_degrees(values[:, first + 5] + angle)
    assert np.ptp(values[:, 5]) > 359
    turned = run_engine(Samples(sea.channels, sea.time[:rows], values)).forecasts
    plain = whole.forecasts[: len(turned)]["mean"]
    np.testing.assert_allclose(turned["mean"][..., 12:], plain[..., 12:], atol=1e-4)
    np.testing.assert_allclose(wrap_degrees(turned["mean"][..., 5] - plain[..., 5] - angle), 0, atol=1e-4)


@pytest.mark.parametrize("period_s", [1.0, 0.9, 0.7746, 0.39, 0.01])
def test_any_rate_gives_timely_and_useful_forecasts(run_engine, period_s):
    samples = swell(period_s, 800)
    run = run_engine(samples)
    assert run.forecasts["time"][0] < 240
    assert np.diff(run.forecasts["time"]).max() <= 2 + 1e-9
    assert np.isin(run.forecasts["time"], samples.time).all()
    assert rms(errors(run, samples, "heave_m", 8.0, after_s=500)[0]) < 0.45


def test_bands_follow_a_sea_that_doubles(run_engine):
    samples = swell(0.5, 9000)
    samples.values[:] *= np.interp(samples.time, [4000, 4600], [1, 2])[:, None]
    run = run_engine(samples)
    for horizon_s in (8.0, 32.0):
        error, half_width = errors(run, samples, "heave_m", horizon_s, after_s=1200)
        assert 0.93 < np.mean(np.abs(error) <= half_width) < 0.97
    assert run.forecasts["skill"][-1, step_of(8), 0] > 0.8 > 0.3 > run.forecasts["skill"][-1, -1, 0]


def test_empty_cells_spikes_and_a_constant_channel_do_not_poison(run_engine, sea, whole):
    random, values = np.random.default_rng(0), sea.values[:7000].copy()
    values[random.random(values.shape) < 0.01] = np.nan
    values[random.integers(100, 7000, 12), np.arange(12)] = 9999
    values[:, 4] = 0.0
    damaged = Samples(sea.channels, sea.time[:7000], values)
    run = run_engine(damaged)
    assert np.isfinite(run.forecasts["mean"]).all()
    assert np.abs(run.forecasts["mean"][..., 4]).max() < 1e-6
    assert "data_lost" not in {change.alarm for change in run.changes}
    spoilt, _ = errors(run, damaged, GAP, 8.0, after_s=600)
    assert rms(spoilt) < 1.15 * rms(errors(whole, sea, GAP, 8.0, after_s=600)[0][: len(spoilt)])


def test_forecasts_stop_in_a_hole_and_resume_with_the_learning_kept(run_engine):
    samples = swell(0.5, 1500)
    holed = samples[(samples.time < 1000) | (samples.time > 1100)]
    run = run_engine(holed)
    resumed = run.forecasts["time"][run.forecasts["time"] >= 1000]
    assert 1100 + 60 < resumed[0] < 1100 + 70
    assert rms(errors(run, holed, "heave_m", 8.0, after_s=1000)[0][:40]) < 0.45


def test_a_wave_probe_is_used_until_it_drops_out(run_engine):
    ahead = swell(0.5, 2460)
    wave = np.where(ahead.time[:-120] < 2000, ahead.values[120:, 0], np.nan)  # the heave, 60 s early
    samples = Samples(("heave_m", "wave_m"), ahead.time[:-120], np.c_[ahead.values[:-120], wave])
    run = run_engine(samples)
    error, half_width = errors(run, samples, "heave_m", 32.0, after_s=1400)
    assert np.diff(run.forecasts["time"]).max() <= 2
    assert rms(error[:350]) < 0.1
    assert half_width[-1] > 4 * half_width[350]


def broken_torch(*_):
    raise OSError("a library of torch could not be loaded")


def test_the_watch_goes_on_without_torch(run_engine, monkeypatch, fit_workers):
    monkeypatch.setattr(fit_workers, "in_process", lambda *_: fit_workers.in_thread(broken_torch))
    run = run_engine(swell(0.5, 2000))
    assert run.pipeline.status.network == "failed"
    assert "could not be loaded" in run.pipeline.status.fault
    assert run.forecasts["time"][-1] > 1997


def test_a_killed_training_process_is_reported_and_replaced(run_engine, monkeypatch):
    monkeypatch.setattr(correction, "FIRST_ROWS", 100)
    samples, others = swell(0.5, 3000), multiprocessing.active_children()
    with Workers() as workers:
        first = run_engine(samples[:900], workers=workers)  # the first fit has been asked for; torch is still loading
        (child,) = set(multiprocessing.active_children()) - set(others)
        child.kill()
        time.sleep(0.3)
        rest = run_engine(samples[900:], pipeline=first.pipeline)
    assert "the training process stopped" in {status.fault for _, status in rest.statuses}
    assert rest.pipeline.status.network in ("trial", "helping")


def test_a_failed_model_does_not_stop_the_measured_alarms(run_engine, sea, whole, site, fit_workers, monkeypatch):
    forecaster = Hybrid(site, sea.channels, 0.16, fit_workers)
    monkeypatch.setattr(forecaster, "observe", broken_torch)
    run = run_engine(sea, chunks=(500,), pipeline=Pipeline(site, sea.channels, forecaster))
    assert run.pipeline.status.stopped
    breaches = [[change for change in each.changes if change.alarm == "gap_breach"] for each in (run, whole)]
    assert breaches[0] == breaches[1] != []
    assert "forecast_degraded" in {change.alarm for change in run.changes}


def test_a_warm_start_does_better_in_another_sea(run_engine, whole, site, fit_workers):
    other = simulate(find_condition("DL27"), duration_s=700, seed=1)
    forecaster = Hybrid(site, other.channels, 0.16, fit_workers)
    forecaster.warm_start(whole.pipeline.forecaster.learned())
    warm, cold = run_engine(other, pipeline=Pipeline(site, other.channels, forecaster)), run_engine(other)
    assert rms(errors(warm, other, GAP, 8.0)[0]) < 0.9 * rms(errors(cold, other, GAP, 8.0)[0])


def test_a_pairs_saved_arrays_keep_the_layout_of_format_1(whole):
    """A pair's file is too large to keep here. If this must change, stored files need a migration."""
    learned = whole.pipeline.forecaster.learned()
    names = (
        "joint.weights",
        "own.weights",
        "rollout.weights",
        "rollout.first_weights",
        "network.mean0",
        "network.mean1",
    )
    shapes = [learned[f"motion.{name}"].shape for name in names]
    assert shapes == [(1, 540, 750), (15, 45, 50), (858, 32), (716, 32), (49, 32), (33, 120)]


def test_samples_that_wait_for_the_next_forecast_survive_a_restart(run_engine, sea, whole, site, fit_workers):
    state = run_engine(sea[:1506], chunks=(1501, 1, 4)).pipeline.state()
    assert len(state["_forecasting._held.time"]) == 5
    restarted = Pipeline(site, sea.channels, Hybrid(site, sea.channels, 0.16, fit_workers))
    restarted.restore(state)
    rest = run_engine(sea[1506:1600], pipeline=restarted).forecasts
    assert_same(rest, whole.forecasts[np.isin(whole.forecasts["time"], sea.time[1506:1600])])
