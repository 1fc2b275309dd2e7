import socket
import threading
import time

import numpy as np
import pytest

from engine.feeds import listener as listening
from engine.records.record import Record
from engine.samples import PAIR, WAVE, Samples
from engine.site.feeds import Feed
from engine.telegrams.decoder import Decoder


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)

    return wait


@pytest.fixture(scope="session")
def free_port():
    def find(kind=socket.SOCK_DGRAM):
        with socket.socket(socket.AF_INET, kind) as probe:
            probe.bind(("127.0.0.1", 0))
            return probe.getsockname()[1]

    return find


class Heard(listening.Listener):
    """Keeps each feed's packets, decoded."""

    def __init__(self, *feeds):
        feeds = [feed if isinstance(feed, Feed) else Feed(**{"name": "f"} | feed) for feed in feeds]
        self.packets, self.telegrams = [], {feed.name: [] for feed in feeds}
        self._decoders = {feed.name: Decoder(feed) for feed in feeds}
        super().__init__(feeds, self._take, time.time)

    def _take(self, packet):
        self.packets.append(packet)
        self.telegrams[packet.feed] += self._decoders[packet.feed].decode(packet)

    def is_up(self):
        return all(link.connected for link in self.links().values())

    def fault(self):
        return self.links()["f"].fault


@pytest.fixture
def listen(monkeypatch, until):
    monkeypatch.setattr(listening, "RETRY_S", 0.1)
    started = []
    yield lambda *feeds: started.append(Heard(*feeds)) or started[-1]
    for listener in started:
        listener.close()
    until(lambda: not [thread for thread in threading.enumerate() if thread.name.startswith("listener")])


@pytest.fixture(scope="session")
def motions():
    """(times, 13) in closed form, so that it is known between a record's rows too."""

    def at(time):
        sizes = np.array([1, 0.5, 0.6, 2, 1, 3] * 2 + [1.5])
        return sizes * np.sin(np.outer(time, np.linspace(0.4, 0.7, 13)) + np.arange(13))

    return at


@pytest.fixture(scope="session")
def swell(motions):
    time = np.arange(0, 20.01, 0.25)
    return Record("swell", Samples((*PAIR, WAVE), time, motions(time)), wind_mps=12.0)
