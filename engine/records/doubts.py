"""What the user should check after an import: what was assumed, choices that did nothing, and an unlikely gap."""

import numpy as np

from engine.clearance.gap import corner_gaps
from engine.records.axes import OWN_AXES
from engine.records.choices import MOTIONS, ImportChoices
from engine.records.mapping import Found, all_clean
from engine.records.record import listed
from engine.records.settling import site_or_reference, zero_is_missing
from engine.records.source import Source
from engine.records.units import kind_of, unit_of
from engine.samples import PAIR, Samples
from engine.site import Site

WIDEST_GAP = 4  # times the gap at rest
GAP_ROWS = 200  # by which the usual gap is judged


def assumptions(found: Found, choices: ImportChoices) -> list[str]:
    """Of a record that has no gap to withhold."""
    remarks = []
    if zero_is_missing(found, choices):
        remarks.append("its positions are from the file's origin, not from rest; --zero names a still-water record")
    usual = {"--scale 1": choices.scale, f"--axes {OWN_AXES}": choices.axes}
    if not all_clean(found) and (assumed := [flag for flag, chosen in usual.items() if chosen is None]):
        remarks.append(f"taken as with {' and '.join(assumed)}, as nothing says otherwise")
    return remarks


def idle_choices(source: Source, found: Found, choices: ImportChoices) -> list[str]:
    """They are no fault, since one set of choices may serve a folder of unlike files."""
    remarks = []
    for kind, chosen in (("length", choices.length_unit), ("angle", choices.angle_unit)):
        units = [unit_of(choices.channel(name).unit or found[name].unit) for name in found if kind_of(name) == kind]
        if chosen and units and all(unit and unit.kind == kind and unit.name != chosen for unit in units):
            remarks.append(f"--{kind}-unit {chosen} is not used, as every {kind} states its own unit")
    is_alone, bodies = len(source.paths) == 1, {name.partition("_")[0] if name in PAIR else "" for name in found}
    idle = {
        "--rotation-order": choices.rotation_order and all(found[name].from_matrix for name in found if "deg" in name),
        "--second-zero": choices.second_zero_file and (is_alone or not choices.zero_file),
        "second_name": choices.second_name and is_alone,
        "second_delay_s": choices.second_delay_s and is_alone,
        "flng.point_m": choices.flng.point_m and "flng" not in bodies,
        "carrier.point_m": choices.carrier.point_m and "lngc" not in bodies,
        "body.point_m": choices.body.point_m and "" not in bodies,
    }
    for motion, choice in choices.channels.items():
        idle[f"channels.{motion}"] = choice.column is None and MOTIONS[motion] not in found
    names = [name for name, is_idle in idle.items() if is_idle]
    return remarks + [f"choices that do not apply to this file: {listed(names)}"] * bool(names)


def unlikely_gap(samples: Samples, found: Found, site: Site | None) -> list[str]:
    """Columns named surge and sway may yet be from a basin's origin, and put the ships far apart."""
    if all_clean(found):
        return []
    site = site_or_reference(site)
    gaps = corner_gaps(site, samples.values[:: 1 + len(samples) // GAP_ROWS, : len(PAIR)]).min(axis=1)
    if not len(gaps := gaps[np.isfinite(gaps)]) or 0 < (usual := np.median(gaps)) < WIDEST_GAP * site.gap.at_rest_m:
        return []
    return [
        f"the gap is usually {usual:.1f} m, against {site.gap.at_rest_m:g} m at rest; "
        "check the zero, the units, the scale and the axes"
    ]
