"""One body's motions, from the file's axes, zero and tracked point to the engine's."""

import numpy as np

from engine.errors import InputError
from engine.records.axes import OWN_AXES, axes_matrix
from engine.records.choices import ImportChoices, Unsettled
from engine.samples import DOFS, Array, wrap_degrees

ASKEW_DEG = 5.0  # a yaw at rest beyond this may be how the ship lay, or how its body was defined
Pose = dict[str, Array]  # by entries of `DOFS`, in metres and degrees


def converted(pose: Pose, rest: dict[str, float], order: str, point_m: Array | None, choices: ImportChoices) -> Pose:
    """The offset of the centre of gravity from rest, with x along the hull at rest. All is at the file's scale."""
    turn = axes_matrix(choices.axes or OWN_AXES)
    if choices.heading_deg:
        cos, sin = np.cos(angle := np.radians(choices.heading_deg)), np.sin(angle)
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]).round(15) @ turn
    moved = {dof: values - rest[dof] if rest.get(dof) else values for dof, values in pose.items()}
    result = _turned(moved, DOFS[:3], turn)
    is_plain = order == "zyx" and np.count_nonzero(turn) == np.count_nonzero(turn.diagonal())
    if not set(DOFS[3:]) <= set(pose):
        if point_m is not None or (set(DOFS[3:]) & set(pose) and not is_plain):
            raise InputError("these axes, or a tracked point, need all three of a body's angles")
        return result | _turned(
            {dof: wrap_degrees(each) if rest.get(dof) else each for dof, each in moved.items()}, DOFS[3:], turn
        )
    angles_at_rest = [rest.get(dof, 0.0) for dof in DOFS[3:]]
    if is_plain and point_m is None and not any(angles_at_rest):
        return result | _turned(moved, DOFS[3:], turn)  # half a turn about an axis changes signs only

    from scipy.spatial.transform import Rotation

    def rotation(angles: Array) -> Rotation:
        return Rotation.from_euler(order.upper(), angles[..., ["xyz".index(axis) for axis in order]], degrees=True)

    angles = np.column_stack([pose[dof] for dof in DOFS[3:]])
    whole = np.isfinite(angles).all(axis=1)
    at_rest = rotation(np.array(angles_at_rest)).as_matrix()
    _check_heading(turn @ at_rest @ turn.T, choices)
    # The rotation since rest, in fixed axes, is the same however the body's own axes were defined.
    matrices = np.full((len(angles), 3, 3), np.nan)
    if whole.any():
        matrices[whole] = turn @ rotation(angles[whole]).as_matrix() @ (turn @ at_rest).T
    result |= dict(zip(DOFS[3:], angles_of(matrices), strict=True))
    if point_m is not None:
        swing = matrices @ point_m - point_m
        result |= {dof: result[dof] - swing[:, axis] for axis, dof in enumerate(DOFS[:3]) if dof in result}
    return result


def angles_of(matrices: Array) -> Array:
    """Roll, pitch and yaw in degrees, for Rz·Ry·Rx: (n, 3, 3) → (3, n)."""
    along = matrices[:, :, 0]
    roll, yaw = np.arctan2(matrices[:, 2, 1], matrices[:, 2, 2]), np.arctan2(along[:, 1], along[:, 0])
    return np.degrees([roll, np.arctan2(-along[:, 2], np.sqrt(along[:, 0] ** 2 + along[:, 1] ** 2)), yaw])


def _turned(pose: Pose, dofs: tuple[str, ...], turn: Array) -> Pose:
    """Each component whose parts are all there."""
    result = {}
    for dof, weights in zip(dofs, turn, strict=True):
        parts = {source: weight for source, weight in zip(dofs, weights, strict=True) if weight}
        if parts == {dof: 1} and dof in pose:
            result[dof] = pose[dof]
        elif set(parts) <= set(pose):
            result[dof] = np.sum([weight * pose[source] for source, weight in parts.items()], axis=0)
        elif set(parts) & set(pose):
            raise InputError("a heading needs both of a body's horizontal positions")
    return result


def _check_heading(at_rest: Array, choices: ImportChoices) -> None:
    yaw = float(angles_of(at_rest[None])[2, 0])
    if choices.heading_deg is None and abs(yaw) > ASKEW_DEG:
        raise Unsettled(
            f"at rest a body's yaw is {yaw:.1f}°; give --heading {yaw:.1f} if the ships lay that way in the file's "
            "axes, or --heading 0 if they lay along them"
        )
