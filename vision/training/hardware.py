"""Where and in what precision to train."""

from __future__ import annotations

import os
from functools import cache

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def share_cores(device: torch.device) -> int:
    """Divide the cores between torch's threads and the processes that load data. Returns how many of those."""
    cores = len(os.sched_getaffinity(0))
    loaders = min(cores - 1, 12 if device.type == "cuda" else (cores + 2) // 3)
    torch.set_num_threads(cores - loaders)
    return loaders


@cache
def _has_fast_bfloat16(kind: str) -> bool:
    return torch.cuda.is_bf16_supported(False) if kind == "cuda" else torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device) -> torch.autocast:
    """Half-width arithmetic where the hardware has it, which trains two to three times faster."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_fast_bfloat16(device.type))
