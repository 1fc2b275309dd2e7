"""Day, dusk and night: quiet greys and one instrument colour. Red, orange and yellow mean only alarm, warning, caution."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

import resources
from engine.alarms.catalogue import Priority


@dataclass(frozen=True)
class Palette:
    background: str
    panel: str
    raised: str  # buttons, hulls
    line: str
    muted: str
    text: str
    instrument: str
    caution: str
    warning: str
    alarm: str
    on_alarm: str = "#FFFFFF"

    def of(self, priority: Priority) -> str:
        return getattr(self, priority.name.lower())

    def on(self, priority: Priority) -> str:
        """Text on that priority's colour."""
        return self.on_alarm if priority is Priority.ALARM else "#000000"


PALETTES = {
    "day": Palette("#E9EAEC", "#F7F7F7", "#DDE0E4", "#C6CAD0", "#5C626B", "#1F1F1F", "#2D548B", "#F2CB1D", "#F58A1F", "#D2161E"),
    "dusk": Palette("#151618", "#1F1F1F", "#303236", "#3E4146", "#9A9EA6", "#E9E9E9", "#84B3EF", "#EBC92E", "#F58A1F", "#DC2A30"),
    "night": Palette(
        "#000000", "#090705", "#1F160D", "#362614", "#A37440", "#EAA75E", "#38A784", "#A39418", "#C2600E", "#A8141A", "#FFD9B0"
    ),
}  # fmt: skip

_applied = PALETTES["dusk"]


def palette() -> Palette:
    return _applied


def apply_palette(name: str) -> None:
    """To the whole application, menus and dialogs included."""
    global _applied
    _applied = colours = PALETTES[name]
    roles = QPalette(QColor(colours.raised), QColor(colours.background))
    role = QPalette.ColorRole
    for colour, uses in {
        colours.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        colours.panel: (role.Base, role.HighlightedText, role.ToolTipBase),
        colours.background: (role.AlternateBase,),
        colours.instrument: (role.Highlight, role.Link, role.Accent),
        colours.muted: (role.PlaceholderText,),
    }.items():
        for use in uses:
            roles.setColor(use, QColor(colour))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(roles)
    application.setStyleSheet(Template(resources.read_text("theme.qss")).substitute(asdict(colours)))


def font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """With digits of one width, so that changing numbers stand still."""
    chosen = QFont(["Inter", "Segoe UI", "Noto Sans", "DejaVu Sans"])
    chosen.setPixelSize(pixels)
    chosen.setWeight(weight)
    chosen.setFeature(QFont.Tag("tnum"), 1)
    return chosen


def mixed(front: str, back: str, share: float) -> QColor:
    """An opaque stand-in for a translucent colour, which would be slower to draw."""
    a, b = QColor(front), QColor(back)
    parts = zip((a.red(), a.green(), a.blue()), (b.red(), b.green(), b.blue()), strict=True)
    red, green, blue = (round(share * near + (1 - share) * far) for near, far in parts)
    return QColor(red, green, blue)
