"""A tuning's figures as text, for the terminal and the window alike."""

import math
from typing import TYPE_CHECKING

from console.wording import UNKNOWN, clock, number, quantity
from engine.samples import GAP

if TYPE_CHECKING:
    from engine.analysis.tuning import Trial

# A figure's heading, its format, and what it means.
FIGURES = {
    "warned_8s": ("Warned\n8 s ahead", "{:.0%}", "Breaches that began after an alert had stood for 8 s"),
    "warned_16s": ("Warned\n16 s ahead", "{:.0%}", "Breaches that began after an alert had stood for 16 s"),
    "median_lead_s": ("Median\nlead", "{:.0f} s", "A breach with no alert counts as 0 s"),
    "false_per_hour": ("False alerts\nan hour", "{:.1f}", "Cautions and warnings with no breach within 32 s"),
    "time_in_alarm": ("Time in\nalarm", "{:.1%}", "With a caution or a warning standing"),
    "action_at_onset": ("Warning\nat onset", "{:.0%}", "Breaches that began while the warning stood"),
    "action_false_per_hour": ("False warnings\nan hour", "{:.2f}", "Warnings with no breach within 32 s"),
}
TRIAL_HEADER = ["Rule", "Setting", *(heading for heading, _, _ in FIGURES.values())]
TRIAL_TIPS = {heading: meaning for heading, _, meaning in FIGURES.values()} | {
    "Setting": "Choose a row to list its leads. A site's chances are under [alarms] in its file"
}
BREACH_TIPS = {
    "Began": "When the gap passed its limit, from the record's start",
    "Least gap": "The narrowest that it became in that breach",
    "Lead": "How long an alert had stood by then",
    "Standing": "The alert that stood as the breach began",
}
BREACH_HEADER = list(BREACH_TIPS)


def trial_cells(trial: "Trial") -> list[str]:
    values = trial.score.figures()
    cells = [UNKNOWN if math.isnan(values[key]) else form.format(values[key]) for key, (_, form, _) in FIGURES.items()]
    return [trial.rule + " (site)" * trial.is_site, trial.setting, *cells]


def breach_cells(trial: "Trial", limit_m: float) -> list[list[str]]:
    score, rows = trial.score, []
    for onset_s, depth_m, lead_s, acted in zip(score.onsets_s, score.depths, score.leads_s, score.acted, strict=True):
        missed = math.isnan(lead_s)
        lead, stage = ("missed", "nothing") if missed else (f"{number(lead_s, 0)} s", "warning" if acted else "caution")
        rows.append([clock(onset_s), quantity(limit_m - depth_m, GAP), lead, stage])
    return rows
