"""Significant amplitudes across all the records, and full load against ballast."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from console.views.analysis.motion_views import columns_for
from console.views.analysis.selection import Selection, Shown
from console.views.plots.sheet import FAINT, Axis, Plot, Series, Sheet
from engine.analysis.loadings import LOADINGS, matched_cases
from engine.samples import DOFS, FLNG

MEASURES = {"2σ": "significant", "Top third": "highest_third"}
NO_CONDITIONS = (
    "Add a folder whose conditions.csv gives each record's loading and weather. A full record is set beside the "
    "ballast record of the same weather."
)


def amplitudes(chosen: Selection) -> Sheet:
    names = chosen.present(chosen.channels)
    labels = [each.loading.condition if each.loading else each.name.partition(".")[0] for each in chosen.records]
    if len(set(labels)) < len(labels):
        labels = [each.name for each in chosen.records]
    return _bars(chosen, names, labels, {"": chosen.records})


def loadings(chosen: Selection) -> Sheet:
    cases = matched_cases([each.loading for each in chosen.records])
    if not cases:
        return Sheet(note=NO_CONDITIONS)
    groups = {loading: [chosen.records[case[place]] for case in cases] for place, loading in enumerate(LOADINGS)}
    pairs = zip(*groups.values(), strict=True)
    labels = ["/".join(each.loading.condition for each in pair if each.loading) for pair in pairs]
    return _bars(chosen, chosen.present(chosen.channels), labels, groups)


def _bars(chosen: Selection, names: Sequence[str], labels: list[str], groups: Mapping[str, Sequence[Shown]]) -> Sheet:
    measure, width, plots = chosen.options["amplitude"], 0.76 / len(groups), []
    for name in names:
        bars = []
        for place, (title, records) in enumerate(groups.items()):
            heights = np.array([_amplitude(chosen, each, name, MEASURES[measure]) for each in records])
            along = np.arange(len(records)) + (place - (len(groups) - 1) / 2) * width
            bars.append(Series(title or measure, (0, FAINT)[place], along, heights, "bars", width=0.92 * width))
        if any(np.isfinite(bar.y).any() for bar in bars):
            plots.append(Plot(Axis(names=labels), chosen.axis(name, from_zero=True), bars))
    if not plots:
        return Sheet(note="These records have no amplitude in those channels. Choose other channels.")
    title = f"Significant amplitude ({measure.lower()})"
    keys = [
        (", ".join(filter(None, (title, group))), bar.colour, bar.style)
        for group, bar in zip(groups, bars, strict=True)
    ]
    note = "All the records in the list, ticked or not. One with no bar lacks the channel, or has too few cycles."
    if set(names) & set(FLNG) and chosen.present(DOFS):
        note += " A record of one body is taken to be the FLNG's."
    return Sheet(plots, columns_for(plots), keys=keys, note=note)


def _amplitude(chosen: Selection, record: Shown, name: str, figure: str) -> float:
    """The FLNG alone, in a record with no prefix, stands beside the FLNG of a pair."""
    figures = record.studied.figures
    if name in FLNG and name not in figures:
        return figures.get(DOFS[FLNG.index(name)], {}).get(figure, math.nan)
    return figures[name][figure] if any(record is each for each in chosen.alike(name)) else math.nan
