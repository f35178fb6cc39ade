"""A network's weights as a NumPy archive, which any version of torch can use and which holds no pickles."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from data.storage.files import atomic_write, check_version
from data.support.errors import UserError

_VERSION = 1


def save_weights(path: Path, kind: str, about: dict[str, Any], arrays: dict[str, Any]) -> None:
    with atomic_write(path) as file:
        np.savez_compressed(file, about=json.dumps({"kind": kind, "version": _VERSION, **about}), **arrays)


def load_weights(path: str | Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """`path` is the archive, or a training run's folder, where it is named after its `kind`."""
    path = weights_file(Path(path), kind)
    try:
        with np.load(path) as archive:
            arrays = dict(archive)
        if "about" not in arrays:
            raise ValueError("this kit did not write it")
        about = json.loads(str(arrays.pop("about")))
    except Exception as error:  # damaged bytes can raise almost anything
        raise UserError(f"{path} is not a trained {kind}: {error}") from None
    if about.get("kind") != kind:
        raise UserError(f"{path} holds a {about.get('kind')}, not a {kind}.")
    check_version(path, about.get("version"), _VERSION)
    return about, arrays


def weights_file(path: Path, kind: str) -> Path:
    return path / f"{kind}.npz" if path.is_dir() else path
