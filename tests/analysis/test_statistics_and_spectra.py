from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from engine.analysis.channels import Channel, believed_channels
from engine.analysis.distributions import histogram
from engine.analysis.envelope import Envelope
from engine.analysis.scale_units import Units
from engine.analysis.spectra import spectra, spectra_table, spectrum
from engine.analysis.statistics import channel_figures, describe
from engine.records.record import Record, Signal, froude_scaled
from engine.samples import GAP, PAIR, RELATIVE, Samples, wrap_degrees

PERIOD_S = 0.25
TIME = PERIOD_S * np.arange(40_000)
SINE = 0.3 + 1.5 * np.sin(2 * np.pi * TIME / 12.8 + 0.1)


def record_of(time=TIME, **columns):
    return Record("test", Samples(tuple(columns), time, np.column_stack(list(columns.values()))))


def figures_of(site, values, time=TIME, name="heave_m"):
    return describe(record_of(time, **{name: values}), site).iloc[0]


def channel_of(values, time=TIME):
    return Channel("heave_m", "motion", "m", time, values, PERIOD_S, 1.0)


def narrow_band(seed=0):
    hz = np.fft.rfftfreq(len(TIME), PERIOD_S)
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(hz))
    values = np.fft.irfft(np.exp(-(((hz - 0.08) / 0.008) ** 2) + 1j * phases))
    return values / values.std()


def test_a_sine_has_its_closed_form_figures(site):
    row = figures_of(site, SINE)
    expected = {"mean": 0.3, "std": 1.5 / 2**0.5, "significant": 1.5 * 2**0.5, "highest_third": 1.5, "min": -1.2}
    expected |= {"max": 1.8, "zero_crossing_s": 12.8, "skewness": 0, "kurtosis": 1.5, "missing": 0, "count": 40_000}
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=3e-3)
    assert row["unit"] == "m"


def test_moments_agree_with_scipy(site):
    values = np.exp(0.4 * narrow_band())
    row = figures_of(site, values)
    expected = values.std(), stats.skew(values), stats.kurtosis(values, fisher=False)
    assert (row["std"], row["skewness"], row["kurtosis"]) == pytest.approx(expected, rel=1e-9)


def test_a_narrow_band_has_rayleigh_amplitudes_and_noise_adds_no_cycles(site):
    row = figures_of(site, narrow_band() + np.random.default_rng(1).normal(0, 0.02, len(TIME)))
    assert row["highest_third"] == pytest.approx(2.0, rel=0.04)
    assert row["zero_crossing_s"] == pytest.approx(12.5, rel=0.02)


@pytest.mark.parametrize(
    ("rows", "value"), [(slice(0, 1), 9999), (slice(900, 901), 3.0), (slice(900, 940), -9999), (slice(-9, None), 9999)]
)
def test_wild_samples_are_counted_and_left_out(site, rows, value):
    values = 0.2 * SINE
    values[rows] = value
    row = figures_of(site, values, name="surge_m")
    assert (row["min"], row["max"], row["kurtosis"]) == pytest.approx((-0.24, 0.36, 1.5), abs=2e-3)
    assert 0 <= row["wild"] - len(values[rows]) <= 5


def test_a_real_extreme_is_kept(site):
    row = figures_of(site, 0.01 * SINE + 8 * np.exp(-(((TIME - 5000) / 6) ** 2)), name="sway_m")
    assert row["wild"] == 0 and row["max"] > 7.9


def test_empty_cells_and_absent_rows_are_the_same_hole(site):
    hole = (TIME > 1000) & (TIME <= 3500)
    blank, absent = record_of(heave_m=np.where(hole, np.nan, SINE)), record_of(TIME[~hole], heave_m=SINE[~hole])
    for record in (blank, absent):
        row, found = describe(record, site).iloc[0], spectra(record, site)["heave_m"]
        assert (row["missing"], row["zero_crossing_s"]) == pytest.approx((0.25, 12.8), abs=2e-3)
        assert (found.variance, found.peak_period_s) == pytest.approx((1.125, 12.8), rel=0.01)
        assert found.used < 0.75
        assert found.density[found.frequency_hz > 0.2].max() < 1e-8 * found.density.max()  # no step at the hole


def test_yaw_through_180_degrees_is_one_smooth_motion(site):
    record = record_of(yaw_deg=wrap_degrees(179.7 + SINE))
    row = describe(record, site).iloc[0]
    assert (row["mean"] % 360, row["std"], row["wild"]) == pytest.approx((180, 1.5 / 2**0.5, 0), abs=3e-3)
    assert spectra(record, site)["yaw_deg"].variance == pytest.approx(1.125, rel=0.01)


@pytest.mark.parametrize("values", [[], [1.0], [np.nan] * 99, [0.1] * 99, [1, np.nan] * 50])
def test_what_cannot_be_known_is_unknown(site, values):
    record = record_of(5.0 * np.arange(len(values)), heave_m=np.array(values, float))
    row, found = describe(record, site).iloc[0], spectra_table(spectra(record, site).values()).iloc[0]
    assert np.isnan([row["zero_crossing_s"], row["kurtosis"], found["peak_period_s"], found["wave_share"]]).all()
    assert histogram(believed_channels(record, site)["heave_m"]) is None


