"""Files that are whole or absent, and folders that one job owns."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from data.errors import UserError


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(value, indent=1, allow_nan=False).encode() + b"\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is not valid JSON: {error}") from None


def check_version(path: Path, found: object, known: int) -> None:
    if found != known:
        raise UserError(f"{path} has format version {found!r}, and this release reads version {known}.")


@contextmanager
def owned_folder(folder: Path, settings: dict[str, Any] | None = None) -> Iterator[None]:
    """Hold `folder` against other commands. A job with `settings` resumes only what the same settings began."""
    from filelock import FileLock, Timeout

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
