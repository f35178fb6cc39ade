"""Where and in what precision to train."""

from __future__ import annotations

from functools import cache

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def _has_fast_bfloat16(kind: str) -> bool:
    return torch.cuda.is_bf16_supported(False) if kind == "cuda" else torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device) -> torch.autocast:
    """Half-width arithmetic where the hardware has it, which trains two to three times faster."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device.type))
