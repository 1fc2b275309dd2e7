"""Breaches warned of, against false alerts: the better rule lies further up and to the left."""

import numpy as np

from console.views.plots.sheet import Axis, Colour, Plot, Series, Sheet, Style
from engine.analysis.tuning import FORECAST, PUBLISHED, THRESHOLD, Trial, Tuning

RATE_TICKS = (0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 100, 200)
ABOUT = "Each mark is one setting of a rule. The better one lies further up and to the left"


def trade_off(tuning: Tuning, lead_s: float) -> Sheet:
    def series(name: str, colour: Colour, trials: list[Trial], style: Style) -> Series:
        points = np.array([(trial.score.figures()["false_per_hour"], trial.score.warned(lead_s)) for trial in trials])
        rate, warned = points[np.isfinite(points).all(axis=1)].T
        return Series(name, colour, rate, warned, style)

    site = series("", "instrument", [tuning.site_trial], "ring")
    if not len(site.x):
        return Sheet(note="No breach, so there is no trade-off to draw")
    lines = [
        series(rule, colour, [trial for trial in tuning.trials if trial.rule == rule], "marked")
        for rule, colour in ((FORECAST, "instrument"), (THRESHOLD, "text"))
    ]
    published = [series(trial.setting, "muted", [trial], "ring") for trial in tuning.trials if trial.rule == PUBLISHED]
    widest = max(each.x.max(initial=4.0) for each in lines + published)
    rates = Axis("False alerts an hour", span=(-0.001 * widest, 1.25 * widest), ticks=RATE_TICKS, root=True)
    shares = Axis(f"Warned {lead_s:g} s ahead", "%", 100, span=(-0.12, 1.08))
    keys = [(line.name, line.colour, line.style) for line in lines]
    keys += [("The site's setting", site.colour, "ring"), (PUBLISHED, "muted", "ring")]
    return Sheet([Plot(rates, shares, [*lines, *published, site])], keys=keys, about=ABOUT)
