"""The figures in docs/warnings.md, all from our own simulator.

    .venv/bin/python benchmarks/alarms.py fit      the table in engine/alarms/risk.py, and the rule on the fitting seas
    .venv/bin/python benchmarks/alarms.py test     the held-out seas, and docs/reliability.png
    .venv/bin/python benchmarks/alarms.py upsets   drifts and seas that the model has never seen, and a long calm

The forecasts take about ten minutes to make, and are kept in --cache: empty it when the forecaster changes.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from alarm_seas import FITTING, HELD_OUT, Sea, watch, watched
from matplotlib.figure import Figure
from scipy.special import ndtr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine.alarms.risk import CHANNELS, FITTED, Margins, RiskWatch, margins
from engine.analysis.alarm_scores import SMOOTH_S, Breaches, pooled
from engine.analysis.tuning import Evidence, compare_rules, score_settings, with_limit
from engine.analysis.tuning_rivals import published_figures
from engine.forecast.protocol import AHEAD_S, BAND_SIGMAS, step_of
from engine.forecast.track import Track
from engine.forecast.workers import Workers
from engine.samples import GAP, Array, Samples
from engine.simulation.conditions import Veer
from engine.site import Site
from engine.state import Arrays

BREACH_RATES = (0.7, 2.0, 5.0)  # an hour: each sea is given the three limits that it passes this often
JUDGED_FROM_S, FITTED_FROM_S = 1800.0, 600.0
BINS = np.array([0, 0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
GENTLE = {"wind_mps": 5.0, "current_mps": 0.4}
FIGURE = Path(__file__).parents[1] / "docs" / "reliability.png"


@dataclass(frozen=True)
class Case:
    """One sea at one limit."""

    sea: Sea
    rate: float
    site: Site
    run: Arrays

    def risk(self) -> Array:
        samples = Samples((GAP,), self.run["time"], self.run["gap"][:, None])
        return RiskWatch(self.site, CHANNELS).assess(samples, self.run["forecasts"])

    def breaches(self, from_s: float = JUDGED_FROM_S) -> Breaches:
        return Breaches(self.run["time"], self.run["gap"], self.site.gap.limit_m, from_s=from_s)

    def outcomes(self, from_s: float) -> tuple[Array, Margins, Array]:
        """Which forecasts count, their margins, and whether a breach came within each step.

        Those made while the gap was already past its limit do not count: they are too easy.
        """
        time, gap, forecasts, limit_m = self.run["time"], self.run["gap"], self.run["forecasts"], self.site.gap.limit_m
        present = gap[np.searchsorted(time, forecasts["time"])]
        rows = (present > limit_m) & (forecasts["time"] > from_s) & (forecasts["time"] < time[-1] - AHEAD_S[-1] - 2)
        width = 2 * int(SMOOTH_S * self.sea.rate_hz / 2 + 1e-3) + 1
        track = Track(1)
        track.extend(time, np.convolve(gap, np.full(width, 1 / width), "same")[:, None])
        found = margins(self.site, forecasts["mean"][rows], forecasts["half_width"][rows] / BAND_SIGMAS, present[rows])
        return rows, found, track.least_until(forecasts["time"][rows], AHEAD_S, 0) < limit_m


def cases(seas: tuple[Sea, ...], workers: Workers, cache: Path) -> list[Case]:
    found, limits = [], np.arange(1.0, 4.4, 0.02)
    for sea in seas:
        run = watched(sea, workers, cache)
        dips = (Breaches(run["time"], run["gap"], limit_m, from_s=JUDGED_FROM_S) for limit_m in limits)
        rates = np.array([len(breaches.intervals) / breaches.hours for breaches in dips])
        for rate in BREACH_RATES:
            found.append(Case(sea, rate, with_limit(sea.site(), limits[np.argmax(rates >= rate)]), run))
    return found


def fit(fitting: list[Case]) -> None:
    steps = [step_of(horizon_s) for horizon_s in FITTED[:, 0]]
    outcomes = (case.outcomes(FITTED_FROM_S) for case in fitting)
    parts = [(found.terms[:, steps], came[:, steps]) for _, found, came in outcomes]
    terms, came = map(np.concatenate, zip(*parts, strict=True))
    for k, horizon_s in enumerate(FITTED[:, 0]):
        model = LogisticRegression(C=1e3, fit_intercept=False, solver="newton-cholesky").fit(terms[:, k], came[:, k])
        print(f"({horizon_s}, {', '.join(f'{weight:.3f}' for weight in model.coef_[0])}),")


def score_rules(scored: list[Case]) -> None:
    rows, trials = {}, []
    for case in scored:
        run = case.run
        figures = run["index"], published_figures(run["forecasts"]["mean"][..., 0])
        trials.append(
            compare_rules(case.site, Evidence(run["time"], run["gap"], case.risk(), *figures), case.breaches())
        )
    for same in zip(*trials, strict=True):
        rows[f"{len(rows)} {same[0].rule}, {same[0].setting}"] = pooled([trial.score for trial in same]).figures()
    defaults = [next(trial.score for trial in found if trial.is_site) for found in trials]
    groups = {f"{rate:g} an hour": [case.rate == rate for case in scored] for rate in BREACH_RATES}
    groups["waves"] = [not case.sea.drifting and not case.sea.wave_probe for case in scored]
    groups["drifting"] = [case.sea.drifting for case in scored]
    groups["wave probe"] = [case.sea.wave_probe for case in scored]
    for name, chosen in groups.items():
        rows[f"Defaults, {name}"] = pooled([defaults[k] for k in np.flatnonzero(chosen)]).figures()
    print("A plain threshold lies a fixed share of the way from each limit to the gap at rest; the first's is named.")
    print(pd.DataFrame(rows).T.round(3).to_string())
    for case in scored[:: len(BREACH_RATES)]:
        print(f"sea {case.sea.seed}, {case.sea.hours:g} h; forecast_degraded:", case.run["degraded"].round().tolist())


def draw_reliability(held_out: list[Case]) -> None:
    horizons_s = (16.0, 32.0, 80.0)
    steps, parts = [step_of(horizon_s) for horizon_s in horizons_s], []
    for case in held_out:
        rows, found, came = case.outcomes(JUDGED_FROM_S)
        gaussian = np.maximum.accumulate(ndtr(-found.terms[..., 1:3].min(axis=-1)), axis=1).clip(1e-4, 1 - 1e-4)
        parts.append((case.risk()["chance"][rows][:, steps], gaussian[:, steps], came[:, steps]))
    ours, gaussian, came = (np.concatenate(part).T for part in zip(*parts, strict=True))

    figure = Figure(figsize=(9, 3.5), layout="constrained")
    hours = sum(sea.hours for sea in HELD_OUT)
    figure.suptitle(f"SIMULATED: {hours:g} hours of held-out seas, each at three limits", fontsize=10)
    for k, axes in enumerate(figure.subplots(1, 3, sharey=True)):
        axes.plot([0, 100], [0, 100], color="0.8", linewidth=1)
        for name, said, look in (("Bands as Gaussian", gaussian[k], "s--"), ("Gapwatch", ours[k], "o-")):
            by_bin = pd.DataFrame({"said": said, "came": came[k]}).groupby(np.digitize(said, BINS)).mean() * 100
            axes.plot(*by_bin.to_numpy().T, look, markersize=4, label=name, color="#2D548B" if "o" in look else "0.55")
            worst = (by_bin["said"] - by_bin["came"]).abs().max()
            print(f"{horizons_s[k]:g} s, {name}: log loss {log_loss(came[k], said):.4f}, worst bin {worst:.1f} points")
        axes.set(xlabel=f"Stated chance within {horizons_s[k]:g} s, %", aspect="equal")
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("A breach followed, %")
    figure.axes[0].legend(frameon=False, fontsize=9)
    figure.savefig(FIGURE, dpi=100)


def drifts(workers: Workers) -> None:
    for hs_m in (0.5, 2.0):
        sea = Sea(320, "DL25", 1, GENTLE | {"hs_m": hs_m})
        site, whole = sea.site(), sea.samples()
        for speed_mps in (0.001, 0.003, 0.01, 0.03, 0.1):
            samples = whole[whole.time < 1520 + 1.6 / speed_mps]
            closed = speed_mps * (samples.time - 1500).clip(min=0) * np.exp(1j * np.radians(samples.values[:, 5]))
            samples.values[:, 6:8] += np.c_[closed.imag, -closed.real]
            case = Case(sea, 0, site, watch(samples, site, workers))
            score = score_settings(site.alarms, case.risk(), case.breaches(0))
            after_s, lead_s = score.onsets_s[0] - 1500, score.leads_s[0]
            print(f"Hs {hs_m} m, closing at {speed_mps} m/s: a breach after {after_s:.0f} s, lead {lead_s:.0f} s")


def storm_and_calm(workers: Workers) -> None:
    doubling = Sea(0, "", 0.9, veer=Veer(2400, 30, hs_factor=2.0))
    for seed, condition in enumerate(("DL25", "DL26", "DL27") * 2, 330):
        sea = replace(doubling, seed=seed, condition=condition, weather={"hs_m": 1.5 + seed % 2})
        degraded = watch(sea.samples(), sea.site(), workers)["degraded"] - 2400
        print(f"{condition}, Hs {sea.weather['hs_m']} m doubles at 0 s; forecast_degraded:", degraded.round().tolist())
    calm = Sea(340, "DL25", 20, GENTLE | {"hs_m": 0.5})
    case = Case(calm, 0, calm.site(), watch(calm.samples(), calm.site(), workers))
    print(f"20 calm hours: highest chance {case.risk()['chance'].max():.4f}; degraded:", case.run["degraded"].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("fit", "test", "upsets"))
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "gapwatch-alarm-seas")
    asked = parser.parse_args()
    asked.cache.mkdir(parents=True, exist_ok=True)
    with Workers() as workers:
        if asked.part == "upsets":
            drifts(workers)
            storm_and_calm(workers)
            return
        scored = cases(FITTING if asked.part == "fit" else HELD_OUT, workers, asked.cache)
    (fit if asked.part == "fit" else draw_reliability)(scored)
    score_rules(scored)


if __name__ == "__main__":
    main()
