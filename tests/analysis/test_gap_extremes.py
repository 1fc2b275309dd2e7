import numpy as np
import pytest
from scipy import optimize, stats

from engine.analysis.channels import believed_channels
from engine.analysis.extremes import fit_tail, gap_extremes
from engine.analysis.loadings import folder_loadings, matched_cases
from engine.analysis.published_index import compare_index
from engine.records.record import Record
from engine.samples import PAIR, Samples

TIME = 0.25 * np.arange(14_400)


def pair(**motions):
    values = np.zeros((len(TIME), 12))
    for name, series in motions.items():
        values[:, PAIR.index(name)] = series
    return Record("pair", Samples(PAIR, TIME, values))


def dips(*centres_s):
    """Each closes 4.5 m to 2.5 m, and is under 3 m for 10 s."""
    return sum(np.interp(TIME - centre, [-20, 0, 20], [0, -2, 0]) for centre in centres_s)


def test_the_least_gap_its_place_and_the_breaches(site):
    sway = dips(500, 2000) - 0.3 * np.exp(-(((TIME - 2000) / 3) ** 2))
    sway[12_000] = -4.0  # wild
    found = gap_extremes(pair(lngc_sway_m=sway, lngc_yaw_deg=1e-4, lngc_roll_deg=1e-4), site)
    assert (found.least_m, found.least_at_s, found.least_where) == (pytest.approx(2.2, abs=1e-3), 2000, "aft deck")
    assert found.breaches.ravel() == pytest.approx([495, 505, 1995, 2005], abs=0.5)
    assert found.past_limit_s == pytest.approx(20, abs=1)
    assert found.tail is None and np.isnan(found.figures()["least_3h_m"])


def test_there_are_no_extremes_without_a_gap(site, sea):
    assert gap_extremes(Record("one", sea[:500].select(PAIR[:6])), site) is None
    assert gap_extremes(pair(lngc_yaw_deg=np.nan), site) is None


def test_a_gaussian_gap_has_the_closed_form_extreme(site):
    hz = np.fft.rfftfreq(len(TIME), 0.25)
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, len(hz))
    sway = np.fft.irfft(np.exp(-(((hz - 0.08) / 0.02) ** 2) + 1j * phases))
    tail = gap_extremes(pair(lngc_sway_m=0.3 * sway / sway.std()), site).tail
    expected = 4.5 - 0.3 * np.sqrt(2 * np.log(3 * 3600 * 0.08))
    assert tail.interval_m[0] < expected < tail.interval_m[1] < tail.interval_m[0] + 0.6
    assert tail.most_probable_m == pytest.approx(expected, abs=0.15)
    assert tail.rate_per_hour(np.array(tail.most_probable_m)) == pytest.approx(1 / 3)


def test_the_tail_is_the_likeliest_truncated_weibull_by_scipy():
    depths = stats.weibull_min(1.4, scale=0.4).rvs(3000, random_state=1)
    tail, start = fit_tail(4.5 - depths, 4.5, 0.1, 36_000), np.median(depths)

    def surprise(guess):
        law = stats.weibull_min(guess[0], scale=guess[1])
        return -np.sum(law.logpdf(depths[depths > start]) - law.logsf(start))

    shape, scale = optimize.minimize(surprise, [2, 0.5], method="Nelder-Mead").x
    assert (tail.shape, tail.scale_m) == pytest.approx((shape, scale), rel=0.025)
    assert tail.most_probable_m == pytest.approx(4.5 - 0.4 * np.log(900) ** (1 / 1.4), abs=0.08)


def test_shallow_ripples_do_not_bend_the_tail():
    random = np.random.default_rng(2)
    depths = random.permutation(np.r_[random.rayleigh(0.3, 900), random.uniform(0.03, 0.1, 3000)])
    expected = 4.5 - 0.3 * np.sqrt(2 * np.log(900))
    assert fit_tail(4.5 - depths, 4.5, 0.3, 10_800).most_probable_m == pytest.approx(expected, abs=0.15)


def test_the_index_is_right_in_sway_and_misses_a_breach_in_yaw(site):
    in_sway = compare_index(believed_channels(pair(lngc_sway_m=dips(500)), site), site)
    assert (in_sway.rms_error_m, in_sway.missed_s) == pytest.approx((0, 0), abs=1e-9)
    in_yaw = compare_index(believed_channels(pair(lngc_yaw_deg=dips(500) / 2), site), site)
    assert in_yaw.worst_excess_m == pytest.approx((100 + (374.5 + 307) / 2) * np.sin(np.radians(1)), abs=0.01)
    assert in_yaw.missed_s > 4 and in_yaw.false_s == 0


def test_full_load_meets_ballast_in_the_same_weather(tmp_path):
    rows = ["A,Full load,4", "B,full,2", "C,Ballast,2", "D,ballast,4", "E,ballast,3", "F,full,", "G,ballast,"]
    (tmp_path / "conditions.csv").write_text("\n".join(["Test,Loading,Hs (m)", *rows]))
    for row in rows:
        (tmp_path / f"{row[0]}.csv").touch()
    assert matched_cases(list(folder_loadings(tmp_path)[0].values())) == [(0, 3), (1, 2)]
