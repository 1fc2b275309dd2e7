"""The forecast stages: on `hybrid`'s forecasts of a simulated sea, and on made-up ones whose truth is known."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import gumbel_r

from engine.alarms.gauges import Gauge, Gauges
from engine.alarms.limit_use import CAUTION_HORIZON, USE_HORIZONS_S
from engine.alarms.limits import LimitAlarms, LimitWarnings
from engine.alarms.peaks import GUMBEL_BAND, Peaks
from engine.analysis.alarm_scores import Breaches, alarm_intervals
from engine.forecast.models import make_forecaster
from engine.forecast.protocol import AHEAD_S, forecast_dtype
from engine.pipeline import Pipeline
from engine.records.record import Record
from engine.samples import GAP_ACCURACY, Samples
from engine.screening import Screening
from engine.site import Site

BODY = ("heave_m",)


def changed(site, edit):
    document = site.model_dump()
    edit(document)
    return Site.model_validate(document)


def with_heave_limit(site, limit):
    return changed(site, lambda it: it.update(motion_limits=[{"channel": "heave_m", "range": [-100.0, limit]}]))


@pytest.fixture(scope="module")
def tight(site):
    """Limits that the test sea reaches."""

    def tighten(document):
        document["fenders"]["limit_pct"] = 22.0
        document["carriers"][0]["hawsers"]["limit_pct"] = 21.0
        document["arms"]["pre_alarm"]["up_m"] = [-4.75, 1.4]
        document["motion_limits"] = [{"channel": "relative_surge_m", "range": [-1.0, 1.0]}]

    return changed(site, tighten)


@pytest.fixture(scope="module")
def made(site, sea, run_engine):
    run = run_engine(sea)
    samples, _ = Screening(site, sea.channels).check(sea)
    return SimpleNamespace(samples=samples, forecasts=run.forecasts, channels=run.channels)


def follow(warnings, made, *edges):
    """Between each two of these rows of the samples in turn."""
    rows, changes = [], []
    for start, end in pairwise(edges):
        part = made.samples[start:end]
        new_rows, new_changes = warnings.watch(part, made.forecasts[np.isin(made.forecasts["time"], part.time)])
        rows.append(new_rows)
        changes += new_changes
    return np.concatenate(rows), sorted(changes, key=lambda change: (change.time, change.alarm))


@pytest.fixture(scope="module")
def whole(tight, made):
    return follow(LimitWarnings(tight, made.channels), made, 0, None)


def assert_same(rows, others):
    assert rows["time"].tolist() == others["time"].tolist()
    for field in ("use", "chance"):
        np.testing.assert_allclose(rows[field].astype(float), others[field].astype(float), atol=2e-3)


def test_chunks_and_empty_calls_change_nothing(tight, made, whole):
    edges = [0, 0, *range(3000, 3100), 3100, 3100, *range(3200, 15000, 777), None]
    rows, changes = follow(LimitWarnings(tight, made.channels), made, *edges)
    assert_same(rows, whole[0])
    assert changes == whole[1]


def test_it_never_sees_the_future_and_carries_on_from_its_state(tight, made, whole):
    first, second = LimitWarnings(tight, made.channels), LimitWarnings(tight, made.channels)
    early, early_changes = follow(first, made, 0, 8003)
    second.restore(first.state())
    late, late_changes = follow(second, made, 8003, None)
    assert_same(np.concatenate([early, late]), whole[0])
    assert early_changes + late_changes == whole[1]


def test_a_changed_site_keeps_what_it_can_of_the_state(tight, made, whole):
    def edit(document):
        document["fenders"]["limit_pct"] *= 2
        document["carriers"][0]["hawsers"]["lines"].pop()
        document["motion_limits"] = []

    first, second = LimitWarnings(tight, made.channels), LimitWarnings(changed(tight, edit), made.channels)
    follow(first, made, 0, 8003)
    second.restore(first.state())
    rows, _ = follow(second, made, 8003, None)
    use, before = rows["use"].astype(float), whole[0]["use"][-len(rows) :].astype(float)
    np.testing.assert_allclose(2 * use[:100, Gauge.FENDERS], before[:100, Gauge.FENDERS], atol=0.02)
    np.testing.assert_allclose(use[:100, Gauge.UP], before[:100, Gauge.UP], atol=0.02)
    assert np.isfinite(use[:, Gauge.HAWSERS]).all()
    assert np.isnan(use[:, Gauge.MOTIONS]).all()
    assert not second.latches["motion_caution"].active


def test_bands_hold_the_peaks_that_came(tight, made, whole):
    gauges, time, rows = Gauges(tight, made.samples.channels), made.samples.time, whole[0][:-51]
    use, starts = gauges.excursions(made.samples.values) / gauges.limits[:, None], np.searchsorted(time, rows["time"])
    for gauge in Gauge:
        bounds = gauges.of(gauge)[rows["bound"][:, gauge, CAUTION_HORIZON]]
        peaks = np.array([use[bound, start : start + 201].max() for bound, start in zip(bounds, starts, strict=True)])
        _, low, high = rows["use"][:, gauge, CAUTION_HORIZON].astype(float).T
        assert 0.87 < np.mean((low - 1e-3 <= peaks) & (peaks <= high)) < 0.995, gauge
    assert (np.diff(rows["chance"][..., 0].astype(float), axis=2) >= 0).all()


@pytest.mark.parametrize(
    ("caution", "measured"),
    [
        ("fender_caution", "fender_overload"),
        ("hawser_caution", "hawser_overload"),
        ("arms_caution", "arms_pre_alarm"),
        ("motion_caution", "motion_breach"),
    ],
)
def test_cautions_come_before_the_limits(tight, made, whole, caution, measured):
    time = made.samples.time
    stood = alarm_intervals(LimitAlarms(tight, made.samples.channels).watch(made.samples), measured)
    past = ((time[:, None] >= stood[:, 0]) & (time[:, None] < stood[:, 1])).any(axis=1)
    cautions = alarm_intervals(whole[1], caution)
    score = Breaches(time, past.astype(float), 0.9, above=True, from_s=600).score(cautions, cautions)
    assert len(score.onsets_s) >= 2
    assert score.warned(3) >= 0.6
    assert score.figures()["time_in_alarm"] < 0.6


def test_a_hawser_that_is_out_of_service_is_never_named(tight, made, whole):
    worst = np.bincount(whole[0]["part"][:, Gauge.HAWSERS].ravel()).argmax()
    site = changed(tight, lambda it: it["carriers"][0]["hawsers"].update(out_of_service=[int(worst) + 1]))
    rows, _ = follow(LimitWarnings(site, made.channels), made, 0, 5000)
    assert worst not in rows["part"][:, Gauge.HAWSERS]


def test_coarse_sensors_widen_the_bands_that_they_bear_on(tight, made, whole):
    samples = made.samples
    coarse = Samples((*samples.channels, GAP_ACCURACY), samples.time, np.c_[samples.values, np.full(len(samples), 0.3)])
    rows, _ = follow(LimitWarnings(tight, made.channels), SimpleNamespace(**vars(made) | {"samples": coarse}), 0, 4000)
    wider = rows["use"][..., 2] > whole[0]["use"][: len(rows), ..., 2]
    assert wider[:, Gauge.FENDERS].all()
    assert not wider[:, Gauge.ALONG].any()


def test_a_published_model_and_holes(tight, sea, fit_workers):
    values = sea.values[:6000].copy()
    values[3000:3010, 7] = values[4000:4300, 7] = np.nan
    samples = Samples(sea.channels, sea.time[:6000], values)
    forecaster = make_forecaster("persistence", tight, Record("sea", samples), fit_workers)
    results = Pipeline(tight, samples.channels, forecaster).push(samples)
    assert results.limits["time"].tolist() == results.forecasts["time"].tolist()
    assert results.limits["time"][-1] > 900
    assert np.isfinite(results.limits["use"]).all()


def made_up(heave, time, mean, half_width):
    forecasts = np.zeros(len(time), forecast_dtype(1))
    forecasts["time"], forecasts["mean"][..., 0], forecasts["half_width"] = time, mean, half_width
    return Samples(BODY, time, heave[:, None]), forecasts


@pytest.mark.parametrize("claimed_sigma", [0.5, 2.0])
def test_the_chance_comes_to_the_closed_form_though_the_models_band_is_wrong(site, claimed_sigma):
    """Of 20 independent unit Gaussians, one passes 2 with a chance of 1 − Φ(2)²⁰."""
    time = 1.6 * np.arange(8000)
    samples, forecasts = made_up(np.random.default_rng(0).normal(size=len(time)), time, 0, 1.96 * claimed_sigma)
    rows, _ = LimitWarnings(with_heave_limit(site, 2.0), BODY).watch(samples, forecasts)
    chance = rows["chance"][4000:, Gauge.MOTIONS, CAUTION_HORIZON, 0].astype(float)
    assert chance.mean() == pytest.approx(1 - 0.97725**20, abs=0.06)


def test_a_sure_rise_is_warned_of_in_stages_and_timed(site):
    time = 1.6 * np.arange(100)
    samples, forecasts = made_up(time / 100, time, (time[:, None] + AHEAD_S) / 100, 0.002)
    rows, changes = LimitWarnings(with_heave_limit(site, 1.0), BODY).watch(samples, forecasts)
    assert {change.alarm: change.time for change in changes} == pytest.approx(
        {"motion_caution": 68.8, "motion_action": 84.8}
    )
    assert rows["when_s"][50, Gauge.MOTIONS, 0] == pytest.approx(20.8, abs=0.02)
    assert rows["use"][0, Gauge.MOTIONS, :, 0] == pytest.approx(np.array(USE_HORIZONS_S) / 100, abs=0.005)


def test_a_forecast_that_is_no_number_clears_nothing_and_spoils_nothing(site):
    time = 1.6 * np.arange(300)
    mean = np.select([time < 20, time < 200], [2.0, np.nan], 0.0)[:, None]
    _, changes = LimitWarnings(with_heave_limit(site, 1.0), BODY).watch(*made_up(0 * time, time, mean, 0.01))
    assert alarm_intervals(changes, "motion_caution") == pytest.approx(np.array([[0, 216]]))


def test_one_body_with_no_limit_stores_nothing(site):
    time = 1.6 * np.arange(5)
    rows, changes = LimitWarnings(site, BODY).watch(*made_up(time, time, 0, 1))
    assert (len(rows), changes) == (0, [])


def test_the_chance_is_gumbels():
    law, levels = gumbel_r(3, 2), np.linspace(-2, 20, 30)
    assert law.mean() + law.std() * GUMBEL_BAND == pytest.approx(law.interval(0.95), abs=0.01)
    peaks = Peaks(law.mean(), *law.std() * np.abs(GUMBEL_BAND))
    assert peaks.chance_above(levels) == pytest.approx(law.sf(levels))
