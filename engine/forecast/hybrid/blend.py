"""Weigh several forecasts of the same thing by their recent errors."""

import numpy as np

from engine.forecast.protocol import AHEAD_S, STEPS
from engine.forecast.recent import RecentMean, over_neighbours, smooth
from engine.samples import Array
from engine.state import Stateful

MEMORY = 1500  # forecasts
YOUTH = 0.4
SOLVE_EVERY = 90  # forecasts, once the weights have had ten such periods to settle
DOUBT = 0.01  # added to each expert's own error, so that near twins share their weight
PROOF = 15.0  # independent errors that count as much as the first weights
_NEIGHBOURS = over_neighbours(0.2)


class Blend(Stateful):
    """For each step and signal, the mix with the least recent squared error; no weight is negative, and they sum to 1.

    Forecasts are (rows, steps, signals, experts).
    """

    STATE = ("_products", "weights")

    def __init__(self, first_weights: Array) -> None:
        """`first_weights` (steps, signals, experts) hold until there is evidence against them."""
        _, signals, experts = first_weights.shape
        self._products = RecentMean((signals, experts, experts), MEMORY, YOUTH)
        self.weights = self._first_weights = first_weights

    def mix(self, forecasts: Array) -> Array:
        return np.einsum("rsce,sce->rsc", forecasts, self.weights)

    def learn(self, forecasts: Array, truth: Array, due: Array) -> None:
        periods = self._products.seen[0].item() // SOLVE_EVERY
        forecasts, truth, due = forecasts[::2], truth[::2], due[::2]  # neighbours repeat each other
        errors = forecasts - truth[..., None].repeat(forecasts.shape[-1], axis=-1)  # quicker than broadcasting so few
        errors[~due] = 0
        errors = errors.transpose(1, 2, 0, 3)
        self._products.add_total((2 * errors).swapaxes(-1, -2) @ errors, 2 * due.sum(axis=0))
        if periods > 10 and self._products.seen[0].item() // SOLVE_EVERY == periods:
            return
        products = self._products.value
        least = np.einsum("...ii->...i", products).min(axis=-1)[..., None, None]
        pooled = smooth(_NEIGHBOURS, products / (least + 1e-12))
        identity = np.eye(pooled.shape[-1])
        weights = _least_error_weights(pooled * (1 + DOUBT * identity) + 1e-6 * identity)
        independent = self._products.seen[..., 0] / (5 + np.arange(STEPS))[:, None, None]  # errors overlap
        proven = independent**2 / (independent**2 + PROOF**2)
        self.weights = proven * weights + (1 - proven) * self._first_weights


def trusted_at_first(reach_s: float) -> Array:
    """A first weight, (steps, 1), that falls to a half at `reach_s` ahead."""
    return 1 / (1 + (AHEAD_S[:, None] / reach_s) ** 2)


def _least_error_weights(products: Array) -> Array:
    """Minimise w·P·w with Σw = 1; experts that would need a negative weight drop out in turn."""
    experts = products.shape[-1]
    taking_part = np.ones(products.shape[:-1])
    for _ in range(experts - 1):
        reduced = products * taking_part[..., None] * taking_part[..., None, :]
        reduced += np.eye(experts) * (1 - taking_part[..., None])
        weights = np.linalg.solve(reduced, taking_part[..., None])[..., 0]
        taking_part = taking_part * ((weights >= 0) | (weights > weights.min(axis=-1, keepdims=True)))
    weights = weights.clip(min=0)
    return weights / weights.sum(axis=-1, keepdims=True)
