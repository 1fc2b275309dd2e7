"""A Bayesian network on what the linear forecast leaves. It counts only as far as it has helped out of sample."""

from collections.abc import Mapping

import numpy as np

from engine.forecast.bnn import BayesianNetwork, fit_network, load_torch
from engine.forecast.protocol import STEPS, between_steps
from engine.forecast.recent import RecentMean, over_neighbours, smooth
from engine.forecast.workers import Deferred, Workers
from engine.samples import Array
from engine.state import Arrays, Stateful, joined

KNOTS = np.array([0, 2, 4, 6, 9, 12, 15, 19, 25, 32, 40, 49])  # the steps that it learns; the rest lie between
HIDDEN = (32,)
FIRST_ROWS, MOST_ROWS = 500, 12000
REFIT_RANGE_S = (400.0, 1500.0)  # from asking for a fit to using it and asking again; longer with more examples
FIRST_STEPS, LATER_STEPS = 250, 150  # of training
EVIDENCE = 0.1  # neighbouring rows and steps repeat each other
MEMORY = 2000  # forecasts
SHAPE_POWERS = np.linspace(0, 1, 5)

_BETWEEN_KNOTS = between_steps(KNOTS).T
_NEIGHBOURS = over_neighbours(0.3)


class Correction(Stateful):
    """Arrays are (forecasts, steps, outputs); `due` (forecasts, steps) marks what has newly come true."""

    STATE = ("_posterior", "_next", "_examples", "_fit_moments", "_shape_moments", "_trust", "_power")

    def __init__(self, outputs: int, workers: Workers) -> None:
        self._outputs, self._workers = outputs, workers
        self._posterior: Arrays = {}
        self._network: BayesianNetwork | None = None
        self._next = Deferred()
        self._examples: Arrays = {}
        self._fit_moments = RecentMean((outputs, 2), MEMORY, youth=0.5)
        self._shape_moments = RecentMean((outputs, len(SHAPE_POWERS) + 1), MEMORY, youth=0.5)
        self._trust = np.zeros((STEPS, outputs))  # the share of its shift that is used
        self._power = np.zeros((STEPS, outputs))  # and of its band shape
        workers.in_process(load_torch)

    @property
    def fault(self) -> str:
        return self._next.fault

    @property
    def status(self) -> str:
        if self.fault:
            return "failed"
        if self._network is None:
            return "waiting"
        return "helping" if max(self._trust.mean(), self._power.mean()) > 0.25 else "trial"

    def propose(self, inputs: Array) -> tuple[Array, Array]:
        """The network's shift of the mean, and the log of its deviation over the usual one."""
        if self._network is None:
            return np.zeros((len(inputs), STEPS, self._outputs)), np.zeros((len(inputs), STEPS, self._outputs))
        shift, deviation = self._network.predict(inputs)
        log_shape = np.log(deviation / self._posterior["y_scale"])
        at_knots = (len(inputs), len(KNOTS), self._outputs)
        return _BETWEEN_KNOTS @ shift.reshape(at_knots), _BETWEEN_KNOTS @ log_shape.reshape(at_knots)

    def temper(self, shift: Array, log_shape: Array) -> tuple[Array, Array]:
        """The shift and the band's shape to use."""
        return self._trust * shift, np.exp(self._power * log_shape)

    def judge(self, residuals: Array, shift: Array, log_shape: Array, due: Array) -> None:
        """Weigh earlier proposals against what the linear forecast turned out to leave."""
        residuals, shift, log_shape = residuals[::2], shift[::2], log_shape[::2]  # neighbours repeat each other
        due = 2 * (due[::2] & shift.any(axis=2))
        if not due.any():
            return
        self._fit_moments.add(np.stack([residuals * shift, shift**2], axis=-1), due)
        agreement, size = np.moveaxis(self._fit_moments.value, -1, 0)
        proven = self._fit_moments.seen[..., 0] / (self._fit_moments.seen[..., 0] + 150)
        self._trust = proven * np.clip(smooth(_NEIGHBOURS, agreement / (size + 1e-12)), 0, 1)

        # Gaussian log-loss under each power of the shape, with the band's overall scale left free.
        scaled = np.square(residuals - self._trust * shift)[..., None] * np.exp(
            -2 * SHAPE_POWERS * log_shape[..., None]
        )
        self._shape_moments.add(np.concatenate([scaled, log_shape[..., None]], axis=-1), due)
        moments = self._shape_moments.value
        loss = smooth(_NEIGHBOURS, 0.5 * np.log(moments[..., :-1] + 1e-12) + SHAPE_POWERS * moments[..., -1:])
        weights = np.exp(-(loss - loss.min(axis=-1, keepdims=True)) / 0.005)
        self._power = proven * (weights @ SHAPE_POWERS) / weights.sum(axis=-1)

    def learn(self, now_s: float, inputs: Array, residuals: Array) -> None:
        """Take finished examples, swap in a network that is due, and ask for the next."""
        if posterior := self._next.collect(now_s):
            self._posterior, self._network = posterior, BayesianNetwork(posterior)
        if not len(inputs):
            return
        new = {"x": inputs.astype("f4"), "y": residuals[:, KNOTS].reshape(len(inputs), -1).astype("f4")}
        self._examples = {key: rows[-MOST_ROWS:] for key, rows in joined(self._examples, new).items()}
        x, y = self._examples["x"], self._examples["y"]
        if len(x) >= FIRST_ROWS and not self._next.busy:
            steps = LATER_STEPS if self._posterior else FIRST_STEPS
            job = self._workers.in_process(fit_network, x, y, self._posterior, HIDDEN, steps, EVIDENCE)
            self._next.start(job, now_s + float(np.clip(0.6 * len(x), *REFIT_RANGE_S)))

    def restore(self, state: Mapping[str, Array]) -> None:
        super().restore(state)
        self._network = BayesianNetwork(self._posterior) if self._posterior else None
