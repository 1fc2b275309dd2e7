"""The screen as the operator left it: the choices, and where the windows were."""

from PySide6.QtCore import QByteArray, QSettings

from console.menus import MOVABLE
from console.theme import PALETTES
from console.watch import HORIZONS_S, SPANS_S, Choices
from console.window import MainWindow
from engine.live.workstation import data_folder

OPTIONS = {"horizon_s": HORIZONS_S, "span_s": SPANS_S, "relative": (False, True), "palette": tuple(PALETTES)}


def _settings() -> QSettings:
    return QSettings(str(data_folder() / "screen.ini"), QSettings.Format.IniFormat)


def saved_choices() -> Choices:
    """Whatever is not one of the options is left at its default."""
    settings, choices = _settings(), Choices()
    for name, options in OPTIONS.items():
        saved = settings.value(name)
        setattr(choices, name, next((each for each in options if str(each) == saved), getattr(choices, name)))
    return choices


def show_as_saved(window: MainWindow) -> None:
    """Qt moves a window back into view if its monitor has gone."""
    settings = _settings()
    if isinstance(geometry := settings.value("window"), QByteArray) and window.restoreGeometry(geometry):
        window.show()
    else:
        window.setGeometry(window.screen().availableGeometry())
        window.showMaximized()
    for name in MOVABLE:
        if isinstance(geometry := settings.value(f"floating/{name}"), QByteArray):
            window.move_out(name).restoreGeometry(geometry)


def save(window: MainWindow) -> None:
    """A disk that cannot take it is passed over."""
    settings = _settings()
    wanted: dict[str, object] = {name: str(getattr(window.choices, name)) for name in OPTIONS}
    wanted |= {f"floating/{name}": each.saveGeometry() for name, each in window.floating.items()}
    wanted["window"] = window.saveGeometry()
    if wanted != {key: settings.value(key) for key in settings.allKeys()}:
        settings.clear()
        for key, value in wanted.items():
            settings.setValue(key, value)
