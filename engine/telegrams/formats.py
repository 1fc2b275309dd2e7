"""The table of formats. NMEA's sentences have their own in `nmea.py`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.site.feeds import Feed
from engine.telegrams import em3000, kmb, mdl, nmea, qualisys, text, tss1
from engine.telegrams.framing import Framer, Lines
from engine.telegrams.mark import MARK
from engine.telegrams.values import Context, Seen, one_a_line


class Format(NamedTuple):
    framer: Callable[[Context], Framer]
    write: Callable[[Feed, Seen], bytes]  # nothing, if too little is known
    is_binary: bool = False


FORMATS = {
    "nmea": Format(partial(Lines, parse=nmea.parse_line, is_whole=nmea.is_whole), nmea.write),
    "tss1": Format(partial(Lines, parse=one_a_line("TSS1", tss1.parse)), tss1.write),
    "mdl": Format(partial(Lines, parse=one_a_line("MDL", mdl.parse)), mdl.write),
    "text": Format(partial(Lines, parse=one_a_line("text", text.parse), knows_fragments=False), text.write),
    "qualisys": Format(partial(Lines, parse=one_a_line("QTM", qualisys.parse)), qualisys.write),
    "em3000": Format(em3000.Frames, em3000.write, is_binary=True),
    "kmb": Format(kmb.Records, kmb.write, is_binary=True),
}


def simulated_packet(feed: Feed, seen: Seen) -> bytes:
    """One cycle of a feed's telegrams, marked as simulated."""
    data = FORMATS[feed.layout].write(feed, seen)
    return MARK + data if data and MARK not in data else data
