"""Which column is which motion: by the usual names, and then by the user's choices."""

from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.records.choices import MOTIONS, ImportChoices, Unsettled
from engine.records.names import CARRIER_PREFIX, FLNG_PREFIX, Motion, is_wave, motion_of, vessel_of, words
from engine.records.raw import Column, find_column
from engine.records.record import listed
from engine.records.units import kind_of, unit_of
from engine.samples import DOFS, PAIR, WAVE

Found = dict[str, Column]  # by channel
CHANNELS = (*PAIR, *DOFS, WAVE)


def is_clean(channel: str, column: Column) -> bool:
    return column.name.lower() == channel


def all_clean(found: Found) -> bool:
    return all(is_clean(channel, column) for channel, column in found.items() if channel != WAVE)


def _fits(column: Column, channel: str) -> bool:
    return column.unit in ("", "-") or ((unit := unit_of(column.unit)) is not None and unit.kind == kind_of(channel))


def find_bodies(columns: Sequence[Column]) -> dict[str, Found]:
    """Each body's columns, by their entries of `DOFS`."""
    has_clean = any(column.name.lower() in CHANNELS[:-1] for column in columns)
    claims: dict[tuple[str, str], list[tuple[tuple[bool, bool], Column]]] = {}
    for column in columns:
        motion = Motion(*column.motion, False) if column.motion else motion_of(column.name)
        if motion and _fits(column, motion.dof) and not (has_clean and (motion.by_axis or not column.unit)):
            rank = column.name.lower() not in CHANNELS, motion.by_axis
            claims.setdefault((motion.body, motion.dof), []).append((rank, column))
    bodies: dict[str, Found] = {}
    for (body, dof), rivals in claims.items():
        first, *others = (column for rank, column in rivals if rank == min(rank for rank, _ in rivals))
        if others and others[0].name.lower() == first.name.lower():
            raise InputError(f"two columns are named {first.name.lower()}")
        if others:
            raise Unsettled(f"{first.name} and {others[0].name} are the same motion; choose with --channel")
        bodies.setdefault(body, {})[dof] = first
    return {body: found for body, found in bodies.items() if not body or vessel_of(body) or _is_a_body(found)}


def _is_a_body(found: Found) -> bool:
    """A blade has a pitch and a probe an X, but only what floats has a heave."""
    return len(found) >= 3 or any({"surge", "sway", "heave"} & set(words(column.name)) for column in found.values())


def _named(bodies: dict[str, Found], name: str) -> list[str]:
    wanted = words(name)
    exact = [body for body in bodies if words(body) == wanted]
    return exact or [body for body in bodies if wanted and set(wanted) <= set(words(body))]


def _by_names(columns: Sequence[Column], choices: ImportChoices, missed: set[str]) -> Found:
    """One file's motions. The names in `missed` that it has are taken out of that set."""
    bodies = find_bodies(columns)
    named = (
        {"": choices.body.name}
        if choices.body.name
        else {FLNG_PREFIX: choices.flng.name, CARRIER_PREFIX: choices.carrier.name}
    )
    rivals = {prefix: _named(bodies, name) for prefix, name in named.items() if name}
    missed -= {named[prefix] for prefix, found in rivals.items() if found}
    taken = {body for found in rivals.values() for body in found}
    for prefix in (prefix for prefix, name in named.items() if not name):
        own = [body for body in bodies if vessel_of(body) == prefix and body not in taken]
        rivals[prefix] = [body for body in own if len(words(body)) == 1] or own
    rivals = {prefix: found for prefix, found in rivals.items() if found}
    if not rivals:
        rivals = {"": [""] if "" in bodies else list(bodies)} if bodies else {}
    elif "" not in rivals and (stray := [each for dof, each in bodies.get("", {}).items() if is_clean(dof, each)]):
        first = next(iter(bodies[next(iter(rivals.values()))[0]].values()))
        if taken or any(each.name.lower() in PAIR for each in columns):
            fault = f"{stray[0].name} names no vessel, but {first.name} does"
            raise InputError(f"{fault}; give all motions a prefix, or none")
        rivals = {"": [""]}  # a clean table of one body, whatever else it holds
    whole = [body for body, found in bodies.items() if len(found) == len(DOFS)]
    is_half = (
        len(rivals) == 1 and len(whole) > 1 and not taken and not any(each.name.lower() in CHANNELS for each in columns)
    )
    if is_half or any(len(found) > 1 for found in rivals.values()):
        raise Unsettled(
            f"it has the bodies {listed(body or '(unnamed)' for body in bodies)}; name one with --body, "
            "or a pair with --flng-body and --carrier-body"
        )
    return {prefix + dof: column for prefix, [body] in rivals.items() for dof, column in bodies[body].items()}


