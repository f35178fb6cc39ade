"""PuckNet: a residual U-Net with a pooled presence head and a soft-argmax coordinate head."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from data.camera import FOCAL_PIXELS
from data.rink import PUCK_RADIUS


class Preset(NamedTuple):
    patch: int  # side of the pixel blocks that the first layer takes in; 1 is no such layer
    stem: int  # that layer's channels
    widths: tuple[int, ...]  # of the down blocks
    convolutions: int  # in each down block
    ups: int
    refined: bool  # adds sub-cell offsets, range, extreme points and uncertainty


PRESETS = {
    "swift": Preset(patch=4, stem=16, widths=(32, 48, 64), convolutions=2, ups=2, refined=True),
    "paper": Preset(patch=1, stem=3, widths=(8, 16, 32), convolutions=3, ups=3, refined=False),
}
_PEAK_REACH = 2  # cells


class Output(NamedTuple):
    presence: torch.Tensor  # (N,) logits
    centre: torch.Tensor  # (N, 2) pixels
    log_depth: torch.Tensor  # (N,) of metres
    log_spread: torch.Tensor  # (N, 3): the expected error of x, y and log_depth
    extremes: torch.Tensor  # (N, 4, 2) pixels: left, top, right, bottom
    heat: torch.Tensor  # (N, cells) logits
    cells: torch.Tensor  # (cells, 2) their centres in pixels


def _convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    padding = 1 if size == 3 else 0
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    )


class _Down(nn.Module):
    def __init__(self, inputs: int, outputs: int, convolutions: int) -> None:
        super().__init__()
        self.first = _convolution(inputs, outputs, stride=2)
        self.rest = nn.Sequential(*(_convolution(outputs, outputs) for _ in range(convolutions - 1)))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        features = self.first(features)
        return features + self.rest(features)


class _Up(nn.Module):
    def __init__(self, inputs: int, outputs: int, skipped: int, mix: int) -> None:
        super().__init__()
        self.grow = nn.ConvTranspose2d(inputs, outputs, 2, 2)
        self.mix = _convolution(outputs + skipped, outputs, mix)

    def forward(self, features: torch.Tensor, skip: torch.Tensor) -> torch.Tensor:
        grown = self.grow(features)[:, :, : skip.shape[2], : skip.shape[3]]
        return grown + self.mix(torch.cat([grown, skip], 1))


class PuckNet(nn.Module):
    """Takes (N, height, width, 3) uint8 frames or crops."""

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self.preset = preset
        self.stem = _convolution(3, preset.stem, preset.patch, preset.patch) if preset.patch > 1 else nn.Identity()
        channels = (preset.stem, *preset.widths)
        self.downs = nn.ModuleList(_Down(a, b, preset.convolutions) for a, b in zip(channels, channels[1:]))
        self.ups = nn.ModuleList()
        width = channels[-1]
        for skipped in channels[-2::-1][: preset.ups]:
            outputs = max(skipped, preset.widths[0])
            self.ups.append(_Up(width, outputs, skipped, mix=1 if preset.refined else 3))
            width = outputs
        self.stride = preset.patch * 2 ** (len(preset.widths) - preset.ups)
        self.head = nn.Conv2d(width, 15 if preset.refined else 1, 1)
        self.classifier = None if preset.refined else nn.Linear(width, 1)

    def features(self, frames: torch.Tensor) -> torch.Tensor:
        features = self.stem(frames.permute(0, 3, 1, 2).to(self.head.weight.dtype).sub_(128).mul_(1 / 64))
        skips = []
        for down in self.downs:
            skips.append(features)
            features = down(features)
        for up in self.ups:
            features = up(features, skips.pop())
        return features.float()

    def read(self, features: torch.Tensor) -> Output:
        """The heads. They run in full precision, because a tenth of a pixel matters."""
        maps = self.head(features).permute(0, 2, 3, 1)
        count, rows, columns, _ = maps.shape
        maps = maps.reshape(count, rows * columns, -1)
        grid = torch.arange(rows * columns, device=maps.device)
        cells = (torch.stack([grid % columns, torch.div(grid, columns, rounding_mode="floor")], 1) + 0.5) * self.stride
        heat = focus = maps[..., 0].contiguous()
        if self.classifier is not None:
            centre = heat.softmax(1) @ cells
            log_spread = centre.new_tensor([1.0, 1.0, 5.0]).expand(count, 3)  # it has no range cue
            presence = self.classifier(features.mean((2, 3)))[:, 0]
            return Output(
                presence,
                centre,
                torch.full_like(presence, 3),
                log_spread,
                centre[:, None].expand(-1, 4, -1),
                heat,
                cells,
            )
        if not self.training:  # a second candidate elsewhere must not drag the answer towards it
            from_peak = (cells - cells[heat.argmax(1)][:, None]).abs()
            focus = heat.masked_fill(torch.max(from_peak[..., 0], from_peak[..., 1]) > _PEAK_REACH * self.stride, -1e4)
        weights = focus.softmax(1)
        values = (weights[:, None] @ maps)[:, 0]
        log_depth = 2.5 + values[:, 3]
        size = self.stride / 2 + FOCAL_PIXELS * PUCK_RADIUS * (-log_depth.detach().clamp(min=0.7)).exp()[:, None] / 2
        centre = weights @ cells + size * values[:, 1:3]
        extremes = centre.detach()[:, None] + 2 * size[:, None] * values[:, 7:].view(count, 4, 2)
        log_spread = values[:, 4:7] - values.new_tensor([0.0, 0.0, 2.0])
        return Output(heat.logsumexp(1) - 6, centre, log_depth, log_spread, extremes, heat, cells)

    def forward(self, frames: torch.Tensor) -> Output:
        return self.read(self.features(frames))

    def freeze(self) -> PuckNet:
        """Fold batch normalisation into the convolutions, for play. It cannot be trained afterwards."""
        self.eval().requires_grad_(False)
        for block in list(self.modules()):
            if isinstance(block, nn.Sequential) and isinstance(block[0], nn.Conv2d):
                block[0] = fuse_conv_bn_eval(block[0], block[1])  # type: ignore[arg-type]
                del block[1]
        return self.to(memory_format=torch.channels_last)
