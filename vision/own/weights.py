"""An agent's weights: a plain state dict that any torch loads, and a record of the frames they learned from."""

from __future__ import annotations

import io
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import torch
from torch import nn

from data.storage.files import atomic_write, check_version, read_json, write_json
from data.support.errors import UserError

WEIGHTS, _RECORD, _VERSION = "weights.pt", "weights.json", 1


def save(folder: Path, module: nn.Module, spent: Mapping[str, int]) -> None:
    buffer = io.BytesIO()
    torch.save({name: tensor.cpu().contiguous() for name, tensor in module.state_dict().items()}, buffer)
    with atomic_write(folder / WEIGHTS) as file:
        file.write(buffer.getbuffer())
    write_json(folder / _RECORD, {"version": _VERSION, "spent": spent})


def load(folder: Path, module: nn.Module) -> Mapping[str, int]:
    """Returns the frames that the weights have learned from, which are unknown after a student's own training loop."""
    path, record = folder / WEIGHTS, folder / _RECORD
    if not path.exists():
        raise UserError(f"{folder} has no {WEIGHTS} yet. Train it with `python -m vision.train DATA --agent FOLDER`.")
    try:
        module.load_state_dict(torch.load(path, "cpu", weights_only=True))
    except Exception as error:  # damaged bytes can raise almost anything
        raise UserError(f"{path} does not fit the network. If you have edited that, train again. {error}") from None
    if not record.exists():
        return {}
    about = read_json(record)
    if not (isinstance(about, dict) and isinstance(about.get("spent"), dict)):
        raise UserError(f"{record} is not the record that `vision.train` writes.")
    check_version(record, about.get("version"), _VERSION)
    return about["spent"]


def _copy(source: Path, destination: Path) -> None:
    for name in (WEIGHTS, _RECORD):
        if (source / name).exists():
            with atomic_write(destination / name) as file:
                file.write((source / name).read_bytes())


def install(run: Path, package: Path) -> Path | None:
    """Copy a run's best weights into the package. Returns the folder that keeps the ones they replace, if any."""
    earlier, kept_in = package / WEIGHTS, None
    if earlier.exists() and earlier.read_bytes() != (run / WEIGHTS).read_bytes():
        kept_in = next(folder for number in count(1) if not (folder := run / f"replaced-{number}").exists())
        _copy(package, kept_in)
    _copy(run, package)
    return kept_in
