from hypothesis import given
from hypothesis import strategies as st

from engine.alarms.annunciator import Annunciator, annunciate
from engine.alarms.deeds import Action, Deed
from engine.catalogue import ALARMS, Change, Priority
from engine.site import load_site


def after(*events):
    """Events are "+alarm", "-alarm" or an action, one a second."""
    timed = list(enumerate(events))
    changes = [Change(time, event[1:], event[0] == "+") for time, event in timed if isinstance(event, str)]
    return annunciate(changes, [Deed(*entry) for entry in timed if isinstance(entry[1], Action)], load_site())


def shown(annunciator):
    return [(alert.name, alert.active, alert.acknowledged) for alert in annunciator.alerts()]


def test_the_life_of_an_alarm():
    assert shown(after("+gap_breach")) == [("gap_breach", True, False)]
    assert shown(after("+gap_breach", Action.ACKNOWLEDGE)) == [("gap_breach", True, True)]
    assert shown(after("+gap_breach", Action.ACKNOWLEDGE, "-gap_breach")) == []
    assert shown(after("+gap_breach", "-gap_breach")) == [("gap_breach", False, False)]
    assert shown(after("+gap_breach", "-gap_breach", Action.ACKNOWLEDGE)) == []


def test_a_higher_stage_is_news_and_a_lower_one_is_not():
    assert shown(after("+gap_caution", Action.ACKNOWLEDGE, "+gap_action")) == [("gap_action", True, False)]
    assert shown(after("+gap_breach", Action.ACKNOWLEDGE, "+gap_action")) == [("gap_breach", True, True)]


def test_a_breach_that_came_and_went_is_not_hidden_by_a_caution():
    (alert,) = after("+gap_caution", Action.ACKNOWLEDGE, "+gap_breach", "-gap_breach").alerts()
    assert (alert.name, alert.acknowledged, alert.missed) == ("gap_caution", False, "gap_breach")


def test_silence_lapses_and_does_not_cover_a_new_alarm():
    silenced = after("+gap_action", Action.SILENCE)
    assert (silenced.audible(), silenced.silent_for(11), silenced.silent_for(31)) == (Priority.WARNING, 20, 0)
    assert after("+gap_action", Action.SILENCE, "+data_lost").silent_for(2) == 0
    assert after("+gap_caution").audible() is None


def test_taking_over_keeps_only_what_stands():
    assert shown(after("+gap_breach", "-gap_breach", "+data_lost", Action.TAKE_OVER)) == [("data_lost", True, False)]


@given(st.lists(st.sampled_from([*ALARMS, *Action])))
def test_every_standing_situation_shows_once_at_its_highest_stage(steps):
    active, events = set(), []
    for step in steps:
        if not isinstance(step, Action):
            active ^= {step}
        events.append(step if isinstance(step, Action) else "+-"[step not in active] + step)
    annunciator = after(*events)
    alerts = annunciator.alerts()
    highest = {ALARMS[name].situation: name for name in sorted(active, key=lambda name: ALARMS[name].priority)}
    assert sorted(alert.name for alert in alerts if alert.active) == sorted(highest.values())
    assert len({alert.alarm.situation for alert in alerts}) == len(alerts)
    assert not any(alert.acknowledged for alert in alerts if not alert.active)
    if events[-1:] in (["+gap_breach"], ["+data_lost"]):
        assert annunciator.audible() is Priority.ALARM
        assert not annunciator.silent_for(len(events))
    restarted = Annunciator(30)
    restarted.restore(annunciator.state())
    assert restarted.alerts() == alerts
