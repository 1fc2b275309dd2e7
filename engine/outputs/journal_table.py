"""The journal in words, and as a table for a spreadsheet."""

import csv
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.alarms.annunciator import Escalation, Expiry
from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Entry
from engine.catalogue import ALARMS, Change, Priority
from engine.records.output import output_file

_DONE = {
    Action.ACKNOWLEDGE: "Acknowledged",
    Action.SILENCE: "Silenced",
    Action.SHELVE: "Shelved",
    Action.UNSHELVE: "Unshelved",
    Action.NOTE: "Note",
    Action.SETTING: "Setting",
}
# Where a spreadsheet would see a formula begin. In some countries it splits cells at semicolons, whatever is quoted.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@])""")


class Line(NamedTuple):
    event: str
    subject: str = ""  # an alarm's or a situation's name
    text: str = ""
    priority: Priority | None = None


def is_listed(entry: Entry) -> bool:
    """A seek in a replay is nothing that happened on the watch."""
    return not isinstance(entry, Deed) or entry.action in _DONE


def describe(entry: Entry) -> Line:
    if isinstance(entry, Change):
        return _about_alarm("Raised" if entry.active else "Cleared", entry.alarm)
    if isinstance(entry, Escalation):
        return _about_alarm("Escalated", entry.alarm)._replace(priority=Priority.ALARM)
    if isinstance(entry, Expiry):
        return Line("Shelf expired", entry.situation)
    if entry.action is Action.SHELVE:
        return Line(_DONE[entry.action], entry.situation, f"For {entry.for_s / 60:g} min: {entry.text}")
    return Line(_DONE[entry.action], entry.situation or "all" * (entry.action is Action.ACKNOWLEDGE), entry.text)


@lru_cache(maxsize=1024)
def _about_alarm(event: str, name: str) -> Line:
    alarm = ALARMS.get(name)  # a later release may have recorded it
    return Line(event, name) if alarm is None else Line(event, name, alarm.title, alarm.priority)


def write_journal(
    path: Path, entries: Iterable[Entry], utc: Callable[[float], datetime | None], watch_name: str, simulated: bool
) -> None:
    source = as_text(watch_name + " (simulated)" * simulated)
    with output_file(path) as file:
        file.write("\ufeff")  # or Excel would not read it as UTF-8
        table = csv.writer(file)
        table.writerow(["time_s", "utc", "event", "priority", "subject", "text", "source"])
        for entry in filter(is_listed, entries):
            line, moment = describe(entry), utc(entry.time)
            when = f"{entry.time:.3f}", moment.isoformat(timespec="milliseconds") if moment else ""
            priority = line.priority.name.lower() if line.priority else ""
            table.writerow([*when, line.event, priority, as_text(line.subject), as_text(line.text), source])


def as_text(cell: str) -> str:
    """With an apostrophe before anything that a spreadsheet would run."""
    return _FORMULA.sub(r"\1'", cell)
