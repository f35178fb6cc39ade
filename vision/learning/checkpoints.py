"""What a training run saves."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import torch

from data.storage.files import atomic_write, check_version
from data.support.errors import UserError

_NAME, _VERSION = "checkpoint.pt", 1


def arrays_of(module: torch.nn.Module) -> dict[str, Any]:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def save_checkpoint(run: Path, state: dict[str, Any]) -> None:
    buffer = io.BytesIO()  # torch would report a full disk as an internal error
    torch.save({"version": _VERSION, **state}, buffer)
    with atomic_write(run / _NAME) as file:
        file.write(buffer.getbuffer())


def load_checkpoint(run: Path) -> dict[str, Any] | None:
    path = run / _NAME
    if not path.exists():
        return None
    try:
        state = torch.load(path, "cpu", weights_only=True)
    except Exception as error:  # damaged bytes can raise almost anything
        raise UserError(f"{path} cannot be read: {error}") from None
    check_version(path, state.get("version"), _VERSION)
    return state
