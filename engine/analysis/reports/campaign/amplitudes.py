"""The sections on the conditions, the significant amplitudes and the full statistics."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.analysis.campaign.conditions import TEST, title_of
from engine.analysis.campaign.outcome import Analysed, Campaign
from engine.analysis.channels import OTHER
from engine.analysis.reports import style, words
from engine.analysis.reports.campaign import selection
from engine.analysis.reports.campaign.selection import Body
from engine.analysis.reports.document import Block, Paragraph, Plot, Section, Table
from engine.samples import DOFS

MOST_COLUMNS = 9  # of the table of conditions, besides the test's name
MOST_BARS, MOST_PAIRS, MOST_STATISTICS = 60, 12, 900


def conditions_section(campaign: Campaign) -> Section:
    conditions, records = campaign.conditions, {record.name: record for record in campaign.records}
    columns = [str(name) for name in conditions if name != TEST and any(map(_cell, conditions[name]))]
    shown = columns[:MOST_COLUMNS]
    rows = []
    for name, row in conditions.iterrows():
        record = records.get(str(name))
        test = row[TEST] + " (simulated)" * bool(record and record.simulated and not all_simulated(campaign))
        length = words.duration(record.duration_s) if record else "failed"
        rows.append((test, *(_cell(row[column]) or words.NONE for column in shown), length))
    aligned = "l" + "".join("r" if conditions[name].dtype.kind == "f" else "l" for name in shown) + "r" * bool(shown)
    caption = "The tests. Their conditions are as given in the table, and their lengths are at full scale."
    caption = caption if campaign.conditions_path else "The tests, at full scale. No table of conditions was given."
    caption += f" The table's last {len(columns) - len(shown)} columns are left out." * (shown != columns)
    header = "Test", *(words.shortened(title_of(name), 40) for name in shown), "Length"
    return Section("Conditions", [Table(caption, header, rows, aligned)])


def all_simulated(campaign: Campaign) -> bool:
    return all(record.simulated for record in campaign.records)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:g}".replace("-", "−")
    return words.shortened(str(value), 300)


def amplitudes_section(campaign: Campaign) -> Section:
    bodies = selection.bodies(campaign)
    blocks: list[Block] = [_table(campaign, bodies, 1.0)]
    if campaign.scale != 1:
        blocks.append(_table(campaign, bodies, campaign.scale))
    if 1 < len(campaign.records) <= MOST_BARS:
        blocks.append(_across_conditions(campaign.records, bodies))
    return Section("Significant amplitudes", [*blocks, *_full_against_ballast(campaign, bodies[0])])


def _table(campaign: Campaign, bodies: Sequence[Body], scale: float) -> Table:
    to_model = [100 / scale if scale != 1 and dof.endswith("_m") else 1 for dof in DOFS]
    rows = [
        (
            record.label,
            words.capital(body.name),
            *map(words.significant, np.multiply(body.amplitudes(record), to_model)),
        )
        for body in (*bodies, selection.RELATIVE)
        for record in body.among(campaign.records)
    ]
    titles = [words.title_of(dof).replace(", m", ", m" if scale == 1 else ", cm") for dof in DOFS]
    caption = "Significant amplitudes, 2σ, at " + ("full scale." if scale == 1 else f"the model's scale, 1:{scale:g}.")
    return Table(caption, ("Test", "Of", *titles), rows, "llr")


def _across_conditions(records: Sequence[Analysed], bodies: Sequence[Body]) -> Plot:
    labels, places = selection.labels(records, 18), np.arange(len(records))
    dofs = [dof for dof in DOFS if any(dof in body.dofs(records) for body in bodies)]
    keys = {
        words.capital(body.name): style.area_key(colour) for body, colour in zip(bodies, style.SERIES, strict=False)
    }
    margins, simulated = (0.56, style.room_under(labels), 0.08), selection.any_simulated(records)
    figure, panels = style.panels(
        len(dofs), 1, 0.58, simulated, keys=keys if len(keys) > 1 else None, margins_in=margins, shared_x=True
    )
    sizes = np.array([[body.amplitudes(record, dofs) for record in records] for body in bodies])
    present = np.isfinite(sizes).any(axis=2)
    for number, axes in enumerate(panels):
        for body, colour in enumerate(style.SERIES[: len(bodies)]):
            shift = 0.36 * (present[:body].sum(axis=0) - (present.sum(axis=0) - 1) / 2)
            known = np.isfinite(heights := sizes[body, :, number])
            axes.bar((places + shift)[known], heights[known], 0.36, color=colour, linewidth=0)
        for place in places[np.isnan(sizes[..., number]).all(axis=0)]:
            axes.text(place, 0, "n/a", ha="center", va="bottom", fontsize=style.SMALL_PT, color=style.MUTED)
        axes.set(ylabel=words.title_of(dofs[number]), xlim=(-0.6, len(records) - 0.4), xticks=[])
    panels[-1].set_xticks(places, labels)
    style.fit_labels(panels[-1], labels)
    return Plot("Significant amplitudes across the conditions.", figure)


def _full_against_ballast(campaign: Campaign, body: Body) -> Iterator[Block]:
    every = selection.full_and_ballast(campaign)
    pairs = every[:MOST_PAIRS]
    records = [record for pair in pairs for record in pair]
    if not (dofs := body.dofs(records)):
        yield Paragraph(
            "Full load is not compared with ballast: that needs a table of conditions with a Loading column, and a "
            "test of each loading in the same waves, wind and current.",
            small=True,
        )
        return
    labels = [" / ".join(style.literal(record.label, 10) for record in pair) for pair in pairs]
    looks = {"Full load": style.BLUE, "Ballast": style.PALE_BLUE}
    keys, margins = {name: style.area_key(looks[name]) for name in looks}, (0.56, style.room_for(labels) + 0.05, 0.1)
    simulated, places = selection.any_simulated(records), np.arange(len(pairs))
    figure, panels = style.panels(len(dofs), 3, 0.95, simulated, keys=keys, margins_in=margins, shared_x=True)
    sizes = np.array([[body.amplitudes(record, dofs) for record in pair] for pair in pairs])
    for number, axes in enumerate(panels):
        for loading, colour in enumerate(looks.values()):
            axes.bar(places + 0.38 * (loading - 0.5), sizes[:, loading, number], 0.38, color=colour, linewidth=0)
        axes.set_xticks(places, labels, rotation=90)
        axes.set_ylabel(words.title_of(dofs[number]))
    cut = f" These are the first {len(pairs)} of {len(every)} pairs." * (pairs != every)
    yield Plot(
        f"The {body.name}'s significant amplitudes at full load and in ballast, in the same weather.{cut}", figure
    )


def statistics_section(campaign: Campaign) -> Section:
    rows = []
    for record in campaign.records:
        for _, row in record.statistics.iterrows():
            spectrum = record.spectra.get(name := row["channel"])
            other = ", ".join(filter(None, (words.shortened(name, 40), row["unit"])))
            figures = (words.significant(row[column]) for column in ("mean", "std", "min", "max"))
            periods = (
                words.significant(s) for s in (row["zero_crossing_s"], spectrum.peak_period_s if spectrum else np.nan)
            )
            shape = (words.fixed(row[column]) for column in ("skewness", "kurtosis"))
            title = other if row["kind"] == OTHER else words.title_of(name)
            rows.append((record.label, title, *figures, *periods, *shape, words.percent(row["missing"])))
    header = "Test", "Channel", "Mean", "σ", "Least", "Most", "Tz, s", "Tp, s", "Skew", "Kurtosis", "Missing"
    caption = (
        "Every channel of every test. Tz is the mean period between up-crossings, and Tp the period of the spectrum's "
        "peak. A Gaussian has a skew of 0 and a kurtosis of 3. Missing includes wild samples, which are left out."
    )
    if any(channel.scale_power is None for record in campaign.records for channel in record.excerpt.values()):
        caption += " A channel that is no motion, and whose unit does not tell how it scales, is as in its file."
    caption += words.only_some(MOST_STATISTICS, len(rows), "the first")
    return Section("Statistics in full", [Table(caption, header, rows[:MOST_STATISTICS], "llr")])
