"""What can be told of a team from its files, without running them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_FROM = re.compile(r"^[ \t]*from +(\w[\w.]*) +import +(\([^)]*|[^\n#;]*)", re.MULTILINE)
_PLAIN = re.compile(r"^[ \t]*import +([^\n#;]*)", re.MULTILINE)


class Import(NamedTuple):
    file: Path
    name: str  # in full: `from a.b import c` gives a.b.c

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]

    @property
    def module(self) -> str:
        """The second part of the name, if there is one."""
        return [*self.name.split("."), ""][1]


def is_litter(name: str) -> bool:
    return name in ("__MACOSX", "__pycache__") or name.startswith(".")


def package_files(package: Path) -> list[Path]:
    files: list[Path] = []
    for folder, folders, names in os.walk(package):
        folders[:] = [name for name in folders if not is_litter(name)]
        files += (Path(folder, name) for name in names if not is_litter(name))
    return sorted(path for path in files if path.is_file())


def defines_a_team(init_file: Path) -> bool:
    return init_file.is_file() and bool(re.search(rb"Team|HockeyPlayer|player import \*", init_file.read_bytes()))


def imports_in(code: Path) -> Iterator[Import]:
    """The absolute imports of a file or a package. It reads lines, as a file that does not parse may never be run."""
    for file in (path for path in package_files(code) if path.suffix == ".py") if code.is_dir() else [code]:
        text = file.read_text("utf-8-sig", errors="replace")
        for start, names in [*_FROM.findall(text), *(("", names) for names in _PLAIN.findall(text))]:
            for name in re.findall(r"(?:^|[,(])\s*([\w.*]+)", names):
                yield Import(file, f"{start}.{name}" if start else name)
