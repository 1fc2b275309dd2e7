"""Day, dusk and night: quiet greys and one instrument colour. Red, orange and yellow are for alarms alone."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

import resources
from engine.catalogue import Priority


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
    "day": Palette(
        background="#E9EAEC", panel="#F7F7F7", raised="#DDE0E4", line="#C6CAD0", muted="#5C626B", text="#1F1F1F",
        instrument="#2D548B", caution="#F2CB1D", warning="#F58A1F", alarm="#D2161E",
    ),
    "dusk": Palette(
        background="#151618", panel="#1F1F1F", raised="#303236", line="#3E4146", muted="#9A9EA6", text="#E9E9E9",
        instrument="#84B3EF", caution="#EBC92E", warning="#F58A1F", alarm="#DC2A30",
    ),
    "night": Palette(
        background="#000000", panel="#090705", raised="#1F160D", line="#362614", muted="#A37440", text="#EAA75E",
        instrument="#38A784", caution="#A39418", warning="#C2600E", alarm="#C81C22", on_alarm="#FFD9B0",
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
    style = Template(resources.read_text("theme.qss"))
    images = {name: resources.path(f"{name}.svg").as_posix() for name in ("chevron", "tick")}
    disabled = mixed(colours.muted, colours.panel, 0.55).name()
    application.setStyleSheet(style.substitute(asdict(colours), **images, disabled=disabled))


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
