import gc
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import settings

import resources
from engine.feeds.traffic import traffic
from engine.forecast.hybrid.forecaster import Hybrid
from engine.forecast.workers import Workers
from engine.pipeline import Pipeline
from engine.records.clean_table import write_clean_table
from engine.records.record import Record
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
        moments = np.arange(0, duration_s + 0.1, 0.25)
        phases = (start_s + moments[:, None]) * np.linspace(0.5, 0.7, 12) + np.arange(12)
        values = 0.1 * np.sin(phases) * np.tile([1, 1, 1, 1, 0.5, 0.2], 2)
        values += np.random.default_rng(round(start_s)).normal(0, 0.002, values.shape)
        for channel, line in lines.items():
            values[:, PAIR.index(channel)] += np.interp(moments, *line)
        return Samples(PAIR, moments, values)

    return make


@pytest.fixture
def live_site(tmp_path):
    """The reference site's file, with its feeds and a Modbus server on free ports."""
    with ExitStack() as stack:
        kinds = socket.SOCK_DGRAM, socket.SOCK_DGRAM, socket.SOCK_STREAM
        probes = [stack.enter_context(socket.socket(type=kind)) for kind in kinds]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        flng, carrier, modbus = (probe.getsockname()[1] for probe in probes)
    text = resources.read_text("reference-site.toml").replace("10110", str(flng)).replace("10111", str(carrier))
    (path := tmp_path / "site.toml").write_text(f"{text}\n[outputs.modbus]\nport = {modbus}\n", "utf-8")
    return path


@pytest.fixture
def sensors(live_site):
    """Play samples to `live_site` over loopback, in real time, in place of whatever was playing."""
    playing = []

    def stop():
        for stopping, thread in playing:
            stopping.set()
            thread.join()

    def play(samples):
        stop()
        site, stopping = load_site(live_site), threading.Event()
        ports = {feed.name: feed.port for feed in site.feeds}

        def send():
            with socket.socket(type=socket.SOCK_DGRAM) as sender:
                for packet in traffic(Record("test", samples), site, round(time.time(), 1) + 0.2):
                    if stopping.wait(max(0, packet.received_s - time.time())):
                        return
                    sender.sendto(packet.data, ("127.0.0.1", ports[packet.feed]))

        playing.append((stopping, threading.Thread(target=send)))
        playing[-1][1].start()

    yield SimpleNamespace(play=play, stop=stop)
    stop()


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition, timeout_s=90):
        deadline = time.monotonic() + timeout_s
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return result

    return wait


@pytest.fixture(autouse=True)
def torch_is_loaded_only_for_a_fit(monkeypatch):
    """`hybrid` has it loaded ahead of need, which takes seconds; most tests end before their first fit."""
    monkeypatch.setattr("engine.forecast.hybrid.correction.load_torch", dict)


@pytest.fixture
def no_collector():
    """As for what is alive after an import: only what is in no cycle is freed."""
    gc.disable()
    yield
    gc.enable()
