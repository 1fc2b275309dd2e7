"""Receive a site's feeds, each line on a thread of its own that reconnects by itself."""

import logging
import threading
import time
from collections.abc import Callable

from engine.feeds import transports
from engine.feeds.line import Line, Link, LinkFault
from engine.readings import Packet
from engine.site.feeds import Feed

__all__ = ["Link", "Listener"]

RETRY_S = 0.5
CLOSE_WITHIN_S = 1.0

log = logging.getLogger(__name__)


def _read_qualisys(line: Line) -> None:
    from engine.feeds.qualisys import read_qualisys

    read_qualisys(line)


TRANSPORTS = {
    "udp": transports.read_udp,
    "multicast": transports.read_multicast,
    "tcp": transports.read_tcp,
    "serial": transports.read_serial,
    "qualisys": _read_qualisys,
}


class Listener:
    """`deliver` and `clock` are called on several threads at once, and must be quick.

    A stream's every connection opens with an empty packet, which the decoder needs.
    """

    def __init__(self, feeds: list[Feed], deliver: Callable[[Packet], None], clock: Callable[[], float]) -> None:
        sharing: dict[object, list[Feed]] = {}
        for feed in feeds:
            sharing.setdefault(feed.line, []).append(feed)
        self._lines = [Line(group, deliver, clock) for group in sharing.values()]
        self._threads = [
            threading.Thread(target=_keep_open, args=(line,), name=f"listener {line.settings.name}", daemon=True)
            for line in self._lines
        ]
        for thread in self._threads:
            thread.start()

    def links(self) -> dict[str, Link]:
        """By feed."""
        return {feed.name: line.link for line in self._lines for feed in line.feeds}

    def close(self) -> None:
        """A thread that is held in looking up a name is left to end by itself, and delivers nothing more."""
        for line in self._lines:
            line.stopping.set()
        deadline = time.monotonic() + CLOSE_WITHIN_S
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))


def _keep_open(line: Line) -> None:
    feed = line.settings
    place = feed.device or (f"{feed.address}:{feed.port}" if feed.port else feed.address)
    while not line.stopping.is_set():
        try:
            TRANSPORTS[feed.transport](line)
        except Exception as error:
            fault = f"{place}: {transports.describe(error)}"
            if fault != line.link.fault and not line.stopping.is_set():
                log.warning("%s: %s", feed.name, fault, exc_info=not isinstance(error, OSError | LinkFault))
            line.failed(fault)
            line.stopping.wait(RETRY_S)
    line.failed("")
