"""Full-scale figures in the units of the sea or of the basin, by Froude's law."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.analysis.channels import OTHER, Channel


class Unit(NamedTuple):
    name: str = ""
    factor: float = 1.0  # a full-scale figure times this is in that unit


@dataclass(frozen=True)
class Units:
    """Those of a 1:`scale` model, whose motions are in centimetres; at 1, metres."""

    scale: float = 1.0

    @property
    def time(self) -> Unit:
        return Unit("s", self.scale**-0.5)

    @property
    def frequency(self) -> Unit:
        return Unit("Hz", self.scale**0.5)

    @property
    def length(self) -> Unit:
        return Unit("m") if self.scale == 1 else Unit("cm", 100 / self.scale)

    def of_motion(self, name: str) -> Unit:
        return Unit("°") if name.endswith("_deg") else self.length

    def of(self, channel: Channel) -> Unit:
        """A channel whose scaling is unknown stays as its file has it, and says so."""
        if channel.kind != OTHER:
            return self.of_motion(channel.name)
        if channel.scale_power is None:
            return Unit(f"{channel.unit} as in the file".strip())
        return Unit(channel.unit, self.scale**-channel.scale_power)

    def density(self, channel: Channel) -> Unit:
        name, factor = self.of(channel)
        base = "deg" if name == "°" else name if name.isalpha() else f"({name or 'unit'})"
        return Unit(f"{base}²/Hz", factor**2 * self.time.factor)
