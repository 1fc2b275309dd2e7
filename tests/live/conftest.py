import time
from itertools import groupby

import numpy as np
import pytest

import resources
from engine.catalogue import Change
from engine.feeds.traffic import traffic
from engine.forecast.workers import Workers
from engine.live.visit import Station
from engine.live.visits import Visits
from engine.live.workstation import Archive
from engine.records.record import Record
from engine.site.operation import Operation, Setting
from engine.site.reader import parse_site

START_S = 1_800_000_000.0
REFERENCE = resources.read_text("reference-site.toml").replace("rate_hz = 10.0", "rate_hz = 2.0")
SECOND_CARRIER = (
    REFERENCE[REFERENCE.index("[[carriers]]") : REFERENCE.index("[live]")]
    .replace('name = "Carrier"', 'name = "Second"')
    .replace('side = "port"', 'side = "starboard"')
    .replace("beam_m = 54.0", "beam_m = 46.0")
    .replace("[-110.0, -20.0, 40.0]", "[-90.0, 15.0, 33.0]")
)


class Bench:
    """A live watch on a clock that the test turns, with no sockets and no session thread."""

    text = REFERENCE + SECOND_CARRIER

    def __init__(self):
        self.clock_s, self.notices, self.visits = START_S, [], None
        self.workers = Workers(waited_for=False)

    def start(self, text=None, phase=None):
        text = text or self.text
        site = parse_site(text, "site")
        self.archive = Archive(site.name)
        suggested = Setting(site, Operation.suggested(site), text)
        self.visits = Visits(suggested, Station(self.archive, self.workers, lambda: self.clock_s), self.notices.append)
        self.visits.open(False, phase)
        return self

    def stop(self):
        if self.visits is not None:
            self.visits.close()
            self.visits = None

    @property
    def visit(self):
        return self.visits.current

    @property
    def now_s(self):
        return self.visit.history.end_s

    def amend(self, **changes):
        self.visits.amend(self.clock_s, changes)

    def edit(self, old, new):
        text = self.visit.setting.site_text.replace(old, new)
        self.visits.change_site(self.clock_s, parse_site(text, "site"), text)

    def play(self, samples, alter=lambda packet: packet, site=None):
        record = Record("test", samples, simulated=True)
        packets = traffic(record, site or self.visit.setting.site, self.clock_s + 0.5, rate_hz=2)
        for self.clock_s, together in groupby(packets, lambda packet: packet.received_s):
            self.visits.step([altered for packet in together if (altered := alter(packet))], self.clock_s, ())
        self.settle()

    def wait(self, seconds):
        for _ in range(round(10 * seconds)):
            self.clock_s += 0.1
            self.visits.step([], self.clock_s, ())

    def settle(self):
        deadline = time.monotonic() + 120
        while self.visit.model.reached_s < self.visit.model.given_s:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        self.visits.step([], self.clock_s, ())

    def raised(self):
        events = self.visit.history.journal.events(np.inf)
        return [event.alarm for event in events if isinstance(event, Change) and event.active]

    def remarks(self):
        return [event.text for event in self.visit.history.journal.events(np.inf) if not isinstance(event, Change)]


@pytest.fixture
def bench():
    bench = Bench()
    yield bench
    bench.stop()
    bench.workers.close()
