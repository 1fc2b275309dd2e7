"""The choices that are the whole file's: time, units, and what the gap needs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLabel, QLayout, QWidget

from console.views.file_dialogs import SCALE_TIP
from console.views.importing.fields import Draft, FileField, Number, Pick, Tick
from console.views.widgets import Elided, Panel, label, row
from engine.records.axes import all_axes
from engine.records.choices import ROTATION_ORDERS
from engine.records.units import UNITS
from engine.site import Site

if TYPE_CHECKING:
    from engine.records.preview import Preview

TITLES = {
    "scale": "Scale", "heading_deg": "Heading", "rate_hz": "Rate", "start_s": "Part", "end_s": "Part",
    "second_delay_s": "Delay", "flng": "The FLNG's tracked point", "carrier": "The carrier's tracked point",
    "body": "Tracked point", "channels": "At rest",
}  # fmt: skip


def _unit(text: str, tip: str = "") -> QLabel:
    return label(text, 12, "muted", tip=tip)


class Settings(Panel):
    def __init__(self, draft: Draft, path: Path, site: Site) -> None:
        self._form = form = QFormLayout(verticalSpacing=4, horizontalSpacing=10)
        super().__init__(form)
        form.setContentsMargins(14, 6, 14, 6)
        self._draft = draft
        self.setFixedWidth(350)

        def units(kind: str, unchosen: str) -> Pick:
            options = {None: unchosen} | {name: name for name in UNITS[kind]}
            return Pick(draft, (f"{kind}_unit",), f"Unit of {kind}", options, "For columns that state no unit")

        def file(key: str, name: str, tip: str) -> FileField:
            return FileField(draft, (key,), name, path.parent, tip)

        self.sheet = Pick(draft, ("sheet",), "Sheet")
        self.time = Pick(draft, ("time_column",), "Time column", {None: "By its name"})
        rate = Number(draft, ("rate_hz",), "Rate", tip="Rows a second, at the file's own scale")
        part = "In the file's own seconds, from its first row"
        start, end = (Number(draft, (f"{end}_s",), f"Part's {end}", end, part) for end in ("start", "end"))
        self._section("Reading", {
            "Sheet": self.sheet,
            "Time": row((self.time, 3), (units("time", "Unit"), 2)),
            "Or rate": row(rate, _unit("Hz, if it has no time"), 1),
            "Lengths": units("length", "As the file states"),
            "Angles": units("angle", "As the file states"),
            "Part": row(start, _unit("to"), end, _unit("s"), 1),
        })  # fmt: skip

        here = Tick(
            draft, ("site",), "", "Site", "The record is of this site. Open another site first if not", site.name
        )
        axes = {None: "Not settled"} | {axes: "x {}, y {}, z {}".format(*axes.split("-")) for axes in all_axes()}
        orders = {order: "·".join(f"R{axis}" for axis in order) for order in ROTATION_ORDERS}
        orders_tip = "The order of the file's rotations"
        heading = Number(
            draft, ("heading_deg",), "Heading", "0", "How far to port of that forward the bows point at rest"
        )
        scale = Number(draft, ("scale",), "Scale", "?", SCALE_TIP)
        order = Pick(draft, ("rotation_order",), "Rotations", {None: orders.pop("zyx")} | orders, orders_tip)
        self._section("What a gap needs", {
            "Site": row(here, (Elided(site.name), 1), spacing=2),
            "Scale": row(_unit("1 :", SCALE_TIP), scale, _unit("1 for full scale", SCALE_TIP), 1),
            "Axes": Pick(draft, ("axes",), "Axes", axes, "Where the file's axes point. Angles turn right-handed"),
            "Heading": row(heading, _unit("° to port of that, at rest"), 1),
            "Rotations": order,
            "Zero": file("zero_file", "Still-water record", "A still-water record with the same columns"),
            "": Tick(draft, ("zeroed",), "It reads zero at rest already", "Zeroed", "For tracked or global positions"),
        })  # fmt: skip

        self.second = file("second_file", "The other vessel's file", "Join the other vessel's file to this one")
        self._second_zero = file("second_zero_file", "Its still-water record", "The still-water record for that file")
        delay = Number(draft, ("second_delay_s",), "Delay", "0", "How much later the second file began")
        self._delay = row(delay, _unit("s, added to its time"), 1)
        self._section("Second file", {"File": self.second, "Zero": self._second_zero, "Delay": self._delay})
        self._show_rows(has_sheets=False)

    def _section(self, title: str, rows: dict[str, QWidget | QLayout]) -> None:
        heading = label(title, bold=True)
        heading.setContentsMargins(0, 8, 0, 2)
        self._form.addRow(heading)
        for name, part in rows.items():
            self._form.addRow(label(name), part)

    def show_preview(self, preview: Preview) -> None:
        self.sheet.offer({None: "The first with motions"} | {name: name for name in preview.sheets})
        self.time.offer({None: "By its name"} | {each.name: each.name for each in preview.columns})
        self._show_rows(len(preview.sheets) > 1 or self._draft.get(("sheet",)) is not None)

    def _show_rows(self, has_sheets: bool) -> None:
        self._form.setRowVisible(self.sheet, has_sheets)
        is_joined = self._draft.get(("second_file",)) is not None
        self._form.setRowVisible(self._second_zero, is_joined)
        self._form.setRowVisible(self._delay, is_joined)
