"""One feed's packets to telegrams."""

from engine.readings import Packet, Telegram
from engine.site.feeds import Feed
from engine.telegrams.formats import FORMATS
from engine.telegrams.framing import Framer
from engine.telegrams.mark import COVERS, MARK
from engine.telegrams.nmea import DATAGRAM_HEADER
from engine.telegrams.values import Context, Qualities

MAX_SENDERS = 32


class Decoder:
    """It never raises: what it rejects comes back as a telegram with a `fault`."""

    def __init__(self, feed: Feed) -> None:
        self._context = Context(feed)
        self._new_framer = FORMATS[feed.layout].framer
        self._framers: dict[str, Framer] = {}  # by sender, the longest silent first

    @property
    def ignored(self) -> int:
        """How many sentences came from other TAG sources than the feed's."""
        return self._context.ignored

    def decode(self, packet: Packet) -> list[Telegram]:
        """A packet with no data says that the link was opened anew: nothing from before is joined to what follows."""
        context, data = self._context, packet.data
        framer = self._framers.pop(packet.sender, None)
        if not data:
            context.qualities = Qualities()
            return []
        if framer is None:
            framer = self._new_framer(context)
            if len(self._framers) >= MAX_SENDERS:
                del self._framers[next(iter(self._framers))]
        self._framers[packet.sender] = framer
        context.received_s = packet.received_s

        data = framer.rest + data.removeprefix(DATAGRAM_HEADER)
        is_marked = MARK in data
        if is_marked:
            if MARK not in packet.data:  # it began in the remainder
                framer.rest = framer.rest[: data.find(MARK)]
            data = data.replace(MARK, b"")
            framer.marked = COVERS
        telegrams = framer.cut(data)
        if framer.marked:
            for telegram in telegrams:
                telegram.simulated = True
            framer.marked = COVERS if is_marked else max(0, framer.marked - len(telegrams))
        if ignore := context.feed.ignore:
            for telegram in telegrams:
                telegram.readings = [reading for reading in telegram.readings if reading.quantity not in ignore]
        return telegrams
