"""The conditions of the fenders', hawsers', arms' and single motions' alarms."""

import numpy as np

from engine.alarms.gauges import Gauges
from engine.alarms.latch import Conditions, Latch
from engine.alarms.limit_stages import CLEAR_USE, MEASURED
from engine.alarms.limit_use import LIMITS_DTYPE
from engine.catalogue import Change
from engine.samples import Array, Samples
from engine.site import Site


class LimitAlarms(Conditions):
    """The measured stages. They need no model, and work from the first sample."""

    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        settings = site.alarms
        super().__init__(*(Latch(name, settings.off_delay_s, settings.data_timeout_s) for name in MEASURED))
        self._gauges = gauges = Gauges(site, channels)
        self._stages = {}  # each alarm's bounds, and their limits
        for name, stage in MEASURED.items():
            bounds = stage.bounds(gauges)
            self._stages[name] = bounds, gauges.stages[bounds, stage.level, None]

    def watch(self, samples: Samples) -> list[Change]:
        if not len(samples):
            return []
        excursions = self._gauges.excursions(samples.values)
        any_past = (excursions > self._gauges.limits[:, None]).any()
        changes = []
        for name, latch in self.latches.items():
            if any_past or latch.active:
                bounds, limits = self._stages[name]
                use = excursions[bounds] / limits
                raised, clear = (use > 1).any(axis=0), (use <= CLEAR_USE).all(axis=0)
                known = raised | ~np.isnan(use).any(axis=0)
                changes += latch.update(samples.time[known], raised[known], clear[known])
        return changes


class LimitWarnings(Conditions):
    def __init__(self, site: Site, channels: tuple[str, ...]) -> None:
        super().__init__()

    def watch(self, samples: Samples, forecasts: Array) -> tuple[Array, list[Change]]:
        return np.empty(0, LIMITS_DTYPE), []
