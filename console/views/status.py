"""The status bar: what is being shown, and whether each part is well."""

import math
from datetime import UTC, datetime

from PySide6.QtWidgets import QWidget

from console import wording
from console.views.widgets import Elided, label, row, rule
from console.watch import Scene, Watch
from engine.catalogue import ALARMS
from engine.forecast.models import HYBRID

NETWORK = {
    "": "forecasting",
    "waiting": "linear only so far",
    "trial": "network on trial",
    "helping": "network in use",
    "failed": "NETWORK FAILED",
}
TIPS = {
    "site": "The site and the scale in use. Every figure on screen is full scale",
    "phase": "The phase of the operation. The Alarms tab lists the alarms that it has off",
    "weather": "The wind, and the FLNG's heading: true from sensors; in a record, from its place at rest, to port",
    "feed": "How many of the site's feeds are arriving; or a record's sample rate at full scale",
    "model": "The forecaster that drives the alarms",
    "recording": "A live watch is recorded, and a replay is not",
    "clock": "Live or recorded, the time of what is shown. Otherwise this computer's clock",
}


class StatusBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mode, self.source = label("", 12, "chip", bold=True), Elided("", 12)
        self.fields = {name: label("", 12, "muted", tip=tip) for name, tip in TIPS.items()}
        self.fields["site"].setMaximumWidth(260)
        self._rules = {name: rule(vertical=True) for name in TIPS}
        ruled = [widget for name in TIPS for widget in (self._rules[name], self.fields[name])]
        self.setLayout(row(self.mode, (self.source, 1), *ruled))

    def refresh(self, watch: Watch | None, scene: Scene | None, no_sound: bool) -> None:
        self.mode.setText(watch.mode if watch else "NO DATA")
        self.source.setText(watch.name if watch else "")
        texts = dict.fromkeys(TIPS, "") | {"clock": f"{datetime.now(UTC):%H:%M:%S} UTC"}
        if watch is not None:
            scale = watch.record.scale if watch.record else watch.site.scale
            texts["site"] = f"{watch.site.name}, {wording.scale(scale)}"
            texts |= _of_scene(watch, scene) if scene else {"feed": "Feed waiting"}
        if no_sound:
            texts["recording"] = ", ".join(filter(None, (texts["recording"], "NO SOUND")))
        for name, text in texts.items():
            self.fields[name].setText(text)
            self._rules[name].setVisible(bool(text))


def _of_scene(watch: Watch, scene: Scene) -> dict[str, str]:
    snapshot, around, utc = scene.snapshot, scene.surroundings, scene.setting.utc(scene.snapshot.now_s)
    is_pair = snapshot.has_channel("flng_yaw_deg") or snapshot.has_channel("lngc_yaw_deg")
    off = sum(scene.operation.phase not in alarm.phases for alarm in ALARMS.values())
    wind = wording.UNKNOWN if around.wind_mps is None else f"{around.wind_mps:.0f} m/s"
    wind += "" if around.wind_from_deg is None else f" from {around.wind_from_deg:.0f}°"
    texts = {
        "phase": scene.operation.phase.capitalize() + f", {off} alarms off" * bool(off) if is_pair else "One body",
        "model": f"{(scene.driven_by or HYBRID)[:24]}: {_model_state(scene)}",
        "recording": "Not recording",
    }
    if utc is None:
        heading = snapshot.present("flng_yaw_deg" if is_pair else "yaw_deg")
        assert watch.record is not None
        texts["feed"] = "Feed LOST" if snapshot.missing else f"Feed {1 / watch.record.period_s():.3g} Hz"
    else:
        heading = math.nan if around.heading_deg is None else round(around.heading_deg) % 360
        texts["feed"] = f"Feeds {around.feeds_arriving} of {around.feeds}"
        texts["clock"] = f"{utc:%H:%M:%S} UTC" if watch.is_live else f"{utc:%Y-%m-%d %H:%M:%S} UTC"
    if watch.is_live:
        texts["recording"] = "NOT RECORDING" if "recording_failed" in scene.reasons else "Recording"
    return texts | {"weather": f"Wind {wind}, heading {wording.quantity(heading, 'yaw_deg', 0)}"}


def _model_state(scene: Scene) -> str:
    snapshot, status = scene.snapshot, scene.snapshot.status
    if not scene.operation.alongside:
        return "resting"
    if status.stopped:
        return "FAILED"
    return NETWORK[status.network] if snapshot.has_forecast else "learning" if status.learning else "waiting for data"
