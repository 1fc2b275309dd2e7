"""A record: one file's samples at full scale, and what is known about them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from engine.errors import InputError
from engine.samples import PAIR, Array, Samples, has_two_vessels
from engine.site import Site

RATE_RANGE_HZ = (1.0, 100.0)
MAX_SCALE = 1000.0
MAX_ROWS = 20_000_000


@dataclass(frozen=True)
class Signal:
    """A channel that is no motion, such as a line load: for plots and statistics only."""

    name: str
    unit: str  # empty if the file states none
    time: Array  # on the record's clock, at full scale
    values: Array
    scale_power: float | None = None  # it was multiplied by the scale to this power; None: it is as in the file


@dataclass(frozen=True)
class Record:
    name: str
    samples: Samples
    scale: float = 1.0  # the file was a 1:N model test
    simulated: bool = False
    wind_mps: float | None = None
    unused: tuple[str, ...] = ()  # columns that are not channels, or are wholly empty
    others: tuple[Signal, ...] = ()
    remarks: tuple[str, ...] = ()  # anything else that its reader has to tell
    site: Site | None = None  # if the file names its own
    rate_hz: float | None = None  # if the file states it
    # What the user must settle before this pair has a gap. Until then the carrier's motions come before the FLNG's:
    # `has_gap` is false for channels in that order, so nothing that is given these samples derives a gap from them.
    unsettled: tuple[str, ...] = ()

    @property
    def gap_settled(self) -> bool:
        return not self.unsettled

    @property
    def duration_s(self) -> float:
        return float(self.samples.time[-1]) if len(self.samples) else 0.0

    def notes(self) -> list[str]:
        """What the user should know of how the file was taken."""
        channels = self.samples.channels
        absent = [name for name in PAIR if name not in channels] if has_two_vessels(channels) else []
        notes = [f"the gap is unknown without {', '.join(absent)}"] if absent else []
        notes += [f"there is no gap until you settle {'; '.join(self.unsettled)}"] * bool(self.unsettled)
        others = [signal.name for signal in self.others]
        for what, names in (("columns not used", self.unused), ("for plots and statistics only", others)):
            notes += [f"{what}: {listed(names)}"] * bool(names)
        return [*notes, *self.remarks]

    def period_s(self) -> float:
        """The sample period, from the opening samples alone, so that cutting the record cannot change it."""
        if self.rate_hz is not None:
            return 1 / self.rate_hz
        if len(self.samples) < 2:
            raise InputError(f"{self.name}: a single row is too few to watch")
        period = float(np.median(np.diff(self.samples.time[:100])))
        slowest, fastest = RATE_RANGE_HZ
        if not 0.95 * slowest <= 1 / period <= 1.05 * fastest:
            raise InputError(
                f"{self.name}: its sample rate is {1 / period:.3g} Hz at full scale, and must be "
                f"{slowest:g} to {fastest:g} Hz; check the scale, and that time_s is in seconds"
            )
        return period


def listed(names: Iterable[str]) -> str:
    text = " ".join(", ".join(names).split())
    return text if len(text) <= 200 else f"{text[:200].rpartition(', ')[0] or text[:200]}, …"


def check_scale(scale: float) -> None:
    if not 1 <= scale <= MAX_SCALE:
        raise InputError(f"the scale must be between 1 and {MAX_SCALE:g} (64 for a 1:64 model), not {scale:g}")


def froude_scaled(samples: Samples, factor: float) -> Samples:
    """Lengths × factor, times × √factor, angles as they are."""
    is_length = np.array([name.endswith("_m") for name in samples.channels])
    return Samples(samples.channels, samples.time * factor**0.5, samples.values * np.where(is_length, factor, 1.0))
