"""Direct ridge regression from running sums, each output with the penalty that has lately served it best."""

from functools import partial

import numpy as np

from engine.forecast.hybrid.refitting import Refitting
from engine.forecast.hybrid.sums import MEMORY_S, add_to_sums
from engine.forecast.protocol import STEPS
from engine.forecast.recent import over_neighbours, smooth
from engine.forecast.workers import Workers
from engine.samples import Array
from engine.state import Arrays, Stateful

PENALTIES = 10.0 ** np.arange(-2.0, 4.6, 0.8)  # on the sums of standardised features
FIRST_PENALTY = 4  # its index, until there are errors to choose by
PENALTY_MEMORY = 0.85  # of those errors, per refit
_NEIGHBOURS = over_neighbours(0.2)


class OnlineRidge(Stateful):
    """Several regressions side by side: features (rows, groups, features) → (rows, steps, groups × outputs)."""

    STATE = ("_model",)

    def __init__(self, prior_scale: Array, workers: Workers, memory_s: float = MEMORY_S) -> None:
        """`prior_scale` (features,) is how large each standardised feature's weight is expected to be."""
        self._prior_scale, self._model = prior_scale, Refitting(partial(refit, memory_s=memory_s), workers, delay_s=260)

    @property
    def ready(self) -> bool:
        return bool(self._model.fit)

    def predict(self, features: Array) -> Array:
        fit = self._model.fit
        by_group = (features.transpose(1, 0, 2) - fit["x_mean"]) @ fit["weights"] + fit["y_mean"]
        groups, rows, _ = by_group.shape
        return by_group.reshape(groups, rows, STEPS, -1).transpose(1, 2, 0, 3).reshape(rows, STEPS, -1)

    def learn(self, now_s: float, origins: Array, features: Array, targets: Array) -> None:
        """Take finished examples."""
        rows, groups, _ = features.shape
        outputs = targets.shape[2] // groups
        y = targets.reshape(rows, STEPS, groups, outputs).transpose(0, 2, 1, 3).reshape(rows, groups, STEPS * outputs)
        self._model.learn(now_s, {"origins": origins, "x": features, "y": y}, self._prior_scale, now_s)


def refit(old: Arrays, examples: Arrays, prior_scale: Array, now_s: float, memory_s: float = MEMORY_S) -> Arrays:
    """Add examples to the sums, and solve for every output at its own penalty."""
    x, y = examples["x"].transpose(1, 0, 2), examples["y"].transpose(1, 0, 2)  # (groups, rows, ...)
    fit = add_to_sums(old, x, y, examples["origins"], memory_s)
    fit["made_s"] = np.array(now_s)

    fit["errors"] = np.zeros((len(PENALTIES), y.shape[0], y.shape[2]))
    if old:
        # Earlier examples share targets with the old fit's; and neighbours repeat each other.
        unseen = np.flatnonzero(examples["origins"] >= old["made_s"])[::3]
        fit["errors"] = PENALTY_MEMORY * old["errors"] + _errors_by_penalty(old, x[:, unseen], y[:, unseen])

    spread = np.sqrt(np.einsum("gii->gi", fit["xx"]) / fit["count"])
    scale = np.where(spread > 1e-6, prior_scale / np.maximum(spread, 1e-6), 0.0)  # a constant feature is left out
    eigenvalues, vectors = np.linalg.eigh(fit["xx"] * scale[:, :, None] * scale[:, None, :])
    fit["eigenvalues"], fit["basis"] = eigenvalues.clip(min=0), vectors * scale[:, :, None]
    fit["projected"] = fit["basis"].transpose(0, 2, 1) @ fit["xy"]
    shrunk = fit["projected"] / (fit["eigenvalues"][:, :, None] + _best_penalties(fit["errors"])[:, None, :])
    fit["weights"] = fit["basis"] @ shrunk
    return fit


def _errors_by_penalty(fit: Arrays, x: Array, y: Array) -> Array:
    """Summed squared error of every output under every penalty: (penalties, groups, outputs)."""
    rotated, y = (x - fit["x_mean"]) @ fit["basis"], y - fit["y_mean"]
    forecasts = (rotated / (fit["eigenvalues"][:, None, :] + penalty) @ fit["projected"] for penalty in PENALTIES)
    return np.array([np.square(forecast - y).sum(axis=1) for forecast in forecasts])


def _best_penalties(errors: Array) -> Array:
    """(groups, outputs). Neighbouring steps pool their evidence, and near ties share, so that paths stay smooth."""
    penalties, groups, _ = errors.shape
    by_step = np.log(errors + 1e-12).reshape(penalties, groups, STEPS, -1).transpose(2, 0, 1, 3)
    loss = smooth(_NEIGHBOURS, by_step) + 1e-4 * np.square(np.arange(penalties) - FIRST_PENALTY)[:, None, None]
    weights = np.exp(-(loss - loss.min(axis=1, keepdims=True)) / 0.005)
    log_penalty = np.einsum("spgo,p->gso", weights / weights.sum(axis=1, keepdims=True), np.log(PENALTIES))
    return np.exp(log_penalty).reshape(groups, -1)
