import numpy as np

from console.horn import RATE_HZ, _repeat, pattern
from console.views.scales import SteadyRange, drawable
from engine.catalogue import Priority


def test_an_axis_widens_at_once_and_narrows_late():
    axis = SteadyRange(least_span=0.1, divisions=4)
    assert axis.fit(-1, 1, now_s=0)
    assert not axis.fit(-0.9, 1.05, now_s=1)
    assert axis.fit(-1, 4, now_s=2)
    assert axis.low <= -1 < 4 <= axis.high
    assert not axis.fit(-0.2, 0.2, now_s=20)
    assert axis.fit(-0.2, 0.2, now_s=40)


def test_a_dense_curve_keeps_its_peaks_and_its_holes():
    time = np.arange(-3600, 0, 0.01)
    values = np.sin(time)
    values[123_456], values[(time > -900) & (time < -800)] = 7, np.nan
    x, y, breaks = drawable(time, values, now_s=5000, pixel_s=10, hole_s=2.5)
    assert len(x) < 750
    assert (y.max(), y.min()) == (7, np.nanmin(values))
    assert (x[breaks - 1].round().tolist(), x[breaks].round().tolist()) == ([-900], [-800])


def test_the_horn_repeats_its_pitch_without_a_break():
    samples = pattern(Priority.ALARM)
    assert np.fft.rfftfreq(len(samples), 1 / RATE_HZ)[np.abs(np.fft.rfft(samples)).argmax()] == 950
    stream = _repeat(samples)
    next(stream)
    played = np.frombuffer(b"".join(stream.send(1000) for _ in range(100)), np.int16)
    np.testing.assert_array_equal(played, np.resize(samples, 100_000))
