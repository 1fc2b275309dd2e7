"""What differs between two sites, in lines for the journal."""

from collections.abc import Iterator
from typing import Any

from engine.site.schema import Site

Entry = dict[str, Any]


def describe_changes(old: Site, new: Site) -> list[str]:
    """Such as "gap.limit_m: 3.0 → 2.8". Carriers, sensors and feeds go by name, and other entries by number."""
    return list(_changes("", old.model_dump(), new.model_dump()))


def _changes(key: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changes(f"{key}.{name}" if key else name, old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and isinstance((old + new)[0], dict):
        yield from _entry_changes(key, old, new)
    else:
        yield f"{key}: {_shown(old)} → {_shown(new)}"


def _entry_changes(key: str, old: list[Entry], new: list[Entry]) -> Iterator[str]:
    def place(entries: list[Entry], index: int) -> str:
        return f"{key}[{entries[index].get('name', index + 1)}]"

    became = _paired(old, new)
    for index, entry in enumerate(old):
        if index in became:
            yield from _changes(place(old, index), entry, new[became[index]])
        else:
            yield f"{place(old, index)}: removed {_shown(entry)}"
    for index in sorted(set(range(len(new))) - set(became.values())):
        yield f"{place(new, index)}: added {_shown(new[index])}"
    if (order := [became[index] for index in sorted(became)]) != sorted(order):
        yield f"{key}: now in the order {_shown([entry.get('name', entry) for entry in new])}"


def _paired(old: list[Entry], new: list[Entry]) -> dict[int, int]:
    """Each old entry's new place: by name, or by content if it has none; failing that, the place that it had."""
    became: dict[int, int] = {}
    free = dict(enumerate(entry.get("name", entry) for entry in new))
    for index, entry in enumerate(old):
        if same := [place for place, identity in free.items() if identity == entry.get("name", entry)]:
            became[index] = index if index in same else same[0]
            del free[became[index]]
    return {index: index for index in free if index < len(old)} | became


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_shown(inner)}" for key, inner in value.items() if inner is not None) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_shown, value)) + "]"
    return "not set" if value is None else repr(value)
