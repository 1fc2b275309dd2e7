"""Save and restore what an object has learned, as named arrays."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from engine.samples import Array

Arrays = dict[str, Array]


def joined(*parts: Arrays) -> Arrays:
    """Each key's rows, end to end. An empty part adds nothing."""
    filled = [part for part in parts if part]
    return {key: np.concatenate([part[key] for part in filled]) for key in filled[0]} if filled else {}


class Stateful:
    """`STATE` names the attributes that change: arrays, numbers, other `Stateful`s, or dicts of arrays or of those.

    Restore into an object that was built with the same arguments.
    """

    STATE: ClassVar[tuple[str, ...]] = ()

    def state(self) -> Arrays:
        return _flatten({name: getattr(self, name) for name in self.STATE})

    def restore(self, state: Mapping[str, Array]) -> None:
        for name in self.STATE:
            setattr(self, name, _restored(getattr(self, name), name, state))


def _flatten(parts: Mapping[str, Any]) -> Arrays:
    flat: Arrays = {}
    for name, part in parts.items():
        if isinstance(part, Stateful | dict):
            inner = part.state() if isinstance(part, Stateful) else _flatten(part)
            flat |= {f"{name}.{key}": value for key, value in inner.items()}
        else:
            flat[name] = np.array(part)
    return flat


def _restored(part: Any, name: str, state: Mapping[str, Array]) -> Any:
    inner = {key.removeprefix(f"{name}."): value for key, value in state.items() if key.startswith(f"{name}.")}
    if isinstance(part, Stateful):
        part.restore(inner)
        return part
    if isinstance(part, dict):
        if any(isinstance(member, Stateful) for member in part.values()):
            return {key: _restored(member, key, inner) for key, member in part.items()}
        return {key: value.copy() for key, value in inner.items()}
    return state[name].copy() if isinstance(part, np.ndarray) else state[name].item()
