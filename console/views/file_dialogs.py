"""Ask for a file, a folder or a scale. Qt's usual ways are modal, and would keep the operator from the alarms."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileInfo, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QTreeView, QWidget

from console.views.dialogs import Dialog, NumberEdit, keep_off_banner, question, tell
from console.views.widgets import label, row
from engine.records.record import MAX_SCALE

USUAL_SCALE = 64
SCALE_TIP = "How many times as long the ship is as its model"
Mode = QFileDialog.FileMode
Taker = Callable[[Path], object]


class FileDialog(QFileDialog):
    """Qt's own dialog: the system's would ignore the night palette. `then` is given what was chosen."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        mode: Mode,
        then: Callable[[list[Path]], object],
        kinds: str = "",
        start: Path | None = None,
    ) -> None:
        for earlier in parent.findChildren(FileDialog, options=Qt.FindChildOption.FindDirectChildrenOnly):
            earlier.reject()
        super().__init__(parent, title, str(start or ""), ";;".join(filter(None, (kinds, "All files (*)"))))
        self.setOptions(self.Option.DontUseNativeDialog | self.Option.DontConfirmOverwrite)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFileMode(mode)
        self.setAcceptMode(self.AcceptMode.AcceptSave if mode is Mode.AnyFile else self.AcceptMode.AcceptOpen)
        self.asks_to_replace = True
        self.accepted.connect(lambda: then(self._chosen()))
        self.resize(860, 480)
        if listing := self.findChild(QTreeView):
            for place, pixels in enumerate((340, 100, 120)):  # name, size and type
                listing.setColumnWidth(place, pixels)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            keep_off_banner(self)

    def _chosen(self) -> list[Path]:
        return [Path(name) for name in self.selectedFiles()]

    def accept(self) -> None:
        """Before Qt can raise a modal box of its own."""
        chosen, is_saving = self._chosen(), self.fileMode() is Mode.AnyFile
        if not is_saving and (absent := [path for path in chosen if not QFileInfo.exists(str(path))]):
            tell(self, "Not found", f"There is no {absent[0]}")
        elif is_saving and self.asks_to_replace and chosen and QFileInfo(chosen[0]).isFile():
            question(self, "Replace the file?", f"{chosen[0]} is there already.", "Replace", super().accept).show()
        else:
            super().accept()


def ask_file(
    parent: QWidget, title: str, kinds: str, then: Taker, save_suffix: str = "", start: Path | None = None
) -> FileDialog:
    """With a suffix, it asks for a file to save."""
    mode = Mode.AnyFile if save_suffix else Mode.ExistingFile
    dialog = FileDialog(parent, title, mode, lambda paths: then(paths[0]), kinds, start)
    dialog.setDefaultSuffix(save_suffix)
    dialog.show()
    return dialog


def ask_record(parent: QWidget, then: Taker) -> None:
    ask_file(parent, "Open record", "", then)


def ask_scale(parent: QWidget, then: Callable[[float], object]) -> None:
    scale = NumberEdit("The scale", SCALE_TIP, USUAL_SCALE)
    body = row(label("The model's scale is 1 to"), scale, 1)
    dialog = Dialog(parent, "Model test", body, "Open", lambda: then(scale.value(1, MAX_SCALE, unit="")))
    scale.returnPressed.connect(dialog.yes.click)
    scale.selectAll()
    scale.setFocus()
    dialog.show()
