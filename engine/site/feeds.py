"""A feed in a site file: how its bytes arrive, what they are, and whose sensor sends them."""

from typing import Annotated, Literal

from pydantic import Field

from engine.site.base import Name, Point, Port, Section


class Feed(Section):
    name: Name
    vessel: Literal["flng", "carrier"] | None = None  # not for a feed that carries both
    sensor: Name | None = None  # one of that vessel's; wind and waves need none
    transport: Literal["udp", "multicast", "tcp", "serial", "qualisys"]
    format: Literal["nmea", "tss1", "em3000", "kmb", "mdl", "text"] = "nmea"
    address: str = "127.0.0.1"
    port: Port | None = None
    sender: str | None = None
    delay_s: Annotated[float, Field(ge=0, le=2)] = 0.0  # from measuring to arriving, of telegrams with no time
    target_m: Point | None = None  # a range sensor's target, on the other vessel
