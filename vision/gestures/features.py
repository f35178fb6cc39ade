"""A hand's joints as the default reader's inputs, which do not depend on its size, place or side."""

from __future__ import annotations

import numpy as np

from vision.gestures.hands.joints import BONES, DIGITS, KNUCKLES, WRIST, Hand
from vision.gestures.synthetic.skeleton import unit

_PALM = [WRIST, *KNUCKLES]
_TIPS = DIGITS[:, -1]
FEATURE_COUNT = 152


def right_hands(views: list[Hand]) -> np.ndarray:
    """The joints of each view of one hand, mirrored if it is a left hand."""
    is_right = np.mean([view.right_handed for view in views]) >= 0.5
    return np.stack([view.joints for view in views]) * (1 if is_right else -1, 1, 1)


def in_palms(joints: np.ndarray) -> np.ndarray:
    """Measured from the middle of the palm, in lengths of about a palm. The shape is (hands, 21, 3)."""
    centred = joints - joints[:, _PALM].mean(axis=1, keepdims=True)
    return centred / np.linalg.norm(centred[:, _PALM], axis=-1).sum(axis=1)[:, None, None] * 2


def hand_axes(joints: np.ndarray) -> np.ndarray:
    """For each right hand, three columns: towards its knuckles, out of its back, and across it."""
    along = unit(joints[:, KNUCKLES].mean(axis=1) - joints[:, WRIST])
    back = unit(np.cross(along, joints[:, KNUCKLES[0]] - joints[:, KNUCKLES[-1]]))
    return np.stack([along, back, np.cross(along, back)], axis=-1)


def features(joints: np.ndarray) -> np.ndarray:
    joints = in_palms(joints.astype(np.float32))
    axes = hand_axes(joints)
    bones = unit(joints[:, BONES[:, 1]] - joints[:, BONES[:, 0]]).reshape(-1, *DIGITS.shape, 3)
    parts = [
        # The hand's shape, however it is turned.
        joints @ axes,
        (bones[:, :, 1:] * bones[:, :, :-1]).sum(axis=-1),
        np.linalg.norm(joints[:, _TIPS, None] - joints[:, None, [*_PALM, *_TIPS]], axis=-1),
        # How it is turned, which tells a thumb up from a thumb down.
        axes,
        unit(joints[:, _TIPS] - joints[:, DIGITS[:, 0]]),
    ]
    return np.concatenate([part.reshape(len(joints), -1) for part in parts], axis=1)