def test_a_pair_lists_its_relative_motions_gap_and_other_channels(site, sea):
    load = np.where(np.arange(len(TIME)) == 77, 1e30, SINE)
    others = Signal("Line 1", "kN", TIME, load, 3.0), Signal(GAP, "V", TIME, SINE)
    table = describe(Record("pair", sea[:4000], others=others), site).set_index("channel")
    assert list(table.index) == [*PAIR, *RELATIVE, GAP, "Line 1", f"{GAP}′"]
    assert table.loc["Line 1", ["unit", "wild"]].tolist() == ["kN", 1] and table.loc["Line 1", "max"] < 2
    unsettled = Record("pair", sea[:4000].select(PAIR[6:] + PAIR[:6]), unsettled=("the scale",))
    assert set(describe(unsettled, site)["channel"]) == set(PAIR)


def test_the_spectrum_is_scipys_welch():
    values = 5 + narrow_band() + np.random.default_rng(2).normal(0, 0.1, len(TIME))
    found = spectrum(channel_of(values))
    hz, density = signal.welch(values - values.mean(), 1 / PERIOD_S, nperseg=4096, detrend=False)
    np.testing.assert_allclose(found.frequency_hz, hz)
    np.testing.assert_allclose(found.density, density, rtol=1e-8)


@pytest.mark.parametrize("lost", [0, 0.03])
def test_drift_and_waves_share_the_variance_despite_jitter_and_dropouts(site, lost):
    random = np.random.default_rng(3)
    time = (TIME + random.uniform(0, 0.05 * bool(lost), len(TIME)))[random.random(len(TIME)) >= lost]
    values = 3**0.5 * np.sin(2 * np.pi * time / 128) + np.sin(2 * np.pi * time / 12.8)
    found = spectra(record_of(time, surge_m=values), site)["surge_m"]
    figures = found.peak_period_s, found.wave_peak_period_s, found.low_share, found.wave_share, found.variance
    assert figures == pytest.approx((128, 12.8, 0.75, 0.25, 2), rel=0.015)


def test_a_trend_has_no_peak_period():
    assert np.isnan(spectrum(channel_of(1e-3 * TIME)).peak_period_s)


def test_model_units_give_the_models_own_figures(site):
    full, units = record_of(heave_m=SINE), Units(64)
    channel, model = believed_channels(full, site)["heave_m"], froude_scaled(full.samples, 1 / 64)
    hz, density = signal.welch(100 * (model.values[:, 0] - model.values.mean()), 32, nperseg=4096, detrend=False)
    found = spectrum(channel)
    np.testing.assert_allclose(found.frequency_hz * units.frequency.factor, hz)
    np.testing.assert_allclose(found.density * units.density(channel).factor, density, atol=1e-9)
    assert channel_figures(channel)["std"] * units.of(channel).factor == pytest.approx(100 * model.values.std())
    assert units.of(replace(channel, kind="other", unit="kN", scale_power=3.0)) == ("kN", 64**-3)
    assert units.of(replace(channel, kind="other", unit="V", scale_power=None)) == ("V as in the file", 1)


@pytest.mark.parametrize("step", [1e-9, 0.15])
def test_a_gaussians_histogram_follows_it_even_from_a_coarse_sensor(step):
    found = histogram(channel_of(step * np.round(np.random.default_rng(4).normal(2, 1, len(TIME)) / step)))
    middles = (found.edges[1:] + found.edges[:-1]) / 2
    assert found.density @ np.diff(found.edges) == pytest.approx(1)
    np.testing.assert_allclose(found.gaussian(middles), stats.norm.pdf(middles, 2, 1), atol=0.005)
    np.testing.assert_allclose(found.density, stats.norm.pdf(middles, 2, 1), atol=0.02)


NOISE = np.random.default_rng(5).normal(size=len(TIME))
KEPT = (TIME < 4000) | (TIME > 4500)
ENVELOPES = Envelope(channel_of(np.where(KEPT, NOISE, np.nan))), Envelope(channel_of(NOISE[KEPT], TIME[KEPT]))


@given(st.sampled_from(ENVELOPES), st.floats(-50, 9900), st.floats(1, 10_000), st.integers(100, 2000))
def test_an_envelope_loses_no_peak_and_crosses_no_hole(envelope, start_s, length_s, pixels):
    x, y = envelope.points(start_s, start_s + length_s, pixels)
    seen = NOISE[KEPT & (start_s <= TIME) & (start_s + length_s >= TIME)]
    assert len(x) <= 3 * pixels + 1 and (np.diff(x) >= 0).all()
    assert not len(seen) or (np.nanmin(y) <= seen.min() and np.nanmax(y) >= seen.max())
    joined = np.isfinite(y[1:] + y[:-1])
    assert not (joined & (x[:-1] < 4250) & (x[1:] > 4250)).any()
