"""A campaign's results as text for the terminal."""

from __future__ import annotations

import math
import textwrap
from bisect import bisect
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from console.cli.score_tables import as_text, by_horizon, heading

if TYPE_CHECKING:
    from engine.analysis.campaign.outcome import Analysed, Campaign
    from engine.analysis.campaign.transfer import Transfer

INCOMPLETE = 3  # the exit code if some jobs failed and the others' results were written
SHADES, SHADE_FROM = " ░▒▓█", (1.1, 1.5, 3.0, 10.0)
PLAIN_SHADES = " .+*#"
WIDTH = 110


def full_scores(campaign: Campaign, record: Analysed) -> str:
    rows = campaign.scores[campaign.scores["record"] == record.name]
    source = " from " + rows["trained_on"] + rows["simulated"].map({True: " (simulated)", False: ""})
    rows = rows.assign(model=rows["model"] + source.where(rows["trained_on"] != record.name, ""))
    return f"{heading(record, record.site)}\n{by_horizon(rows, ['channel', 'model'])}\n"


def summary(campaign: Campaign) -> str:
    """A line for each record and model. The other horizons and measures are in `--out`."""
    from engine.analysis.campaign.transfer import HORIZON_S
    from engine.samples import CARRIER, GAP

    records, simulated = campaign.records, sum(record.simulated for record in campaign.records)
    kind = "SIMULATED campaign" if simulated == len(records) else "Campaign"
    sites = ", ".join(dict.fromkeys(f"{record.site.name}, scale 1:{record.scale:g}" for record in records))
    lines = [f"{kind} {campaign.name}: {len(records)} of {len(campaign.conditions)} records read; {sites}"]
    lines += [f"note: {note}" for note in campaign.record_notes]
    rows = campaign.own_scores[campaign.own_scores["horizon_s"] == HORIZON_S]
    if len(rows):
        marked = simulated < len(records)
        labels = {each.name: each.label + " (simulated)" * (marked and each.simulated) for each in records}
        channel = rows["channel"].map(lambda name: name.split("_")[-2])
        is_carrier = rows["channel"].isin((*CARRIER, GAP))
        rows = rows.assign(channel=channel, place=rows["record"].map([*labels].index), is_carrier=is_carrier)
        rows = rows.assign(record=rows["record"].map(labels) + is_carrier.map({True: " carrier", False: ""}))
        rows = rows.sort_values(["place", "is_carrier"], kind="stable")
        table = rows.pivot_table("skill", ["record", "model"], "channel", dropna=False)
        table = table.reindex(index=rows.set_index(["record", "model"]).index.unique(), columns=channel.unique())
        lines += ["", f"Skill at {HORIZON_S:g} s, trained on each record's own first 70%", as_text(table, decimals=2)]
    return "\n".join(lines) + "\n"


def shaded(transfer: Transfer, simulated: bool, encoding: str) -> str:
    shades = SHADES if SHADES.encode(encoding, "ignore").decode(encoding) == SHADES else PLAIN_SHADES

    def cell(ratio: float) -> str:
        if math.isnan(ratio):
            return "-"
        figure = f"{ratio:.2f}" if ratio < 9.995 else f"{ratio:.0f}" if ratio < 9999 else ">1e4"
        return shades[bisect(SHADE_FROM, ratio)] + figure.rjust(4)

    table = transfer.ratio.map(cell)
    if max(map(len, table.columns)) > 6:  # long names would pull the columns apart
        numbers = [str(number) for number in range(1, len(table) + 1)]
        table = table.set_axis(numbers, axis=1).set_axis(
            [f"{number:>2} {label}" for number, label in zip(numbers, table.index, strict=True)]
        )
    key = "  ".join(f"{shade} from {start:g}" for shade, start in zip(shades[1:], SHADE_FROM, strict=True))
    title = transfer.title + " (SIMULATED)" * simulated
    return "\n".join([title, *textwrap.wrap(transfer.caption, WIDTH), as_text(table), key, ""])


def tell_failures(notes: Sequence[str], failures: Sequence[object], last_line: str = "") -> None:
    """On stderr, after the results; and end the command if there are any."""
    lines = [*(f"note: {note}" for note in notes), *(f"gapwatch: left out: {each}" for each in failures), last_line]
    for line in filter(None, lines):
        typer.echo(" ".join(line.splitlines()), err=True)
    if failures:
        raise typer.Exit(INCOMPLETE)
