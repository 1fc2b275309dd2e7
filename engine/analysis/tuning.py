"""Tuning by evidence: what the gap's alarms would have done on a record, as their sensitivity varies."""

from dataclasses import dataclass

import numpy as np

from engine.alarms.foreseen import GapRule
from engine.analysis.alarm_scores import AlarmScore, Breaches, alarm_intervals
from engine.analysis.tuning_rivals import published_figures, published_index, published_rule, while_under
from engine.analysis.watching import watch_through
from engine.errors import InputError
from engine.forecast.models import HYBRID, make_forecaster
from engine.forecast.progress import Report
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import GAP, PAIR, Array, has_gap
from engine.site import Site
from engine.site.alarms import Alarms

SETTLING_S = 3600.0  # a record of twice this is judged from here on; a shorter one from its first forecast
FEW_BREACHES = 20
ODDS_FACTORS = (1 / 6, 3 / 8, 9 / 14, 1, 3 / 2, 9 / 4, 3.5, 6)  # on both of the site's chances; most sensitive first
THRESHOLD_SHARES = (0.5, 0.4, 0.3, 0.2, 0.1)  # of the room between the limit and the gap at rest
FORECAST, THRESHOLD, PUBLISHED = "Gapwatch", "Plain threshold", "Published rule"


@dataclass(frozen=True)
class Evidence:
    """What a watch of the record gave. About 40 MB for each day, besides the gap."""

    time: Array
    gap: Array
    risk: Array  # of `RISK_DTYPE`, one row for each forecast
    index_figures: Array  # what the published rule reads of each forecast: of its own index,
    gap_figures: Array  # and of the true gap


@dataclass(frozen=True)
class Trial:
    rule: str
    setting: str
    score: AlarmScore
    is_site: bool = False  # these are the site's own settings
    caution_chance: float | None = None
    action_chance: float | None = None
    threshold_m: float | None = None

    def row(self) -> dict[str, object]:
        settings = {name: getattr(self, name) for name in ("caution_chance", "action_chance", "threshold_m", "is_site")}
        return {"rule": self.rule, "setting": self.setting, **settings, **self.score.figures()}


@dataclass(frozen=True)
class Tuning:
    limit_m: float
    from_s: float
    least_gap_m: float  # in the time that was judged
    trials: list[Trial]

    @property
    def site_trial(self) -> Trial:
        return next(trial for trial in self.trials if trial.is_site)

    def summary(self) -> str:
        score = self.site_trial.score
        count = len(score.onsets_s)
        text = (
            f"{count or 'No'} breach{'es' * (count != 1)} of {self.limit_m:g} m in {score.hours:.1f} h, "
            f"judged from minute {self.from_s / 60:.0f} on. The least gap was {self.least_gap_m:.2f} m."
        )
        if count >= FEW_BREACHES:
            return text
        doubt = "That is too few to choose by" if count else "Only false alerts can be counted"
        return f"{text} {doubt}: try a longer record, or a limit nearer the gap at rest."


def tune(record: Record, site: Site, workers: Workers, report: Report, limit_m: float | None = None) -> Tuning:
    """Watch the record with `hybrid`, then score each rule; at the site's limit unless another is given. Blocks."""
    if limit_m is not None:
        site = with_limit(site, limit_m)
    evidence = gather_evidence(record, site, workers, report)
    from_s = max(float(evidence.risk["time"][0]), SETTLING_S if record.duration_s >= 2 * SETTLING_S - 1 else 0.0)
    judged = evidence.gap[(evidence.time >= from_s) & np.isfinite(evidence.gap)]
    if len(judged) < 2:
        raise InputError(f"{record.name}: the gap is unknown from {from_s:.0f} s on, where the judging starts")
    breaches = Breaches(evidence.time, evidence.gap, site.gap.limit_m, from_s=from_s)
    return Tuning(site.gap.limit_m, from_s, float(judged.min()), compare_rules(site, evidence, breaches))


def with_limit(site: Site, limit_m: float) -> Site:
    if not 0 < limit_m < site.gap.at_rest_m:
        raise InputError(f"the limit must be above 0 and under the gap at rest, {site.gap.at_rest_m:g} m: {limit_m:g}")
    return site.model_copy(update={"gap": site.gap.model_copy(update={"limit_m": limit_m})})


def gather_evidence(record: Record, site: Site, workers: Workers, report: Report) -> Evidence:
    if not has_gap(record.samples.channels):
        raise InputError(f"{record.name}: has no gap to tune on; that needs all six motions of both vessels")
    forecaster = make_forecaster(HYBRID, site, record, workers)
    parts = []
    for results in watch_through(record, site, forecaster, workers, report):
        mean = results.forecasts["mean"]
        paths = published_index(site, mean[..., : len(PAIR)]), mean[..., forecaster.channels.index(GAP)]
        gap = results.samples.column(GAP).copy()
        parts.append((results.samples.time, gap, results.risk, *map(published_figures, paths)))
    evidence = Evidence(*map(np.concatenate, zip(*parts, strict=True)))
    if not len(evidence.risk):
        raise InputError(f"{record.name}: too short or too broken; a forecast needs about 200 s of unbroken data")
    return evidence


def compare_rules(site: Site, evidence: Evidence, breaches: Breaches) -> list[Trial]:
    trials = []
    for factor in ODDS_FACTORS:
        chances = {name: _shifted(getattr(site.alarms, name), factor) for name in ("caution_chance", "action_chance")}
        score = score_settings(site.alarms.model_copy(update=chances), evidence.risk, breaches)
        caution, action = chances.values()
        setting = f"caution {100 * caution:.3g}%, warning {100 * action:.3g}%"
        trials.append(Trial(FORECAST, setting, score, factor == 1, caution, action))
    for share in THRESHOLD_SHARES:
        level_m = round(site.gap.limit_m + share * (site.gap.at_rest_m - site.gap.limit_m), 2)
        stood = while_under(site, evidence.time, evidence.gap, level_m)
        trials.append(Trial(THRESHOLD, f"gap under {level_m:.2f} m", breaches.score(stood, stood), threshold_m=level_m))
    for setting, figures in (("on its own index", evidence.index_figures), ("on the true gap", evidence.gap_figures)):
        trials.append(Trial(PUBLISHED, setting, breaches.score(*published_rule(site, evidence.risk["time"], figures))))
    return trials


def score_settings(settings: Alarms, risk: Array, breaches: Breaches) -> AlarmScore:
    """By the watch's own rule."""
    changes = GapRule(settings).watch(risk)
    return breaches.score(alarm_intervals(changes, "gap_caution"), alarm_intervals(changes, "gap_action"))


def _shifted(chance: float, odds_factor: float) -> float:
    """Rounded, so that a site file can hold exactly what was tried."""
    if odds_factor == 1:
        return chance
    odds = odds_factor * chance / (1 - chance)
    return min(0.99, max(0.01, round(odds / (1 + odds), 2)))
