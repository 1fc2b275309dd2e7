"""The limits of fenders, hawsers, arms and single motions as the operator reads them."""

import math

from console import wording
from engine.alarms.foreseen import CLEAR_SHARE
from engine.alarms.gauges import ARMS, Gauge
from engine.alarms.limit_stages import LIKELY_TO_PASS, MEASURED, STAGE_OF, Stage
from engine.alarms.limit_state import LimitState, Use, UseAhead
from engine.catalogue import ALARMS
from engine.site import Site
from engine.site.limits import STAGES
from engine.snapshot import Snapshot

STAGE_NAMES = ("pre-alarm", "stop transfer", "disconnect")
WAYS = {Gauge.ALONG: ("aft", "forward"), Gauge.ACROSS: ("closing", "opening"), Gauge.UP: ("down", "up")}
ESTIMATED = "Loads are estimates from geometry, not measurements."
HEIGHT_UNKNOWN = "The slow height is unknown, with neither GNSS nor drafts: only the waves' part is watched."
MOST_LISTED = 16


def headline(alarm_name: str, snapshot: Snapshot) -> str | None:
    """What, where and when, for a standing alarm. None for an alarm of another kind."""
    if alarm_name not in STAGE_OF:
        return None
    word = _measured if alarm_name in MEASURED else _forecast
    return word(alarm_name, STAGE_OF[alarm_name], LimitState(snapshot), snapshot.site)


def _measured(name: str, stage: Stage, state: LimitState, site: Site) -> str:
    use, title = state.nearest(stage), ALARMS[name].title
    if use is None:
        return f"{title} when last measured"
    if use.share_of(stage.level) <= 1:
        past = f"Arms were past {STAGE_NAMES[stage.level]}" if stage.gauges == ARMS else title.replace(" is ", " was ")
        return f"{past}; now at {percent(use.share_of(stage.level))} of it"
    if stage.gauges != ARMS:
        return f"{subject(use)} {amount(use, site)}"
    text = f"{title}: {amount(use, site)}"
    if stage.level + 1 < len(STAGES):  # its forecast alarm may stand under this one, unseen
        ahead = state.likeliest(Stage(ARMS, level := stage.level + 1))
        if ahead and ahead.chances[level] >= site.alarms.caution_chance:
            text += f"; may reach {STAGE_NAMES[level]} {_when(ahead.in_s[level])}"
    return text


def _forecast(name: str, stage: Stage, state: LimitState, site: Site) -> str:
    ahead, title = state.likeliest(stage), ALARMS[name].title
    if ahead is None:
        return f"{title} when last forecast"
    likely, chance = name in LIKELY_TO_PASS, ahead.chances[stage.level]
    if chance < CLEAR_SHARE * (site.alarms.action_chance if likely else site.alarms.caution_chance):
        return f"{title}: easing, chance now {wording.chance(chance)}"
    when = _when(ahead.in_s[stage.level])
    if stage.gauges == ARMS:
        return f"{title}: {way(ahead.peak)}, {when}"
    return f"{subject(ahead.peak)} {'is likely to' if likely else 'may'} pass its limit {when}"


def _when(seconds: float) -> str:
    return f"in {seconds:.0f} s" if seconds >= 1 else "now"


def subject(use: Use, capital: bool = True) -> str:
    if use.bound.gauge is Gauge.MOTIONS:
        return (wording.channel_title if capital else wording.channel_name)(use.bound.channel)
    kind = "fender" if use.bound.gauge is Gauge.FENDERS else "hawser"
    return f"{kind.capitalize() if capital else kind} {use.part + 1}"


def way(use: Use) -> str:
    return WAYS[use.bound.gauge][use.bound.sign > 0]


def amount(use: Use, site: Site) -> str:
    """To follow the subject."""
    bound, size = use.bound, max(use.excursion, 0.0)
    if bound.gauge is Gauge.FENDERS:
        return f"compressed by {size / site.fenders.diameter_m:.0%} of its diameter"
    if bound.gauge is Gauge.HAWSERS:
        return f"at {size / (site.carrier.hawsers.breaking_load_kn or math.nan):.0%} of its breaking load"
    if bound.gauge is Gauge.MOTIONS:
        limit = wording.quantity(bound.centre + bound.sign * bound.limit, bound.channel)
        return f"at {wording.quantity(use.value, bound.channel)}, with a limit of {limit}"
    return f"{metres(size)} {way(use)}"


def brief(use: Use) -> str:
    """Its figure, in a few letters."""
    if use.bound.gauge is Gauge.HAWSERS:
        return force(max(use.excursion, 0.0))
    if use.bound.gauge is Gauge.MOTIONS:
        return wording.quantity(use.value, use.bound.channel)
    return metres(use.value if use.bound.gauge in ARMS else max(use.excursion, 0.0))


def metres(value: float) -> str:
    return wording.quantity(value, "_m")


