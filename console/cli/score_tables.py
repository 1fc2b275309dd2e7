"""Scores as readable text."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from engine.analysis.campaign.outcome import Analysed
    from engine.records.record import Record
    from engine.site import Site

MEASURES = {
    "rmse": "RMSE, in the channel's unit",
    "mae": "MAE",
    "skill": "Skill",
    "coverage": "Coverage of the 95% band",
}


def heading(record: Record | Analysed, site: Site) -> str:
    notes = record.notes() if callable(record.notes) else record.notes
    kind = "SIMULATED record" if record.simulated else "Record"
    lines = [f"{kind} {record.name}, {record.duration_s / 3600:,.1f} h; {site.name}, scale 1:{record.scale:g}"]
    return "\n".join(lines + [f"note: {note}" for note in notes])


def by_horizon(scores: pd.DataFrame, labels: list[str]) -> str:
    """A table for each measure, with a row for each value of `labels` and a column for each horizon."""
    tables = []
    for measure, title in MEASURES.items():
        table = scores.pivot(index=labels, columns="horizon_s", values=measure)
        table = table.reindex(scores.set_index(labels).index.unique()).loc[list(scores[labels[0]].unique())]
        table.columns = [f"{horizon:g} s" for horizon in table.columns]
        tables.append(f"\n{title}\n{as_text(table)}")
    return "\n".join(tables)


def as_text(table: pd.DataFrame, decimals: int = 4) -> str:
    return table.to_string(float_format=f"{{:.{decimals}f}}".format, na_rep="-", index_names=False)
