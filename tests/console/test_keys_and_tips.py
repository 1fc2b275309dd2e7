"""On every tab but the watch's, and in every dialog: Tab reaches each control, and each number has a tooltip."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTableView,
    QToolButton,
    QToolTip,
    QWidget,
)

from console.views.analysis.catalogue import VIEWS
from console.views.figures import Table
from console.views.importing.dialog import ImportDialog
from console.views.plots.canvas import Canvas
from console.views.report_dialog import ReportDialog

CONTROLS = QAbstractButton, QAbstractScrollArea, QAbstractSpinBox, QComboBox, QLineEdit
PARTS_OF_OTHERS = QHeaderView, QScrollArea, QToolButton
NUMBER = re.compile(r"(?<![A-Za-z\d])\d")


def in_view(root):
    QApplication.processEvents()
    return [each for each in root.findChildren(QWidget) if each.isVisible() and each.window() is root.window()]


def named(widget):
    return f"{type(widget).__name__} {widget.accessibleName() or getattr(widget, 'text', str)()}"


def out_of_reach(root):
    window, reached = root.window(), []
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    while len(reached) < 2 or reached[-1] not in reached[:-1]:
        QTest.keyClick(window.windowHandle(), Qt.Key.Key_Tab)
        reached.append(window.focusWidget())
    groups = [each.group() for each in reached if isinstance(each, QAbstractButton)]  # arrows move within one
    return [
        named(each)
        for each in in_view(root)
        if (isinstance(each, CONTROLS) or (isinstance(each, Canvas) and each.sheet.link))
        and each.isEnabled()
        and not isinstance(each, PARTS_OF_OTHERS)
        and not {each, each.parent()} & set(reached)
        and not (isinstance(each, QAbstractButton) and each.group() and each.group() in groups)
    ]


def unexplained(root):
    """Running text explains itself."""

    def has_tip(widget):
        return widget is not None and bool(widget.toolTip() or has_tip(widget.parentWidget()))

    found = []
    for each in in_view(root):
        if isinstance(each, QTableView):
            model = each.model()
            for place in range(model.columnCount()):
                texts = [model.index(row, place).data() or "" for row in range(model.rowCount())]
                tip = model.headerData(place, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
                if not tip and any(re.match(r"[−\d]", text) for text in texts):
                    found.append(f"{named(each)}: {model.headerData(place, Qt.Orientation.Horizontal)}")
        elif isinstance(each, Canvas):
            found += [named(each)] * bool(each.sheet.plots and not each.sheet.about)
        elif isinstance(each, QLineEdit) or (isinstance(each, QLabel) and not each.wordWrap()):
            found += [named(each)] * bool(NUMBER.search(each.text()) and not has_tip(each))
    return found


def every_page(window, qtbot, path):
    """Each with its figures there, as far as that is quick."""
    window.seek(599)
    for tab, page in (("Alarms", "Alarms and journal"), ("Alarms", "Tuning"), ("Outlook", ""), ("Models", "")):
        window.choose(tab=tab)
        if page:
            window.pages[tab].turn_to(page)
        yield window.pages[tab]
    window.choose(tab="Analysis")
    analysis = window.pages["Analysis"]
    qtbot.waitUntil(lambda: bool(analysis.page.canvas.sheet.plots), timeout=60_000)
    analysis.controls.choose("figures", "With figures")
    analysis.controls.channels.setCurrentText("Gap")
    analysis.page.canvas.toggle_cursors()
    for title in VIEWS:
        analysis.views.choose(title)
        yield analysis
    window.choose(tab="Sensors and site")
    window.pages["Sensors and site"].turn_to("Site")
    editor = window.pages["Sensors and site"].pages["Site"].editor
    for page in (("gap",), ("carriers", 0, "hawsers"), ("feeds", 0)):
        editor.bench.go_to(page)
        yield editor
    for dialog in (ReportDialog(window), ImportDialog(window, path, window.site, print)):
        dialog.show()
        qtbot.waitUntil(dialog.yes.isEnabled, timeout=60_000)
        yield dialog
        dialog.reject()


def test_tab_reaches_every_control_and_every_number_is_explained(replaying, qtbot, eventful_path):
    pages = every_page(replaying, qtbot, eventful_path)
    assert [fault for page in pages for fault in out_of_reach(page) + unexplained(page)] == []


def test_a_cell_tells_its_whole_text_and_its_columns_meaning(qtbot):
    table = Table("")
    qtbot.addWidget(table)
    table.fill(["Lead"], [["<b>8 s"]], tips={"Lead": "How early"})
    table.show()
    point = table.visualItemRect(table.item(0, 0)).center()
    QApplication.sendEvent(table.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert "&lt;b&gt;8 s" in QToolTip.text() and "How early" in QToolTip.text()
    QToolTip.hideText()
