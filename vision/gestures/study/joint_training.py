"""Trains the default reader on the joints of photographed hands and of synthetic ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch

from vision.gestures import Gesture
from vision.gestures.default import JointClassifier
from vision.gestures.features import features, hand_axes, in_palms, right_hands
from vision.gestures.fitting import Batch, Progress, class_numbers, fit
from vision.gestures.study.examples import Example
from vision.gestures.synthetic.signs import skeletons
from vision.gestures.synthetic.skeleton import turn

_BATCH, _RATE = 256, 6e-3
_HANDS_A_STEP = 12  # of each kind, photographed and synthetic, so that each hand is met about ten times
_TURN_DEGREES = (15, 12, 10)  # deviations of the twist, tip and tilt that are added to a photographed hand
_DEPTH_SCALES = (0.6, 1.3)  # depth is what MediaPipe knows least well
_DEPTH_SEEN = (0.15, 1.0)  # the share of a true skeleton's depth that MediaPipe would report
_STRETCH = 0.07
_MOST_NOISE_PALMS = (0.035, 0.035, 0.07)


def _disturbed(joints: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """As another camera, or another look through MediaPipe, might give them."""
    count = len(joints)
    scales = random.normal(1, _STRETCH, (count, 1, 3))
    scales[:, 0, 2] = random.uniform(*_DEPTH_SCALES, count)
    noise = random.normal(0, _MOST_NOISE_PALMS, joints.shape) * random.random((count, 1, 1))
    return in_palms(joints) * scales + noise


def _is_back_called_palm(example: Example) -> bool:
    """Sets that count fingers call the back of an open hand five, but it is how an idle hand often looks."""
    return example.gesture is Gesture.PALM and hand_axes(right_hands(example.views))[:, 2, 1].mean() < 0


def balanced_chances(examples: Sequence[Example]) -> np.ndarray:
    """Chances of being drawn that keep a long video of one person from drowning a few pictures of another."""
    kinds = [(example.set_name, example.photograph.label) for example in examples]
    counts = Counter(kinds)
    weights = np.array([counts[kind] ** -0.5 for kind in kinds])
    return weights / weights.sum()


def train_joint_classifier(examples: Sequence[Example], steps: int, seed: int, progress: Progress) -> JointClassifier:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    count = steps * _HANDS_A_STEP
    joints, gestures = skeletons(count, random)
    joints[..., 2] *= random.uniform(*_DEPTH_SEEN, (len(joints), 1))
    if seen := [example for example in examples if example.views and not _is_back_called_palm(example)]:
        views = np.stack([right_hands(example.views) for example in seen])
        drawn = random.choice(len(seen), count, p=balanced_chances(seen))
        photographed = views[drawn, random.integers(views.shape[1], size=count)]
        joints = np.concatenate([joints, turn(photographed, random.normal(0, _TURN_DEGREES, (count, 3)))])
        gestures += [seen[index].gesture for index in drawn]
    inputs, classes = torch.from_numpy(features(_disturbed(joints, random))), class_numbers(gestures)

    def next_batch() -> Batch:
        chosen = torch.randint(len(inputs), (_BATCH,))
        return inputs[chosen], classes[chosen]

    classifier = JointClassifier()
    fit(classifier, next_batch, steps, _RATE, progress)
    return classifier
