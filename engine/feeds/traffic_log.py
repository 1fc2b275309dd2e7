"""Simulated packets as the lines of a timestamped log: the feed's name, a UTC stamp and one telegram."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from engine.readings import Packet
from engine.site.feeds import Feed
from engine.telegrams.formats import FORMATS
from engine.telegrams.mark import MARK
from engine.telegrams.nmea import DATAGRAM_HEADER


def log_lines(packets: Iterable[Packet], feeds: list[Feed]) -> Iterator[str]:
    """A binary record is written in hex, after its mark."""
    binary = {feed.name for feed in feeds if FORMATS[feed.layout].is_binary}
    for packet in packets:
        stamp = datetime.fromtimestamp(packet.received_s, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        data = packet.data.removeprefix(DATAGRAM_HEADER)
        if packet.feed in binary:
            data = MARK + data.removeprefix(MARK).hex(" ").encode()
        for line in data.splitlines():
            yield f"{packet.feed} {stamp} {line.decode()}\n"
