"""Where and in what precision to train."""

from __future__ import annotations

from functools import cache
from typing import Any

import torch

from data.support import system


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def share_cores(device: torch.device) -> int:
    """Divide the cores between torch's threads and the processes that load data. Returns how many of those."""
    cores = system.cores()
    loaders = min(cores - 1, 12 if device.type == "cuda" else (cores + 2) // 3)
    torch.set_num_threads(cores - loaders)
    return loaders


def loader_options(device: torch.device) -> dict[str, Any]:
    """For a DataLoader. A forked process starts at once, where a new one would import torch again at every epoch."""
    loaders = share_cores(device)
    return {"num_workers": loaders, "multiprocessing_context": "fork" if loaders and system.CAN_FORK else None}


@cache
def fastest_float(device_type: str) -> torch.dtype:
    """bfloat16 where the hardware has it, which trains two to three times faster. Emulated, it is far slower."""
    if device_type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:  # the first test lets ATEN_CPU_CAPABILITY=avx2 imitate an older processor
        native = torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fastest_float(device.type) == torch.bfloat16)
