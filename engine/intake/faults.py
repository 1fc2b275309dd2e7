"""What is wrong with a vessel's sensors, in short sentences."""

from collections.abc import Iterator

from engine.intake.failover import Failover, Member
from engine.intake.report import VESSEL_TITLES, Fault, InUse
from engine.intake.track import ANGLES
from engine.intake.vessel import Vessel


def in_use(vessel: Vessel, now_s: float) -> Iterator[InUse]:
    for quantity, failover in vessel.needed():
        member = failover.active
        if member is None or member.track.trouble(now_s):
            yield InUse(vessel=vessel.name, quantity=quantity)
        else:
            is_spare = member is not failover.members[0]
            yield InUse(vessel=vessel.name, quantity=quantity, sensor=member.sensor.name, spare=is_spare)


def vessel_faults(vessel: Vessel, now_s: float, silent: set[str]) -> Iterator[Fault]:
    """Quantities with the same trouble share a sentence. A `silent` sensor has its feed's fault already."""
    shared: dict[tuple[str, str], list[str]] = {}
    for quantity, failover in vessel.needed():
        for whose_and_what in _troubles(failover, now_s, silent):
            shared.setdefault(whose_and_what, []).append(quantity)
    for (whose, trouble), (*others, last) in shared.items():
        quantities = f"{', '.join(others)} and {last}" if others else last
        yield Fault(vessel.name, " ".join(filter(None, (VESSEL_TITLES[vessel.name], whose, quantities, trouble))))
    if vessel.astray:
        yield Fault(vessel.name, f"{VESSEL_TITLES[vessel.name]} position is far from where the operation began")


def _troubles(failover: Failover, now_s: float, silent: set[str]) -> Iterator[tuple[str, str]]:
    """Each with the sensor's name, if there are several."""
    active = failover.active
    if active is None:
        if not silent:
            yield "", "missing"
        return
    for member in failover.members:
        trouble = member.track.trouble(now_s)
        if not trouble and member is not active:
            trouble = _standing_by(failover, member)
        if trouble and member.rank < active.rank and not active.track.trouble(now_s):
            trouble += f"; {active.sensor.name} in use"
        if trouble and not (trouble == "missing" and member.sensor.name in silent):
            yield member.sensor.name * (len(failover.members) > 1), trouble


def _standing_by(failover: Failover, member: Member) -> str:
    if failover.is_degraded(member, member.track.accuracy):
        return "too coarse"
    unit = "°" if member.track.quantity in ANGLES else " m"
    return f"differs by {member.offset_size:.1f}{unit}" if failover.disagrees(member) else ""
