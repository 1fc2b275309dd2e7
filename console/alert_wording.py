"""Alerts, and their absence, as the operator reads them."""

import math
from functools import cache

from console import limit_wording, wording
from console.horn import Horn
from console.watch import Scene
from console.wording import chance, channel_name, clock, quantity
from engine.alarms.alerts import Alert
from engine.alarms.annunciator import STAGES
from engine.alarms.foreseen import CAUTION_HORIZON_S, CLEAR_SHARE
from engine.catalogue import ALARMS, Phase
from engine.samples import GAP
from engine.snapshot import Snapshot

SEPARATOR = "   ·   "
FASTEST_DRIFT_MPS = 0.05  # what is faster may be a single wave, and does not go on for a minute


def alert_headline(alert: Alert, snapshot: Snapshot) -> str:
    """What, where, and in how many seconds."""
    title = alert.alarm.title
    if not alert.active:
        return f"Cleared: {in_passing(alert.name)}"
    if alert.name == "data_lost":
        return f"{title} for {clock(snapshot.now_s - alert.since_s + snapshot.site.alarms.data_timeout_s)}"
    if alert.alarm.situation == "gap":
        return _gap_headline(alert, snapshot)
    return limit_wording.headline(alert.name, snapshot) or title


def _gap_headline(alert: Alert, snapshot: Snapshot) -> str:
    title, gap, corner = alert.alarm.title, snapshot.present(GAP), snapshot.nearest_corner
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
    if alert.name == "gap_caution" and risk.drift_mps > 0 and risk.chance < settings.caution_chance:
        return f"Gap closing steadily toward its limit: now {quantity(gap, GAP)} {corner[0]}"
    if risk.chance < CLEAR_SHARE * (settings.action_chance if alert.name == "gap_action" else settings.caution_chance):
        return f"{title}: easing, chance now {chance(risk.chance)}"
    return f"{title}: {risk.end} {risk.height}, " + (f"in {risk.in_s:.0f} s" if risk.in_s >= 1 else "now")


def in_passing(alarm_name: str) -> str:
    title = ALARMS[alarm_name].title
    return title[0].lower() + title[1:]


def alert_state(alert: Alert) -> str:
    if not alert.active:
        return "cleared"
    return "acknowledged" if alert.acknowledged else "escalated" if alert.escalated else "new"


def advice(alert: Alert, scene: Scene) -> str:
    return alert.advice(scene.snapshot.site) if alert.active else "Acknowledge to remove"


def causes(alert: Alert, scene: Scene) -> list[str]:
    """What else is known of it."""
    parts, missing = [], scene.snapshot.missing
    if alert.active and (reason := scene.reasons.get(alert.name)):
        parts.append(reason)
    elif alert.name == "data_lost" and 0 < len(missing) <= 3:
        parts.append("Missing: " + ", ".join(map(channel_name, missing)))
    elif alert.active and (grounds := _grounds(alert, scene.snapshot)):
        parts.append(grounds)
    if alert.missed:
        parts.append(f"Meanwhile: {in_passing(alert.missed)}")
    return parts


def _grounds(alert: Alert, snapshot: Snapshot) -> str:
    if alert.alarm.situation == "gap" and (risk := snapshot.risk(CAUTION_HORIZON_S)) and risk.drift_mps > 0:
        if risk.drift_mps > FASTEST_DRIFT_MPS:
            return f"Lately closing at {risk.drift_mps:.2f} m/s, far faster than usual"
        return f"Drifting in by {quantity(60 * risk.drift_mps, GAP, 1)} a minute"
    if alert.name == "forecast_degraded" and (health := snapshot.health()) and not math.isnan(health.coverage):
        if health.growth > 1.4:
            return f"Their errors are {health.growth:.1f} times what they were"
        return f"Lately {health.coverage:.0%} inside their bands, with a skill of {wording.number(health.skill)}"
    return ""


def alert_detail(alert: Alert, scene: Scene) -> str:
    raised = f"Raised at {scene.moment(alert.since_s)}" + " as a warning, and not acknowledged" * alert.escalated
    return SEPARATOR.join([advice(alert, scene), *causes(alert, scene), raised])


def no_alerts(scene: Scene) -> str:
    return "No alarms but those shelved" if any(shelf.standing for shelf in scene.alarms.shelved) else "No alarms"


def quiet(scene: Scene) -> tuple[str, str, str]:
    """With no alert: the watch's state in a word, a headline, and what is being watched."""
    snapshot, phase = scene.snapshot, scene.operation.phase
    is_pair = snapshot.has_channel(GAP)
    if phase is Phase.NO_CARRIER:
        return "IDLE", "No carrier", "Nothing is watched until an operation starts"
    if not scene.operation.alongside:
        watched = "the distance between the hulls is watched, with no forecast and no early warning"
        return "NORMAL", no_alerts(scene), f"{phase.capitalize()}: {watched}"
    if snapshot.has_forecast:
        detail = "Watching the gap, measured and forecast" if is_pair else "One body: forecasts and bands, and no gap"
        return "NORMAL", no_alerts(scene), detail + "; the arms' alarms are off" * (phase is Phase.MOORED)
    stage = "LEARNING" if snapshot.status.learning and not snapshot.status.stopped else "LIMITED"
    detail = "The measured gap is watched, but there is no early warning" if is_pair else "Showing measurements only"
    return stage, wording.no_forecast(snapshot), detail


@cache
def off_in(phase: Phase) -> str:
    """The alarms that a phase has off: a situation by its name, if that is all of its stages."""
    whole, single = [], []
    for situation, stages in STAGES.items():
        off = [name for name in stages if phase not in ALARMS[name].phases]
        if len(off) == len(stages) > 1:
            whole.append(situation)
        else:
            single += [ALARMS[name].title for name in off]
    lines = [f"All of: {', '.join(whole)}"] * bool(whole) + single
    return "\n•  ".join(["Off in this phase:", *lines]) if lines else "This phase turns no alarm off"


def sound_state(horn: Horn) -> str:
    if horn.unavailable:
        return "NO SOUND: no sound device works. Alarms are shown, but cannot be heard"
    if playing := horn.sounding or horn.testing:
        return f"{'Sounding' if horn.sounding else 'Testing'} the {playing.name.lower()}"
    return "An alarm is three high beeps, and a warning two low ones. A caution is silent"
