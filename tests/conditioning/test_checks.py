import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.conditioning.frozen import FreezeGuard
from engine.conditioning.holes import HoleBridge
from engine.conditioning.jumps import JumpGuard
from engine.samples import DOFS, Samples

nan = np.nan


def check(site, channel, values, cuts=()):
    guard, values = JumpGuard.for_channels((channel,), site.plausible), np.array(values, float)[:, None]
    parts = zip(np.split(0.16 * np.arange(len(values)), cuts), np.split(values, cuts), strict=True)
    checked, confirmed = zip(*(guard.check(*part) for part in parts), strict=True)
    return np.concatenate(checked)[:, 0], np.concatenate(confirmed)[:, 0]


@pytest.mark.parametrize(
    ("channel", "values", "expected"),
    [
        ("sway_m", [0, 0, 40, 0, 0], [0, 0, nan, 0, 0]),
        ("sway_m", [0, 40, 40, 40, 40], [0, nan, nan, 40, 40]),
        ("sway_m", [0, 40, -90, 70, 0], [0, nan, nan, nan, 0]),
        ("sway_m", [0, 2, 4, 6, 8], [0, 2, 4, 6, 8]),
        ("yaw_deg", [179.8, -179.9, 179.9], [179.8, -179.9, 179.9]),
        ("heave_m", [-9999, -9999, -9999, -9999, 1, np.inf], [nan, nan, nan, nan, 1, nan]),
    ],
)
def test_what_is_believed(site, channel, values, expected):
    np.testing.assert_array_equal(check(site, channel, values)[0], expected)


@given(st.lists(st.sampled_from([0, 0.5, 7, 40, nan]), min_size=2, max_size=30), st.sets(st.integers(0, 30)))
def test_the_guard_ignores_chunking(site, values, cuts):
    np.testing.assert_array_equal(check(site, "sway_m", values, sorted(cuts)), check(site, "sway_m", values))


@pytest.mark.parametrize("cuts", [[], [5, 6, 31]])
def test_a_sensor_that_fills_every_other_row_is_frozen_only_once_it_repeats_itself(cuts):
    time, guard = 0.5 * np.arange(60), FreezeGuard(DOFS, timeout_s=2.5)
    values = np.sin(np.minimum(time, 20)[:, None] + np.arange(6))
    values[5::2] = nan
    checked = np.concatenate([guard.check(time[rows], values[rows]) for rows in np.split(np.arange(60), cuts)])
    np.testing.assert_array_equal(checked, np.where(time[:, None] > 22.5, nan, values))


def bridge(values, cuts=(), jump_at=-1):
    samples = Samples(("heave_m", "yaw_deg"), np.arange(len(values), dtype=float), np.array(values, float))
    bridge = HoleBridge(samples.channels)
    parts = np.split(np.arange(len(samples)), cuts)
    return [stretch for rows in parts for stretch in bridge.push(samples[rows], rows == jump_at)]


def test_a_short_hole_is_filled_only_once_it_has_closed():
    assert [len(stretch.time) for stretch in bridge([(0, 179), (nan, nan)])] == [1]
    (stretch,) = bridge([(0, 179), (nan, nan), (4, -179)])
    assert stretch.values.tolist() == [[0, 179], [2, 180], [4, 181]]
    assert stretch.measured.tolist() == [True, False, True]


def test_a_long_hole_or_a_jump_splits():
    assert [s.time.tolist() for s in bridge([(0, 0), *[(nan, 0)] * 6, (1, 0)])] == [[0], [7]]
    assert [s.continues for s in bridge([(0, 0), (0, 0), (9, 0)], cuts=[1], jump_at=2)] == [False, True, False]


rows = st.tuples(st.sampled_from([0, 1, nan, nan]), st.sampled_from([170, -170, 20, nan]))


@given(st.lists(rows, min_size=1, max_size=40), st.sets(st.integers(0, 40)), st.integers(0, 40))
def test_the_bridge_ignores_chunking(values, cuts, jump_at):
    def flat(stretches):
        return [
            (time, *row, not stretch.continues and time == stretch.time[0])
            for stretch in stretches
            for time, row in zip(stretch.time, stretch.values, strict=True)
        ]

    assert flat(bridge(values, sorted(cuts), jump_at)) == flat(bridge(values, jump_at=jump_at))
