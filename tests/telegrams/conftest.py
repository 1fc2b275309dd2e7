from functools import reduce

import pytest

from engine.readings import Packet
from engine.site.feeds import Feed
from engine.telegrams.decoder import Decoder

NOW_S = 1773483330.3  # 2026-03-14 10:15:30.3 UTC


class Wire:
    """A decoder that takes text or bytes."""

    def __init__(self, **keys):
        self.decoder = Decoder(Feed(**{"name": "f", "vessel": "flng", "transport": "udp", "port": 1} | keys))

    def send(self, data, sender="10.0.0.1:5", at=NOW_S):
        return self.decoder.decode(Packet("f", sender, at, data.encode() if isinstance(data, str) else data))

    def say(self, body, **keys):
        """One sentence, given its checksum."""
        (telegram,) = self.send(f"${body}*{reduce(int.__xor__, body.encode()):02X}\r\n", **keys)
        return telegram


@pytest.fixture(scope="session")
def wire():
    return Wire


@pytest.fixture(scope="session")
def values():
    return lambda telegram: {reading.quantity.value: reading.values for reading in telegram.readings}
