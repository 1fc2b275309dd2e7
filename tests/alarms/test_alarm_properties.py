"""What must hold whatever the sea and the operator do."""

import math
import threading
from itertools import pairwise
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.alarms import journal as journal_module
from engine.alarms.annunciator import NEVER_SHELVED, STAGES, Annunciator
from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.alarms.measured import DATA_BACK_S
from engine.catalogue import ALARMS, Change, Priority
from engine.pipeline import Measuring
from engine.samples import GAP, PAIR, Samples
from engine.site import load_site

SITE = load_site()
SITUATIONS = ["gap", "data", "arms", "range"]  # few, so that the events meet
NAMES = [name for situation in SITUATIONS for name in STAGES[situation]]

moments = st.integers(0, 30).map(lambda tens: 10.0 * tens)
changes = st.builds(Change, moments, st.sampled_from(NAMES), st.sampled_from([True, True, False]))
deeds = st.builds(
    Deed,
    moments,
    st.sampled_from([*Action, Action.SHELVE]),
    st.sampled_from(["", *SITUATIONS]),
    st.just("why"),
    st.sampled_from([20.0, 100.0, 1e9]),
)
stories = st.lists(changes | deeds, min_size=10, max_size=40)


def journal_of(events, **options):
    journal = Journal(SITE, **options)
    journal.add(events)
    return journal


def from_scratch(events, now_s, site=SITE):
    """The state and the timeouts, with nothing kept from before."""
    annunciator, timeouts = Annunciator(site.alarms), []
    for event in events:
        timeouts += annunciator.take(event)
    timeouts += annunciator.advance(now_s)
    return annunciator.state(), timeouts


@settings(max_examples=60)
@given(stories, moments)
def test_every_standing_situation_shows_once_at_its_highest_stage_that_is_not_shelved(story, now_s):
    journal = journal_of(story)
    state, events = journal.state(now_s), journal.events(now_s)
    latest = {event.alarm: event.active for event in events if isinstance(event, Change)}
    assert state.active == {name for name, active in latest.items() if active}
    hidden = {name for shelf in state.shelved for name in shelf.stages}
    highest = {ALARMS[name].situation: name for name in ALARMS if name in state.active - hidden}
    assert sorted(alert.name for alert in state.alerts if alert.active) == sorted(highest.values())
    assert len({alert.alarm.situation for alert in state.alerts}) == len(state.alerts)
    assert not any(alert.acknowledged for alert in state.alerts if not alert.active)
    assert not hidden & (NEVER_SHELVED | state.unacknowledged)
    assert all(now_s < shelf.until_s <= shelf.since_s + SITE.alarms.longest_shelf_s for shelf in state.shelved)


def assert_never_silent(journal, name, now_s):
    """It stands: so it is shown, and it sounds unless the operator has answered it since it rose."""
    state, events = journal.state(now_s), journal.events(now_s)
    assert name in [alert.name for alert in state.alerts if alert.active]
    rose_s = max(e.time for e in events if isinstance(e, Change) and e.alarm == name and e.active)
    since = [e for e in events if isinstance(e, Deed) and e.time >= rose_s]
    acknowledged = any(e.action is Action.ACKNOWLEDGE and e.situation in ("", ALARMS[name].situation) for e in since)
    silenced = any(e.action is Action.SILENCE and now_s < e.time + SITE.alarms.silence_s for e in since)
    assert acknowledged or silenced or state.audible is Priority.ALARM


@settings(max_examples=60)
@given(stories)
def test_a_breach_or_lost_data_is_never_silent(story):
    journal = journal_of(story)
    for now_s in range(0, 400, 10):
        for name in NEVER_SHELVED & journal.state(now_s).active:
            assert_never_silent(journal, name, now_s)


@settings(max_examples=60)
@given(stories)
def test_no_warning_sounds_unanswered_for_longer_than_the_escalation_time(story):
    journal, sounding_since = journal_of(story), {}
    for now_s in range(0, 400, 10):
        state, risen = journal.state(now_s), [e for e in story if e.time == now_s]
        waiting = [a for a in state.alerts if a.active and a.name in state.unacknowledged]
        sounding_since = {
            alert.name: now_s if risen else sounding_since.get(alert.name, now_s)
            for alert in waiting
            if alert.priority is Priority.WARNING
        }
        assert all(now_s - since_s < SITE.alarms.escalate_s for since_s in sounding_since.values())


@settings(max_examples=60)
@given(stories, moments)
def test_acknowledgements_and_shelves_survive_a_restart(story, stopped_s):
    running = journal_of(sorted(story, key=lambda event: event.time))
    saved = running.events(stopped_s)
    restarted = journal_of(saved)
    assert restarted.state(stopped_s) == running.state(stopped_s)
    restarted.add(running.events(math.inf)[len(saved) :])
    assert restarted.state(400) == running.state(400)


