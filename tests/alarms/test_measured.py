from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.alarms.measured import MeasuredAlarms
from engine.catalogue import Change
from engine.pipeline import Measuring
from engine.samples import PAIR, Samples


def pair(sway, period_s=0.16):
    values = np.zeros((len(sway), 12))
    values[:, PAIR.index("lngc_sway_m")] = sway
    return Samples(PAIR, period_s * np.arange(len(sway)), values)


def test_a_breach_is_raised_by_the_first_sample(run_engine):
    assert run_engine(pair([-1.6, -1.6])).changes == [Change(0.0, "gap_breach", True)]


def test_a_fast_approach_raises_it_at_once(run_engine):
    assert run_engine(pair([0, -0.4, -0.8, -1.2, -1.6, -2], 0.25)).changes == [Change(1.0, "gap_breach", True)]


@pytest.mark.parametrize("depth", [-2.5, -20])
def test_an_impossible_jump_waits_for_two_more_samples(run_engine, depth):
    assert run_engine(pair([0, 0, depth, 0, 0, 0], 0.25)).changes == []
    changes = run_engine(pair([0, 0, depth, depth, depth, depth], 0.25)).changes
    assert changes[0] == Change(1.0, "gap_breach", True)
    assert {change.time for change in changes} == {1.0}  # the fenders and the arms wait as well


def test_lost_data_does_not_clear_a_breach(run_engine):
    changes = run_engine(pair([-2] * 5 + [np.nan] * 60 + [0] * 30, 1.0)).changes
    assert [(change.time, change.alarm, change.active) for change in changes] == [
        (0, "gap_breach", True),
        (6.5, "data_lost", True),
        (68, "data_lost", False),
        (80, "gap_breach", False),
    ]


def test_a_short_glitch_at_a_high_rate_raises_nothing(run_engine):
    assert run_engine(pair([0] * 10 + [-5] * 4 + [0] * 50, 0.01)).changes == []


@pytest.mark.parametrize("stand_in", [9999, -999])
def test_a_loggers_stand_in_value_is_lost_data_and_clears_nothing(run_engine, stand_in):
    changes = run_engine(pair([-2] * 5 + [stand_in] * 60, 1.0)).changes
    assert changes == [Change(0, "gap_breach", True), Change(6.5, "data_lost", True)]


def test_a_frozen_vessel_is_lost_data(run_engine, sea):
    values = sea.values[1000:1500].copy()
    values[100:300, 6:] = values[100, 6:]  # from 16 s to 48 s
    samples = Samples(PAIR, sea.time[:500], values)
    for chunks in ((500,), (1, 7)):
        lost = [change for change in run_engine(samples, chunks).changes if change.alarm == "data_lost"]
        assert [change.time for change in lost] == pytest.approx([21, 51], abs=0.5)


def test_ticks_alone_raise_data_lost(site):
    measuring, nothing = Measuring(site, PAIR), pair([])
    measuring.advance(pair([0, 0, 0], 1.0), 2.0)
    assert measuring.advance(nothing, 4.4).changes == []
    assert measuring.advance(nothing, 4.6).changes == [Change(4.5, "data_lost", True)]
    assert measuring.advance(nothing, 60).changes == []


def test_a_pair_that_lacks_a_channel_is_never_safe(run_engine):
    assert run_engine(pair([0] * 30, 1.0).select(PAIR[:-1])).changes == [Change(2.5, "data_lost", True)]


gap_runs = st.lists(st.tuples(st.sampled_from([2.5, 2.99, 3.05, 4.0, np.nan]), st.integers(1, 25)), min_size=1)


@given(gap_runs, st.sets(st.integers(0, 200), max_size=8))
def test_no_breach_is_silent_and_nothing_chatters(site, runs, cuts):
    gap = np.repeat(*zip(*runs, strict=True))
    time = np.arange(len(gap), dtype=float)

    def watch(cuts):
        alarms = MeasuredAlarms(site)
        parts = [rows for rows in np.split(np.arange(len(gap)), cuts) if len(rows)]
        breach = [change for rows in parts for change in alarms.watch_gap(time[rows], gap[rows])]
        lost = [c for rows in parts for c in alarms.watch_data(time[rows][np.isfinite(gap[rows])], time[rows[-1]])]
        return breach, lost

    breach, lost = watch([])
    assert watch(sorted(cuts)) == (breach, lost)
    for changes in (breach, lost):
        assert [change.active for change in changes] == [k % 2 == 0 for k in range(len(changes))]
    for moment in time[gap < 3]:
        assert [change for change in breach if change.time <= moment][-1].active
    for change in breach[1::2]:
        assert not (gap[(time >= change.time - 15) & (time <= change.time)] < 3.1).any()
    assert all(later.time - earlier.time >= 15 for earlier, later in pairwise(breach) if earlier.active)
