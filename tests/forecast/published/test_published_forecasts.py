"""The protocol: what is trained on, when forecasts come, and what they may have seen."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from engine.clearance.gap import corner_gaps
from engine.errors import InputError
from engine.forecast.models import make_forecaster, restore_forecaster
from engine.forecast.progress import CancelledWork
from engine.forecast.published.fitting import make_task, train_on
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.record import Record
from engine.samples import GAP, Samples, wrap_degrees


@pytest.fixture
def forecast(site, fit_workers, run_engine):
    def run(name, samples, chunks=(5000,)):
        forecaster = make_forecaster(name, site, Record("sea", samples), fit_workers)
        return run_engine(samples, chunks, Pipeline(site, samples.channels, forecaster))

    return run


def test_no_window_holds_a_sample_of_another_part(site):
    clock = np.arange(20_000) * 0.16
    task, scaling = make_task("ann", site, Record("ramp", Samples(("surge_m",), clock, clock[:, None])))
    assert scaling.mean[0] == pytest.approx(clock[:14_000].mean())
    for part, first, last in ((task.training, 0, 11_899), (task.validation, 11_900, 13_999)):
        moments = np.c_[part.past[0, ..., 0], part.future[0]] * scaling.deviation + scaling.mean
        np.testing.assert_allclose(np.diff(moments), 1.6, atol=1e-6)
        assert clock[first] - 1e-6 <= moments.min() < clock[first] + 1.7
        assert clock[last] - 1.7 < moments.max() <= clock[last] + 1e-6


def test_the_test_part_changes_nothing_that_is_learned(site, sea, fit_workers):
    changed = sea.values.copy()
    changed[int(0.7 * len(sea)) :] += 0.3
    first, second = (train_on("ar", site, Record("", s), fit_workers) for s in (sea, replace(sea, values=changed)))
    np.testing.assert_equal(first.arrays(), second.arrays())


def test_by_name_it_forecasts_the_last_part_with_calibrated_bands_and_a_gap(forecast, sea, site):
    run, start_s = forecast("ar", sea), sea.time[int(0.7 * len(sea))]
    made, gap = run.forecasts, run.channels.index(GAP)
    assert start_s <= made["time"][0] <= start_s + 2
    assert np.diff(made["time"]).max() <= 2
    assert [(status.learning, status.expected_s) for _, status in run.statuses] == [(True, start_s), (False, start_s)]
    assert run.statuses[1][0] == made["time"][0]
    truth = run.values[np.searchsorted(sea.time, made["time"][:-5]) + 50]  # 8 s on
    assert 0.9 < np.mean(np.abs(made["mean"][:-5, 4, :12] - truth[:, :12]) <= made["half_width"][:-5, 4, :12]) < 0.99
    np.testing.assert_allclose(made["mean"][:, 4, gap], corner_gaps(site, made["mean"][:, 4, :12]).min(axis=1))
    assert len(run.risk) == len(made)


def test_persistence_holds_the_newest_sample_from_the_start(forecast, sea):
    run = forecast("persistence", sea[:3000])
    assert run.forecasts["time"][0] < 240
    now = run.values[np.searchsorted(sea.time, run.forecasts["time"])]
    np.testing.assert_allclose(run.forecasts["mean"][:, -1, :12], now[:, :12], atol=1e-9)
    np.testing.assert_allclose(run.forecasts["mean"][:, -1, run.channels.index(GAP)], now[:, -1], atol=1e-9)


def test_forecasts_see_no_later_sample_even_after_dropped_rows(site, sea, fit_workers, run_engine):
    samples = sea.select(("flng_heave_m", "flng_roll_deg"))
    samples = samples[np.arange(len(samples)) % 400 < 380]
    record = Record("sea", samples)
    arrays = train_on("ar", site, record, fit_workers).arrays()

    def run(rows, chunks):
        forecaster = restore_forecaster("ar", arrays, site, record, fit_workers)
        return run_engine(samples[:rows], chunks, Pipeline(site, samples.channels, forecaster)).forecasts

    whole, cut = run(4000, (4000,)), run(2281, (1, 7, 372))  # the cut is just after a hole
    assert len(cut) > 50
    np.testing.assert_allclose(cut["mean"], whole["mean"][: len(cut)], atol=1e-9)
    np.testing.assert_allclose(cut["half_width"], whole["half_width"][: len(cut)], rtol=1e-4)


@pytest.mark.parametrize("name", ["ar", "bnn"])
def test_holes_spikes_a_constant_and_a_wrapping_heading_poison_nothing(forecast, sea, name):
    values = sea.select(("flng_heave_m", "flng_roll_deg", "flng_yaw_deg")).values
    values[:, 1], values[:, 2] = 1.5, wrap_degrees(values[:, 2] - values[12_000, 2] + 180)
    heave = values[:, 0].copy()
    values[3000:3300, 0] = values[::97, 2] = np.nan
    values[5000, 0] = 40
    made = forecast(name, Samples(("heave_m", "roll_deg", "yaw_deg"), sea.time, values)).forecasts[:-1]
    later = np.searchsorted(sea.time, made["time"]) + 10
    assert np.isfinite(made["mean"]).all()
    assert np.isfinite(made["half_width"]).all()
    assert np.std(made["mean"][:, 0, 0] - heave[later]) < 0.5 * heave.std()
    np.testing.assert_allclose(made["mean"][..., 1], 1.5)
    assert np.nanmax(np.abs(wrap_degrees(made["mean"][:, 0, 2] - values[later, 2]))) < 1


def test_a_short_record_and_an_unknown_model_are_refused(forecast, sea):
    with pytest.raises(InputError, match="too short or too broken to train lstm: its validation part"):
        forecast("lstm", sea[:6000])
    with pytest.raises(InputError, match=r"unknown model 'arx'.*mac-net"):
        forecast("arx", sea)


def test_a_report_that_raises_stops_the_fit_and_frees_the_process(site, sea, fit_workers):
    def give_up(progress):
        if progress.stage == "Training":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        make_forecaster("mac-net", site, Record("sea", sea), fit_workers, report=give_up)
    assert fit_workers.in_process(dict).result(timeout=5) == {}


def test_closing_the_workers_ends_a_fit_at_once(site, sea):
    workers, started = Workers(), time.monotonic()
    closer = threading.Timer(1.0, workers.close)
    closer.start()
    with pytest.raises(CancelledWork):
        make_forecaster("mac-net", site, Record("sea", sea), workers)
    closer.join()
    assert time.monotonic() - started < 8
