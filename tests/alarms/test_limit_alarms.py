"""The measured stages, and the site file's keys for them."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import resources
from engine.alarms.gauges import Gauge
from engine.alarms.journal import Journal
from engine.alarms.limit_stages import STAGE_OF
from engine.alarms.limit_state import LimitState
from engine.alarms.limits import LimitAlarms
from engine.catalogue import ALARMS
from engine.errors import InputError
from engine.history import History
from engine.samples import CARRIER, FLNG, HEIGHT_ACCURACY, PAIR, Samples
from engine.site import load_site
from engine.site.operation import Operation, Setting
from engine.site.reader import parse_site
from engine.snapshot import Snapshot

TIME = np.arange(0, 200, 0.25)


def edited(old="", new="", more=""):
    text = resources.read_text("reference-site.toml")
    assert old in text
    return parse_site(text.replace(old, new, 1) + more, "site.toml")


def motion_limit(channel, low, high):
    return f'\n[[motion_limits]]\nchannel = "{channel}"\nrange = [{low}, {high}]\n'


def out_of_service(kind, numbers):
    return edited(f"out_of_service = []  # their numbers in {kind}", f"out_of_service = {numbers} #")


def moving(channels=PAIR, time=TIME, **motions):
    return Samples(channels, time, np.column_stack([motions.get(name, 0) + 0.0 * time for name in channels]))


def there_and_back(peak):
    """At its peak from 50 to 60 s, and at rest again from 110 s."""
    return np.interp(TIME, [0, 50, 60, 110], [0, peak, peak, 0])


def changes(site, samples):
    found = LimitAlarms(site, samples.channels).watch(samples)
    return [(change.alarm, change.active, change.time) for change in sorted(found, key=lambda change: change.time)]


def raised(site, samples):
    return [name for name, active, _ in changes(site, samples) if active]


def test_the_stages_rise_in_turn_and_clear_after_the_deadband_and_the_delay(site):
    assert changes(site, moving(lngc_sway_m=there_and_back(4.9))) == [
        ("arms_pre_alarm", True, 20.5),  # 2 m at 0.098 m/s
        ("arms_stop_transfer", True, 30.75),
        ("arms_disconnect", True, 41.0),
        ("arms_disconnect", False, 71.25 + 15),  # back at 3.8 m
        ("arms_stop_transfer", False, 81.0 + 15),
        ("arms_pre_alarm", False, 90.75 + 15),
    ]


@pytest.mark.parametrize(
    ("channel", "within", "past"),
    [
        ("lngc_surge_m", 2.4, 2.6),
        ("flng_surge_m", 2.4, 2.6),
        ("lngc_sway_m", -1.9, -2.1),
        ("lngc_heave_m", 1.9, 2.1),
        ("lngc_heave_m", -4.7, -4.8),
    ],
)
def test_each_side_of_the_envelope(site, channel, within, past):
    assert raised(site, moving(**{channel: within})) == []
    assert raised(site, moving(**{channel: past})) == ["arms_pre_alarm"]


def test_across_is_positive_as_the_gap_opens_on_either_side():
    text = resources.read_text("reference-site.toml").replace("across_m = [-2.0, 2.0]", "across_m = [-2.0, 1.0]")
    for side, opening in (("port", 1.5), ("starboard", -1.5)):
        site = parse_site(text.replace('side = "port"', f'side = "{side}"'), "")
        assert raised(site, moving(lngc_sway_m=opening)) == ["arms_pre_alarm"]
        assert raised(site, moving(lngc_sway_m=-opening)) == []


def test_a_fender_and_a_hawser_unless_they_are_out_of_service(site):
    aft_closed, open_wide = moving(lngc_yaw_deg=1.9), moving(lngc_sway_m=7.5)
    assert raised(site, aft_closed) == raised(out_of_service("x_m", [4]), aft_closed) == ["fender_overload"]
    assert raised(out_of_service("x_m", [1]), aft_closed) == []
    assert raised(out_of_service("x_m", [1, 2, 3, 4]), aft_closed) == []
    assert "hawser_overload" not in raised(site, open_wide)  # the shortest lines are at 664 kN
    open_wide = moving(lngc_sway_m=8.0)
    assert "hawser_overload" in raised(out_of_service("lines", [2]), open_wide)
    assert "hawser_overload" not in raised(out_of_service("lines", [2, 5]), open_wide)


def test_a_full_cargo_raises_nothing(site):
    assert raised(site, moving(lngc_heave_m=-1.75 + np.sin(TIME), flng_heave_m=1.0)) == []


def test_an_unknown_height_still_alarms_on_what_is_known(site):
    samples = moving((*PAIR, HEIGHT_ACCURACY), lngc_sway_m=2.1, **{HEIGHT_ACCURACY: np.nan})
    assert raised(site, samples) == ["arms_pre_alarm"]


def test_a_site_without_limits_has_no_such_alarm():
    site = load_site(Path(__file__).parents[1] / "site" / "format-1.toml")
    assert raised(site, moving(lngc_sway_m=20 * np.sin(TIME / 10))) == []


def test_single_motions_of_one_body_and_through_180_degrees():
    site = edited(more=motion_limit("roll_deg", -1, 3) + motion_limit("yaw_deg", 170, 190))
    body = ("roll_deg", "yaw_deg")
    assert raised(site, moving(body, roll_deg=2.9, yaw_deg=-171)) == []
    assert raised(site, moving(body, roll_deg=-1.1, yaw_deg=180)) == ["motion_breach"]
    assert raised(site, moving(body, roll_deg=np.nan, yaw_deg=-169)) == ["motion_breach"]
    assert raised(site, moving(lngc_roll_deg=-1.5)) == []  # a pair has no channel of that name


def test_nothing_clears_for_want_of_data(site):
    sway = np.select([TIME < 10, TIME < 100], [2.5, np.nan], 0.0)
    assert changes(site, moving(lngc_sway_m=sway)) == [("arms_pre_alarm", True, 0), ("arms_pre_alarm", False, 115)]


def test_an_alarm_clears_once_its_limit_is_taken_away(site):
    before, samples = LimitAlarms(site, PAIR), moving(lngc_yaw_deg=1.9)
    before.watch(samples[:40])
    after = LimitAlarms(edited("limit_pct = 50.0  # of the diameter", "#"), PAIR)
    after.restore(before.state())
    assert [(change.alarm, change.active) for change in after.watch(samples[40:])] == [("fender_overload", False)]


@given(
    st.lists(st.floats(-1.5, 5) | st.just(np.nan), min_size=2, max_size=30),
    st.lists(st.integers(0, len(TIME)), max_size=6),
)
def test_no_stage_is_silent_or_chatters_however_the_samples_come(site, knots, cuts):
    sway = np.interp(TIME, np.linspace(0, TIME[-1], len(knots)), knots)
    samples, alarms = moving(lngc_sway_m=sway), LimitAlarms(site, PAIR)
    chunked = [c for a, b in pairwise([0, *sorted(cuts), len(TIME)]) for c in alarms.watch(samples[a:b])]
    assert set(chunked) == set(LimitAlarms(site, PAIR).watch(samples))
    for name, limit in (("arms_pre_alarm", 2), ("arms_stop_transfer", 3), ("arms_disconnect", 4)):
        times = np.array([change.time for change in chunked if change.alarm == name])
        stands = np.searchsorted(times, TIME, "right") % 2 == 1
        assert stands[sway > limit + 1e-9].all()
        assert (np.diff(times)[::2] >= site.alarms.off_delay_s).all()


def test_every_situations_stages_are_listed_lowest_first():
    for situation in {ALARMS[name].situation for name in STAGE_OF}:
        stages = {name: alarm.priority for name, alarm in ALARMS.items() if alarm.situation == situation}
        assert list(stages.values()) == sorted(stages.values())
        assert set(stages) <= set(STAGE_OF)


@pytest.mark.parametrize(
    ("old", "new", "more", "message"),
    [
        ("out_of_service = []", "out_of_service = [5]", "", "fenders: out_of_service names number 5.* 1 to 4"),
        ("out_of_service = []  # their numbers in lines", "out_of_service = [0] #", "", "hawsers: out_of_service"),
        ("limit_pct = 50.0", "limit_pct = 0.5", "", "fenders: limit_pct is in per cent"),
        ("breaking_load_kn = 1400.0", "breaking_load_kn = 140.0", "", "70 kN; it must be above pretension_kn"),
        ("across_m = [-2.0, 2.0]", "across_m = [2.5, 6.5]", "", "arms.pre_alarm: across_m is travel from"),
        ("along_m = [-4.5, 4.5]", "along_m = [-3.0, 4.5]", "", "disconnect.along_m must reach .* stop_transfer"),
        ("", "", motion_limit("roll", -1, 1), r"motion_limits\[1\].channel: should be 'flng_surge_m'"),
        ("", "", motion_limit("roll_deg", 1, -1), r"motion_limits\[1\].range"),
    ],
)
def test_a_wrong_limit_is_named(old, new, more, message):
    with pytest.raises(InputError, match=message):
        edited(old, new, more)


def test_a_pair_whose_gap_is_not_settled_has_no_loads_but_keeps_its_own_motions():
    site, channels = edited(more=motion_limit("lngc_roll_deg", -2, 2)), CARRIER + FLNG
    history = History(Setting(site, Operation.suggested(site)), Journal(site), channels, channels, 1.0)
    history.add_samples(moving(channels, np.zeros(1), lngc_roll_deg=1.0))
    state = LimitState(Snapshot(site, history, 0.0, 10.0))
    assert np.isnan([*state.compression_m, *state.reaction_kn, *state.tension_kn, *state.travel_m]).all()
    assert [gauge for gauge in Gauge if state.now(gauge)] == [Gauge.MOTIONS]
    assert state.now(Gauge.MOTIONS).share == 0.5
