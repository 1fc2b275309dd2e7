"""One socket or serial port, and the feeds that arrive through it."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from engine.readings import Packet
from engine.site.feeds import Feed

POLL_S = 0.05  # how long a transport may wait before it looks whether to stop


class Link(NamedTuple):
    connected: bool  # for UDP, that the port is open
    fault: str
    ignored: int  # datagrams from senders that no feed on its port takes


class LinkFault(Exception):
    """Its message is shown as the link's fault."""


class Line:
    """A transport's thread tells it what happens; any thread may read `link`."""

    def __init__(self, feeds: list[Feed], deliver: Callable[[Packet], None], clock: Callable[[], float]) -> None:
        self.feeds, self.settings = feeds, feeds[0]
        self.link = Link(False, "", 0)
        self.stopping = threading.Event()
        self._deliver, self._clock = deliver, clock

    @property
    def timeout_s(self) -> float:
        return max(feed.timeout_s for feed in self.feeds)

    def opened(self) -> None:
        self.link = Link(True, "", self.link.ignored)

    def stream_opened(self) -> None:
        """An empty packet tells the decoder to drop what is left of the last connection."""
        self.opened()
        self.received(b"")

    def failed(self, fault: str) -> None:
        self.link = Link(False, fault, self.link.ignored)

    def received(self, data: bytes, host: str = "", port: int = 0) -> None:
        now = self._clock()
        takers = [feed for feed in self.feeds if feed.sender in (None, host)]
        if not takers:
            self.link = self.link._replace(ignored=self.link.ignored + 1)
        for feed in takers:
            if not self.stopping.is_set():
                self._deliver(Packet(feed.name, f"{host}:{port}" if host else "", now, data))
