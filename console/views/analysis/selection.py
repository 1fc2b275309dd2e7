"""What the engineer has chosen to look at, as every view is given it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from console import wording
from console.views.analysis.shelf import Entry
from console.views.plots.sheet import Axis, Colour, Sheet, Style
from engine.samples import CARRIER, DOFS, FLNG, GAP, PAIR, RELATIVE, WAVE

if TYPE_CHECKING:
    from engine.analysis.loadings import Loading
    from engine.analysis.scale_units import Unit, Units
    from engine.analysis.studied import Scatter, Studied

OURS = (*PAIR, *DOFS, *RELATIVE, GAP, WAVE)
BOTH = "Both vessels"
PAGE = 12  # plots on one sheet


class Shown(NamedTuple):
    title: str
    name: str
    colour: int
    studied: Studied
    loading: Loading | None
    scatters: dict[tuple[str, str], Scatter]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> list[Shown]:
        return [cls(e.title, e.name, e.colour or 0, e.studied, e.loading, e.scatters) for e in entries if e.studied]


@dataclass(frozen=True)
class Selection:
    records: Sequence[Shown]  # those that the view is about; at least one
    channels: Sequence[str]
    units: Units
    options: dict[str, str]
    models: list[str]

    def having(self, channel: str) -> Iterator[Shown]:
        return (record for record in self.records if channel in record.studied.channels)

    def present(self, channels: Sequence[str]) -> list[str]:
        return [channel for channel in channels if any(self.having(channel))]

    def unit(self, channel: str) -> Unit:
        return self.units.of(next(self.having(channel)).studied.channels[channel])

    def alike(self, channel: str) -> list[Shown]:
        """Those that can share an axis: two files may use one name for different things."""
        unit = self.unit(channel)
        return [each for each in self.having(channel) if self.units.of(each.studied.channels[channel]) == unit]

    def axis(self, channel: str, from_zero: bool = False) -> Axis:
        return Axis(title_of(channel), *self.unit(channel), from_zero=from_zero)

    def time_axis(self) -> Axis:
        times = [record.studied.record.samples.time for record in self.records]
        span = float(min(time[0] for time in times)), float(max(time[-1] for time in times))
        return Axis("Time", *self.units.time, span=span)

    def keys(self, style: Style = "line") -> list[tuple[str, Colour, Style]]:
        return [(record.title, record.colour, style) for record in self.records]

    def undrawn(self, sheet: Sheet) -> str:
        drawn = {series.name for plot in sheet.plots for series in plot.series}
        names = [each.name for each in self.records if each.title not in drawn]
        return f"Nothing to draw here for {', '.join(names)}." if names else ""

    def left_out(self) -> str:
        """Said under every plot, since a sample that is left out might have been the extreme."""
        names = [each.name for each in self.records if any(channel.wild for channel in each.studied.channels.values())]
        listed = ", ".join(names[:3]) + " and others" * (len(names) > 3)
        return f"Wild samples are left out of {listed}; Statistics counts them." if names else ""

    def caption(self, named: bool) -> str:
        """The site and the scale, and whether any of it is simulated; `named` lists the records."""
        records = [each.studied.record for each in self.records]
        sites = " and ".join(dict.fromkeys(each.studied.site.name for each in self.records))
        files = " and ".join(dict.fromkeys(wording.scale(record.scale) for record in records))
        simulated = sum(record.simulated for record in records)
        label = "SIMULATED" if simulated == len(records) else f"{simulated} of {len(records)} SIMULATED"
        parts = [label] * bool(simulated) + [", ".join(each.name for each in self.records)] * named
        shown = wording.scale(self.units.scale)
        return "  ·  ".join([*parts, sites, shown if shown == files else f"recorded at {files}, shown at {shown}"])


def title_of(channel: str) -> str:
    return wording.channel_title(channel) if channel in OURS else channel


def channel_groups(records: Sequence[Shown]) -> dict[str, list[str]]:
    """What can be chosen: groups, then each channel alone."""
    names = list(dict.fromkeys(name for record in records for name in record.studied.channels))
    rest = [name for name in names if name == WAVE or name not in OURS]
    groups: dict[str, Sequence[str]] = {}
    if set(names) & set(FLNG) and set(names) & set(CARRIER):
        groups[BOTH] = PAIR
    groups |= {"FLNG": FLNG, "Carrier": CARRIER, "One body": DOFS, "Relative motions": RELATIVE}
    for start in range(0, len(rest) * (len(rest) > 1), PAGE):
        groups["Other channels" + f", {start // PAGE + 1}" * (len(rest) > PAGE)] = rest[start : start + PAGE]
    found = {title: kept for title, group in groups.items() if (kept := [name for name in group if name in names])}
    for name in sorted(names, key=lambda name: OURS.index(name) if name in OURS else len(OURS)):
        found[title_of(name) + " (column)" * (title_of(name) in found)] = [name]
    return found
