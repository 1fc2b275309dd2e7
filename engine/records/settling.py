"""What must be said of an imported pair before its gap means anything."""

from functools import cache

from engine.records.choices import ImportChoices
from engine.records.mapping import Found, all_clean
from engine.records.names import motion_of
from engine.records.provenance import unsettled_note
from engine.records.source import Source
from engine.samples import WAVE
from engine.site import Site, load_site

SITE = "the site (--site FILE or --reference-site)"
SCALE = "the scale (--scale N, or 1)"
AXES = "the axes (--axes, such as forward-port-up)"
ZERO = "the zero (--zero FILE or none)"

_reference_site = cache(load_site)


def zero_is_missing(found: Found, choices: ImportChoices) -> bool:
    """A tracked or global position is from an origin; a column named surge or heave is from rest."""
    positions = [
        channel
        for channel, column in found.items()
        if channel != WAVE and (column.is_position or ((motion := motion_of(column.name)) and motion.by_axis))
    ]
    unstated = [channel for channel in positions if channel.endswith("_m") and choices.channel(channel).zero is None]
    return bool(unstated) and not (choices.zeroed or choices.zero_file)


def site_or_reference(site: Site | None) -> Site:
    return site or _reference_site()


def _is_default(site: Site | None) -> bool:
    """Any other site was named by the user."""
    return site is None or site == _reference_site()


def needs(source: Source, found: Found, site: Site | None, choices: ImportChoices) -> tuple[str, ...]:
    """A clean table needs nothing, unless it was converted from a file that still did."""
    owed = "".join(map(unsettled_note, source.paths))
    if not all_clean(found):
        owed += SITE + SCALE + AXES
    missing = {
        SITE: choices.site != site_or_reference(site).name if choices.site else SITE in owed and _is_default(site),
        SCALE: SCALE in owed and choices.scale is None,
        AXES: AXES in owed and choices.axes is None,
        ZERO: zero_is_missing(found, choices) or (ZERO in owed and not (choices.zeroed or choices.zero_file)),
    }
    return tuple(need for need, is_missing in missing.items() if is_missing)
