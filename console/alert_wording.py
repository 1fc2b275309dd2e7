"""An alert as the operator reads it."""

from console.wording import chance, channel_name, clock, quantity
from engine.alarms.annunciator import Alert
from engine.alarms.foreseen import CAUTION_HORIZON_S, CLEAR_SHARE
from engine.catalogue import ALARMS
from engine.samples import GAP
from engine.snapshot import Snapshot


def alert_headline(alert: Alert, snapshot: Snapshot) -> str:
    """What, where, and in how many seconds."""
    title = alert.alarm.title
    if not alert.active:
        return f"Cleared: {title[0].lower()}{title[1:]}"
    if alert.name == "data_lost":
        return f"{title} for {clock(snapshot.now_s - alert.since_s + snapshot.site.alarms.data_timeout_s)}"
    gap, corner = snapshot.present(GAP), snapshot.nearest_corner
    if corner is None:
        return f"{title} when last measured"
    if alert.name == "gap_breach":
        if gap < snapshot.site.gap.limit_m:
            return f"{title}: {quantity(gap, GAP)} {corner[0]}, at the {corner[1]}"
        return f"Gap was past its limit; now {quantity(gap, GAP)} {corner[0]}"
    risk = snapshot.risk(CAUTION_HORIZON_S)
    if risk is None:
        return f"{title} when last forecast"
    settings = snapshot.site.alarms
    if risk.chance < CLEAR_SHARE * (settings.action_chance if alert.name == "gap_action" else settings.caution_chance):
        return f"{title}: easing, chance now {chance(risk.chance)}"
    return f"{title}: {risk.end}, " + (f"in {risk.in_s:.0f} s" if risk.in_s >= 1 else "now")


def alert_detail(alert: Alert, snapshot: Snapshot) -> str:
    """What to do, then what else is known."""
    parts = [alert.alarm.advice if alert.active else "Acknowledge to remove"]
    if alert.name == "data_lost" and 0 < len(snapshot.missing) <= 3:
        parts.append("Missing: " + ", ".join(map(channel_name, snapshot.missing)))
    if alert.missed:
        parts.append(f"Meanwhile: {ALARMS[alert.missed].title.lower()}")
    parts.append(f"Raised at {clock(alert.since_s)}")
    return "   ·   ".join(parts)
