"""Output folders that one job owns."""

from __future__ import annotations

import json
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from data.storage.files import read_json, write_json
from data.support.errors import UserError

_RECORD = "settings.json"


@contextmanager
def owned_folder(
    folder: Path,
    settings: Mapping[str, Any] | None = None,
    may_grow: Collection[str] = (),
    added: Mapping[str, Any] | None = None,
) -> Iterator[None]:
    """Hold `folder` against other commands. A job with `settings` resumes only what the same settings began.

    The settings named in `may_grow`, such as a number of epochs, may be larger than before. `added` holds the values
    that newer settings had in runs which do not record them.
    """
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another command is working in {folder}.") from None
    try:
        for leftover in folder.glob(".*.partial"):
            shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
        with nullcontext() if settings is None else _claim(folder, _as_stored(settings), may_grow, added or {}):
            yield
    finally:
        lock.release()


def _as_stored(settings: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(dict(settings)))


def _holds_work(folder: Path) -> bool:
    return any(not path.name.startswith(".") and path.name != _RECORD for path in folder.iterdir())


@contextmanager
def _claim(
    folder: Path, settings: dict[str, Any], may_grow: Collection[str], added: Mapping[str, Any]
) -> Iterator[None]:
    record = folder / _RECORD
    before = read_json(record) if record.exists() else None
    if isinstance(before, dict):
        _check_same_run(folder, _as_stored(added) | before, settings, may_grow)
    elif record.exists() or _holds_work(folder):
        raise UserError(f"{folder} already holds other files. Choose a new or empty folder.")
    if settings != before:
        write_json(record, (before or {}) | settings)
    try:
        yield
    except BaseException as error:  # a start that came to nothing has no claim
        if before is None and not _holds_work(folder):
            record.unlink()
        elif before is not None and isinstance(error, UserError):
            write_json(record, before)
        raise


def _check_same_run(folder: Path, before: dict[str, Any], now: dict[str, Any], may_grow: Collection[str]) -> None:
    def fits(key: str) -> bool:
        has_grown = key in may_grow and isinstance(before.get(key), (int, float)) and now[key] > before[key]
        return has_grown or before.get(key) == now[key]

    if changes := [f"{key} was {before.get(key)!r}" for key in now if not fits(key)]:
        raise UserError(f"{folder} holds a run with other settings ({'; '.join(changes)}). Choose another folder.")
