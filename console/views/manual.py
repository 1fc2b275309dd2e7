"""The manual, read from the pages that ship with the program. It needs no network."""

import re
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextFormat, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

import resources
from console.theme import font, palette
from console.views.dialogs import keep_off_banner
from console.views.widgets import button, column, row

FOLDER = (resources.path("..") / "docs").resolve()
CONTENTS = QUrl.fromLocalFile(str(FOLDER / "index.md"))
Kind = QTextDocument.ResourceType


class Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setOpenExternalLinks(True)
        self.setFont(font(14))
        self.document().setDocumentMargin(24)
        self.sourceChanged.connect(lambda url: self._dress(url.fragment()))

    def doSetSource(self, url: QUrl | str, kind: Kind = Kind.UnknownResource) -> None:
        """Any other file would be taken for HTML."""
        super().doSetSource(url, Kind.MarkdownResource)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != Kind.ImageResource.value:
            found = super().loadResource(kind, name)
            if QUrl(name).path().endswith(".md"):
                return found
            return f"```\n{bytes(found.data()).decode()}\n```" if found else "This file is in the source code alone."
        image, ratio = QImage(str(FOLDER / QUrl(name).fileName())), self.devicePixelRatio()
        width = round(ratio * min(image.width(), self.viewport().width() - 70))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def _dress(self, anchor: str) -> None:
        """Markdown brings no spacing, rules or anchors of its own."""
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(QColor(palette().line))
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setCellPadding(5)
                look.setBottomMargin(10)
                table.setFormat(look)
        block, wanted = self.document().begin(), None
        while block.isValid():
            spacing, cursor = block.blockFormat(), QTextCursor(block)
            if spacing.headingLevel():
                spacing.setTopMargin(18)
                wanted = block if _anchor(block.text()) == anchor else wanted
            if not cursor.currentTable() and not spacing.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                spacing.setTopMargin(max(spacing.topMargin(), 4))
                spacing.setBottomMargin(4 if block.textList() else 9)
                cursor.setBlockFormat(spacing)
            block = block.next()
        if wanted is not None:
            self.verticalScrollBar().setValue(round(self.document().documentLayout().blockBoundingRect(wanted).top()))


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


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
        self.move(parent.geometry().center() - self.rect().center())
        keep_off_banner(self)
        self.show()
        self.page.setSource(CONTENTS)

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())
