"""`gapwatch check`: test the installation, and validate a site file."""

import os
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING

import typer

from console.cli.options import SitePath
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.site import Site

TRIAL_S = 1500.0  # long enough for the network's first fit


def check(site_path: SitePath = None) -> None:
    """Test the installation, and validate a site file."""
    from engine.site import load_site

    site = load_site(site_path)
    typer.echo(f"Gapwatch {version('gapwatch')}, Python {sys.version.split()[0]}")
    gap, carrier = site.gap, site.carrier
    typer.echo(
        f"ok      site: {site.name}; {carrier.name} to {carrier.side}, gap {gap.at_rest_m:g} m, limit {gap.limit_m:g} m"
    )
    trials: dict[str, Callable[[], str]] = {"window": _try_window, "engine": lambda: _try_engine(load_site())}
    failed = []
    for name, trial in trials.items():
        try:
            typer.echo(f"ok      {name}: {trial()}")
        except Exception as error:  # a broken library may raise anything
            typer.echo(f"FAILED  {name}: {error}")
            failed.append(f"{name}: {error}")
    if failed:
        raise InputError(f"the installation is faulty; {failed[0]}")


def _try_window() -> str:
    """Off screen, as the check needs no display."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6 import __version__

    from console.app import application
    from console.window import MainWindow
    from engine.site import load_site

    application()
    window = MainWindow(load_site())
    drawn = window.grab()
    window.close()
    if drawn.isNull():
        raise RuntimeError("Qt drew nothing")
    return f"drawn off screen with Qt {__version__}"


def _try_engine(site: "Site") -> str:
    """Forecast a short simulated offloading, with a network trained in the training process."""
    import numpy as np

    from engine.forecast.models import make_forecaster
    from engine.forecast.workers import Workers
    from engine.pipeline import Pipeline
    from engine.records.record import Record
    from engine.samples import GAP
    from engine.simulation.conditions import find_condition
    from engine.simulation.simulator import simulate

    record = Record("trial", simulate(find_condition("DL27"), duration_s=TRIAL_S, seed=0, site=site))
    with Workers() as workers:
        pipeline = Pipeline(site, record.samples.channels, make_forecaster("hybrid", site, record, workers))
        results = pipeline.push(record.samples)
    if pipeline.status.fault or pipeline.status.network == "waiting":
        raise RuntimeError(pipeline.status.fault or "the Bayesian network was not trained")
    forecasts, gap = results.forecasts[-300:-1], results.samples.column(GAP)
    truth = np.interp(forecasts["time"] + 1.6, results.samples.time, gap)
    error = np.sqrt(np.mean(np.square(forecasts["mean"][:, 0, pipeline.forecaster.channels.index(GAP)] - truth)))
    if not error < gap.std():
        raise RuntimeError(f"its forecasts are no better than the mean: {error:.2f} m")
    return f"{len(results.forecasts)} forecasts of a simulated sea, the network trained by torch {version('torch')}"
