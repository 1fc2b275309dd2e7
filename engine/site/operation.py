"""An operation: one carrier's visit to a site."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Self

from pydantic import BaseModel, ConfigDict

from engine.catalogue import ALONGSIDE, Phase
from engine.errors import InputError
from engine.site.base import Side
from engine.site.schema import Carrier, Site


class Alignment(BaseModel):
    """What is added to the carrier's relative sway and yaw, so that the gap agrees with a tape."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    across_m: float = 0.0
    yaw_deg: float = 0.0


class Operation(BaseModel):
    """Recordings store it, so a new field needs a default."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    carrier: str
    side: Side
    phase: Phase = Phase.ARMS_CONNECTED
    confirmed: bool = False  # by an operator; until then it is only what the site file suggests
    flng_draft_m: float | None = None
    carrier_draft_m: float | None = None
    hawsers_out: tuple[int, ...] = ()  # of service, counted from 1, besides those that the site file names
    fenders_out: tuple[int, ...] = ()
    alignment: Alignment | None = None

    @classmethod
    def suggested(cls, site: Site, carrier: str | None = None) -> Self:
        """With every alarm on."""
        chosen = site.carrier if carrier is None else find_carrier(site, carrier)
        return cls(carrier=chosen.name, side=chosen.side)

    @property
    def alongside(self) -> bool:
        return self.phase in ALONGSIDE

    def but(self, **changes: object) -> Self:
        return self.model_validate(dict(self) | changes)

    def changes_from(self, before: "Operation") -> list[str]:
        """In words, for the journal."""
        now, then = self._in_words(), before._in_words()
        return [f"{what}: {then[what]} → {value}" for what, value in now.items() if value != then[what]]

    def _in_words(self) -> dict[str, str]:
        drafts = {"FLNG draft": self.flng_draft_m, "Carrier draft": self.carrier_draft_m}
        marks = {"Hawsers out of service": self.hawsers_out, "Fenders out of service": self.fenders_out}
        offsets = self.alignment and f"{self.alignment.across_m:+.2f} m, {self.alignment.yaw_deg:+.3f}°"
        return {
            "Carrier": f"{self.carrier} to {self.side}",
            "Phase": self.phase,
            "Operation": "confirmed" if self.confirmed else "not confirmed",
            **{what: "unknown" if draft is None else f"{draft:.2f} m" for what, draft in drafts.items()},
            **{what: ", ".join(map(str, numbers)) or "none" for what, numbers in marks.items()},
            "Alignment": offsets or "none",
        }


def find_carrier(site: Site, name: str) -> Carrier:
    for matches in (str.__eq__, lambda a, b: a.casefold() == b.casefold()):
        for carrier in site.carriers:
            if matches(carrier.name, name):
                return carrier
    names = ", ".join(carrier.name for carrier in site.carriers)
    raise InputError(f"{site.name} has no carrier named {name!r}; it has {names[:300]}")


@dataclass(frozen=True)
class Setting:
    """All that a watch is held under at one moment."""

    whole_site: Site  # as in its file
    operation: Operation
    site_text: str = ""  # that file, for the recording
    epoch_s: float | None = None  # the UTC of time 0, if it is known
    simulated: bool = False

    @cached_property
    def site(self) -> Site:
        """With the operation's carrier alone, on its side, and with its marks of what is out of service."""
        site, operation = self.whole_site, self.operation
        carrier = find_carrier(site, operation.carrier)

        def out(listed: list[int], marked: tuple[int, ...], count: int) -> dict[str, list[int]]:
            return {"out_of_service": sorted({*listed, *(number for number in marked if number <= count)})}

        hawsers, fenders = carrier.hawsers, site.fenders
        hawsers = hawsers.model_copy(update=out(hawsers.out_of_service, operation.hawsers_out, len(hawsers.lines)))
        fenders = fenders.model_copy(update=out(fenders.out_of_service, operation.fenders_out, len(fenders.x_m)))
        carrier = carrier.model_copy(update={"side": operation.side, "hawsers": hawsers})
        return site.model_copy(update={"carriers": [carrier], "fenders": fenders})

    def time_s(self, clock_s: float) -> float:
        """The engine's time at that UTC. In a basin it runs faster than the clock."""
        assert self.epoch_s is not None
        return (clock_s - self.epoch_s) * self.whole_site.scale**0.5

    def utc(self, time_s: float) -> datetime | None:
        if self.epoch_s is None:
            return None
        return datetime.fromtimestamp(self.epoch_s + time_s / self.whole_site.scale**0.5, UTC)
