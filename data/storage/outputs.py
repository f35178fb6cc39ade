"""The check that a command makes before it starts work: no output may replace an input."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from data.storage.files import is_stream
from data.support.errors import UserError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output file that is a folder, another output, an input, or a file already in an input folder.

    Links are followed, an input need not exist yet, and None stands for an option that was not given.
    """
    protected = [path for path in inputs if path is not None]
    earlier: list[Path] = []
    for output in outputs:
        if output is None or is_stream(output):
            continue
        if output.is_dir():
            raise UserError(f"{output} is a folder. An output needs a file, not a folder.")
        if any(parent.is_file() for parent in output.parents):
            raise UserError(f"{output} cannot be written, because a part of its path is a file and not a folder.")
        if any(_is_same(output, other) for other in earlier):
            raise UserError(f"{output} is given for two outputs. Each needs a file of its own.")
        for source in protected:
            if _is_same(output, source):
                raise UserError(f"{output} is a file that this command needs. Give the output another name.")
            if output.exists() and _is_inside(output, source):
                raise UserError(f"{output} is a part of {source.name}, which this command reads. Write it elsewhere.")
        earlier.append(output)


def _is_same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)  # which knows hard links, and disks that ignore case
    return os.path.realpath(first) == os.path.realpath(second)


def _is_inside(file: Path, folder: Path) -> bool:
    parents = (*Path(os.path.abspath(file)).parents, *file.resolve().parents)
    return folder.is_dir() and any(_is_same(parent, folder) for parent in parents)
