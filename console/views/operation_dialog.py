"""Start or confirm an operation: the carrier, its side, the drafts, the mooring plan and the sensors."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QWidget

from console.views.dialogs import Dialog, NumberEdit
from console.views.figures import chooser
from console.views.widgets import label, paragraph, row
from engine.catalogue import Phase
from engine.live.session import Session
from engine.site.operation import Operation, find_carrier

SIDES, WHOSE = ("port", "starboard"), ("FLNG", "carrier")
DRAFT_TIP = "How deep its keel lies now. With no draft and no GNSS height, the slow height is unknown"
FIRST_PHASES = (Phase.APPROACH, Phase.MOORED, Phase.ARMS_CONNECTED, Phase.NO_CARRIER)


class InService(QWidget):
    """A box for each hawser or fender; a tick means in service."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[QCheckBox] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 2, 0, 2)

    def offer(self, places_m: list[float], out_by_site: list[int], out: tuple[int, ...]) -> None:
        for box in self.boxes:
            box.setParent(None)
        self.boxes = [QCheckBox(f"{k}  at {x:+g} m".replace("-", "−")) for k, x in enumerate(places_m, 1)]
        columns = 3 if len(places_m) <= 18 else 8
        for index, box in enumerate(self.boxes):
            box.setChecked(index + 1 not in (*out_by_site, *out))
            box.setEnabled(index + 1 not in out_by_site)
            box.setToolTip("Its place along the FLNG" if box.isEnabled() else "The site file has it out of service")
            self._grid.addWidget(box, index // columns, index % columns)
        for column in range(columns):
            self._grid.setColumnMinimumWidth(column, 125)

    def out(self) -> tuple[int, ...]:
        return tuple(k for k, box in enumerate(self.boxes, 1) if box.isEnabled() and not box.isChecked())


class OperationDialog(Dialog):
    """`is_new`: the present operation ends, and another begins. Otherwise the present one is confirmed or amended."""

    def __init__(self, parent: QWidget, session: Session, present: Operation, is_new: bool) -> None:
        self._session, self._site, self._present, self._is_new = session, session.site, present, is_new
        self.carrier = chooser([carrier.name for carrier in self._site.carriers], self._show_carrier)
        self.side, self.phase = chooser(SIDES), chooser([phase.capitalize() for phase in FIRST_PHASES])
        self.flng_draft, self.carrier_draft = (
            NumberEdit(f"The {who}'s draft", DRAFT_TIP, None, "unknown") for who in WHOSE
        )
        self.hawsers, self.fenders, self.sensors = (
            InService(),
            InService(),
            paragraph(tip="Each sensor fault that stands now"),
        )
        form = QFormLayout()
        form.setVerticalSpacing(10)
        form.setHorizontalSpacing(16)
        form.addRow("Carrier", row(self.carrier, label("to", role="muted"), self.side, 1))
        if is_new:
            form.addRow("Phase", row(self.phase, 1))
        drafts = label("FLNG", role="muted"), self.flng_draft, label("m     Carrier", role="muted"), self.carrier_draft
        form.addRow("Drafts now", row(*drafts, label("m", role="muted"), 1))
        form.addRow("", label("Without GNSS heights, enter them again as the cargo goes over", 12, "muted"))
        form.addRow("Hawsers in service", self.hawsers)
        form.addRow("Fenders in service", self.fenders)
        form.addRow("Sensors", self.sensors)
        title = "New operation" if is_new else "Drafts and mooring" if present.confirmed else "Confirm the operation"
        super().__init__(parent, title, form, "Start the operation" if is_new else "Confirm", self._confirm)

        self.carrier.setCurrentText(present.carrier)
        self._show_carrier()
        if not is_new:
            self.side.setCurrentText(present.side)
            for edit, draft in ((self.flng_draft, present.flng_draft_m), (self.carrier_draft, present.carrier_draft_m)):
                edit.setText("" if draft is None else f"{draft:g}")
            for box in (self.carrier, self.side):
                box.setEnabled(not present.confirmed)
        fenders = self._site.fenders
        self.fenders.offer(fenders.x_m, fenders.out_of_service, present.fenders_out)
        timer = QTimer(self, interval=500)
        timer.timeout.connect(self._show_sensors)
        timer.start()
        self._show_sensors()

    def _show_carrier(self) -> None:
        carrier = find_carrier(self._site, self.carrier.currentText())
        same = not self._is_new and carrier.name == self._present.carrier
        self.side.setCurrentText(carrier.side)
        places_m = [line.flng_x_m for line in carrier.hawsers.lines]
        self.hawsers.offer(places_m, carrier.hawsers.out_of_service, self._present.hawsers_out if same else ())

    def _show_sensors(self) -> None:
        visit = self._session.visit
        report = visit.sensors.report if visit else None
        if report is None or not report.feeds:
            self.sensors.setText("The site has no feeds" if report else "Unknown")
        else:
            self.sensors.setText("\n".join(fault.text for fault in report.faults[:6]) or "All arriving, with no fault")

    def _confirm(self) -> None:
        carrier = find_carrier(self._site, self.carrier.currentText())
        drafts = {
            key: edit.value(0.1, hull.depth_m) if edit.text().strip() else None
            for key, edit, hull in (
                ("flng_draft_m", self.flng_draft, self._site.flng),
                ("carrier_draft_m", self.carrier_draft, carrier),
            )
        }
        marks = {"hawsers_out": self.hawsers.out(), "fenders_out": self.fenders.out()}
        entered, present = {"confirmed": True, **drafts, **marks}, self._present
        chosen = Operation.suggested(self._site, carrier.name).but(side=self.side.currentText(), **entered)
        if self._is_new:
            self._session.begin(chosen.but(phase=FIRST_PHASES[self.phase.currentIndex()]))
        elif (chosen.carrier, chosen.side) != (present.carrier, present.side):
            self._session.begin(chosen.but(phase=present.phase))
        else:
            self._session.amend(**entered)
