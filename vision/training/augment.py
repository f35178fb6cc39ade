"""Varies a batch of samples, on whichever device holds it, so that a network copes with frames unlike its own."""

from __future__ import annotations

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate

from data.camera import WIDTH
from vision.contract import Target
from vision.evaluation.degradations import SMALL_WIDTH

_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])  # brightness, 2 hues
_FROM_YIQ = np.linalg.inv(_TO_YIQ)
_LOG_RANGES = np.array([0.3, 0.3, 0.6])  # of brightness, contrast and saturation
_HUE_SPREAD = 0.6  # radians
_TYPICAL_LEVEL = 110  # of 255; a change of contrast leaves it alone
_GREY, _BLURRED = 0.04, 0.2  # shares of the samples


def colour_changes(count: int, rng: np.random.Generator) -> np.ndarray:
    """(count, 3, 4) affine maps of RGB. Each changes brightness, contrast, saturation and hue at once."""
    strength = rng.choice([0.3, 1.0], count)
    brightness, contrast, saturation = np.exp(strength[:, None] * rng.uniform(-1, 1, (count, 3)) * _LOG_RANGES).T
    chroma = saturation * np.exp(1j * strength * rng.normal(0, _HUE_SPREAD, count)) * (rng.random(count) > _GREY)
    in_yiq = np.tile(np.eye(3), (count, 1, 1))
    in_yiq[:, 1:, 1:] = np.array([[chroma.real, -chroma.imag], [chroma.imag, chroma.real]]).transpose(2, 0, 1)
    linear = contrast[:, None, None] * (_FROM_YIQ @ in_yiq @ _TO_YIQ)
    offset = np.broadcast_to(_TYPICAL_LEVEL * (1 - contrast)[:, None, None], (count, 3, 1))
    return brightness[:, None, None] * np.concatenate([linear, offset], 2)


def recolour_picture(picture: Image.Image, change: np.ndarray) -> np.ndarray:
    return np.asarray(picture.convert("RGB", tuple(change.ravel())))


def _recolour(images: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    changes = colour_changes(len(images), rng)
    if images.is_cpu:  # Pillow is quicker there, as it makes no floats
        pictures = map(Image.fromarray, images.numpy())
        return torch.from_numpy(np.stack(list(map(recolour_picture, pictures, changes))))
    *weights, recoloured = torch.as_tensor(changes, dtype=torch.float32, device=images.device)[:, None, None].unbind(-1)
    for channel, weight in zip(images.split(1, -1), weights):
        recoloured = torch.addcmul(recoloured, channel, weight)
    return recoloured.round_().clamp_(0, 255).to(torch.uint8)


def _blur(images: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    """Scale down and up again. That gives students' small pictures, and also resembles the blur of `hd`."""
    scale = (SMALL_WIDTH if rng.random() < 0.6 else rng.uniform(SMALL_WIDTH, 320)) / WIDTH
    mode = str(rng.choice(["bilinear", "bicubic", "nearest-exact"]))
    size = images.shape[1:3]
    small_size = [round(scale * length) for length in size]
    levels = images.permute(0, 3, 1, 2).to(torch.uint8 if images.is_cpu else torch.float32)  # a GPU scales only floats
    small = interpolate(levels, small_size, mode=mode, antialias=mode != "nearest-exact")
    return interpolate(small.clamp_(0, 255), size, mode="bilinear").permute(0, 2, 3, 1).to(torch.uint8)


def _mirror_target(target: Target, width: int) -> Target:
    centre, goals, landmarks = target.centre.clone(), target.goals.clone(), target.landmarks.clone()
    left, top, right, bottom = target.extremes.unbind(1)
    extremes = torch.stack([right, top, left, bottom], 1)
    for x in (centre[:, 0], extremes[..., 0], goals[..., 1]):
        x.neg_().add_(width)
    landmarks[..., 1].neg_()
    return target._replace(centre=centre, extremes=extremes, goals=goals, landmarks=landmarks)


def augment(images: torch.Tensor, target: Target, rng: np.random.Generator) -> tuple[torch.Tensor, Target]:
    """Recolour (N, height, width, 3) uint8 images, blur some, and mirror half with their targets."""

    def choose(share: float) -> torch.Tensor:
        return torch.as_tensor(np.flatnonzero(rng.random(len(images)) < share), device=images.device)

    blurred, mirrored = choose(_BLURRED), choose(0.5)
    images = _recolour(images, rng)
    if len(blurred):
        images.index_copy_(0, blurred, _blur(images.index_select(0, blurred), rng))
    images.index_copy_(0, mirrored, images.index_select(0, mirrored).flip(2))
    mirror = _mirror_target(target, width=images.shape[2])
    return images, Target(*(own.index_copy(0, mirrored, other[mirrored]) for own, other in zip(target, mirror)))
