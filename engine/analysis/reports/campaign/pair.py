"""The sections on two vessels side by side: their relative motion, and the gap's extremes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.analysis.campaign.outcome import Analysed, Campaign
from engine.analysis.extremes import ASSUMPTIONS, GapExtremes
from engine.analysis.reports import style, words
from engine.analysis.reports.campaign import selection
from engine.analysis.reports.campaign.motions import draw_channel
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.samples import GAP, has_two_vessels

MOST_DRAWN = 3
PLANAR = ("relative_surge_m", "relative_sway_m", "relative_yaw_deg")


def with_gap(campaign: Campaign) -> list[tuple[Analysed, GapExtremes]]:
    return [(record, record.extremes) for record in campaign.records if record.extremes]


def without_gap(campaign: Campaign) -> str:
    names = [record.label for record in campaign.records if has_two_vessels(record.motions) and not record.extremes]
    return (
        f"The gap is unknown in {words.shortened(words.listed(names), 200)}: it needs all six motions of both vessels, "
        "and an imported file's site, scale, axes and zero to be settled."
    ) * bool(names)


def _closest(campaign: Campaign, most: int) -> list[tuple[Analysed, GapExtremes]]:
    tests = with_gap(campaign)
    return [tests[place] for place in sorted(np.argsort([gap.least_m for _, gap in tests])[:most])]


def relative_section(campaign: Campaign) -> Section:
    records = [record for record, _ in _closest(campaign, MOST_DRAWN)]
    if not records:
        return Section("Relative motion", [])
    text = (
        "The carrier's motion is taken in the level frame that turns with the FLNG, so the pair's common swing about "
        "the turret is no relative motion."
    )
    text += " The tests with the least gaps are drawn." * (len(records) < len(with_gap(campaign)))
    return Section("Relative motion", [Paragraph(text), _histories(records), _scatter(records)])


def _histories(records: Sequence[Analysed]) -> Plot:
    colours, names = list(zip(records, style.SERIES, strict=False)), (*PLANAR, GAP)
    keys = {
        name: style.line_key(color=each) for name, each in zip(selection.labels(records), style.SERIES, strict=False)
    }
    simulated, margins = selection.any_simulated(records), (0.47, 0.22, 0.2)
    figure, panels = style.panels(
        len(names),
        1,
        0.62,
        simulated,
        x_label="Time into the test part, s",
        keys=keys,
        margins_in=margins,
        shared_x=True,
    )
    for axes, name in zip(panels, names, strict=True):
        for record, colour in colours:
            channel = record.excerpt[name]
            draw_channel(axes, replace(channel, time=channel.time - channel.time[0]), color=colour)
        axes.set_xlim(0, max(np.ptp(record.excerpt[name].time) for record in records))
        style.name_panel(axes, words.title_of(name))
    return Plot("Relative surge, sway and yaw, and the gap.", figure)


def _scatter(records: Sequence[Analysed]) -> Plot:
    simulated, margins = selection.any_simulated(records), (0.56, 0.22, 0.2)
    figure, panels = style.panels(
        len(records), 3, 1.4, simulated, x_label=words.title_of(PLANAR[0]), margins_in=margins
    )
    for axes, record, colour in zip(panels, records, style.SERIES, strict=False):
        surge, sway = (record.overview[name].values for name in PLANAR[:2])
        style.draw_dots(axes, surge, sway, colour)
        axes.set_ylabel(words.title_of(PLANAR[1]))
        style.name_panel(axes, selection.labels([record])[0])
    ranges = np.array([(axes.get_xlim(), axes.get_ylim()) for axes in panels])
    for axes in panels:
        axes.set(xlim=(ranges[:, 0].min(), ranges[:, 0].max()), ylim=(ranges[:, 1].min(), ranges[:, 1].max()))
    return Plot("The carrier's place relative to the FLNG, at even steps through each whole test.", figure)


def extremes_section(campaign: Campaign) -> Section:
    blocks: list[Block] = [Paragraph(text) for text in [without_gap(campaign)] if text]
    if tests := with_gap(campaign):
        header = "Test", "Mean, m", "σ, m", "Least, m", "At, s", "Where", "Limit, m", "Breaches", "Time past it"
        caption = "The gap. Dips under the limit that are less than 30 s apart are one breach."
        table = Table(caption, (*header, "Least in 3 h, m (95%)"), [_row(*test) for test in tests], "lrrrrlr")
        blocks += [table, _exceedance(_closest(campaign, selection.MOST_OVERLAID)), Paragraph(ASSUMPTIONS, small=True)]
    return Section("The gap's extremes", blocks)


def _row(record: Analysed, gap: GapExtremes) -> tuple[str, ...]:
    fitted = words.UNKNOWN
    if tail := gap.tail:
        fitted = f"{words.fixed(tail.most_probable_m)} ({' to '.join(map(words.fixed, tail.interval_m))})"
    least = *map(words.fixed, (gap.mean_m, gap.std_m, gap.least_m)), words.fixed(gap.least_at_s, 0), gap.least_where
    past = words.fixed(gap.limit_m), str(len(gap.breaches)), words.duration(gap.past_limit_s)
    return record.label, *least, *past, fitted


def _exceedance(tests: Sequence[tuple[Analysed, GapExtremes]]) -> Plot:
    looks: list[style.Look] = [
        style.series_look(number) | {"linestyle": "", "markersize": 2.2} for number in range(len(tests))
    ]
    records = [record for record, _ in tests]
    keys = {name: style.line_key(**look) for name, look in zip(selection.labels(records), looks, strict=True)}
    keys |= {"Fitted tail": style.line_key(color=style.MUTED), "Limit": style.line_key(**style.LIMIT_LOOK)}
    figure, (axes,) = style.panels(1, 1, 1.9, selection.any_simulated(records), x_label="Gap, m", keys=keys)
    rates = [1 / 3, 10.0]
    for (_, gap), look in zip(tests, looks, strict=True):
        minima, per_hour = gap.observed_rates()
        some = np.unique(np.geomspace(1, len(minima), 100).round().astype(int)) - 1 if len(minima) else []
        axes.plot(minima[some], np.log10(per_hour[some]), **look)
        rates += list(per_hour[some])
        if tail := gap.tail:
            levels = np.linspace(min(tail.most_probable_m, minima[0]), tail.threshold_m, 60)
            axes.plot(levels, np.log10(tail.rate_per_hour(levels).clip(min=1e-9)), color=look["color"], linewidth=0.8)
        axes.axvline(gap.limit_m, **style.LIMIT_LOOK)
    style.decades(axes, math.log10(min(rates)) - 0.3, math.log10(max(rates)) + 0.2)
    axes.set_ylabel("Minima under it, 1/h")
    return Plot("How often the gap's minima fell under each level.", figure)
