"""A file's axes, said in words: where its x, y and z point."""

import numpy as np

from engine.samples import Array

OWN_AXES = "forward-port-up"
DIRECTIONS = {
    "forward": (1, 0, 0), "aft": (-1, 0, 0), "port": (0, 1, 0), "starboard": (0, -1, 0), "up": (0, 0, 1),
    "down": (0, 0, -1),
}  # fmt: skip


def axes_matrix(axes: str) -> Array:
    """It turns a vector in the file's axes into one in the engine's."""
    words = axes.split("-")
    if len(words) != 3 or not set(words) <= set(DIRECTIONS):
        raise ValueError(f"say where x, y and z point, like {OWN_AXES} or forward-starboard-down")
    matrix = np.array([DIRECTIONS[word] for word in words], float).T
    if np.linalg.det(matrix) < 0.5:
        raise ValueError(f"{axes} is not right-handed; give axes that are, and flip the channels that differ")
    return matrix


def all_axes() -> list[str]:
    """The 24 that are right-handed; the usual ones, with z up or down, come first."""
    named = {vector: name for name, vector in DIRECTIONS.items()}
    triples = [(x, y, named.get(tuple(np.cross(DIRECTIONS[x], DIRECTIONS[y])))) for x in DIRECTIONS for y in DIRECTIONS]
    return [f"{x}-{y}-{z}" for x, y, z in sorted(triples, key=lambda triple: triple[2] not in ("up", "down")) if z]
