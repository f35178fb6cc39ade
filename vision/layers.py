"""The building blocks of PuckNet and its heads."""

from __future__ import annotations

import torch
from torch import nn

_MID_GREY, _BRIGHTNESS_UNIT = 128, 64  # of 255 levels


def normalise(frames: torch.Tensor) -> torch.Tensor:
    return frames.permute(0, 3, 1, 2).float().sub_(_MID_GREY).mul_(1 / _BRIGHTNESS_UNIT)


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    padding = 1 if size == 3 else 0
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )
