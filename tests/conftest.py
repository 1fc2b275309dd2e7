import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import settings

import resources
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.tables import write_clean_table
from engine.samples import PAIR, Samples
from engine.simulation.conditions import find_condition
from engine.simulation.simulator import simulate
from engine.site import load_site

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def site():
    return load_site()


@pytest.fixture(scope="session")
def starboard_site(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "starboard.toml"
    path.write_text(resources.read_text("reference-site.toml").replace('side = "port"', 'side = "starboard"'), "utf-8")
    return load_site(path)


@pytest.fixture(scope="session")
def sea():
    """40 simulated minutes side by side, in which the gap passes its limit."""
    samples = simulate(find_condition("DL26"), duration_s=2400, seed=0)
    samples.values.flags.writeable = False
    return samples


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside records in ../shared")
    return folder


@pytest.fixture(scope="session")
def fit_workers():
    """One training process for all tests: starting one takes seconds."""
    with Workers() as workers:
        yield workers


@pytest.fixture(scope="session")
def run_engine(site, fit_workers):
    """Push samples through a pipeline with `hybrid`, in chunks of the given sizes in turn."""

    def run(samples, chunks=(10**9,), pipeline=None, site=site, workers=fit_workers):
        if pipeline is None:
            period_s = float(np.median(np.diff(samples.time[:100])))
            pipeline = Pipeline(site, samples.channels, Hybrid(site, samples.channels, period_s, workers))
        results, start = [], 0
        while start < len(samples):
            size = chunks[len(results) % len(chunks)]
            results.append(pipeline.push(samples[start : start + size]))
            start += size
        return SimpleNamespace(
            pipeline=pipeline,
            channels=pipeline.forecaster.channels,
            values=np.concatenate([result.samples.values for result in results]),
            forecasts=np.concatenate([result.forecasts for result in results]),
            risk=np.concatenate([result.risk for result in results]),
            changes=[change for result in results for change in result.changes],
            statuses=[status for result in results for status in result.statuses],
        )

    return run


@pytest.fixture(scope="session")
def save_table():
    def save(samples, path):
        with path.open("w") as file:
            write_clean_table(file, samples)
        return path

    return save


@pytest.fixture(scope="session")
def command():
    """Run `gapwatch` as a user would, with no display."""

    def run(*arguments, **environment):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        environment = {name: value for name, value in os.environ.items() if name not in hidden} | environment
        line = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, env=environment, timeout=400)

    return run


@pytest.fixture(autouse=True)
def no_job_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name == "job"]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the user's own recordings, or their commissioned site."""
    folder = tmp_path_factory.getbasetemp() / f"home-{uuid4().hex}"
    monkeypatch.setenv("GAPWATCH_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def swell():
    """A pair in a gentle swell. `lngc_sway_m=([0, 60], [0, -2])` adds that line to that channel."""

    def make(duration_s, start_s=0.0, **lines):
        time = np.arange(0, duration_s + 0.1, 0.25)
        phases = (start_s + time[:, None]) * np.linspace(0.5, 0.7, 12) + np.arange(12)
        values = 0.1 * np.sin(phases) * np.tile([1, 1, 1, 1, 0.5, 0.2], 2)
        values += np.random.default_rng(round(start_s)).normal(0, 0.002, values.shape)
        for channel, line in lines.items():
            values[:, PAIR.index(channel)] += np.interp(time, *line)
        return Samples(PAIR, time, values)

    return make
