"""What every forecaster takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np

from engine.samples import Array, Samples
from engine.state import Arrays

STEP_S = 1.6
STEPS = 50
AHEAD_S = STEP_S * np.arange(1, STEPS + 1)  # a forecast path's points, from its origin
HORIZONS_S = (1.6, 8.0, 16.0, 32.0, 80.0)  # the points that are tabled and marked
BAND_SIGMAS = 1.96  # a Gaussian's 95% band


def step_of(horizon_s: float) -> int:
    return round(horizon_s / STEP_S) - 1


def between_steps(known: Sequence[int] | Array) -> Array:
    """The matrix (known, steps) that fills a path in from these steps by straight lines."""
    return np.array([np.interp(np.arange(STEPS), known, unit) for unit in np.eye(len(known))])


@cache
def forecast_dtype(channels: int, mean: str = "f8") -> np.dtype[np.void]:
    """One forecast. An array of these is what a forecaster returns."""
    path = (STEPS, channels)
    return np.dtype(
        [
            ("time", "f8"),  # of the newest sample used
            ("mean", mean, path),
            ("half_width", "f4", path),  # of the 95% band
            ("skill", "f2", path),  # recent: 1 is perfect, 0 no better than the channel's mean
        ]
    )


# What a pair's forecast says about the gap's limit. Each step's value is about the whole stretch from now to that step.
RISK_DTYPE = np.dtype(
    [
        ("time", "f8"),
        ("chance", "f4", STEPS),  # that the gap is past its limit at any moment
        ("least_m", "f4", STEPS),  # the expected least gap
        ("when_s", "f4", STEPS),  # after the origin: the first expected breach, or else the moment nearest to one
        ("fore", "?", STEPS),  # the closer end at that moment
        ("deck", "?", STEPS),  # and whether its deck is closer than its bilge
        ("drift_mps", "f4"),  # the gap's closing speed, if there is a drift that the model does not foresee; else 0
        ("drift_sure", "?"),  # it is beyond doubt, and will bring the gap to its limit within minutes
    ]
)


@dataclass(frozen=True)
class ModelStatus:
    """What the operator is told about a forecaster."""

    learning: bool = True  # it has given no forecast yet
    expected_s: float = float("inf")  # about when forecasts start, or start again after a hole
    network: str = ""  # a Bayesian network that trains while watching: waiting, trial, helping or failed
    stopped: bool = False  # the whole model has failed
    fault: str = ""  # why a part, or the whole, has failed


class Forecaster(Protocol):
    """Called from one thread. The same samples give the same forecasts, however they are split into calls."""

    channels: tuple[str, ...]  # of its forecasts

    @property
    def next_origin_s(self) -> float:
        """No sample before this moment brings a forecast."""

    def observe(self, samples: Samples, jumps: Array) -> tuple[Array, list[tuple[float, ModelStatus]]]:
        """The forecasts made at these samples, and each change of status with its time.

        `jumps` marks the samples that follow a step in the data.
        """

    def state(self) -> Arrays: ...

    def restore(self, state: Mapping[str, Array]) -> None: ...
