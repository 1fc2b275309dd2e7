"""A feed in a site file: how its bytes arrive, what they are, and whose sensor sends them."""

import re
from ipaddress import IPv4Address
from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from engine.site.base import Name, Point, Port, Section
from engine.site.columns import OF_NO_VESSEL, check_columns, parse_column

LOOPBACK = "127.0.0.1"
QUALISYS_PORT = 22223
DATAGRAMS = ("udp", "multicast")

# Keys that mean something only with certain transports, or with certain formats
TRANSPORT_KEYS = {
    "address": ("udp", "multicast", "tcp", "qualisys"),
    "port": ("udp", "multicast", "tcp", "qualisys"),
    "sender": DATAGRAMS,
    "interface": ("multicast",),
    "line_ends": DATAGRAMS,
    "timeout_s": ("tcp", "qualisys"),
    "format": ("udp", "multicast", "tcp", "serial"),
    **dict.fromkeys(("device", "baud", "framing"), ("serial",)),
    **dict.fromkeys(("flng_body", "carrier_body", "qualisys_version"), ("qualisys",)),
}
FORMAT_KEYS = {
    **dict.fromkeys(("source", "sentences", "require_checksum", "pashr_maker", "pashr_heave"), ("nmea",)),
    **dict.fromkeys(("columns", "delimiter", "missing_value"), ("text",)),
    "line_ends": ("nmea", "tss1", "mdl", "text"),
    "target_id": ("nmea", "mdl"),
    "target_m": ("nmea", "mdl", "text"),
}


def _numeric(address: str) -> str:
    try:
        return str(IPv4Address(address))
    except ValueError:
        raise ValueError(f"must be an IPv4 address such as 192.168.1.20, not {address!r}") from None


Address = Annotated[str, AfterValidator(_numeric)]
Sentence = Literal["GGA", "HDT", "THS", "ZDA", "MWV", "PSXN", "PRDID", "PASHR", "PSXRAD"]
Ignorable = Literal["position", "height", "heading", "attitude", "heave", "wind"]


