"""The guided alignment: two measured distances, fore and aft, become the operation's offsets."""

import math
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from console import wording
from console.views.dialogs import Dialog, NumberEdit
from console.views.figures import chooser
from console.views.widgets import button, column, label, paragraph, row
from engine.clearance.alignment import Sighting, align, computed_distance
from engine.errors import InputError
from engine.live.session import Session
from engine.live.visit import Visit
from engine.samples import GAP
from engine.site.operation import Alignment

MARKED_S = 1.0  # the computed distance is the mean over this long
STEPS = (
    "Have the distance between the hulls measured square across, near each end of the carrier's flat side. "
    "Press Mark at the moment that each is read, as the gap moves all the time, and then enter it."
)


class End:
    def __init__(self, name: str, x_m: float, distance: Callable[[float], float]) -> None:
        self.name, self._distance = name, distance
        self.place = NumberEdit(f"The {name} place", "Where it is measured: forward of the centre of gravity", x_m)
        self.measured = NumberEdit(f"The {name} distance", "What the tape or the laser read at the mark")
        self.now = label(wording.UNKNOWN, tip=f"The distance there by the sensors, over the last {MARKED_S:g} s")
        self.marked = label(wording.UNKNOWN, bold=True, tip="The computed distance when Mark was pressed")
        self.mark = button("Mark", self._mark, "Hold the computed distance at this moment")
        self.place.textChanged.connect(self.forget)
        self.forget()

    def forget(self) -> None:
        self._marked_m = math.nan
        self.marked.setText(wording.UNKNOWN)

    def _computed(self) -> float:
        try:
            return self._distance(self.place.value(-1000, 1000))
        except InputError:
            return math.nan

    def _mark(self) -> None:
        self._marked_m = self._computed()
        self.marked.setText(wording.quantity(self._marked_m, GAP))
        self.measured.setFocus()

    def refresh(self) -> None:
        now_m = self._computed()
        self.now.setText(wording.quantity(now_m, GAP))
        self.mark.setEnabled(math.isfinite(now_m))

    def sighting(self, flat_side_x_m: list[float]) -> Sighting:
        x_m = self.place.value(flat_side_x_m[0], flat_side_x_m[1])
        if math.isnan(self._marked_m):
            raise InputError(f"Press Mark when the {self.name} distance is read")
        return Sighting(x_m, self._marked_m, self.measured.value(0.1, 100))


class AlignmentDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, visit: Visit) -> None:
        self._session, self._visit, self._setting = session, visit, visit.setting
        aft_x, fore_x = visit.setting.site.carrier.flat_side_x_m
        self.fore, self.aft = End("fore", fore_x, self._distance), End("aft", aft_x, self._distance)
        self.level = chooser(["deck edge", "waterline"], self._forget)
        self.offsets = paragraph(role="accent", tip="What makes the computed distances equal the measured ones")
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        for place, title in enumerate(("", "Along the carrier, m", "Computed now", "", "Marked", "Measured, m")):
            grid.addWidget(label(title, 12, "muted"), 0, place)
        for line, end in enumerate((self.fore, self.aft), 1):
            cells = label(end.name.capitalize(), bold=True), end.place, end.now, end.mark, end.marked, end.measured
            for place, cell in enumerate(cells):
                grid.addWidget(cell, line, place)
        grid.setColumnMinimumWidth(4, 64)
        level = row(label("Measured from the carrier's"), self.level, 1)
        body = column(paragraph(STEPS), level, grid, self.offsets, spacing=12)
        super().__init__(parent, "Align the gap", body, "Store the offsets", self._store)
        timer = QTimer(self, interval=200)
        timer.timeout.connect(self.refresh)
        timer.start()
        self.refresh()

    def _forget(self) -> None:
        self.fore.forget()
        self.aft.forget()

    def _distance(self, x_m: float) -> float:
        history = self._visit.history
        samples = history.samples(history.end_s - self._setting.site.alarms.data_timeout_s, math.inf)
        newest = samples[samples.time > samples.time.max(initial=0) - MARKED_S]
        return computed_distance(self._setting.site, newest, x_m, at_deck=self.level.currentIndex() == 0)

    def _alignment(self) -> Alignment:
        site = self._setting.site
        fore, aft = (end.sighting(site.carrier.flat_side_x_m) for end in (self.fore, self.aft))
        return align(site, self._setting.operation.alignment, fore, aft)

    def refresh(self) -> None:
        for end in (self.fore, self.aft):
            end.refresh()
        try:
            offsets = self._alignment()
        except InputError:
            self.offsets.setText(" ")
        else:
            across, yaw = (
                f"{abs(value):.2f}{unit} to {'port' if value >= 0 else 'starboard'}"
                for value, unit in ((offsets.across_m, " m"), (offsets.yaw_deg, "°"))
            )
            self.offsets.setText(f"The carrier will be moved {across}, and its bow turned {yaw}")

    def _store(self) -> None:
        now = self._visit.setting
        if self._session.visit is not self._visit or now.whole_site != self._setting.whole_site:
            raise InputError("The operation or the site has changed meanwhile; cancel, and start again")
        self._session.amend(alignment=self._alignment())