def force(kilonewtons: float) -> str:
    if math.isnan(kilonewtons):
        return wording.UNKNOWN
    return f"{round(kilonewtons, -1):.0f} kN" if kilonewtons < 995 else f"{kilonewtons / 1000:.1f} MN"


def percent(share: float) -> str:
    return wording.UNKNOWN if math.isnan(share) else f"{max(share, 0.0):.0%}" if share < 9.99 else "> 999%"


def part_figures(gauge: Gauge, part: int, state: LimitState, site: Site) -> str:
    """One fender's or hawser's."""
    if gauge is Gauge.FENDERS:
        name, fenders, squeeze = f"Fender {part + 1}", site.fenders, state.compression_m[part]
        if part + 1 in fenders.out_of_service:
            return f"{name}: out of service"
        if not squeeze:
            return f"{name}: not touching" if state.covered[part] else f"{name}: beyond the carrier's flat side"
        share, load = percent(squeeze / fenders.diameter_m), force(state.reaction_kn[part])
        return f"{name}: compressed {metres(squeeze)} ({share} of its diameter), {load}"
    name, hawsers, tension = f"Hawser {part + 1}", site.carrier.hawsers, state.tension_kn[part]
    if part + 1 in hawsers.out_of_service:
        return f"{name}: out of service"
    share = f" ({percent(tension / hawsers.breaking_load_kn)} of its breaking load)" if hawsers.breaking_load_kn else ""
    return f"{name}: {force(tension)}{share}" if tension else f"{name}: slack"


def details(gauge: Gauge, state: LimitState, site: Site, horizon_s: float) -> str:
    """A tooltip: the figures now, the limits, and the forecast."""
    uses = state.uses(gauge)
    if gauge in ARMS:
        lines = [f"Manifold {gauge.name.lower()}: {travel(gauge, state)}", *_envelope(uses)]
    elif gauge is Gauge.MOTIONS:
        lines = _motions(state, site)
    else:
        loads = state.reaction_kn if gauge is Gauge.FENDERS else state.tension_kn
        listed = sorted(sorted(range(len(loads)), key=lambda part: -loads[part])[:MOST_LISTED])
        lines = [part_figures(gauge, part, state, site) for part in listed]
        lines += [f"The other {len(loads) - MOST_LISTED} bear less; point at one in the plan"] * (
            len(loads) > MOST_LISTED
        )
        lines += [f"Limit: {amount(Use(use.bound, use.bound.limit), site).removeprefix('at ')}" for use in uses]
        lines.append(ESTIMATED)
    if not uses:
        lines.append("No limit is watched here, so it raises no alarm.")
    elif gauge is Gauge.UP and state.height_unknown:
        lines.append(HEIGHT_UNKNOWN)
    elif ahead := state.ahead(gauge, horizon_s):
        lines += _outlook(ahead, site, horizon_s)
    return "\n".join(lines)


def travel(gauge: Gauge, state: LimitState) -> str:
    """The manifold's, along one axis."""
    travel_m = state.travel_m[ARMS.index(gauge)]
    if math.isnan(travel_m) or (gauge is Gauge.UP and state.height_unknown):
        return "unknown"
    return f"{metres(abs(travel_m))} {WAYS[gauge][int(travel_m > 0)]}"


def _envelope(uses: list[Use]) -> list[str]:
    return [
        f"{name.capitalize()}: " + ", ".join(f"{metres(use.bound.stages[level])} {way(use)}" for use in uses)
        for level, name in enumerate(STAGE_NAMES)
        if uses and math.isfinite(uses[0].bound.stages[level])
    ]


def _motions(state: LimitState, site: Site) -> list[str]:
    values, lines = {use.bound.channel: use.value for use in state.uses(Gauge.MOTIONS)}, []
    for limit in site.motion_limits:
        name, (low, high) = limit.channel, (wording.quantity(end, limit.channel) for end in limit.range)
        now = wording.quantity(values[name], name) if name in values else "not measured"
        lines.append(f"{wording.channel_title(name)}: {now}; allowed {low} to {high}")
    return lines


def _outlook(ahead: UseAhead, site: Site, horizon_s: float) -> list[str]:
    peak, (low, high) = ahead.peak, map(percent, ahead.band)
    is_arms = peak.bound.gauge in ARMS
    what = amount(peak, site) if is_arms else f"{subject(peak, False)} {amount(peak, site)}"
    stages = zip(STAGE_NAMES if is_arms else ("the limit",), ahead.chances, strict=False)
    chances = ", ".join(f"{name} {wording.chance(chance)}" for name, chance in stages if not math.isnan(chance))
    return [
        f"Expected peak within {horizon_s:g} s: {what}",
        f"That is {percent(peak.share)} of the limit; 95% band {low} to {high}",
        f"Chance of passing {chances}",
    ]