class Feed(Section):
    name: Name = Field(description="What the screen and the recording call this feed")
    vessel: Literal["flng", "carrier"] | None = Field(
        default=None, description="The vessel that the sensor is on. None for a feed that carries both, or the sea"
    )
    sensor: Name | None = Field(default=None, description="One of that vessel's sensors. Wind and waves need none")
    transport: Literal["udp", "multicast", "tcp", "serial", "qualisys"] = Field(description="How the bytes arrive")
    format: Literal["nmea", "tss1", "em3000", "kmb", "mdl", "text"] = Field(
        default="nmea", description="What the sensor sends"
    )

    address: str = Field(
        default=LOOPBACK,
        description="UDP: this computer's address to listen on, 0.0.0.0 for all. Multicast: the group. "
        "TCP and Qualisys: the computer to connect to",
    )
    port: Port | None = Field(default=None, description="The UDP or TCP port. Qualisys uses 22223 if none is given")
    sender: Address | None = Field(default=None, description="Take datagrams from this address only")
    interface: Address = Field(
        default=LOOPBACK, description="This computer's address on the network that carries the multicast group"
    )
    timeout_s: float = Field(default=5.0, ge=0.1, le=600, description="Connect again after this long a silence")
    line_ends: bool = Field(default=True, description="Off if each datagram is one line with no line end")
    device: Annotated[str, Field(min_length=1, max_length=260)] | None = Field(
        default=None, description="The serial port, such as COM3 or /dev/ttyUSB0"
    )
    baud: int = Field(default=4800, ge=300, le=4_000_000, description="The serial line's speed")
    framing: Literal["8N1", "8E1", "8O1", "8N2", "7E1", "7O1"] = Field(
        default="8N1", description="The serial line's data bits, parity and stop bits"
    )
    flng_body: Name | None = Field(default=None, description="The FLNG's rigid body, as named in Qualisys")
    carrier_body: Name | None = Field(default=None, description="The carrier's rigid body, as named in Qualisys")
    qualisys_version: str = Field(
        default="1.25", pattern=r"^1\.\d{1,2}$", description="The real-time protocol's version; lower for an older QTM"
    )

    source: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,15}$")] | None = Field(
        default=None, description="Take only sentences whose TAG block names this source, such as GP0001"
    )
    sentences: list[Sentence] = Field(default=[], description="Use only these sentences. All, if none is named")
    require_checksum: bool = Field(default=True, description="Off to take sentences that have no checksum")
    pashr_maker: Literal["sbg", "applanix", "trimble", "novatel"] | None = Field(
        default=None, description="Whose PASHR it is: the makers' status flags differ"
    )
    pashr_heave: Literal["up", "down"] | None = Field(
        default=None, description="Which way PASHR's heave is positive; see the sensor's manual"
    )
    columns: Annotated[list[str], Field(max_length=64), AfterValidator(check_columns)] = Field(
        default=[], description="Each column of a text line, with its unit: time_s, wave_m, -carrier_z_mm, skip …"
    )
    delimiter: Literal[",", ";", "\t", " "] = Field(default=",", description="What separates the columns")
    missing_value: float | None = Field(default=None, description="A number that stands for no value, such as -999")
    target_m: Point | None = Field(
        default=None, description="A range sensor's target, from the other vessel's centre of gravity"
    )
    target_id: Annotated[int, Field(ge=0, le=9999)] | None = Field(
        default=None, description="That target's number, if the sensor follows several"
    )
    ignore: list[Ignorable] = Field(default=[], description="Values that the sensor sends but does not measure")
    delay_s: float = Field(default=0.0, ge=0, le=2, description="From measuring to arriving")

    @property
    def layout(self) -> str:
        """The format of its packets."""
        return "qualisys" if self.transport == "qualisys" else self.format

    @property
    def bodies(self) -> dict[str, str]:
        """Qualisys' name for each vessel that it follows."""
        return {vessel: body for vessel, body in (("flng", self.flng_body), ("carrier", self.carrier_body)) if body}

    @property
    def line(self) -> tuple[str, str, int | None, str]:
        """Equal for feeds that arrive through one socket or serial port."""
        return self.transport, self.device or self.address, self.port, self.interface

    @model_validator(mode="after")
    def _has_no_stray_key(self) -> Self:
        for kind, chosen, keys in (("transport", self.transport, TRANSPORT_KEYS), ("format", self.layout, FORMAT_KEYS)):
            for key, fitting in keys.items():
                if chosen not in fitting and getattr(self, key) != Feed.model_fields[key].default:
                    raise ValueError(f"{key} means nothing with {kind} {chosen}; it is for {', '.join(fitting)}")
        return self

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if self.transport == "serial":
            _require(self.device, "device is missing: a serial feed needs one, such as COM3 or /dev/ttyUSB0")
        elif self.transport == "qualisys":
            _require(self.bodies, "flng_body or carrier_body is missing: name the rigid bodies as Qualisys does")
            _require(self.flng_body != self.carrier_body, "flng_body and carrier_body must differ")
        else:
            _require(self.port, f"port is missing: a {self.transport} feed needs one")
        _require(re.fullmatch(r"[\w.:-]{1,253}", self.address), "address must be an IP address or a computer's name")
        if self.transport in DATAGRAMS:
            try:
                is_group = IPv4Address(_numeric(self.address)).is_multicast
            except ValueError as error:
                raise ValueError(f"address {error}") from None
            if self.transport == "udp":
                _require(not is_group, 'address is a multicast group: set transport = "multicast"')
            else:
                _require(is_group, "address must be the multicast group, such as 239.192.0.4")
        return self

    @model_validator(mode="after")
    def _can_be_understood(self) -> Self:
        columns = [column for column in map(parse_column, self.columns) if column]
        measures = {column.measure for column in columns if not column.vessel}
        if self.layout == "text":
            _require(columns, 'columns is missing: a text feed needs them, such as ["time_s", "wave_m"]')
        if self.layout == "mdl" or "PSXRAD" in self.sentences or "range" in measures:
            _require(self.target_m, "target_m is missing: a range needs its target's place on the other vessel")
        if self.pashr_maker or self.pashr_heave or "PASHR" in self.sentences:
            _require(self.pashr_maker, "pashr_maker is missing: the makers' PASHR sentences differ")
            _require(self.pashr_heave or self.pashr_maker == "trimble", 'pashr_heave is missing: "up" or "down"')
        is_motion = self.layout in ("tss1", "em3000", "kmb") or measures - set(OF_NO_VESSEL)
        if is_motion or self.target_m or (self.sensor and self.layout == "nmea"):
            _require(self.vessel, 'vessel is missing: "flng" or "carrier"')
        return self


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def told_apart(feeds: list[Feed]) -> list[Feed]:
    """Feeds may share a line only if no telegram can be taken for both: one ship twice would be a steady gap."""
    for one, other in combinations(feeds, 2):
        if one.line != other.line:
            continue
        both = f"{one.name!r} and {other.name!r} share a port"
        if one.transport == "qualisys":
            _require(not set(one.bodies.values()) & set(other.bodies.values()), f"{both} and a body")
        else:
            differ = [
                one.sender and other.sender and one.sender != other.sender,
                one.source and other.source and one.source != other.source,
                one.sentences and other.sentences and not set(one.sentences) & set(other.sentences),
                None not in (one.target_id, other.target_id) and one.target_id != other.target_id,
            ]
            _require(any(differ), f"{both}; give each its own sender, source or sentences")
            _require((one.baud, one.framing) == (other.baud, other.framing), f"{both}, but not its baud and framing")
    return feeds
