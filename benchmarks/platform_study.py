"""The platform study's checks of its Bayesian network. `studies.py` runs these."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.integrate import solve_ivp

from engine.analysis.outlook_blocks import conformal_scale, record_blocks
from engine.analysis.outlook_study import BlockLessons
from engine.forecast.protocol import BAND_SIGMAS
from engine.forecast.published.fitting import fit_model
from engine.forecast.published.model import Examples, Task
from engine.forecast.sensor import SENSOR_ACCURACY
from engine.forecast.workers import Workers
from engine.records.record import Record
from engine.samples import Array, Samples
from engine.simulation.conditions import find_condition
from engine.simulation.long_record import joined, simulate_days
from engine.simulation.simulator import SENSOR_NOISE
from engine.site import load_site

LORENZ_SAMPLES, LORENZ_STEP, LORENZ_HISTORY = 30_000, 0.01, 5
NOISE_DB = 10
COARSE_ACCURACY = {"roll_deg": 1.0, "sway_m": 20.0}  # a sensor whose noise matters beside the motion


def lorenz(workers: Workers) -> pd.DataFrame:
    """Lorenz: x and y in, z out, scored against the clean z. Published: bnn is the more accurate, and covers z."""

    def flow(_: float, state: Array) -> list[float]:
        x, y, z = state
        return [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]

    moments = 10 + LORENZ_STEP * np.arange(LORENZ_SAMPLES)  # once it is on the attractor
    states = solve_ivp(flow, (0, moments[-1]), [1.0, 1.0, 1.0], t_eval=moments, rtol=1e-8, atol=1e-8).y.T
    edges = [int(share * LORENZ_SAMPLES) for share in (0.7, 0.8)]
    unit = states[: edges[0]].std(axis=0)
    parts = np.split((states - states[: edges[0]].mean(axis=0)) / unit, edges)
    sigma, random = 10 ** (-NOISE_DB / 20), np.random.default_rng(0)  # of z's own deviation

    def examples(part: Array, noise: float) -> Examples:
        z = part[LORENZ_HISTORY - 1 :, 2:]
        past = sliding_window_view(part[:, :2], LORENZ_HISTORY, axis=0).swapaxes(1, 2)
        return Examples(past[None], (z + random.normal(0, noise, z.shape))[None])

    rows, test = {}, examples(parts[2], 0)
    for name, noise in (("bnn", sigma), ("lstm", 0.0)):
        task = Task(examples(parts[0], noise), examples(parts[1], noise), np.array([sigma]), continues=False)
        mean, deviation = fit_model(name, task, workers).predict_band(test.past)
        error = mean - test.future
        rows[f"{name}, trained on {'noisy' if noise else 'clean'} z"] = {
            "rmse": np.sqrt(np.mean(error**2)) * unit[2],
            "r2": 1 - np.mean(error**2) / test.future.var(),
            "in_band": np.mean(np.abs(error) <= BAND_SIGMAS * deviation) if name == "bnn" else np.nan,
        }
    return pd.DataFrame(rows).T


@cache
def month() -> Samples:
    return joined(list(simulate_days(find_condition("DL14"), days=30, seed=0)))


def noise(workers: Workers) -> pd.DataFrame:
    """Doubled sensor noise, on 30 simulated days: the block mean's half-width, and the share outside the band.

    "own" is the network's band; "sized" is that band scaled once, on the validation part.
    Published: over 20% outside with the test noise doubled; a wider band and more inside with the training noise so.
    """
    rows = {}
    for channel, coarse in COARSE_ACCURACY.items():
        for accuracy in (SENSOR_ACCURACY, coarse):
            plain, doubled = (_with_noise(channel, factor * accuracy) for factor in (1, 2))
            lessons = {1: BlockLessons(plain), 2: BlockLessons(doubled)}
            models = {k: fit_model("bnn", lesson.task(k * accuracy, 0), workers) for k, lesson in lessons.items()}
            for case, k, values in (("as stated", 1, plain), ("test × 2", 1, doubled), ("training × 2", 2, plain)):
                lesson = lessons[k]
                mean, deviation = lesson.forecast(models[k], lesson.parts[1].past)
                scale = conformal_scale(np.abs(mean - lesson.truth[1]) / deviation)[0]
                targets = lesson.targets[2]
                past = lesson.in_scores(values[targets[:, None] + np.arange(-lesson.lags, 0)])
                mean, deviation = (figures[:, 0] for figures in lesson.forecast(models[k], past[None]))
                misfit = np.abs(mean - values[targets, 0]) / deviation
                rows[channel, accuracy, case] = {
                    "own_half_width": BAND_SIGMAS * deviation.mean(),
                    "own_outside": np.mean(misfit > BAND_SIGMAS),
                    "sized_half_width": scale * deviation.mean(),
                    "sized_outside": np.mean(misfit > scale),
                }
    return pd.DataFrame(rows).T


def _with_noise(channel: str, sigma: float) -> Array:
    """The channel's blocks with noise of `sigma` in all on each one-minute value, the simulator's own counted."""
    samples = month().select((channel,))
    added = np.sqrt(sigma**2 - SENSOR_NOISE**2) * np.random.default_rng(1).standard_normal(samples.values.shape)
    record = Record("month", Samples(samples.channels, samples.time, samples.values + added), simulated=True)
    return record_blocks(record, load_site()).values[:, 0]