@settings(max_examples=80)
@given(st.lists(st.tuples(changes | deeds | st.sampled_from(["undo", "site"]), moments), min_size=10, max_size=40))
def test_the_incremental_state_is_the_one_from_scratch(steps):
    hasty = SITE.model_copy(update={"alarms": SITE.alarms.model_copy(update={"escalate_s": 15.0})})
    with patch.object(journal_module, "CHECKPOINT_EVERY", 3):
        journal, listings = Journal(SITE), {}
        for step, now_s in steps:
            if step == "undo":
                journal.undo_deeds_after(now_s)
            elif step == "site":
                journal.site = hasty if journal.site is SITE else SITE
            else:
                journal.add([step])
            for time_s in (now_s, 400):
                events = journal.events(time_s)
                state, timeouts = from_scratch(events, time_s, journal.site)
                assert (journal.state(time_s), journal.count(time_s)) == (state, len(events))
                entries = journal.entries(time_s)
                assert entries == sorted(timeouts + events, key=lambda entry: entry.time)
            assert listings.setdefault(journal.version(400), entries) == entries


@settings(max_examples=60)
@given(stories)
def test_forgetting_old_events_forgets_no_state(story):
    events, small = journal_of(story).events(math.inf), Journal(SITE, most_events=5)
    for event in events:
        small.add([event])
        assert small.count(math.inf) <= 5
    assert small.state(400) == from_scratch(events, 400)[0]


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.floats(1, 25), st.sampled_from([1.0, 2.9, 3.05, 3.3, 4.5, 8.0, None])), min_size=4),
    st.lists(deeds, max_size=12),
    st.integers(0, 99),
)
def test_through_the_measured_conditions_no_breach_is_silent_and_nothing_chatters(spells, done, seed):
    """The carrier swings about each spell's gap, or her data is lost."""
    ends = np.cumsum([seconds for seconds, _ in spells])
    time, gaps = np.arange(0, min(ends[-1], 300), 0.5), np.array([gap for _, gap in spells], float)
    values = np.random.default_rng(seed).normal(0, 0.02, (len(time), 12))
    values[:, 7] += np.interp(time, ends, np.nan_to_num(gaps, nan=4.5)) - 4.5 + 0.2 * np.sin(0.5 * time)
    values[np.isnan(gaps[np.searchsorted(ends, time)]), 7] = np.nan
    measured = Measuring(SITE, PAIR).advance(Samples(PAIR, time, values), time[-1])
    journal = journal_of([*measured.changes, *done])

    for now_s in time[measured.samples.column(GAP) < SITE.gap.limit_m]:
        assert_never_silent(journal, "gap_breach", now_s)
    for name in {change.alarm for change in measured.changes}:
        own = [change for change in measured.changes if change.alarm == name]
        assert [change.active for change in own] == [k % 2 == 0 for k in range(len(own))]
        least_s = DATA_BACK_S if name == "data_lost" else SITE.alarms.off_delay_s
        assert all(fall.time - rise.time >= least_s - 1e-3 for rise, fall in pairwise(own) if rise.active)


def test_a_record_run_again_adds_nothing_twice():
    story = [Change(1, "gap_action", True), Change(1, "gap_caution", True), Change(9, "gap_action", False)]
    assert journal_of(story + story).events(9) == story


def test_a_seek_back_undoes_an_acknowledgement_and_keeps_a_note():
    note = Deed(6, Action.NOTE, text="Tug called")
    journal = journal_of([Change(1, "gap_breach", True), Deed(5, Action.ACKNOWLEDGE), note])
    assert journal.state(9).audible is None
    journal.undo_deeds_after(4)
    assert (journal.state(9).audible, journal.events(9)[-1]) == (Priority.ALARM, note)


def test_two_readers_and_a_seek_go_through_few_events_again():
    journal = journal_of(Change(time, "gap_action", time % 2 == 0) for time in range(5000))
    journal.state(4000)
    with patch.object(Annunciator, "take", autospec=True, side_effect=Annunciator.take) as take:
        for now_s in range(4001, 4101):
            journal.state(now_s + 3)
            journal.state(now_s)
        assert take.call_count < 250
        take.reset_mock()
        assert journal.state(1234).active == {"gap_action"}
        assert take.call_count <= journal_module.CHECKPOINT_EVERY


def test_threads_may_add_and_read_at_once():
    journal, names = Journal(SITE), ["gap_breach", "data_lost", "range_mismatch"]

    def work(name):
        for time in range(601):
            journal.add([Change(time, name, time % 2 == 0)])
            journal.state(time)

    threads = [threading.Thread(target=work, args=(name,)) for name in names]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert journal.count(600) == 3 * 601
    assert journal.state(700) == from_scratch(journal.events(700), 700)[0]
