from dataclasses import replace

import numpy as np
import pytest
from statsmodels.tsa.stattools import acf

from engine.analysis.outlook_blocks import BlockCollector, Blocks, input_length, record_blocks
from engine.analysis.outlook_live import PERSISTENCE, TRAINED, live_outlook
from engine.analysis.outlook_study import BlockLessons, study_outlook
from engine.clearance.gap import corner_gaps
from engine.errors import InputError
from engine.forecast.published.fitting import make_task
from engine.records.record import Record
from engine.samples import GAP, Samples
from engine.simulation.conditions import find_condition
from engine.simulation.long_record import joined, simulate_days
from engine.sources import open_record


def autoregression(keep, count):
    series = np.random.default_rng(0).standard_normal(count)
    for row in range(1, count):
        series[row] += keep * series[row - 1]
    return series


def as_blocks(means):
    return Blocks(("surge_m",), (means[:, None] + [0, 1, -1])[:, None])


def as_record(means):
    return Record("blocks", Samples(("surge_m",), 600.0 * np.arange(len(means)), means[:, None]))


def test_blocks_hold_each_ten_minutes_figures_however_the_samples_come(site, sea):
    blocks, gap = record_blocks(Record("sea", sea), site), corner_gaps(site, sea.values[3750:7500]).min(axis=1)
    assert (len(blocks), blocks.channels[-1]) == (4, GAP)
    np.testing.assert_allclose(blocks.values[1, -1], [gap.mean(), gap.max(), gap.min()])
    collector = BlockCollector(sea.channels, 0.16)
    for start in range(0, 9000, 700):
        collector.add(sea[start : start + 700])
    np.testing.assert_allclose(collector.blocks(1500).values, blocks.values[:2, :12])
    assert np.isnan(collector.blocks(2400).values[2:]).all()  # less than half came, then nothing


def test_a_heading_is_averaged_through_180_degrees():
    collector = BlockCollector(("yaw_deg",), 300)
    collector.add(Samples(("yaw_deg",), np.array([0.0, 300.0]), np.array([[179.0], [-177.0]])))
    np.testing.assert_allclose(collector.blocks(600).values[0, 0], [181, 183, 179])


def test_the_input_length_follows_statsmodels_autocorrelation():
    means = np.cumsum(autoregression(0.8, 1800))
    quantile = np.quantile([acf(stretch, nlags=17) for stretch in means.reshape(-1, 18)], 0.8, axis=0)
    assert input_length(means) == np.argmin(quantile[1:] > 0.6) > 1
    assert input_length(autoregression(0, 1800)) == input_length(np.ones(40)) == input_length(np.ones(3)) == 1


def test_the_split_is_70_10_20_and_no_window_spans_two_parts():
    lessons = BlockLessons(as_blocks(np.arange(1000.0)).values[:, 0])
    spans = [(targets[0] - lessons.lags, targets[-1]) for targets in lessons.targets]
    assert spans == [(0, 699), (700, 799), (800, 999)]


def test_the_network_beats_persistence_where_it_can_and_never_sees_ahead(site, fit_workers):
    means = autoregression(-0.7, 1000)
    means[[100, 900]] = np.nan
    study = study_outlook(as_record(means), site, fit_workers, models=("bnn", "persistence"), accuracy=1.0)
    scores = study.scores.query("statistic == 'mean'").set_index("model")
    assert scores.loc["bnn", "skill"] > 0.3 > scores.loc["persistence", "skill"]
    assert scores["coverage"].between(0.9, 0.99).all()
    means[950:] += 5
    changed = study_outlook(as_record(means), site, fit_workers, models=("bnn", "persistence"), accuracy=1.0)
    before = [result.series.query("time_s <= 950 * 600")[["mean", "lower", "upper"]] for result in (study, changed)]
    np.testing.assert_array_equal(*before)


def test_a_short_record_is_refused(site, sea, fit_workers):
    with pytest.raises(InputError, match="it has 4 ten-minute blocks"):
        study_outlook(Record("sea", sea), site, fit_workers)


def test_persistence_on_the_moored_buoy(site, shared, fit_workers):
    record = open_record(shared / "records/measured/moored-buoy-10min.csv.gz")
    surge = study_outlook(record, site, fit_workers, models=("persistence",)).scores.iloc[0]
    assert surge["skill"] == pytest.approx(0.993, abs=0.005)
    assert 0.93 < surge["coverage"] < 0.97


def test_live_it_is_persistence_until_a_trained_model_has_won():
    def outlook(means):
        return live_outlook(as_blocks(means)).channels["surge_m"]

    swinging, wandering = autoregression(-0.7, 120), autoregression(1, 120)
    assert np.isnan(outlook(swinging[:0]).expected).all()
    assert np.isnan(outlook(swinging[:19]).half_width).all()
    early = outlook(swinging[:20])
    assert (early.model, early.expected[0]) == (PERSISTENCE, swinging[19])
    assert early.half_width[0] == np.abs(np.diff(swinging[:20])).max()
    assert (outlook(swinging).model, outlook(wandering).model) == (TRAINED, PERSISTENCE)
    assert np.isnan(outlook(np.r_[swinging, np.nan]).expected).all()


def test_simulated_days_have_a_row_a_minute_and_changing_weather():
    days = joined(list(simulate_days(replace(find_condition("DL14"), spreading_deg=0.0), days=0.7, seed=0)))
    np.testing.assert_allclose(days.time, 60 * np.arange(1008))
    liveliness = days.column("pitch_deg").reshape(4, -1).std(axis=1)
    assert liveliness.max() > 1.2 * liveliness.min()


def test_a_wild_sample_is_no_blocks_maximum(site):
    heave = np.sin(np.arange(1300.0))[:, None]
    heave[700] = 9999
    blocks = record_blocks(Record("spike", Samples(("heave_m",), np.arange(1300.0), heave)), site)
    assert blocks.values[:, 0, 1] == pytest.approx([1, 1], abs=0.01)


def test_a_loggers_stand_in_value_reaches_neither_the_outlook_nor_training(site, sea):
    values = sea.values.copy()
    values[3000:3500, sea.channels.index("lngc_sway_m")] = 9999
    record = Record("stand-in", Samples(sea.channels, sea.time, values))
    assert np.nanmax(record_blocks(record, site).values[:, -1]) < 7  # the gap
    assert make_task("ar", site, record)[1].deviation.max() < 100
