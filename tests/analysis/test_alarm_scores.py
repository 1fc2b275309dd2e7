import math
import runpy

import numpy as np
import pandas as pd
import pytest

from engine.analysis.alarm_scores import Breaches, alarm_intervals, pooled
from engine.catalogue import Change

TIME = np.arange(0, 3600.1, 0.5)
NEVER = np.empty((0, 2))


def dips(*spans):
    return np.where(np.any([(a <= TIME) & (b >= TIME) for a, b in spans], axis=0), 2.8, 4.0)


def test_leads_misses_and_false_alerts_are_counted():
    breaches = Breaches(TIME, dips((100, 105), (120, 125), (1000, 1005), (2000, 2005)), 3.0)
    caution = np.array([(80, 130), (500, 520), (995, 1010), (1950, 1980), (3000, 3250)])
    score = breaches.score(caution, np.array([(95, 130), (510, 520)]))
    np.testing.assert_allclose(score.leads_s, [20, 5, np.nan])
    np.testing.assert_allclose(score.depths, 0.2)
    expected = {
        "breaches": 3, "warned_8s": 1 / 3, "warned_16s": 1 / 3, "median_lead_s": 5, "false_per_hour": 1 + 3,
        "time_in_alarm": 365 / 3600, "action_at_onset": 1 / 3, "action_false_per_hour": 1,
    }  # fmt: skip
    assert score.figures() == pytest.approx(expected, rel=1e-3)
    assert pooled([score, score]).figures() == pytest.approx(expected | {"breaches": 6}, rel=1e-3)


def test_an_upper_limit_is_scored_like_a_lower_one():
    np.testing.assert_array_equal(Breaches(TIME, -dips((100, 105)), -3.0, above=True).intervals, [(100, 105)])


def test_what_is_unknown_is_not_scored():
    gap = np.where(TIME > 1800, np.nan, 4.0)
    figures = Breaches(TIME, gap, 3.0).score(np.array([(10, 20), (2000, np.inf)]), NEVER).figures()
    assert figures["false_per_hour"] == 2
    assert math.isnan(figures["warned_8s"])
    assert math.isnan(Breaches(TIME, gap, 3.0, from_s=2000).score(NEVER, NEVER).figures()["false_per_hour"])


def test_an_alarm_that_never_clears_stands_to_the_end():
    changes = [Change(1, "a", False), Change(2, "a", True), Change(3, "b", True), Change(4, "a", True)]
    np.testing.assert_array_equal(alarm_intervals(changes, "a"), [(2, np.inf)])


@pytest.mark.parametrize("seed", range(3))
def test_the_outside_scorer_agrees(shared, sea, seed):
    outside = runpy.run_path(str(shared / "tools" / "score.py"))
    record = pd.DataFrame(sea.values, sea.time + 3000, sea.channels)
    time, random = record.index.to_numpy(), np.random.default_rng(seed)
    changes = [
        Change(at, alarm, k % 2 == 0)
        for alarm, count in (("gap_caution", 25), ("gap_action", 14))
        for k, at in enumerate(np.sort(random.choice(time, count, replace=False)))
    ]
    table = pd.DataFrame([vars(change) for change in changes]).rename(columns={"time": "time_s"})
    theirs = outside["score_alarms"](record, table, 3.45)
    breaches = Breaches(time, outside["gap"](record), 3.45, from_s=3600)
    ours = breaches.score(*(alarm_intervals(changes, alarm) for alarm in ("gap_caution", "gap_action"))).figures()
    assert ours["breaches"] > 4
    theirs["median_lead_s"] = max(theirs["median_lead_s"], 0)  # there, no alert is a lead of −1 s
    assert ours == pytest.approx({name: theirs[name] for name in ours})
