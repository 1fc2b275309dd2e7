"""`hybrid` beside its peers, for speed and accuracy, in one run.

    .venv/bin/python benchmarks/forecast.py [RECORD]

RECORD is a pair's clean table at 6.25 Hz; the default is four simulated hours of DL27, in a sea that nothing was tuned
on. The peers see every tenth sample, fit on the first 70%, and forecast from every origin that `hybrid` used; their gap
follows by geometry. Gains are published `ar`'s RMS error over the model's on the last 30%, as geometric means.
Chronos-Bolt needs `pip install chronos-forecasting` and its weights, and is skipped without them.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor
from statsmodels.tsa.api import VAR

from engine.clearance.gap import corner_gaps
from engine.forecast.models import make_forecaster
from engine.forecast.protocol import HORIZONS_S, step_of
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.record import Record
from engine.samples import GAP, PAIR, Array
from engine.site import load_site
from engine.sources import open_record

GAPWATCH = [sys.executable, str(Path(__file__).parents[1] / "main.py")]
AHEAD = np.array([step_of(horizon) + 1 for horizon in HORIZONS_S])
LOOK_BACK, CHRONOS_EVERY = 50, 20
SITE = load_site()


def with_gap(poses: Array) -> Array:
    gap = corner_gaps(SITE, poses.reshape(-1, 12)).min(axis=1)
    return np.concatenate([poses, gap.reshape(*poses.shape[:-1], 1)], axis=-1)


def var(data: Array, split: int, origins: Array) -> Array:
    model = VAR(data[:split]).fit(maxlags=30, ic="aic")
    return with_gap(np.array([model.forecast(data[now - model.k_ar + 1 : now + 1], 50)[AHEAD - 1] for now in origins]))


def by_channel(make: Callable[[], Ridge | MLPRegressor], data: Array, split: int, origins: Array) -> Array:
    mean, deviation = data[:split].mean(axis=0), data[:split].std(axis=0)
    scores, train = (data - mean) / deviation, np.arange(LOOK_BACK - 1, split - 50)
    windows = sliding_window_view(scores, LOOK_BACK, axis=0)
    models = [make().fit(windows[train - LOOK_BACK + 1, k], scores[train[:, None] + AHEAD, k]) for k in range(12)]
    paths = [model.predict(windows[origins - LOOK_BACK + 1, k]) for k, model in enumerate(models)]
    return with_gap(np.stack(paths, axis=-1) * deviation + mean)


def chronos(data: Array, origins: Array) -> tuple[Array, float]:
    """Zero-shot on each motion and on the gap itself, from the last 512 values; and its seconds, loading aside."""
    import torch
    from chronos import BaseChronosPipeline

    model, series = BaseChronosPipeline.from_pretrained("amazon/chronos-bolt-small"), with_gap(data)
    start, paths = time.perf_counter(), []
    for now in origins:
        past = torch.tensor(series[max(0, now - 511) : now + 1].T, dtype=torch.float32)
        paths.append(model.predict_quantiles(past, 50, [0.5])[0].numpy()[:, AHEAD - 1, 0].T)
    return np.array(paths), time.perf_counter() - start


def live_updates(record: Record) -> None:
    """One sample at a time, for half an hour, after an hour's learning; with fits given time, as they are live."""
    samples, hour = record.samples, round(3600 / record.period_s())
    with Workers() as workers:
        pipeline = Pipeline(SITE, samples.channels, make_forecaster("hybrid", SITE, record, workers))
        pipeline.push(samples[:hour])
        time.sleep(2)
        costs, forecast = [], []
        for row in range(hour, hour * 3 // 2):
            start = time.perf_counter()
            forecast.append(len(pipeline.push(samples[row : row + 1]).forecasts) > 0)
            costs.append(1000 * (time.perf_counter() - start))
    for name, chosen in (("every sample", np.array(costs)), ("samples with a forecast", np.array(costs)[forecast])):
        median, worst = np.percentile(chosen, [50, 99])
        print(f"Live update, {name}: median {median:.1f} ms, 99th percentile {worst:.1f} ms")


def main(folder: Path) -> None:
    path, out = Path(sys.argv[1]) if sys.argv[1:] else folder / "DL27.csv", folder / "forecast.csv"
    if not sys.argv[1:]:
        subprocess.run([*GAPWATCH, "simulate", "DL27", "--seed", "77", "--out", path], check=True)
    start = time.perf_counter()
    subprocess.run([*GAPWATCH, "forecast", path, "--out", out], check=True)
    seconds = {"hybrid, the whole command": time.perf_counter() - start}

    record = open_record(path)
    data = record.samples.select(PAIR).values[::10]
    table = pd.read_csv(out).pivot(index="time_s", columns=["horizon_s", "channel"], values="mean")
    origins, split = np.round(table.index.to_numpy() / 1.6).astype(int), int(0.7 * len(data))
    paths = {"hybrid, the whole command": np.stack([table[h][[*PAIR, GAP]].to_numpy() for h in HORIZONS_S], axis=1)}
    peers = {
        "statsmodels VAR": lambda: var(data, split, origins),
        "scikit-learn Ridge (ar)": lambda: by_channel(lambda: Ridge(fit_intercept=False), data, split, origins),
        "scikit-learn MLPRegressor": lambda: by_channel(
            lambda: MLPRegressor(hidden_layer_sizes=(64, 32), early_stopping=True, random_state=0), data, split, origins
        ),
    }
    for name, peer in peers.items():
        start = time.perf_counter()
        paths[name], seconds[name] = peer(), time.perf_counter() - start

    tested = np.flatnonzero((origins >= split) & (origins < len(data) - 50))

    def report(name: str, forecasts: Array, rows: Array, spent_s: float) -> None:
        truth = with_gap(data)[origins[rows, None] + AHEAD]
        ours, theirs = (np.square(p - truth).mean(axis=0) for p in (forecasts, paths["scikit-learn Ridge (ar)"][rows]))
        gain = np.log(theirs / ours) / 2
        print(f"| {name} | {spent_s:.1f} | {np.exp(gain[:, 12].mean()):.2f} | {np.exp(gain[:, :12].mean()):.2f} |")

    print("| Model | Seconds | Gap gain | Motion gain |\n|---|---|---|---|")
    for name, forecasts in paths.items():
        report(name, forecasts[tested], tested, seconds[name])
    try:
        forecasts, spent_s = chronos(data, origins[tested[::CHRONOS_EVERY]])
        report(
            "Chronos-Bolt small, scaled up", forecasts, tested[::CHRONOS_EVERY], spent_s * len(origins) / len(forecasts)
        )
    except (ImportError, OSError) as error:
        print(f"Chronos-Bolt skipped: {error}")
    live_updates(record)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
