import time

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.records.record import Record
from engine.ring import Ring
from engine.runner import Runner
from engine.samples import Samples


@given(st.lists(st.integers(0, 25)), st.integers(0, 200), st.integers(0, 50))
def test_the_ring_holds_the_newest_rows(sizes, start, length):
    ring, everything = Ring(10, "f8"), np.arange(float(sum(sizes)))
    for part in np.split(everything, np.cumsum(sizes, dtype=int)):
        ring.extend(part, -part)
    expected = [moment for moment in everything[-10:] if start <= moment <= start + length]
    times, rows = ring.between(start, start + length)
    assert times.tolist() == (-rows).tolist() == expected
    assert ring.whole_from_s == (everything[-10] if len(everything) > 10 else -np.inf)


def test_a_record_longer_than_the_history_replays_the_same_after_going_back(site, wait_until):
    moments = np.arange(1300.0)
    record = Record("swell", Samples(("heave_m",), moments, np.sin(0.6 * moments)[:, None]))
    runner = Runner(lambda: record, site, keep_s=800)
    try:
        wait_until(lambda: runner.history is not None and runner.history.end_s >= 300)
        time.sleep(0.3)
        first = runner.history
        assert first.end_s < 500  # it waits for the cursor
        early = first.forecasts(250, 260)

        runner.follow(1299)
        wait_until(lambda: first.end_s == 1299)
        assert not len(first.forecasts(250, 260))

        runner.follow(260)
        wait_until(lambda: runner.history is not first and runner.history.end_s >= 260)
        assert len(early) == 11
        np.testing.assert_array_equal(runner.history.forecasts(250, 260), early)
    finally:
        runner.cancel()
        runner.join()
