"""The sections on time histories, spectra and distributions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from engine.analysis.campaign.outcome import Analysed, Campaign
from engine.analysis.channels import Channel
from engine.analysis.reports import style, words
from engine.analysis.reports.campaign import selection
from engine.analysis.reports.campaign.selection import Body
from engine.analysis.reports.document import Block, Paragraph, Plot, Section
from engine.samples import DOFS

HIGHEST_HZ, DECADES = 0.2, 8  # of a spectrum that are drawn
MOST_SPECTRA = 4  # figures for the first body


def draw_channel(axes: Axes, channel: Channel, **look: Any) -> None:
    """Rows that are absent leave a hole, as empty ones do."""
    time, values = channel.known
    holes = channel.holes + 1
    axes.plot(np.insert(time, holes, np.nan), np.insert(values, holes, np.nan), linewidth=0.6, **look)


def _present(campaign: Campaign, record: Analysed) -> tuple[list[Body], list[str]]:
    bodies = [body for body in selection.bodies(campaign) if body.dofs([record])]
    return bodies, [dof for dof in DOFS if any(body.channel(record, dof) for body in bodies)]


def histories_section(campaign: Campaign) -> Section:
    records = selection.featured(campaign)
    blocks: list[Block] = [_history(campaign, record) for record in records]
    if len(records) < len(campaign.records):
        which = words.listed([record.label for record in records])
        text = f"Time histories and histograms are drawn for {which}, the tests with the largest motions of their kind."
        blocks.insert(0, Paragraph(f"{text} The tables cover every test."))
    return Section("Time histories", blocks)


def _history(campaign: Campaign, record: Analysed) -> Plot:
    bodies, dofs = _present(campaign, record)
    colours = list(zip(bodies, style.SERIES, strict=False))
    keys = {words.capital(body.name): style.line_key(color=colour) for body, colour in colours if len(bodies) > 1}
    columns = 1 + (len(dofs) > 3)
    figure, panels = style.panels(
        len(dofs), columns, 0.6, record.simulated, x_label="Time, s", keys=keys, shared_x=True
    )
    for axes, dof in zip(by_column(panels, columns), dofs, strict=True):
        for body, colour in colours:
            if name := body.channel(record, dof):
                draw_channel(axes, record.excerpt[name], color=colour)
                first_s, last_s = record.excerpt[name].time[[0, -1]]
                axes.set_xlim(first_s, max(last_s, first_s + record.excerpt[name].period_s))
        axes.set_ylabel(words.title_of(dof))
    return Plot(f"{record.label}: the motions, from the start of the part that the models are tested on.", figure)


def _spelt_unit(dof: str) -> str:
    return dof.rpartition("_")[2]


def by_column(panels: Sequence[Axes], columns: int) -> list[Axes]:
    """So that the translations stand over one another, and the rotations."""
    return [axes for column in range(columns) for axes in panels[column::columns]]


def spectra_section(campaign: Campaign) -> Section:
    blocks: list[Block] = []
    for body in selection.bodies(campaign):
        groups = [(name, body.among(group)) for name, group in selection.groups(campaign).items() if body.among(group)]
        for name, group in groups[:MOST_SPECTRA]:
            records = selection.liveliest(campaign, group, selection.MOST_OVERLAID)
            cut = f" These are the {len(records)} liveliest of {len(group)}." * (len(records) < len(group))
            where = f" in the tests{name}" if name else ""
            blocks.append(_spectra(body, records, f"Power spectra of the {body.name}{where}.{cut}"))
    method = (
        f"By Welch's method: one-sided, with Hann windows that overlap by half. The top {DECADES} decades are drawn."
    )
    return Section("Spectra", [Paragraph(method, small=True), *blocks])


def _spectra(body: Body, records: Sequence[Analysed], caption: str) -> Plot:
    looks: list[style.Look] = [
        style.series_look(number) | {"marker": "", "linewidth": 0.6} for number in range(len(records))
    ]
    keys = {name: style.line_key(**look) for name, look in zip(selection.labels(records), looks, strict=True)}
    dofs, simulated = body.dofs(records), selection.any_simulated(records)
    figure, panels = style.panels(len(dofs), 3, 1.0, simulated, x_label="Frequency, Hz", keys=keys, shared_x=True)
    for axes, dof in zip(panels, dofs, strict=True):
        highest = 0.0
        for record, look in zip(records, looks, strict=True):
            if spectrum := record.spectra.get(body.channel(record, dof) or ""):
                shown = (spectrum.frequency_hz > 0) & (spectrum.frequency_hz <= HIGHEST_HZ) & (spectrum.density > 0)
                axes.plot(spectrum.frequency_hz[shown], np.log10(spectrum.density[shown]), **look)
                highest = spectrum.density[shown].max(initial=highest)
        axes.set(xlim=(0, HIGHEST_HZ), ylabel=f"{words.capital(words.name_of(dof))}, {_spelt_unit(dof)}²/Hz")
        if highest:
            top = np.log10(highest) + 0.3
            style.decades(axes, max(top - DECADES, axes.get_ylim()[0]), top)
        else:
            style.say_empty(axes, "no spectrum")
    return Plot(caption, figure)


def distributions_section(campaign: Campaign) -> Section:
    blocks = []
    for record in selection.featured(campaign):
        blocks += [_histograms(body, record) for body in _present(campaign, record)[0]]
    return Section("Distributions", blocks)


def _histograms(body: Body, record: Analysed) -> Plot:
    dofs = body.dofs([record])
    keys = {
        "Samples": style.area_key(style.PALE_BLUE),
        "Gaussian of the same mean and σ": style.line_key(color=style.INK),
    }
    figure, panels = style.panels(len(dofs), 3, 0.72, record.simulated, keys=keys, margins_in=(0.56, 0.34, 0.06))
    for axes, dof in zip(panels, dofs, strict=True):
        axes.set(xlabel=words.title_of(dof), ylabel=f"Density, 1/{_spelt_unit(dof)}")
        if histogram := record.histograms.get(body.channel(record, dof) or ""):
            values = np.linspace(histogram.edges[0], histogram.edges[-1], 120)
            axes.stairs(histogram.density, histogram.edges, fill=True, color=style.PALE_BLUE)
            axes.plot(values, histogram.gaussian(values), color=style.INK, linewidth=0.8)
        else:
            style.say_empty(axes, "does not vary")
    return Plot(f"{record.label}: histograms of the {body.name}'s motions over the whole test.", figure)
