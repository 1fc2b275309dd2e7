"""The hulls and the limits at one moment, as the drawings and the panel share them."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget

from engine.alarms.gauges import ARMS, Gauge
from engine.alarms.limit_stages import measured_alarm
from engine.alarms.limit_state import LimitState, Use
from engine.catalogue import ALARMS, Phase, Priority
from engine.samples import Array
from engine.snapshot import Snapshot


@dataclass(eq=False)
class View:
    """Its parts are worked out once, for all who draw them. It may serve a few refreshes."""

    snapshot: Snapshot
    phase: Phase
    horizon_s: float

    def __post_init__(self) -> None:
        self.latest = self.snapshot  # renewed at every refresh, so that the gap's figures agree all over the screen

    @cached_property
    def limits(self) -> LimitState:
        return LimitState(self.snapshot)

    @cached_property
    def poses(self) -> Array:
        return self.snapshot.poses()

    @cached_property
    def poses_ahead(self) -> Array | None:
        return self.snapshot.poses_ahead(self.horizon_s)

    def is_on(self, gauge: Gauge) -> bool:
        return self.phase in ALARMS[measured_alarm(gauge)].phases

    def priority(self, use: Use | None) -> Priority | None:
        """Of the stage that it is past, if its alarms are on."""
        if use is None or use.passed is None or not self.is_on(use.bound.gauge):
            return None
        return ALARMS[measured_alarm(use.bound.gauge, use.passed)].priority

    def part_priority(self, gauge: Gauge, part: int) -> Priority | None:
        return self.priority(self.limits.part_use(gauge, part))

    @cached_property
    def arms_priority(self) -> Priority | None:
        return max(filter(None, (self.priority(self.limits.now(gauge)) for gauge in ARMS)), default=None)


class Viewer(QWidget):
    """Its tooltips are worded only when they are asked for."""

    view: View | None = None

    def show_view(self, view: View | None) -> None:
        self.view = view
        self.update()

    def tip_at(self, view: View, point: QPoint) -> str:
        return ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.view is not None:
            QToolTip.showText(event.globalPos(), self.tip_at(self.view, event.pos()), self)
            return True
        return super().event(event)
