"""The paper's classifier: convolutions, the amplitudes of their Fourier transform, and dense layers.

Shifting a picture shifts what convolutions make of it. That changes the phases of its Fourier transform and leaves the
amplitudes alone, so the dense layers never learn where the hand is.
"""

from __future__ import annotations

import numpy as np
import torch
from torch import nn

from vision.gestures import CLASSES, NO_HAND, Reading
from vision.gestures.edges import EDGE_PIXELS

# Pooling keeps one value in each block of this side, so the invariance is exact for shifts by whole blocks.
BLOCK_PIXELS = 4
_MAPS, _MAP_PIXELS = 8, EDGE_PIXELS // BLOCK_PIXELS
_AMPLITUDES = _MAPS * _MAP_PIXELS * (_MAP_PIXELS // 2 + 1)


def _convolution(inputs: int, outputs: int, pool: bool = False) -> nn.Sequential:
    # The Fourier transform takes a picture to wrap round at its sides, so the convolutions do too.
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, padding_mode="circular", bias=False),
        nn.MaxPool2d(2) if pool else nn.Identity(),
        nn.BatchNorm2d(outputs),
        nn.LeakyReLU(),
    )


class FourierClassifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            _convolution(1, 12, pool=True),
            _convolution(12, 24, pool=True),
            _convolution(24, 32),
            _convolution(32, 32),
            _convolution(32, 32),
            nn.Conv2d(32, _MAPS, 1),
            nn.LeakyReLU(),
        )
        self.dense = nn.Sequential(
            nn.Linear(_AMPLITUDES, 64),
            nn.LeakyReLU(),
            nn.Linear(64, 48),
            nn.LeakyReLU(),
            nn.Linear(48, 48),
            nn.LeakyReLU(),
            nn.Linear(48, len(CLASSES)),
        )
        self.to(memory_format=torch.channels_last)  # pooling is several times faster that way

    def forward(self, edge_maps: torch.Tensor) -> torch.Tensor:
        """From (batch, EDGE_PIXELS, EDGE_PIXELS) to a logit for each class."""
        maps = self.convolutions(edge_maps[:, None])
        amplitudes = torch.fft.rfft2(maps, norm="ortho").abs()
        return self.dense(amplitudes.flatten(1))

    @torch.no_grad()
    def judge(self, edge_maps: list[np.ndarray]) -> Reading:
        """`edge_maps` are the views of one hand."""
        if not edge_maps:
            return NO_HAND
        return Reading.likeliest(self(torch.from_numpy(np.stack(edge_maps))).softmax(dim=1).mean(dim=0).numpy())
