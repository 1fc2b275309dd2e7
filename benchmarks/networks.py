"""The published models' training time, beside scikit-learn's, with accuracy in the same table.

    python benchmarks/networks.py [ar] [sl-nn] [mac-net]

Everything runs on one thread, on the same windows of four simulated hours of DL14. Imports are not timed.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import engine.forecast.published.training  # noqa: F401  (torch, before any clock starts)
from engine.forecast.published.fitting import make_task
from engine.forecast.published.model import Task, flat
from engine.forecast.published.sl_nn import HIDDEN, KNOTS
from engine.forecast.published.table import PUBLISHED
from engine.forecast.published.windows import Split, cut_windows
from engine.records.record import Record
from engine.samples import Array
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate
from engine.site import load_site

Predictor = Callable[[Array], Array]  # windows → (channels, windows, five horizons)


def ours(name: str) -> Callable[[Task], Predictor]:
    def fit(task: Task) -> Predictor:
        model = PUBLISHED[name](PUBLISHED[name].fit(task, lambda _: None))
        return lambda past: model.predict(past)[..., KNOTS]

    return fit


def one_by_one(make: Callable[[], Any], dtype: type = np.float64) -> Callable[[Task], Predictor]:
    """One estimator for each channel and horizon. It is given the validation windows too, and splits them itself."""

    def fit(task: Task) -> Predictor:
        past = np.concatenate([flat(task.training.past), flat(task.validation.past)], axis=1).astype(dtype)
        future = np.concatenate([task.training.future, task.validation.future], axis=1).astype(dtype)
        fitted = [[make().fit(x, y[:, knot]) for knot in KNOTS] for x, y in zip(past, future, strict=True)]
        return lambda windows: np.array(
            [[one.predict(x) for one in row] for row, x in zip(fitted, flat(windows).astype(dtype), strict=True)]
        ).swapaxes(1, 2)

    return fit


def perceptron() -> MLPRegressor:
    return MLPRegressor(
        hidden_layer_sizes=HIDDEN, early_stopping=True, validation_fraction=0.15, n_iter_no_change=20, random_state=0
    )


CONTESTS = {
    "ar": {"ar, 50 steps": ours("ar"), "Ridge, 5 horizons": one_by_one(lambda: Ridge(1.0, fit_intercept=False))},
    "sl-nn": {
        "sl-nn": ours("sl-nn"),
        "MLPRegressor": one_by_one(perceptron),
        "MLPRegressor, float32": one_by_one(perceptron, np.float32),
    },
    "mac-net": {"mac-net": ours("mac-net")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", help=", ".join(CONTESTS))
    parser.add_argument("--seed", type=int, default=0, help="of the record")
    arguments = parser.parse_args()
    if unknown := set(arguments.models) - set(CONTESTS):
        parser.error(f"no contest for {', '.join(unknown)}")
    threadpool_limits(1)
    warnings.simplefilter("ignore", ConvergenceWarning)

    record = Record("DL14", simulate(find_condition("DL14"), duration_s=4 * 3600, seed=arguments.seed), simulated=True)
    test = record.samples[Split.of(len(record.samples)).test :]
    past, future = cut_windows(test, np.zeros(len(test), bool))
    rows = {}
    for name in arguments.models or CONTESTS:
        task, scaling = make_task(name, load_site(), record)
        truth = scaling.scores(future, past)[..., KNOTS]
        for label, fit in CONTESTS[name].items():
            wall, processor = time.perf_counter(), time.process_time()
            predict = fit(task)
            rows[label] = {"cpu_s": time.process_time() - processor, "wall_s": time.perf_counter() - wall}
            square = np.square(predict(scaling.scores(past, past)[..., None]) - truth).mean(axis=1)
            rows[label] |= {"rmse": np.exp(np.log(square).mean() / 2), "skill": (1 - square / truth.var(axis=1)).mean()}
    print("Simulated DL14. Over 6 channels × 5 horizons: RMSE's geometric mean, in standard scores, and mean skill")
    print(pd.DataFrame(rows).T.to_string(float_format="{:.4f}".format))


if __name__ == "__main__":
    main()