def _prefixes(found: Found) -> set[str]:
    return {channel[:5] if channel in PAIR else "" for channel in found if channel != WAVE}


def _paired(halves: list[Found], paths: Sequence[Path]) -> Found:
    """Each file's vessel is the one that its columns name, or else its own name; failing both, the FLNG is first."""
    first, second = (
        max(_prefixes(half), default="") or vessel_of(path.name) for half, path in zip(halves, paths, strict=True)
    )
    if any(len(_prefixes(half)) > 1 for half in halves) or (
        first and first == second and all(map(any, map(_prefixes, halves)))
    ):
        raise InputError(f"it and {paths[1].name} hold the same vessel; a second file must hold the other")
    if first == second:
        first, second = (max(_prefixes(half), default="") for half in halves)
    is_swapped = first == CARRIER_PREFIX or second == FLNG_PREFIX
    prefixes = (CARRIER_PREFIX, FLNG_PREFIX) if is_swapped else (FLNG_PREFIX, CARRIER_PREFIX)
    return {
        prefix + (channel[5:] if channel in PAIR else channel): column
        for prefix, half in zip(prefixes, halves, strict=True)
        for channel, column in half.items()
    }


def assign(files: Sequence[Sequence[Column]], paths: Sequence[Path], choices: ImportChoices) -> Found:
    """In the engine's order of channels. It may be empty."""
    chosen = {
        MOTIONS[motion]: choice.column for motion, choice in choices.channels.items() if choice.column is not None
    }
    columns = [column for file in files for column in file]
    missed = {name for name in (choices.flng.name, choices.carrier.name, choices.body.name) if name}
    try:
        halves = [_by_names(file, choices, missed) for file in files]
    except Unsettled:
        if not any(name for channel, name in chosen.items() if channel != WAVE):
            raise
        halves, missed = [{} for _ in files], set()
    if missed:
        known = listed(body for file in files for body in find_bodies(file) if body)
        advice = f"--body, --flng-body and --carrier-body take {known}" if known else "the file names no bodies"
        raise Unsettled(f"no body is named {min(missed)!r}; {advice}")
    found = _paired(halves, paths) if len(halves) > 1 else halves[0]
    by_vessel = any(name and channel in PAIR for channel, name in chosen.items())
    is_lone = any(name and channel in DOFS for channel, name in chosen.items())
    if len(_prefixes(found)) == 1 and not by_vessel and (is_lone or not all(is_clean(*each) for each in found.items())):
        found = {channel[5:] if channel in PAIR else channel: column for channel, column in found.items()}
    found = {channel: each for channel, each in found.items() if not (is_lone if channel in PAIR else by_vessel)}
    if by_vessel and is_lone:
        raise InputError("--channel: give all motions a vessel, like flng_heave, or none")

    waves = [
        each for each in columns if is_wave(each.name) and _fits(each, WAVE) and (each.unit or choices.length_unit)
    ]
    waves = [each for each in waves if is_clean(WAVE, each)] or [each for each in waves if not each.fault]
    if len(waves) == 1 or (waves and len(files) > 1):
        found[WAVE] = waves[0]
    elif len(waves) > 1 and is_clean(WAVE, waves[0]):
        raise InputError(f"two columns are named {WAVE}")
    given = {channel: find_column(columns, name, "--channel") for channel, name in chosen.items() if name}
    found = {channel: each for channel, each in found.items() if channel not in chosen and each not in given.values()}
    found = {channel: column for channel in CHANNELS if (column := (found | given).get(channel))}
    for column in found.values():
        if len(channels := [channel for channel, each in found.items() if each is column]) > 1:
            raise Unsettled(f"{column.label} is chosen for both {channels[0]} and {channels[1]}; choose each its own")
    return found
