"""What the driver's network sees. The rink is mirrored so that the kart is always in its right half."""

from __future__ import annotations

import numpy as np

from agents.world import GOAL, Karts, Puck, unit
from data import rink

# Each column's kind: 0 a position or heading, 1 a velocity, 2 relative to the kart, the puck or the goal.
_OWN_KINDS = [0, 0, 0, 1, 1] + [2] * 10
_OTHER_KINDS = [0, 0, 1, 2, 2, 2]
_KINDS = np.repeat(_OWN_KINDS + np.repeat(_OTHER_KINDS, 3).tolist() + [1] * 3 + [2] * 4, 2)
SIZE = len(_KINDS)
OBSERVATIONS = {"poor": _KINDS == 0, "absolute": _KINDS <= 1, "relative": _KINDS <= 2}
OPPONENT_COLUMNS = np.repeat([False] * len(_OWN_KINDS) + [False, True, True] * len(_OTHER_KINDS) + [False] * 7, 2)
ABSENT_MATE = -70j  # a kart with no team-mate imagines one parked in its goal


def _squash(offset: np.ndarray, scale: float) -> np.ndarray:
    """Fine detail nearby, and only the direction far away."""
    return offset * (1.5 / (abs(offset) + scale))


def _others(own: Karts, opponents: Karts, puck: np.ndarray) -> np.ndarray:
    """For each kart, a team-mate and two opponents, those nearest the puck: (field, other, match, kart)."""
    matches, count = own.position.shape
    others = np.empty((3, 3, matches, count), np.complex64)
    rows = np.arange(matches)[:, None]
    if count == 1:
        others[:, 0] = np.reshape([ABSENT_MATE, 1j, 0], (3, 1, 1))
    else:
        order = abs(own.position - puck).argsort(-1)
        mate = np.where(np.arange(count) == order[:, :1], order[:, 1:2], order[:, :1])
        others[:, 0] = np.array(own)[:, rows, mate]
    nearest = abs(opponents.position - puck).argsort(-1)[:, [0, min(1, opponents.position.shape[1] - 1)]]
    others[:, 1:] = np.array(opponents)[:, rows, nearest].transpose(0, 2, 1)[..., None]
    return others


def features(
    own: Karts, opponents: Karts, puck: Puck, is_chaser: np.ndarray, turning: tuple[np.ndarray, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Inputs of shape (matches, karts, SIZE), and which karts were mirrored. `turning` is from `Driver`."""
    position, heading, velocity = (field.astype(np.complex64) for field in own)
    at, motion = puck.position[:, None].astype(np.complex64), puck.velocity[:, None].astype(np.complex64)
    to_kart = heading.conj()  # these two turn a vector into the kart's frame, and into the frame of a shot at goal
    to_shot = unit(GOAL - at).conj()
    offset = (at - position) * to_kart
    gaps, normals = rink.nearest_wall(np.concatenate([position, at], -1))
    walls = normals * np.exp(-np.maximum(gaps, 0) / 5)
    out = np.empty((SIZE // 2, *position.shape), np.complex64)
    # Rink vectors are stored as z + ix, so that mirroring negates the imaginary part, as it does in the other frames.
    out[0], out[1], out[2] = position * -0.025j, heading * -1j, at * -0.025j
    out[3], out[4] = velocity * to_kart * 0.07, motion * -0.07j
    out[5], out[6] = offset * 0.04, _squash(offset, 3)
    out[7] = (motion - velocity) * to_kart * 0.07
    out[8] = _squash(offset + motion * to_kart * np.minimum(abs(offset) / 20, 1.5), 5)
    out[9], out[10] = to_shot.conj() * to_kart, _squash((GOAL - at) * -1j, 15)
    out[11], out[12] = _squash((at - position) * to_shot, 3), motion * to_shot * 0.07
    out[13], out[14] = walls[:, :-1] * to_kart * 2, walls[:, -1:] * -2j
    where, facing, moving = _others(own, opponents, at)
    out[15:18], out[18:21], out[21:24] = where * -0.025j, facing * -1j, moving * -0.05j
    out[24:27] = _squash((where - position) * to_kart, 6)
    out[27:30] = (moving - velocity) * to_kart * 0.04
    out[30:33] = _squash((where - at) * to_shot, 8)
    turn, drift, unwind, boost = turning
    out[33], out[34], out[35] = (
        boost / 20 + 8j * turn,
        np.minimum(abs(drift), 11) / 8 + 1j * np.sign(drift),
        0.25j * unwind,
    )
    out[36], out[37] = is_chaser, np.log1p(abs(offset)) - 2.5
    doubts = np.log1p(puck.spread) / 2, np.log1p(puck.unseen) / 3, puck.lost
    mirrored = position.real < 0
    out[:38].imag *= 1 - 2 * mirrored.astype(np.float32)
    out[38], out[39] = (doubts[0] + 1j * doubts[1])[:, None], doubts[2][:, None]
    return np.ascontiguousarray(out.transpose(1, 2, 0)).view(np.float32), mirrored
