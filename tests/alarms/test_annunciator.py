import pytest

from engine.alarms.annunciator import Escalation, Expiry, shelf_covers
from engine.alarms.deeds import Action, Deed
from engine.alarms.journal import Journal
from engine.catalogue import Change, Priority
from engine.site import load_site

SITE = load_site()  # silence lasts 30 s, and a warning escalates after 60 s
ACKNOWLEDGE, SILENCE = (Action.ACKNOWLEDGE,), (Action.SILENCE,)


def shelve(situation, for_s=100.0):
    return Action.SHELVE, situation, "Being repaired", for_s


def journal_of(*events):
    """Events are "+alarm", "-alarm" or a deed's fields, one a second."""
    journal = Journal(SITE)
    journal.add(Change(t, e[1:], e[0] == "+") if isinstance(e, str) else Deed(t, *e) for t, e in enumerate(events))
    return journal


def after(*events):
    return journal_of(*events).state(len(events))


def shown(state):
    return [(alert.name, alert.active, alert.acknowledged) for alert in state.alerts]


def test_the_life_of_an_alarm():
    assert shown(after("+gap_breach")) == [("gap_breach", True, False)]
    assert shown(after("+gap_breach", ACKNOWLEDGE)) == [("gap_breach", True, True)]
    assert shown(after("+gap_breach", ACKNOWLEDGE, "-gap_breach")) == []
    assert shown(after("+gap_breach", "-gap_breach")) == [("gap_breach", False, False)]
    assert shown(after("+gap_breach", "-gap_breach", ACKNOWLEDGE)) == []


def test_a_higher_stage_is_news_and_a_lower_one_is_not():
    assert shown(after("+gap_caution", ACKNOWLEDGE, "+gap_action")) == [("gap_action", True, False)]
    assert shown(after("+gap_breach", ACKNOWLEDGE, "+gap_action")) == [("gap_breach", True, True)]


def test_a_breach_that_came_and_went_is_not_hidden_by_a_caution():
    (alert,) = after("+gap_caution", ACKNOWLEDGE, "+gap_breach", "-gap_breach").alerts
    assert (alert.name, alert.acknowledged, alert.missed) == ("gap_caution", False, "gap_breach")


def test_acknowledging_one_situation_leaves_the_others():
    state = after("+gap_action", "+data_lost", (Action.ACKNOWLEDGE, "data"))
    assert shown(state) == [("data_lost", True, True), ("gap_action", True, False)]
    assert (state.audible, state.unacknowledged) == (Priority.WARNING, {"gap_action"})


def test_silence_lapses_and_does_not_cover_a_new_alarm():
    journal = journal_of("+gap_action", SILENCE)
    assert (journal.state(11).audible, journal.state(11).silent_for_s) == (None, 20)
    assert (journal.state(31).audible, journal.state(31).silent_for_s) == (Priority.WARNING, 0)
    assert after("+gap_action", SILENCE, "+data_lost").audible is Priority.ALARM
    assert after("+gap_action", SILENCE, "+sensor_fault").audible is None
    assert after("+gap_caution").audible is None


def test_taking_over_keeps_only_what_stands():
    state = after("+gap_breach", "-gap_breach", "+data_lost", (Action.TAKE_OVER,))
    assert shown(state) == [("data_lost", True, False)]


def test_an_ignored_warning_escalates_through_a_silence():
    journal = journal_of("+gap_action")
    journal.add([Deed(50, Action.SILENCE), Deed(70, Action.ACKNOWLEDGE)])
    assert (journal.state(59.9).audible, journal.state(59.9).alerts[0].priority) == (None, Priority.WARNING)
    assert (journal.state(60).audible, journal.state(60).alerts[0].priority) == (Priority.ALARM, Priority.ALARM)
    assert (journal.state(999).audible, journal.state(999).alerts[0].priority) == (None, Priority.WARNING)
    assert journal.entries(999)[2] == Escalation(60, "gap_action")


@pytest.mark.parametrize(
    "events",
    [
        ["+gap_caution"],
        ["+gap_action", ACKNOWLEDGE],
        ["+gap_action", "-gap_action"],
        ["+gap_action", "+gap_breach"],
        ["+gap_action", shelve("gap", 1000)],
    ],
)
def test_nothing_else_escalates(events):
    journal = journal_of(*events)
    assert journal.entries(999) == journal.events(999)


def test_a_shelf_hides_an_alarm_from_the_operator_only_and_announces_it_afresh():
    journal = journal_of("+range_mismatch", ACKNOWLEDGE, shelve("range"), "-range_mismatch", "+range_mismatch")
    state = journal.state(101)
    assert (state.alerts, state.audible, state.active) == ([], None, {"range_mismatch"})
    assert [(s.reason, s.until_s, s.standing) for s in state.shelved] == [("Being repaired", 102, "range_mismatch")]
    state = journal.state(102)
    assert (shown(state), state.audible, state.shelved) == ([("range_mismatch", True, False)], Priority.WARNING, [])
    assert journal.entries(999)[-2:] == [Expiry(102, "range"), Escalation(162, "range_mismatch")]


def test_unshelving_announces_only_what_stands():
    unshelve = Action.UNSHELVE, "gap"
    assert shown(after("+gap_action", shelve("gap"), unshelve)) == [("gap_action", True, False)]
    assert shown(after(shelve("gap"), "+gap_action", "-gap_action", unshelve)) == []


def test_no_shelf_outlasts_the_site_s_longest():
    assert after(shelve("gap", float("inf"))).shelved[0].until_s == SITE.alarms.longest_shelf_s
    assert after(shelve("gap", float("nan"))).shelved == after(shelve("gap", -1)).shelved == []


def test_a_breach_and_lost_data_cannot_be_shelved():
    assert after(shelve("gap"), "+gap_action").audible is None
    assert after(shelve("gap"), "+gap_action", "+gap_breach").audible is Priority.ALARM
    assert after("+gap_breach", shelve("gap")).audible is Priority.ALARM
    assert after("+data_lost", shelve("data")).audible is Priority.ALARM
    assert shelf_covers("data", "data_lost") == ()


def test_names_from_a_later_release_change_nothing():
    assert after("+no_such_alarm", shelve("no such"), (Action.ACKNOWLEDGE, "no such")) == after()


def test_an_alarm_worse_than_the_one_shelved_breaks_through():
    assert after("+arms_pre_alarm", shelve("arms"), "+arms_stop_transfer").audible is Priority.ALARM
    shelved = "+arms_stop_transfer", shelve("arms"), "-arms_stop_transfer", "+arms_stop_transfer"
    assert after(*shelved).alerts == []
    assert shown(after(*shelved, "+arms_disconnect")) == [("arms_disconnect", True, False)]


def test_of_two_stages_of_one_priority_the_later_is_news():
    assert shown(after("+arms_stop_transfer", ACKNOWLEDGE, "+arms_disconnect")) == [("arms_disconnect", True, False)]


def test_the_site_s_advice_replaces_ours():
    (alert,) = after("+gap_breach").alerts
    assert alert.advice(SITE).startswith("Alert the mooring master")
    assert alert.advice(SITE.model_copy(update={"advice": {"gap_breach": "Channel 12"}})) == "Channel 12"


def test_a_breach_stays_ahead_of_the_alarms_that_it_brings():
    alerts = after("+gap_breach", "+fender_overload", "+hawser_overload", "+range_mismatch").alerts
    assert [alert.alarm.situation for alert in alerts] == ["gap", "hawsers", "fenders", "range"]
