"""Output folders that one job owns."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from data.storage.files import read_json, write_json
from data.support.errors import UserError


@contextmanager
def owned_folder(folder: Path, settings: dict[str, Any] | None = None) -> Iterator[None]:
    """Hold `folder` against other commands. A job with `settings` resumes only what the same settings began."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another command is working in {folder}.") from None
    try:
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        if settings is not None:
            _claim(folder, json.loads(json.dumps(settings)))
        yield
    finally:
        lock.release()


def _claim(folder: Path, settings: dict[str, Any]) -> None:
    record = folder / "settings.json"
    if record.exists():
        before = read_json(record)
        changes = [f"{key} was {before.get(key)!r}" for key in settings if before.get(key) != settings[key]]
        if changes:
            raise UserError(f"{folder} holds a run with other settings ({'; '.join(changes)}). Choose another folder.")
    elif any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} already holds other files. Choose a new or empty folder.")
    else:
        write_json(record, settings)
