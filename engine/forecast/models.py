"""The forecasters, by name."""

from collections.abc import Callable

from engine.errors import InputError
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.protocol import Forecaster
from engine.forecast.workers import Workers
from engine.site import Site

MODELS: dict[str, Callable[[Site, tuple[str, ...], float, Workers], Forecaster]] = {"hybrid": Hybrid}


def make_forecaster(name: str, site: Site, channels: tuple[str, ...], period_s: float, workers: Workers) -> Forecaster:
    if name.lower() not in MODELS:
        raise InputError(f"unknown model {name!r}; the models are: {', '.join(MODELS)}")
    return MODELS[name.lower()](site, channels, period_s, workers)
