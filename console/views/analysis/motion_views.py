"""The views of each channel: in time, in frequency and in distribution."""

from collections.abc import Sequence

import numpy as np

from console.views.analysis.selection import Selection, title_of
from console.views.analysis.shelf import SCATTERED
from console.views.analysis.tables import SPECTRA_TIPS, STATISTICS_TIPS, spectra_rows, statistics_rows
from console.views.plots.sheet import FREQUENCY, TIME, Axis, Plot, Series, Sheet, Style
from engine.analysis.spectra import WAVE_BAND_HZ
from engine.samples import PAIR, RELATIVE

NO_PAIR = "None of these records has a gap. That needs all six motions of both vessels, and settled import choices."
IN_PLANE = (RELATIVE[0], RELATIVE[1], RELATIVE[5])
RELATIVE_NOTE = (
    "The carrier's motion in the level frame that turns with the FLNG, so their common swing does not count."
)


def histories(chosen: Selection) -> Sheet:
    names = chosen.present(chosen.channels)
    return Sheet(in_time(chosen, down_the_columns(names)), 1 + (len(names) > 6), TIME, chosen.keys())


def in_time(chosen: Selection, names: Sequence[str]) -> list[Plot]:
    def lines(name: str) -> list[Series]:
        return [Series.in_time(each.title, each.colour, each.studied.envelopes[name]) for each in chosen.alike(name)]

    return [Plot(chosen.time_axis(), chosen.axis(name), lines(name)) for name in names]


def down_the_columns(names: Sequence[str]) -> list[str]:
    """Each vessel in a column of its own."""
    return (
        [name for pair in zip(PAIR[:6], PAIR[6:], strict=True) for name in pair] if tuple(names) == PAIR else [*names]
    )


def columns_for(plots: Sequence[Plot]) -> int:
    return 2 if len(plots) == 4 else 3


def relative_motion(chosen: Selection) -> Sheet:
    if not chosen.present(IN_PLANE):
        return Sheet(note=NO_PAIR)
    return Sheet(in_time(chosen, IN_PLANE), 1, TIME, chosen.keys(), note=RELATIVE_NOTE)


def relative_position(chosen: Selection) -> Sheet:
    if not chosen.present(IN_PLANE):
        return Sheet(note=NO_PAIR)
    plots: list[Plot] = []
    for x, y in SCATTERED:
        dots, outlines = [], []
        for each in chosen.having(x):
            cloud = each.scatters[x, y]
            dots.append(Series(each.title, each.colour, cloud.points[:, 0], cloud.points[:, 1], "dots"))
            outlines.append(Series(f"{each.title}, outline", each.colour, cloud.outline[:, 0], cloud.outline[:, 1]))
        plots.append(Plot(chosen.axis(x), chosen.axis(y), dots + outlines, square=not plots))
    note = f"{RELATIVE_NOTE} The dots are evenly thinned; the outline goes round every sample."
    return Sheet(plots, 2, keys=chosen.keys("dots"), note=note)


def statistics(chosen: Selection) -> Sheet:
    rows = [(each.title, channel) for each in chosen.records for channel in each.studied.channels.values()]
    figures = [figures for each in chosen.records for figures in each.studied.figures.values()]
    return Sheet(table=statistics_rows(chosen.units, rows, figures), tips=STATISTICS_TIPS)


def spectra(chosen: Selection) -> Sheet:
    names, log = chosen.present(chosen.channels), chosen.options["axes"] == "Logarithmic"
    found = [each.studied.spectra[name].frequency_hz for name in names for each in chosen.alike(name)]
    if not any(map(len, found)):
        return Sheet(note="Too few unbroken samples for a spectrum.")
    lowest, highest = min(hz[1] for hz in found if len(hz)), max(hz[-1] for hz in found if len(hz))
    if lowest < WAVE_BAND_HZ[0]:  # it opens on the drift and the waves; zooming out shows the rest
        highest = min(highest, (1.5 if log else 0.6) * WAVE_BAND_HZ[1])
    span = lowest * log, highest
    plots, frequency = [], Axis("Frequency", *chosen.units.frequency, log=log, span=span)
    for name in names:
        records = chosen.alike(name)
        pairs = [(each, each.studied.spectra[name]) for each in records]
        lines = [Series(each.title, each.colour, found.frequency_hz, found.density) for each, found in pairs]
        density = Axis(title_of(name), *chosen.units.density(records[0].studied.channels[name]), log, from_zero=True)
        plots.append(Plot(frequency, density, lines))
    table = spectra_rows(chosen, names) if chosen.options["figures"] == "With figures" else None
    return Sheet(plots, columns_for(plots), FREQUENCY, chosen.keys(), table, SPECTRA_TIPS)


def histograms(chosen: Selection) -> Sheet:
    log, plots = chosen.options["density"] == "Logarithmic", []
    is_filled = len(chosen.records) == 1 and not log
    for name in chosen.present(chosen.channels):
        (unit, factor), bars, curves = chosen.unit(name), [], []
        for each in chosen.alike(name):
            if (found := each.studied.histograms[name]) is None:
                continue
            edges, along = found.edges, np.linspace(found.edges[0], found.edges[-1], 120)
            middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
            style: Style = "area" if is_filled else "steps"
            bars.append(Series(each.title, each.colour, middles, found.density, style, width=width))
            gaussian = along, found.gaussian(along)
            curves.append(Series(f"{each.title}, Gaussian", each.colour, *gaussian, "line" if is_filled else "dashed"))
        density = Axis(title_of(name), f"density per {unit or 'unit'}", 1 / factor, log, from_zero=True)
        plots.append(Plot(chosen.axis(name), density, bars + curves))
    keys, name = chosen.keys("area" if is_filled else "line"), "Gaussian of the same mean and variance"
    keys.append((name, keys[0][1], "line") if is_filled else (name, "muted", "dashed"))
    return Sheet(plots, columns_for(plots), keys=keys)
