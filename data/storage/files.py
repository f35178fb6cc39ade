"""Files that are whole or absent, and their format versions."""

from __future__ import annotations

import json
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, Any

from data.support.errors import UserError

_NAME_ROOM = 50  # characters of a name that go into its temporary name, which must not grow too long


class Unfinished(Exception):
    """Raised inside `growing_output` by work that stopped early without an error, such as a forfeited match."""


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _destination(path: Path) -> Path:
    """The file that writing to `path` changes. A link stays a link."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give a file's name.")
    destination = Path(os.path.realpath(path))
    destination.parent.mkdir(parents=True, exist_ok=True)
    if destination.exists() and not os.access(destination, os.W_OK):
        raise UserError(f"{path} is read-only.")
    return destination


def _replace(destination: Path, new: Path) -> None:
    if destination.exists():
        shutil.copymode(destination, new)  # a private file stays private
    new.replace(destination)


def _partial(destination: Path) -> Path:
    return destination.with_name(f".{destination.name[:_NAME_ROOM]}.{uuid.uuid4().hex[:8]}.partial")


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` only if the block ends without an error."""
    if is_stream(path):
        with path.open("ab") as file:
            yield file
        return
    destination = _destination(path)
    partial = _partial(destination)
    try:
        with partial.open("wb") as file:
            yield file
        _replace(destination, partial)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """As `atomic_write`, for a program that wants a file's name. The name that it yields has the same ending."""
    if is_stream(path):
        yield path
        return
    destination = _destination(path)
    folder = _partial(destination)
    folder.mkdir()
    try:
        yield folder / path.name
        if (folder / path.name).exists():
            _replace(destination, folder / path.name)
    finally:
        shutil.rmtree(folder)


@contextmanager
def growing_output(path: Path) -> Iterator[Path]:
    """Yield where to write a file whose beginning is worth keeping, such as a recording.

    If `path` exists, that is NAME.unfinished.EXT, which replaces it only when the block ends without an error.
    """
    if is_stream(path) or not (destination := _destination(path)).exists():
        yield path
        return
    labels = chain(["unfinished"], (f"unfinished-{number}" for number in count(2)))
    names = (destination.with_name(f"{destination.stem}.{label}{path.suffix}") for label in labels)
    beside = next(name for name in names if not os.path.lexists(name))
    try:
        yield beside
    except BaseException:
        if beside.exists():
            print(f"{path} is left as it was. What was recorded this time is in {beside.name}.", file=sys.stderr)
        raise
    if beside.exists():
        _replace(destination, beside)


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
