"""The colours of overlaid records. None is near red, orange or yellow, which are for alarms alone."""

from PySide6.QtGui import QColor

from console.theme import PALETTES, Palette, mixed
from console.views.plots.sheet import FAINT, Colour

MOST_OVERLAID = 6
OVERLAYS = {
    PALETTES["day"]: ("#2D548B", "#14A07A", "#B04AA8", "#2FAFE0", "#33363B", "#9C8CF0"),
    PALETTES["dusk"]: ("#84B3EF", "#3FBF87", "#E48AD8", "#E4E4E4", "#8064F0", "#1B8FA0"),
    PALETTES["night"]: ("#38A784", "#4672D0", "#A8509E", "#A5A5A5", "#5CB4D6", "#2F6B3A"),
}


def colour_of(colour: Colour, palette: Palette) -> QColor:
    if colour == FAINT:
        return mixed(palette.muted, palette.panel, 0.62)
    return QColor(getattr(palette, colour) if isinstance(colour, str) else OVERLAYS[palette][colour % MOST_OVERLAID])
