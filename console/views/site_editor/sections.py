"""Which keys get a page of their own, and the list of those pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from console.theme import font
from console.views.site_editor import words
from console.views.widgets import BOLD
from engine.site.base import KeyPath
from engine.site.draft import Draft
from engine.site.keys import Key, Kind, key_at

FAULT_MARK = "▲"


@dataclass(frozen=True)
class Page:
    path: KeyPath
    title: str
    parent: KeyPath = ()


def has_page(table: KeyPath, key: Key) -> bool:
    if not table:
        return key.kind in (Kind.TABLE, Kind.ENTRIES, Kind.OTHER)
    return key.has_named_entries or (key.kind is Kind.TABLE and key.required)


def pages(draft: Draft, table: KeyPath = ()) -> Iterator[Page]:
    """Those below `table`, each before its own. A vessel's sensors come last."""
    for key in sorted(key_at(table).keys, key=lambda key: bool(table) and key.has_named_entries):
        path = (*table, key.name)
        if not has_page(table, key):
            continue
        yield Page(path, words.title(key), table)
        if key.has_named_entries:
            for index, entry in enumerate(draft.value(path) or []):
                yield Page((*path, index), entry.get("name", "No name"), path)
                yield from pages(draft, (*path, index))
        elif key.kind is Kind.TABLE:
            yield from pages(draft, path)


class SectionList(QTreeWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setFont(font(13))
        self.setAccessibleName("Sections of the site")
        self.titles: dict[KeyPath, str] = {}
        self._items: dict[KeyPath, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._choose)

    def follow(self, draft: Draft) -> None:
        """A page with a fault is marked, and so are the pages above it."""
        listed = [Page((), "Site"), *pages(draft)]
        self.titles = {page.path: page.title for page in listed}
        if list(self.titles) != list(self._items):
            self._rebuild(listed)
        faulty = {self.page_of(path) for path, _ in draft.faults}
        faulty |= {path[:end] for path in faulty for end in range(1, len(path))}
        for path, item in self._items.items():
            item.setText(0, f"{FAULT_MARK} {self.titles[path]}" if path in faulty else self.titles[path])
            item.setFont(0, font(13, BOLD) if path in faulty else font(13))

    def page_of(self, path: KeyPath) -> KeyPath:
        return next(path[:end] for end in range(len(path), -1, -1) if path[:end] in self._items)

    def select(self, page: KeyPath) -> None:
        with QSignalBlocker(self):
            self.setCurrentItem(self._items[page])
            self._items[page].setExpanded(True)
            self.scrollToItem(self._items[page])

    def _rebuild(self, listed: list[Page]) -> None:
        opened = {path for path, item in self._items.items() if item.isExpanded()} if self._items else None
        with QSignalBlocker(self):
            self.clear()
            self._items = {}
            for page in listed:
                item = QTreeWidgetItem(self._items[page.parent]) if page.parent else QTreeWidgetItem(self)
                item.setExpanded(not page.parent if opened is None else page.path in opened)
                self._items[page.path] = item

    def _choose(self, current: QTreeWidgetItem | None) -> None:
        if current is not None:
            self.chosen.emit(next(path for path, item in self._items.items() if item is current))
