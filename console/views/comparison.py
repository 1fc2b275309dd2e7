"""The strip above the plots while a second model is drawn: its running score beside the default's."""

import math
from collections.abc import Callable
from statistics import geometric_mean

from console import wording
from console.replay_watch import ReplayWatch, model_label
from console.views.widgets import Elided, Key, Panel, button, label, row
from console.watch import Scene
from engine.runner import Runner
from engine.running_score import SPAN_S
from engine.samples import GAP


class ComparisonStrip(Panel):
    def __init__(self, let_drive: Callable[[bool], object], close: Callable[[], object]) -> None:
        self.name, self.score = label("", 13, bold=True), Elided()
        self.name.setMaximumWidth(240)
        self.score.setToolTip("Each model's root-mean-square error over the same forecasts, once they have come true")
        self.drive = button("Drives the alarms", lambda: let_drive(self.drive.isChecked()), "In this replay only")
        self.drive.setCheckable(True)
        self._key = Key("text", width=1, dashed=True)
        items = (self._key, self.name, (self.score, 1), self.drive, button("Close", close))
        super().__init__(row(*items, spacing=10, margins=(12, 3)))

    def refresh(self, watch: ReplayWatch | None, scene: Scene | None, horizon_s: float) -> None:
        self.setVisible(watch is not None and watch.rival is not None)
        if watch is None or watch.rival is None:
            return
        rival, drives = watch.rival, watch.driver is watch.rival
        self.name.setText(model_label(watch.runner if drives else rival))  # of the dashed line
        self.drive.setText(f"Let {model_label(rival)[:24].replace('&', '&&')} drive the alarms")
        self.drive.setChecked(drives)
        self.drive.setEnabled(rival.history is not None)
        self.score.setText(_why_none(rival, watch, scene) or _score(watch, rival, horizon_s))


def _why_none(rival: Runner, watch: ReplayWatch, scene: Scene | None) -> str:
    now_s = watch.playback.cursor_s
    if rival.history is None:
        return f"{rival.progress.stage}: {rival.progress.fraction:.0%}"
    if scene is None or scene.beside is None:
        return f"Working up to {wording.clock(now_s)}: {min(runner.reached(now_s) for runner in watch.runners):.0%}"
    if rival.seen_until_s and now_s <= rival.seen_until_s:
        return f"No score: {model_label(rival)} was trained on this record up to {wording.clock(rival.seen_until_s)}"
    status = rival.history.status(now_s)
    if status.stopped:
        return wording.model_fault(status)
    if status.learning and math.isfinite(status.expected_s):
        return f"{model_label(rival)} is learning; its forecasts start at {wording.clock(status.expected_s)}"
    return ""


def _score(watch: ReplayWatch, rival: Runner, horizon_s: float) -> str:
    errors, ours, theirs = watch.errors(horizon_s), model_label(watch.runner), model_label(rival)
    if not errors:
        return "No score until both models' forecasts have come true"
    channel, (our_error, their_error) = next(iter(errors.items()))
    text = (
        f"RMS error at {horizon_s:g} s over the last {wording.duration(SPAN_S)}, {wording.channel_name(channel)}:  "
        f"{ours} {wording.quantity(our_error, channel)},  {theirs} {wording.quantity(their_error, channel)}"
    )
    ratios = [b / a for name, (a, b) in errors.items() if name != GAP and min(a, b) > 1e-9]
    if len(ratios) > 1:
        text += f"   ·   all motions: {theirs} has {geometric_mean(ratios):.2f} times the error"
    return text
