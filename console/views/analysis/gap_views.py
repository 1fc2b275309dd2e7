"""The gap beside the published index, and the gap's extremes."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from console.views.analysis.motion_views import NO_PAIR, in_time
from console.views.analysis.selection import Selection
from console.views.plots.sheet import FAINT, TIME, Axis, Colour, Plot, Series, Sheet, Style
from engine.analysis.extremes import ASSUMPTIONS, STORM_S
from engine.samples import GAP

INDEX_NOTE = (
    "The index reads one direction of relative yaw as opening, ignores roll, and takes the pair's common swing for "
    "relative motion. Gapwatch never alarms on it."
)
INDEX_TIPS = {
    "RMS error": "The root of the mean square of the index less the gap",
    "Mean error": "The mean of the index less the gap; positive if it reads too wide",
    "Most too wide": "The most by which the index read wider than the gap",
    "Missed": "The gap was past its limit, and the index was not",
    "False": "The index was past the limit, and the gap was not",
}
EXTREME_TIPS = {
    "Least": "The narrowest gap in the record",
    "At": "When the gap was narrowest",
    "Mean": "Of the gap",
    "Std dev": "The gap's standard deviation",
    "3 h least": "The most probable least gap in three hours at full scale",
    **dict.fromkeys(("From", "To"), "The interval of the least gap in three hours, nominally 95%"),
    "Breaches": "Of the gap averaged over 0.8 s; dips within 30 s of each other are one. Both are at full scale",
    "Past": "The time that the gap was past its limit",
    "Shape": "Of the Weibull tail. A Gaussian gap has 2; less is a longer tail",
}


def gap_and_index(chosen: Selection) -> Sheet:
    compared = [(each, each.studied.index, each.studied.index_envelope) for each in chosen.records]
    (unit, length), seconds, lines, rows = chosen.units.length, chosen.units.time.factor, [], []
    for each, index, envelope in compared:
        if index is not None and envelope is not None:
            lines.append(Series.in_time(each.title, each.colour if len(compared) > 1 else FAINT, envelope))
            sizes = {"RMS error": index.rms_error_m, "Mean error": index.bias_m, "Most too wide": index.worst_excess_m}
            times = {"Missed, s": index.missed_s * seconds, "False, s": index.false_s * seconds}
            rows.append(
                {"Record": each.title, **{f"{key}, {unit}": size * length for key, size in sizes.items()}, **times}
            )
    if not rows:
        return Sheet(note=NO_PAIR)
    gap = replace(in_time(chosen, [GAP])[0], levels=_limits(chosen))
    if len(compared) > 1:
        plots, keys = [gap, replace(gap, y=replace(gap.y, title="Published index"), series=lines)], chosen.keys()
    else:
        plots = [replace(gap, series=[replace(lines[0], name="Published index"), *gap.series])]
        keys = [*chosen.keys(), ("Published index", FAINT, "line")]
    return Sheet(plots, 1, TIME, keys, pd.DataFrame(rows), INDEX_TIPS, INDEX_NOTE)


def gap_extremes(chosen: Selection) -> Sheet:
    (unit, length), seconds = chosen.units.length, chosen.units.time.factor
    series, rows, doubts = [], [], []
    for each in chosen.records:
        if (found := each.studied.extremes) is None:
            continue
        minima_m, per_hour = found.observed_rates()
        series.append(Series(each.title, each.colour, minima_m, per_hour, "dots"))
        likeliest = low = high = shape = math.nan
        if (tail := found.tail) is not None:
            likeliest, (low, high), shape = tail.most_probable_m, tail.interval_m, tail.shape
            along = np.linspace(min(likeliest, found.least_m), tail.threshold_m, 80)
            series.append(Series(f"{each.title}, fitted tail", each.colour, along, tail.rate_per_hour(along)))
        if found.outdoes_tail:
            doubts.append(f"{each.name} is shorter than three hours, and has already gone lower than its estimate.")
        elif tail is None:
            doubts.append(f"{each.name} has too few deep minima for a fit.")
        rows.append(
            {
                "Record": each.title,
                "Least where": found.least_where,
                f"Least, {unit}": found.least_m * length,
                "At, s": found.least_at_s * seconds,
                f"Mean, {unit}": found.mean_m * length,
                f"Std dev, {unit}": found.std_m * length,
                "Breaches": len(found.breaches),
                "Past, s": found.past_limit_s * seconds,
                f"3 h least, {unit}": likeliest * length,
                f"From, {unit}": low * length,
                f"To, {unit}": high * length,
                "Shape": shape,
            }
        )
    if not rows:
        return Sheet(note=NO_PAIR)
    heights = np.array([0.5 * 3600 / STORM_S, max([1.0, *(each.y.max() for each in series if len(each.y))])])
    limits = [Series(name, "muted", np.full(2, limit), heights, "dashed") for name, limit in _limits(chosen)]
    rates = Axis("Minima this low or lower", "per full-scale hour", log=True)
    plot = Plot(Axis("Gap", unit, length), rates, limits + series, [("once in 3 h", 3600 / STORM_S)])
    keys: list[tuple[str, Colour, Style]] = [
        *chosen.keys("dots"),
        ("Fitted tail", series[0].colour if len(rows) == 1 else "muted", "line"),
    ]
    keys += [(limit.name.capitalize(), limit.colour, limit.style) for limit in limits]
    return Sheet([plot], keys=keys, table=pd.DataFrame(rows), tips=EXTREME_TIPS, note=" ".join([*doubts, ASSUMPTIONS]))


def _limits(chosen: Selection) -> list[tuple[str, float]]:
    unit, factor = chosen.units.length
    limits = sorted({each.studied.site.gap.limit_m for each in chosen.having(GAP)})
    return [(f"limit {limit * factor:.3g} {unit}", limit) for limit in limits]
