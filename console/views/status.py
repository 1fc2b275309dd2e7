"""The status bar: what is being shown, and whether each part is well."""

import math
from datetime import UTC, datetime

from PySide6.QtWidgets import QWidget

from console import wording
from console.views.widgets import Elided, label, row, rule
from console.watch import Scene, Watch, model_label
from engine.samples import has_two_vessels
from engine.snapshot import Snapshot

NETWORK = {
    "": "forecasting",
    "waiting": "linear only so far",
    "trial": "network on trial",
    "helping": "network in use",
    "failed": "NETWORK FAILED",
}


class StatusBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mode, self.source = label("", 12, "chip", bold=True), Elided("", 12)
        tips = {
            "site": "The site and the scale in use. Every figure on screen is full scale",
            "phase": "The phase of the operation",
            "weather": "The mean wind, and the heading from the place at rest, positive to port",
            "feed": "The record's sample rate at full scale, and whether its samples are arriving",
            "model": "The forecaster that drives the alarms",
            "recording": "A replay is not recorded",
            "clock": "This computer's clock, not the record's",
        }
        self.fields = {name: label("", 12, "muted", tip=tip) for name, tip in tips.items()}
        self.fields["site"].setMaximumWidth(260)
        ruled = [widget for field in self.fields.values() for widget in (rule(vertical=True), field)]
        self.setLayout(row(self.mode, (self.source, 1), *ruled))

    def refresh(self, watch: Watch | None, scene: Scene | None, no_sound: bool) -> None:
        self.fields["clock"].setText(f"{datetime.now(UTC):%H:%M:%S} UTC")
        if watch is None:
            self.mode.setText("NO DATA")
            return
        record, playback, snapshot = watch.record, watch.playback, scene.snapshot if scene else None
        state = " · ENDED" if playback.ended else " · PAUSED" if playback.paused else ""
        self.mode.setText(("SIMULATED" if record.simulated else "REPLAY") + state)
        self.source.setText(record.name)
        is_pair = has_two_vessels(record.samples.channels)
        yaw = snapshot.present("flng_yaw_deg" if is_pair else "yaw_deg") if snapshot else math.nan
        wind = wording.UNKNOWN if record.wind_mps is None else f"{record.wind_mps:.0f} m/s"
        feed = "waiting" if snapshot is None else "LOST" if snapshot.missing else f"{1 / record.period_s():.3g} Hz"
        texts = {
            "site": f"{watch.site.name}, {wording.scale(record)}",
            "phase": "Arms connected" if is_pair else "One body",
            "weather": f"Wind {wind}, heading {wording.quantity(yaw, 'yaw_deg', 0)}",
            "feed": f"Feed {feed}",
            "model": f"{model_label(watch.driver)[:24]}: {_model_state(snapshot)}",
            "recording": "Not recording" + (", NO SOUND" if no_sound else ""),
        }
        for name, text in texts.items():
            self.fields[name].setText(text)


def _model_state(snapshot: Snapshot | None) -> str:
    if snapshot is None:
        return "working"
    status = snapshot.status
    if status.stopped:
        return "FAILED"
    return NETWORK[status.network] if snapshot.has_forecast else "learning" if status.learning else "waiting for data"
