"""The section on the fenders, hawsers and loading arms."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.alarms.gauges import ARMS, Gauge
from engine.analysis.reports import style, words
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.analysis.reports.operation import spans
from engine.analysis.reports.operation.findings import Findings
from engine.analysis.reports.operation.motions import draw_limit
from engine.analysis.reports.operation.tally import COUNTED_IN
from engine.analysis.reports.trace import Extreme
from engine.catalogue import Priority
from engine.clearance.mooring import Mooring
from engine.site import Site
from engine.site.limits import AXES, STAGES

ESTIMATES = (
    "Fender and hawser loads are estimates from the vessels' poses and the site's geometry, not measurements. Each "
    "counts only while it was in service, and in the phases in which its alarm is on."
)
WAYS = {Gauge.ALONG: ("aft", "forward"), Gauge.ACROSS: ("closing", "opening"), Gauge.UP: ("down", "up")}
LABELS = {
    Gauge.FENDERS: "The most compressed fender (estimate)",
    Gauge.HAWSERS: "The most loaded hawser (estimate)",
    Gauge.ALONG: "Along; forward is positive",
    Gauge.ACROSS: "Across; opening is positive",
    Gauge.UP: "Up",
}
STAGE_LOOKS = (
    {"color": style.PRIORITY_COLOURS[Priority.WARNING], "linestyle": ":"},
    style.LIMIT_LOOK,
    {"color": style.LIMIT, "linestyle": "-"},
)


class Peak(NamedTuple):
    gauge: Gauge
    name: str
    extreme: Extreme
    limit: float  # as it then was; NaN if none was set

    @property
    def use(self) -> float:
        return self.extreme.value / self.limit


def _arm_limit(gauge: Gauge, level: int, end: int, site: Site) -> float | None:
    envelope = site.arms.envelopes[level]
    return getattr(envelope, AXES[ARMS.index(gauge)])[end] if envelope else None


def _limit(gauge: Gauge, site: Site) -> float | None:
    return site.fenders.limit_m if gauge is Gauge.FENDERS else site.carrier.hawsers.limit_kn


def peaks(found: Findings) -> Iterator[Peak]:
    """Of each fender and hawser, and of the manifold each way."""
    course, series = found.course, found.tally.series
    sites = [setting.site for _, setting in course.settings]
    counts = max(len(site.fenders.x_m) for site in sites), max(len(site.carrier.hawsers.lines) for site in sites)
    for gauge, kind, count in zip((Gauge.FENDERS, Gauge.HAWSERS), ("Fender", "Hawser"), counts, strict=True):
        for part in range(count):
            most = series[gauge, part].most
            yield Peak(gauge, f"{kind} {part + 1}", most, _limit(gauge, course.setting(most.time_s).site) or math.nan)
    for gauge in ARMS:
        for end, (value, time_s) in enumerate((series[gauge].least, series[gauge].most)):
            stages = (_arm_limit(gauge, level, end, course.setting(time_s).site) for level in range(len(STAGES)))
            travel = Extreme(float(np.maximum(value if end else -value, 0)), time_s)
            yield Peak(gauge, f"Manifold, {WAYS[gauge][end]}", travel, abs(next(filter(None, stages), math.nan)))


def loads_section(found: Findings) -> Section:
    series = found.tally.series
    if not series[Gauge.FENDERS].count + series[Gauge.HAWSERS].count + series[Gauge.ALONG].count:
        return Section("Fenders, hawsers and arms", [])
    header = "Part", "Peak", "Limit", "Of its limit", f"When, {found.clock}", "Estimated load"
    caption = "Peaks against the limits then in force: compression, tension, and travel against the arms' first stage."
    blocks: list[Block] = [
        Paragraph(ESTIMATES),
        _loads(found),
        *(Paragraph(text) for text in [height_unknown(found)] if text),
        _travel(found),
        Table(caption, header, [_row(found, peak) for peak in peaks(found)], "lrrrrr"),
    ]
    return Section("Fenders, hawsers and arms", blocks)


def _panels(found: Findings, gauges: Sequence[Gauge], keys: Mapping[str, Artist]) -> tuple[Figure, dict[Gauge, Axes]]:
    """Returns the panels that have something in them."""
    figure, panels = found.time_panels(len(gauges), 0.8, keys, margins_in=(0.56, 0.22, 0.22))
    drawn = {}
    for axes, gauge in zip(panels, gauges, strict=True):
        style.name_panel(axes, LABELS[gauge])
        if found.tally.series[gauge].count:
            style.draw_trace(axes, found.tally.series[gauge])
            drawn[gauge] = axes
        else:
            style.say_empty(axes, words.UNKNOWN if _was_in_use(found, gauge) else "never in use")
    return figure, drawn


def _was_in_use(found: Findings, gauge: Gauge) -> bool:
    return len(found.course.watched(COUNTED_IN[gauge])) > 0


def _loads(found: Findings) -> Plot:
    figure, drawn = _panels(found, (Gauge.FENDERS, Gauge.HAWSERS), {"Limit": style.line_key(**style.LIMIT_LOOK)})
    for gauge, axes in drawn.items():
        draw_limit(axes, found.course, partial(_limit, gauge))
        axes.set(ylabel="Compression, m" if gauge is Gauge.FENDERS else "Tension, kN", ylim=(0, None))
    return Plot("The estimated loads against their limits.", figure)


def _travel(found: Findings) -> Plot:
    names = (words.capital(stage.replace("pre_", "pre-").replace("_", " ")) for stage in STAGES)
    keys = {name: style.line_key(**look) for name, look in zip(names, STAGE_LOOKS, strict=True)}
    figure, drawn = _panels(found, ARMS, keys)
    for (gauge, axes), (level, look), end in product(drawn.items(), enumerate(STAGE_LOOKS), range(2)):
        draw_limit(axes, found.course, partial(_arm_limit, gauge, level, end), **look)
        axes.set_ylabel("Travel, m")
    return Plot("The manifold's travel from its place at rest, against the loading arms' stages.", figure)


def _row(found: Findings, peak: Peak) -> tuple[str, ...]:
    (value, time_s), site = peak.extreme, found.course.setting(peak.extreme.time_s).site
    digits, unit = (0, "kN") if peak.gauge is Gauge.HAWSERS else (2, "m")
    limit = words.fixed(peak.limit, digits, unit, "none set")
    if math.isnan(value):
        is_unknown = peak.gauge in ARMS and _was_in_use(found, peak.gauge)
        return peak.name, words.UNKNOWN if is_unknown else "not in use", limit, words.NONE, words.NONE, ""
    load = ""
    if peak.gauge is Gauge.FENDERS:
        load = words.fixed(float(Mooring(site).fender_reactions(np.array(site.fenders.diameter_m - value))), 0, "kN")
    elif peak.gauge is Gauge.HAWSERS and (breaking_kn := site.carrier.hawsers.breaking_load_kn):
        load = f"{words.percent(value / breaking_kn)} of breaking"
    when = found.moment(time_s) if value else words.NONE
    return peak.name, words.fixed(value, digits, unit), limit, words.percent(peak.use), when, load


def height_unknown(found: Findings) -> str:
    known, connected = found.tally.known, found.course.watched(COUNTED_IN[Gauge.UP])
    unknown_s = spans.total(spans.without(spans.within(connected, known["all"]), known["height"]))
    if not found.tally.is_pair or unknown_s < 5:
        return ""
    return (
        f"For {words.duration(unknown_s)} neither GNSS nor drafts gave the vessels' slow height, so the manifold's "
        "travel up and down is unknown for that time."
    )
