"""The sections on the alarms, and on what the operator noted and set."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from engine.alarms.deeds import Action, Deed
from engine.analysis.alarm_scores import NEAR_S
from engine.analysis.reports import words
from engine.analysis.reports.document import Block, Paragraph, Section, Table
from engine.analysis.reports.operation.findings import MOST_ROWS, Findings
from engine.analysis.reports.operation.risings import WARNED_BY, Rising, unfulfilled
from engine.catalogue import ALARMS
from engine.outputs.journal_table import describe
from engine.site.operation import Setting

DATED_LATE_S = 1.0  # live, an alarm is dated a little after its sample
LOGGED = (Action.SHELVE, Action.UNSHELVE, Action.NOTE, Action.SETTING)


def alarms_section(found: Findings) -> Section:
    if not found.risings:
        return Section("Alarms", [Paragraph("No alarm rose.")])
    blocks: list[Block] = [_by_alarm(found), *_leads(found)]
    if found.course.recorded_by:
        return Section("Alarms", [*blocks, _each_rising(found)])
    opening = "These are the alarms that the engine raises on this record. Nobody was there to acknowledge them."
    return Section("Alarms", [Paragraph(opening), *blocks])


def _by_alarm(found: Findings) -> Table:
    rows = []
    for name, alarm in ALARMS.items():
        if risings := [rising for rising in found.risings if rising.alarm == name]:
            responses = [rising.response_s for rising in risings if rising.answer is Action.ACKNOWLEDGE]
            missed = sum(rising.answer is None and not math.isnan(rising.announced_s) for rising in risings)
            stood = words.duration(sum(map(found.stood_s, risings)))
            waits = map(words.duration, (words.median(responses), max(responses, default=math.nan)))
            counts = map(str, (missed, sum(rising.escalated for rising in risings)))
            rows.append((alarm.title, alarm.priority.name.lower(), f"{len(risings):,}", stood, *waits, *counts))
    header = "Alarm", "Priority", "Rose", "Stood in all", "Median wait", "Longest wait", "Never answered", "Escalated"
    if not found.course.recorded_by:
        return Table("Alarms, by kind.", header[:4], [row[:4] for row in rows], "llr")
    return Table("Alarms, by kind. A wait is the time to acknowledge.", header, rows, "llr")


def _leads(found: Findings) -> Iterator[Block]:
    rows = []
    for name in WARNED_BY:
        leads = np.nan_to_num([rising.lead_s for rising in found.passings if rising.alarm == name])
        in_vain, alerts = unfulfilled(found.course, name)
        if len(leads) or alerts:
            warned = (str(np.sum(leads >= lead_s)) if len(leads) else words.NONE for lead_s in (8, 16))
            lead = words.duration(words.median(leads))
            rows.append((ALARMS[name].title, str(len(leads)), *warned, lead, f"{in_vain} of {alerts}"))
    if rows:
        header = "Limit", "Passed", "Warned 8 s ahead", "Warned 16 s ahead", "Median lead", "Alerts in vain"
        caption = (
            "Early warning. The lead is how long a forecast stage had stood when the measured alarm rose; none counts "
            f"as 0 s. An alert was in vain if the limit was not passed during it or within {NEAR_S:g} s of it."
        )
        yield Table(caption, header, rows, "lr")
    if shown := _foremost(found.passings):
        titles = f"When, {found.clock}", "Limit", "Lead", "Stood", "Least gap"
        caption = "Each time that a limit was passed. An alarm stands on until its delay for clearing has run." + _cut(
            shown, found.passings
        )
        yield Table(caption, titles, [_passing(found, rising) for rising in shown], "llr")


def _passing(found: Findings, rising: Rising) -> tuple[str, ...]:
    lead = "no warning" if math.isnan(rising.lead_s) else words.duration(rising.lead_s)
    least = words.fixed(found.tally.gap.least_between(rising.time_s - DATED_LATE_S, rising.end_s), unit="m")
    title = ALARMS[rising.alarm].title
    return found.moment(rising.time_s), title, lead, _stood(found, rising), least * (rising.alarm == "gap_breach")


def _stood(found: Findings, rising: Rising) -> str:
    return words.duration(found.stood_s(rising)) + ", to the end" * (rising.end_s == math.inf)


def _foremost(risings: list[Rising]) -> list[Rising]:
    kept = sorted(risings, key=lambda rising: -ALARMS[rising.alarm].priority)[:MOST_ROWS]
    return sorted(kept, key=lambda rising: rising.time_s)


def _cut(shown: list[Rising], risings: list[Rising]) -> str:
    return words.only_some(len(shown), len(risings), "the highest priorities, and of those the first")


def _each_rising(found: Findings) -> Table:
    shown, rows = _foremost(found.risings), []
    for rising in shown:
        alarm = ALARMS[rising.alarm]
        priority = alarm.priority.name.lower() + ", escalated" * rising.escalated
        rows.append((found.moment(rising.time_s), alarm.title, priority, _stood(found, rising), _answer(rising)))
    header = f"When, {found.clock}", "Alarm", "Priority", "Stood", "Answer"
    return Table("Every alarm, and how it was answered." + _cut(shown, found.risings), header, rows, "lllrl")


def _answer(rising: Rising) -> str:
    if math.isnan(rising.announced_s):
        return "Not shown: shelved" if rising.shelved else "Under an acknowledged stage"
    done = "Shelved" if rising.answer is Action.SHELVE else "Acknowledged"
    wait = words.duration(rising.answered_s - rising.announced_s)
    return (f"{done} after {wait}" if rising.answer else "Never answered") + " (shelved at first)" * rising.shelved


def log_section(found: Findings) -> Section:
    """Of a recording."""
    title, course = "The operator's log, alignment and drafts", found.course
    if not course.recorded_by:
        return Section(title, [])
    held = [next(run) for _, run in groupby(course.settings, lambda timed: _held(timed[1]))]
    rows = [(found.moment(time_s), *_held(setting)) for time_s, setting in held]
    header = f"From, {found.clock}", "Confirmed", "FLNG draft", "Carrier draft", "Alignment", "Out of service"
    caption = "Drafts as entered, and the offsets in sway and yaw that made the gap agree with a tape."
    blocks = [Table(caption + words.only_some(MOST_ROWS, len(rows), "the first"), header, rows[:MOST_ROWS], "llrrll")]
    deeds = [event for event in course.events if isinstance(event, Deed) and event.action in LOGGED]
    lines = [(found.moment(deed.time), *describe(deed)[:3]) for deed in deeds[: 4 * MOST_ROWS]]
    entries = [(when, f"{event} {subject}".strip(), text) for when, event, subject, text in lines]
    caption = "Notes, shelves and changes of settings." + words.only_some(len(lines), len(deeds), "the first")
    blocks += [Table(caption, (f"When, {found.clock}", "Entry", "Text"), entries, "l")] * bool(entries)
    return Section(title, blocks)


def _held(setting: Setting) -> tuple[str, ...]:
    operation, site, offsets = setting.operation, setting.site, setting.operation.alignment
    drafts = (operation.flng_draft_m, operation.carrier_draft_m)
    out = [f"fender {number}" for number in site.fenders.out_of_service]
    out += [f"hawser {number}" for number in site.carrier.hawsers.out_of_service]
    return (
        "yes" if operation.confirmed else "no",
        *("not entered" if draft is None else words.fixed(draft, unit="m") for draft in drafts),
        f"{words.fixed(offsets.across_m, 2, 'm')}, {words.fixed(offsets.yaw_deg, 3, '°')}" if offsets else "none",
        ", ".join(out) or "none",
    )
