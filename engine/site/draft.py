"""A site file in the middle of being edited: its text, what is wrong with it, and the way back."""

import re
import tomllib
from collections import deque
from itertools import count
from typing import Any

from pydantic import ValidationError

from engine.site import editing
from engine.site.base import KeyPath
from engine.site.feeds import FORMAT_KEYS, TRANSPORT_KEYS
from engine.site.keys import Kind, key_at
from engine.site.reader import faults_of, parse_site
from engine.site.schema import Site

UNDO_STEPS = 100


class Draft:
    """It starts from a valid file, and `site` stays the last valid one."""

    def __init__(self, text: str, source: str) -> None:
        self.site = parse_site(text, source)
        self._earlier: deque[tuple[str, KeyPath]] = deque(maxlen=UNDO_STEPS)
        self._typing: KeyPath | None = None
        self._take(text)

    def value(self, path: KeyPath) -> Any:
        return editing.value_at(self._document, path)

    def applies(self, path: KeyPath) -> bool:
        """False for a feed's key that its transport or format has no use for."""
        return path[0] != "feeds" or path[-1] not in _idle_keys(self.value(path[:-1]))

    def sensors_for(self, feed: KeyPath) -> list[str]:
        """The names of the sensors on that feed's vessel."""
        vessel = self.value((*feed, "vessel"))
        hulls = {"flng": [self.value(("flng",))], "carrier": self.value(("carriers",))}.get(vessel) or []
        return [sensor["name"] for hull in hulls for sensor in hull.get("sensors", []) if "name" in sensor]

    def set(self, path: KeyPath, value: object) -> None:
        """None removes it. Changes in a row to one key are one step, so emptying it on the way loses no comment."""
        goes_on = path == self._typing
        start = self._earlier[-1][0] if goes_on else self.text
        before = editing.value_at(tomllib.loads(start), path)
        if value == before or (value == {} and before):  # a table that is switched off and on again is as it was
            text = start
        else:
            text = editing.remove(start, path) if value is None else editing.set_value(start, path, value)
            if path[0] == "feeds" and path[-1] in ("transport", "format"):
                for name in _idle_keys(editing.value_at(tomllib.loads(text), path[:-1])):
                    text = editing.remove(text, (*path[:-1], name))
        if goes_on:
            self._take(text)
        else:
            self._step(text, path)
            self._typing = path

    def add(self, path: KeyPath, like: int | None = None) -> KeyPath:
        """A new entry in that list: a copy of one, or with every size left to be filled in. Returns its path."""
        key, entries = key_at(path), self.value(path) or []
        entry = self._blank(path) if like is None else dict(entries[like])
        if key.has_named_entries:
            stem = str(entry.get("name", f"New {key.name.removesuffix('s')}"))[:70]
            names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
            taken = [other.get("name") for other in entries]
            entry = {"name": "", **entry} | {"name": next(name for name in names if name not in taken)}
        self._step(editing.add_entry(self.text, path, entry), path)
        return *path, len(entries)

    def remove_entry(self, path: KeyPath) -> None:
        """Lines that are out of service go by number, and stay the same lines."""
        text, index = editing.remove(self.text, path), path[-1]
        numbers = (*path[:-2], "out_of_service")
        if isinstance(index, int) and (idle := self.value(numbers)):
            kept = [n - 1 if isinstance(n, int) and n > index + 1 else n for n in idle if n != index + 1]
            text = editing.set_value(text, numbers, kept)
        self._step(text, path)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def undo(self) -> KeyPath:
        """Returns where the change was."""
        text, path = self._earlier.pop()
        self._typing = None
        self._take(text)
        return path

    def _blank(self, path: KeyPath) -> dict[str, Any]:
        entry: dict[str, Any] = {key.name: {} for key in key_at(path).keys if key.kind is Kind.TABLE and key.required}
        if path == ("carriers",):
            feeds = [feed for feed in self.value(("feeds",)) or [] if feed.get("vessel") == "carrier"]
            if names := dict.fromkeys(feed["sensor"] for feed in feeds if "sensor" in feed):
                entry["sensors"] = [{"name": name} for name in names]
        return entry

    def _step(self, text: str, path: KeyPath) -> None:
        self._earlier.append((self.text, path))
        self._typing = None
        self._take(text)

    def _take(self, text: str) -> None:
        self.text, self._document = text, tomllib.loads(text)
        self.faults: list[tuple[KeyPath, str]] = []
        try:
            self.site = Site.model_validate(self._document)
        except ValidationError as error:
            self.faults = [(_blamed(path, message), message) for path, message in faults_of(error)]


def _idle_keys(feed: dict[str, Any]) -> list[str]:
    transport = feed.get("transport")
    layout = transport if transport == "qualisys" else feed.get("format", key_at(("feeds", "format")).default)
    rules = (transport, TRANSPORT_KEYS), (layout, FORMAT_KEYS)
    return [name for chosen, keys in rules for name, fitting in keys.items() if chosen not in fitting]


def _blamed(path: KeyPath, message: str) -> KeyPath:
    """A table's fault is laid on the first of its keys that the message names."""
    try:
        names = [key.name for key in key_at(path).keys]
    except KeyError:
        return path
    is_list = bool(path) and isinstance(path[-1], str) and key_at(path).kind is Kind.ENTRIES
    named = [word for word in re.findall(r"\w+", message) if word in names and not is_list]
    return (*path, *named[:1])
