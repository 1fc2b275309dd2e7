"""Real traffic goes before simulated traffic, so that a player left running cannot stand in for the sea."""

import math
from collections.abc import Iterable

from engine.readings import Packet
from engine.site.feeds import Feed
from engine.telegrams.mark import MARK

REAL_FOR_S = 60.0  # after a real packet
HEARING_S = 3.0  # at the start, for real sensors to be heard
PARTED_S = 2.0  # a stream may bring a simulated telegram this long after its mark


class Precedence:
    """One for the whole watch, through all its operations."""

    def __init__(self) -> None:
        self.ignored_s = -math.inf  # when a simulated packet was last ignored
        self._real_until_s = -math.inf
        self._marked_s: dict[tuple[str, str], float] = {}  # by stream

    def expect_real(self, clock_s: float) -> None:
        self._real_until_s = clock_s + HEARING_S

    def believed(self, packets: list[Packet], feeds: Iterable[Feed]) -> list[Packet]:
        of_vessels = {feed.name for feed in feeds if feed.vessel or feed.bodies or feed.columns}
        believed = []
        for packet in packets:
            stream = packet.feed, packet.sender
            if MARK in packet.data:
                if not packet.sender:
                    self._marked_s[stream] = packet.received_s
                if packet.received_s < self._real_until_s:
                    self.ignored_s = packet.received_s
                    continue
            elif packet.received_s < self._marked_s.get(stream, -math.inf) + PARTED_S:
                if packet.received_s < self._real_until_s:
                    continue
            elif packet.data and packet.feed in of_vessels:
                self._real_until_s = packet.received_s + REAL_FOR_S
            believed.append(packet)
        return believed
