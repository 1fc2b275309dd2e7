"""The choices over the plots. Each view shows only those that it uses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu, QPushButton, QWidget

from console.views.figures import chooser
from console.views.file_dialogs import SCALE_TIP, USUAL_SCALE
from console.views.plots.colours import MOST_OVERLAID
from console.views.widgets import Segments, button, row
from engine.forecast.models import HYBRID, MODEL_NAMES
from engine.forecast.protocol import HORIZONS_S
from engine.records.record import MAX_SCALE

CHOICES = {
    "which": ("Ticked records", "All records"),
    "axes": ("Logarithmic", "Linear"),
    "density": ("Linear", "Logarithmic"),
    "figures": ("Plots alone", "With figures"),
    "amplitude": ("2σ", "Top third"),
}
USUAL_MODELS = (HYBRID, "ar", "persistence")


def menu_button(text: str, tip: str, entries: Mapping[str, Callable[[], object]]) -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
    widget.setMenu(QMenu(widget))
    for title, command in entries.items():
        widget.menu().addAction(title).triggered.connect(lambda _=False, command=command: command())
    return widget


def offer(box: QComboBox, options: Sequence[str]) -> None:
    """The choice stays if it is still there."""
    if [box.itemText(place) for place in range(box.count())] != list(options):
        chosen = box.currentText()
        box.clear()
        box.addItems(options)
        box.setCurrentIndex(options.index(chosen) if chosen in options else 0)


class Controls(QWidget):
    def __init__(
        self, changed: Callable[[], object], run: Callable[[], object], couple: Callable[[bool], object]
    ) -> None:
        super().__init__()
        self._changed = changed
        self.record, self.channels = chooser((), changed, "The record"), chooser((), changed, "The channels")
        self.compared = chooser((), changed, "The channels")  # of the views across all records
        self.horizon = chooser([""] * len(HORIZONS_S), changed, "How far ahead the forecasts were made")
        self.horizon.setCurrentIndex(2)
        for box in (self.record, self.channels, self.compared):
            box.setMaximumWidth(200)
            box.setMaxVisibleItems(30)
        self._models = menu_button("Models ▾", f"Up to {MOST_OVERLAID}", dict.fromkeys(MODEL_NAMES, changed))
        self.model_menu = self._models.menu()
        for action in self.model_menu.actions():
            action.setCheckable(True)
            action.setChecked(action.text() in USUAL_MODELS)
        self.run = button("Run", run, "Train and score the chosen models that have not yet been run on this record")
        self.train = button("Train", partial(couple, False), "Train mac-net on this record")
        self.open = button("Open a model…", partial(couple, True), "A mac-net model that was saved earlier")
        self.options = {name: texts[0] for name, texts in CHOICES.items()}
        self._switches = {
            name: Segments("", {text: text for text in texts}, partial(self.choose, name))
            for name, texts in CHOICES.items()
        }
        self._parts: dict[str, list[QWidget]] = {
            "record": [self.record],
            "channels": [self.channels],
            "compared": [self.compared],
            "horizon": [self.horizon],
            **{name: [switch] for name, switch in self._switches.items()},
            "models": [self._models, self.run],
            "coupling": [self.open, self.train],
        }
        self.setLayout(row(*(widget for widgets in self._parts.values() for widget in widgets), spacing=10))

    @property
    def models(self) -> list[str]:
        return [action.text() for action in self.model_menu.actions() if action.isChecked()]

    def choose(self, name: str, text: str) -> None:
        self.options[name] = text
        self._changed()

    def show_only(self, names: Sequence[str], seconds: float) -> None:
        """`seconds` turns a full-scale time into the one shown."""
        for name, widgets in self._parts.items():
            for widget in widgets:
                widget.setVisible(name in names)
        for name, switch in self._switches.items():
            switch.show_choice(self.options[name])
        for place, horizon_s in enumerate(HORIZONS_S):
            self.horizon.setItemText(place, f"{horizon_s * seconds:.3g} s ahead")
        for action in self.model_menu.actions():
            action.setEnabled(action.isChecked() or len(self.models) < MOST_OVERLAID)


class _Ratio(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6)


class ScaleSwitch(QWidget):
    """Full scale, or a model's. It offers the scale of the model tests in view."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed, self._is_model, self._offered = changed, False, 1.0
        tip = "Axes, tables and exports follow. At model scale, motions are in centimetres"
        self.switch = Segments("", {False: "Full scale", True: "Model"}, self.choose, tip)
        self.ratio = _Ratio(prefix="1:", minimum=1.01, maximum=MAX_SCALE, decimals=3)
        self.ratio.setToolTip(SCALE_TIP)
        self.ratio.setKeyboardTracking(False)
        self.ratio.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.ratio.setFixedWidth(64)
        self.ratio.setAccessibleName("The model's scale")
        self.ratio.setValue(USUAL_SCALE)
        self.ratio.valueChanged.connect(lambda _: changed())
        self.setLayout(row(self.switch, self.ratio, spacing=4))
        self.switch.show_choice(False)
        self.ratio.hide()

    @property
    def scale(self) -> float:
        return self.ratio.value() if self._is_model else 1.0

    def choose(self, is_model: bool) -> None:
        self._is_model = is_model
        self.switch.show_choice(is_model)
        self.ratio.setVisible(is_model)
        self._changed()

    def follow(self, scales: Sequence[float]) -> None:
        if (scale := next((each for each in scales if each > 1), self._offered)) != self._offered:
            self._offered = scale
            with QSignalBlocker(self.ratio):
                self.ratio.setValue(scale)
