"""PuckNet: a residual U-Net, and the head that reads its features."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from vision.contract import Output
from vision.heads.base import Head
from vision.heads.heatmap import HeatmapHead
from vision.heads.paper import PaperHead
from vision.heads.pointer import PointerHead
from vision.heads.refined import RefinedHead
from vision.layers import convolution, normalise


class Preset(NamedTuple):
    patch: int  # side of the pixel blocks that the first layer takes in; 1 is no such layer
    stem: int  # that layer's channels
    widths: tuple[int, ...]  # of the down blocks
    convolutions: int  # in each down block
    context: int  # residual convolutions at the bottom of the U, which widen what each cell sees
    ups: int
    refined: bool  # the paper's network is not; see `RefinedHead`


PRESETS = {
    "swift": Preset(patch=4, stem=32, widths=(32, 48, 64), convolutions=2, context=2, ups=2, refined=True),
    "paper": Preset(patch=1, stem=3, widths=(8, 16, 32), convolutions=3, context=0, ups=3, refined=False),
}

# Each name for `--head`, with its class on the paper's network and on a refined one.
HEADS: dict[str, tuple[type[Head], type[Head]]] = {
    "pucknet": (PaperHead, RefinedHead),
    "heatmap": (HeatmapHead, HeatmapHead),
    "pointer": (PointerHead, PointerHead),
}


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int, convolutions: int) -> None:
        super().__init__()
        self.first = convolution(inputs, outputs, stride=2)
        self.rest = nn.Sequential(*(convolution(outputs, outputs) for _ in range(convolutions - 1)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        features = self.first(features)
        return features + self.rest(features)


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int, skipped: int, mix: int) -> None:
        super().__init__()
        self.grow = nn.ConvTranspose2d(inputs, outputs, 2, 2)
        self.mix = convolution(outputs + skipped, outputs, mix)

    def forward(self, features: torch.Tensor, skip: torch.Tensor) -> torch.Tensor:
        grown = self.grow(features)[:, :, : skip.shape[2], : skip.shape[3]]
        return grown + self.mix(torch.cat([grown, skip], 1))


class Encoder(nn.Module):
    """The U-Net's way down. Takes (N, height, width, 3) uint8 frames or crops."""

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self.preset = preset
        self.stem = convolution(3, preset.stem, preset.patch, preset.patch) if preset.patch > 1 else nn.Identity()
        channels = (preset.stem, *preset.widths)
        self.downs = nn.ModuleList(_Down(a, b, preset.convolutions) for a, b in zip(channels, channels[1:]))

    def levels(self, frames: torch.Tensor) -> list[torch.Tensor]:
        """The features at each scale, finest first."""
        levels = [self.stem(normalise(frames))]
        for down in self.downs:
            levels.append(down(levels[-1]))
        return levels


class PuckNet(Encoder):
    def __init__(self, preset: Preset, head: str = "pucknet") -> None:
        super().__init__(preset)
        width = preset.widths[-1]
        self.context = nn.ModuleList(convolution(width, width) for _ in range(preset.context))
        self.ups = nn.ModuleList()
        skipped_widths = reversed((preset.stem, *preset.widths[:-1]))
        for skipped in list(skipped_widths)[: preset.ups]:
            outputs = max(skipped, preset.widths[0])
            self.ups.append(_Up(width, outputs, skipped, mix=1 if preset.refined else 3))
            width = outputs
        self.stride = preset.patch * 2 ** (len(preset.widths) - preset.ups)  # pixels between the head's cells
        self.head = HEADS[head][preset.refined](width, self.stride)

    def features(self, frames: torch.Tensor) -> torch.Tensor:
        *skips, features = self.levels(frames)
        for layer in self.context:
            features = features + layer(features)
        for up in self.ups:
            features = up(features, skips.pop())
        return features.float()

    def read(self, features: torch.Tensor, frames: torch.Tensor) -> Output:
        """The head. It runs in full precision, because a tenth of a pixel matters."""
        rows, columns = features.shape[2:]
        across, down = (torch.arange(count, device=features.device) for count in (columns, rows))
        grid = torch.stack([across.repeat(rows), down.repeat_interleave(columns)], 1)
        return self.head(features, (grid + 0.5) * self.stride, frames)

    def forward(self, frames: torch.Tensor) -> Output:
        return self.read(self.features(frames), frames)

    def freeze(self) -> PuckNet:
        """Fold batch normalisation into the convolutions, for play. It cannot be trained afterwards."""
        self.eval().requires_grad_(False)
        for block in reversed(list(self.modules())):
            if isinstance(block, nn.Sequential) and isinstance(block[0], nn.Conv2d):
                block[0] = fuse_conv_bn_eval(block[0], block[1])  # type: ignore[arg-type]
                del block[1]
            if isinstance(block, nn.Conv2d) and block.kernel_size == (1, 1):
                block.dilation = (2, 2)  # changes no sum, but makes torch choose its faster kernel on one thread
        return self.to(memory_format=torch.channels_last)
