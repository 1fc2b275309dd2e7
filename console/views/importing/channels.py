"""Which column is which motion, with its unit, sign and zero."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedLayout, QWidget

from console.views.importing.fields import Draft, Number, Pick, Tick
from console.views.widgets import Panel, Segments, column, label, row
from engine.records.choices import MOTIONS
from engine.records.units import UNITS, kind_of, unit_of
from engine.samples import DOFS, PAIR

if TYPE_CHECKING:
    from engine.records.preview import Preview

POINT_TIP = "Where the tracked point is: forward, to port and up from the centre of gravity, in metres at full scale"
ZERO_TIP = "What the column reads at rest, in its own unit. Empty: the still-water record's, or 0"


class Channel:
    def __init__(self, draft: Draft, motion: str, title: str) -> None:
        self._draft, self._name, key = draft, MOTIONS[motion], ("channels", motion)
        self.column = Pick(draft, (*key, "column"), f"{title} column")
        self.unit = Pick(draft, (*key, "unit"), f"{title} unit")
        self.unit.setFixedWidth(68)
        self.flip = Tick(draft, (*key, "flip"), "", f"Flip {title}", "The column has the opposite sign to the axes")
        self.zero = Number(draft, (*key, "zero"), f"{title} at rest", tip=ZERO_TIP)

    def show_preview(self, preview: Preview) -> None:
        found, kind = preview.found.get(self._name), kind_of(self._name)
        is_chosen = self.column.currentData() is not None
        usual = "By its name" if is_chosen else found.label if found else "—"
        self.column.offer({None: usual, "": "Leave out"} | {each.label: each.label for each in preview.columns})
        stated = unit_of(found.unit) if found else None
        unit = stated.name if stated and stated.kind == kind else self._draft.get((f"{kind}_unit",)) or "?"
        self.unit.offer({None: unit if found else ""} | {name: name for name in UNITS[kind]})
        for part in (self.unit, self.flip, self.zero):
            part.setEnabled(found is not None)


class Body(QWidget):
    def __init__(self, draft: Draft, key: str, prefix: str, title: str) -> None:
        super().__init__()
        self.name = Pick(draft, (key, "name"), title, tip="What the file calls it")
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(6)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.addWidget(label(title, bold=True), 0, 0)
        grid.addWidget(self.name, 0, 1)
        for place, text in enumerate(("Unit", "Flip", "At rest"), 2):
            grid.addWidget(label(text, 12, "muted"), 0, place, Qt.AlignmentFlag.AlignCenter)
        self.channels = {}
        for line, motion in enumerate((dof.partition("_")[0] for dof in DOFS), 1):
            self.channels[prefix + motion] = channel = Channel(draft, prefix + motion, f"{title} {motion}")
            for place, part in enumerate(
                (label(motion.title()), channel.column, channel.unit, channel.flip, channel.zero)
            ):
                grid.addWidget(
                    part, line, place, Qt.AlignmentFlag.AlignCenter if part is channel.flip else Qt.AlignmentFlag(0)
                )
        point = Number(draft, (key, "point_m"), f"{title} tracked point", "0  0  0", POINT_TIP, many=True)
        grid.addLayout(row(label("Tracked point"), point, label("m: forward, port, up", 12, "muted"), 1), 7, 0, 1, 5)
        self.setLayout(grid)

    def show_preview(self, preview: Preview) -> None:
        self.name.offer({None: "Body: by its name"} | {body: body for body in preview.bodies})
        for channel in self.channels.values():
            channel.show_preview(preview)


class Channels(Panel):
    """For a pair, or for one body. It follows the file until the user chooses."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._names = draft, list[str]()
        self.flng, self.carrier = Body(draft, "flng", "flng_", "FLNG"), Body(draft, "carrier", "lngc_", "Carrier")
        self.body, self.wave = Body(draft, "body", "", "Body"), Channel(draft, "wave", "Wave")
        self._pages, self._is_chosen = QStackedLayout(), False
        for layout in (row((self.body, 1), 1, spacing=24), row((self.flng, 1), (self.carrier, 1), spacing=24)):
            page = QWidget()
            page.setLayout(layout)
            self._pages.addWidget(page)
        self.vessels = Segments("", {1: "Two vessels", 0: "One body"}, self._choose)
        wave = row(label("Wave"), (self.wave.column, 1), self.wave.unit, self.wave.flip, self.wave.zero, spacing=6)
        heading = row((row(label("Channels", bold=True), self.vessels, 1), 1), (wave, 1), spacing=24)
        self.setLayout(column(heading, self._pages, spacing=8, margins=(12, 8)))
        self._show(is_pair=True)

    def _show(self, is_pair: bool) -> None:
        self._pages.setCurrentIndex(is_pair)
        self.vessels.show_choice(int(is_pair))

    def _choose(self, is_pair: int) -> None:
        """The other page's columns and bodies are forgotten, or they would act unseen."""
        self._is_chosen = True
        self._show(bool(is_pair))
        for key, body in {"body": self.body}.items() if is_pair else (("flng", self.flng), ("carrier", self.carrier)):
            self._draft.set((key, "name"), None)
            for motion in body.channels:
                self._draft.set(("channels", motion, "column"), None)
        if not is_pair and len(self._names) > 1:
            self._draft.set(("body", "name"), self._names[0])

    def show_preview(self, preview: Preview) -> None:
        self._names = preview.bodies
        if any(name in PAIR for name in preview.found):
            self._show(is_pair=True)
        elif not self._is_chosen:
            self._show(is_pair=len(preview.bodies) > 1 and not any(name in DOFS for name in preview.found))
        for part in (self.flng, self.carrier, self.body, self.wave):
            part.show_preview(preview)
