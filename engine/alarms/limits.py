"""The conditions of the fenders', hawsers', arms' and single motions' alarms."""

import numpy as np

from engine.alarms.latch import Conditions
from engine.alarms.limit_use import LIMITS_DTYPE
from engine.catalogue import Change
from engine.samples import Array, Samples
from engine.site import Site


class LimitAlarms(Conditions):
    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        super().__init__()

    def watch(self, samples: Samples) -> list[Change]:
        return []


class LimitWarnings(Conditions):
    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        super().__init__()

    def watch(self, samples: Samples, forecasts: Array) -> tuple[Array, list[Change]]:
        return np.empty(0, LIMITS_DTYPE), []
