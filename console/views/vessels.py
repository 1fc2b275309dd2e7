"""The two hulls from above and from astern, with the carrier's forecast outline."""

from console import limit_wording
from console.views.limit_view import View
from console.views.plan_view import PlanView
from console.views.section_views import ArmsView, SectionView
from console.views.widgets import Elided, Panel, column, label, row, rule


class VesselsPanel(Panel):
    def __init__(self) -> None:
        self.plan, self.section, self.arms = PlanView(), SectionView(), ArmsView()
        self._plan_note, self._section_note = Elided("", 12, "muted"), Elided("", 12, "muted")
        self._outline = label("", 12, "accent", tip="The carrier's forecast outline, and its manifold's forecast place")
        self._plan_note.setToolTip(f"The gap is magnified; the hulls are not. {limit_wording.ESTIMATED}")
        arms_title = label(
            "Arms",
            13,
            bold=True,
            tip="The manifold in its envelope. Inside out: pre-alarm, stop transfer and disconnect",
        )
        section = column(row(label("Section", 13, bold=True), (self._section_note, 1)), (self.section, 1), spacing=4)
        arms = column(row(arms_title, (Elided("from astern", 12, "muted"), 1)), (self.arms, 1), spacing=4)
        super().__init__(
            column(
                row(label("Plan", 13, bold=True), (self._plan_note, 1), self._outline), (self.plan, 1), rule(),
                (row((section, 3), (arms, 2), spacing=12), 1),
                spacing=4, margins=(12, 8),
            )
        )  # fmt: skip

    def show_view(self, view: View | None) -> None:
        for drawing in (self.plan, self.section, self.arms):
            drawing.show_view(view)
        scale = f"gap drawn {self.plan.magnify}×" if self.plan.magnify > 1 else "to scale"
        self._plan_note.setText(f"{scale}; loads estimated")
        self._section_note.setText(f"{self.section.end}, to scale")
        drawn = self.plan.view
        self._outline.setText(f"- - -  in {drawn.horizon_s:g} s" if drawn and drawn.snapshot.has_forecast else "")
