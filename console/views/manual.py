"""The manual, read from the pages that ship with the program. It needs no network."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

import resources
from console.theme import font, palette
from console.views.widgets import button, column, row

FOLDER = (resources.path("..") / "docs").resolve()
CONTENTS = QUrl.fromLocalFile(str(FOLDER / "index.md"))


class Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setOpenExternalLinks(True)
        self.setFont(font(14))
        self.document().setDocumentMargin(24)
        self.sourceChanged.connect(self._dress)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, ratio = QImage(str(FOLDER / QUrl(name).fileName())), self.devicePixelRatio()
        width = round(ratio * min(image.width(), self.viewport().width() - 70))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def _dress(self) -> None:
        """Markdown brings no spacing and no rules of its own."""
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(QColor(palette().line))
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setCellPadding(5)
                look.setBottomMargin(10)
                table.setFormat(look)
        block = self.document().begin()
        while block.isValid():
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)
            block = block.next()


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.page, self.search = Page(), QLineEdit(placeholderText="Find on this page")
        self.search.returnPressed.connect(self._find)
        buttons = button("Contents", lambda: self.page.setSource(CONTENTS)), button("Back", self.page.backward)
        self.setLayout(column(row(*buttons, 1, self.search), (self.page, 1), margins=(8, 8)))
        self.setWindowTitle("Manual – Gapwatch")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(980, min(parent.height(), 900))
        self.show()
        self.page.setSource(CONTENTS)

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())
