"""Both vessels' rotation matrices."""

import numpy as np

from engine.samples import Array


def _rotation_terms() -> Array:
    """Rz·Ry·Rx is linear in the 27 products of each angle's (1, cosine, sine): (9, 27).

    That is many times quicker than scipy's `Rotation`, for one pose or for a forecast's thousands.
    """
    axes = np.eye(3)
    x, y, z = ([np.outer(axis, axis), axes - np.outer(axis, axis), np.cross(axes, axis)] for axis in axes)
    return np.einsum("aij,bjk,ckl->ilabc", z, y, x).reshape(9, 27)


PRECISIONS = np.dtype(np.float32), np.dtype(np.float64)
_ROTATION_TERMS = {kind: _rotation_terms().astype(kind) for kind in PRECISIONS}


def rotations(pair: Array) -> Array:
    """From (12, poses): (2, 3, 3, poses)."""
    angles = pair.reshape(2, 6, -1)[:, 3:] * (np.pi / 180)
    factors = np.ones((2, 3, 3, pair.shape[1]), pair.dtype)  # vessel, axis, (1, cosine, sine)
    np.cos(angles, out=factors[:, :, 1])
    np.sin(angles, out=factors[:, :, 2])
    products = factors[:, 2, :, None, None] * factors[:, 1, None, :, None] * factors[:, 0, None, None, :]
    return (_ROTATION_TERMS[pair.dtype] @ products.reshape(2, 27, -1)).reshape(2, 3, 3, -1)
