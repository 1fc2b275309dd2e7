"""The sections on the timeline, the gap and the motions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from engine.alarms.annunciator import STAGES
from engine.analysis.reports import style, words
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.analysis.reports.operation.course import Course
from engine.analysis.reports.operation.findings import MOST_ROWS, Findings
from engine.analysis.reports.operation.risings import standing_spans
from engine.analysis.reports.operation.tally import DISTANCE
from engine.catalogue import ALARMS, Phase, Priority
from engine.samples import DOFS, GAP, RELATIVE
from engine.site import Site


def timeline_section(found: Findings) -> Section:
    course, phases = found.course, found.course.phases()
    shown = [phase for phase in Phase if course.recorded_by and any(each is phase for *_, each in phases)]
    raised = {rising.alarm for rising in found.risings}
    situations = [situation for situation, stages in STAGES.items() if raised & set(stages)]
    lanes = [*map(words.capital, shown), *(f"Alarms: {situation}" for situation in situations)]
    if not lanes:
        return Section("Timeline", [])

    def height(priority: Priority) -> float:  # so that they differ in grey too
        return 0.1 + 0.23 * priority

    priorities = sorted({ALARMS[name].priority for name in raised})
    keys = {each.name.capitalize(): style.area_key(style.PRIORITY_COLOURS[each]) for each in priorities}
    figure, (axes,) = found.time_panels(1, 0.2 * len(lanes) + 0.1, keys, margins_in=(1.1, 0.22, 0.05))
    for lane, phase in enumerate(shown):
        found.bars(axes, course.watched([phase]), (lane - 0.3, 0.6), style.BLUE)
    for lane, situation in enumerate(situations, len(shown)):
        for priority in priorities:
            if names := [name for name in STAGES[situation] if ALARMS[name].priority is priority]:
                place = lane - height(priority) / 2, height(priority)
                found.bars(axes, standing_spans(course, names), place, style.PRIORITY_COLOURS[priority])
    axes.set_yticks(range(len(lanes)), lanes)
    axes.set_ylim(len(lanes) - 0.4, -0.6)
    caption = "The phases, and when alarms stood." if shown else "When alarms stood."
    blocks: list[Block] = [
        Plot(caption + " A taller bar is a higher priority; a brief one is widened to show." * bool(raised), figure)
    ]
    if shown:
        rows = [(words.capital(phase), *map(found.moment, (a, b)), words.duration(b - a)) for a, b, phase in phases]
        header = "Phase", f"From, {found.clock}", f"To, {found.clock}", "Lasted"
        caption = "Phases, as the operator set them." + words.only_some(MOST_ROWS, len(rows), "the first")
        blocks.append(Table(caption, header, rows[:MOST_ROWS], "lr"))
    return Section("Timeline", blocks)


def draw_limit(axes: Axes, course: Course, limit: Callable[[Site], float | None], **look: Any) -> None:
    """As it was at each moment."""
    points = [(time_s, limit(setting.site)) for *ends, setting in course.periods() for time_s in ends]
    time, values = np.array(points, float).T
    axes.plot(time, values, **(style.LIMIT_LOOK | look))


def gap_section(found: Findings) -> Section:
    tally, least = found.tally, found.tally.gap.least
    shown = {name: label for name, label in ((GAP, "Gap, m"), (DISTANCE, "Distance, m")) if tally.series[name].count}
    if not shown:
        return Section("The gap", [])
    mark: style.Look = {"marker": "o", "linestyle": "", "markersize": 5, "color": style.INK, "markerfacecolor": "none"}
    keys = {"Measured": style.line_key(color=style.BLUE), "Limit": style.line_key(**style.LIMIT_LOOK)}
    keys[f"Least: {words.fixed(least.value, unit='m')}"] = style.line_key(**mark)
    figure, panels = found.time_panels(len(shown), 2.0 / len(shown) ** 0.7, keys)
    for axes, (name, label) in zip(panels, shown.items(), strict=True):
        style.draw_trace(axes, tally.series[name])
        draw_limit(axes, found.course, lambda site: site.gap.limit_m)
        if tally.series[name].least == least:
            axes.plot(least.time_s, least.value, clip_on=False, **mark)
        axes.set_ylabel(label)
    captions = {
        GAP: "The gap while the carrier lay alongside: the least distance between the hulls' flat sides.",
        DISTANCE: "The distance is that between the hulls' outlines, in approach and departure.",
    }
    caption = (
        " ".join(captions[name] for name in shown) + " Over a long time it is drawn as a band between its extremes."
    )
    return Section("The gap", [Paragraph(least_gap(found)), Plot(caption, figure)])


def least_gap(found: Findings) -> str:
    least = found.tally.gap.least
    limit_m = found.course.setting(least.time_s).site.gap.limit_m
    margin = f"{words.fixed(abs(least.value - limit_m), unit='m')} {'past' if least.value < limit_m else 'clear of'}"
    return (
        f"The least gap was {words.fixed(least.value, unit='m')}, {found.tally.least_where}, at "
        f"{found.at(least.time_s)}. That is {margin} the limit of {words.fixed(limit_m, unit='m')}."
    )


def motions_section(found: Findings) -> Section:
    tally = found.tally
    names = (*tally.motions, *(*RELATIVE, GAP) * tally.is_pair)
    if not any(tally.series[name].count for name in names):
        return Section("Motions", [])
    drawn = sorted(tally.motions, key=lambda name: (DOFS.index("_".join(name.split("_")[-2:])), name))
    columns = 1 + (len(drawn) > 6)
    figure, panels = found.time_panels(len(drawn), 0.62 if len(drawn) > 2 else 1.3, {}, columns, (0.47, 0.22, 0.2))
    for axes, name in zip(panels, drawn, strict=True):
        style.name_panel(axes, words.title_of(name))
        style.draw_trace(axes, tally.series[name])
        if not tally.series[name].count:
            style.say_empty(axes, words.UNKNOWN)
    rows = []
    for name in names:
        each = tally.series[name]
        figures = (words.fixed(value, 3) for value in (each.mean, each.std, 2 * each.std, each.least[0], each.most[0]))
        rows.append((words.title_of(name), *figures))
    when = " while the carrier lay alongside" * bool(found.course.recorded_by)
    header = "Channel", "Mean", "σ", "Significant amplitude, 2σ", "Least", "Most"
    relative = " Relative motion is the carrier's, in the FLNG's frame." * tally.is_pair
    return Section(
        "Motions",
        [
            Plot(f"The motions{when}, at each centre of gravity.", figure),
            Table(f"Statistics of the motions{when}.{relative}", header, rows, "lr"),
        ],
    )
