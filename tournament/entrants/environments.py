"""A team's own Python environment, and the libraries worth loading before it."""

from __future__ import annotations

import functools
import os
import subprocess
from pathlib import Path

from data.support import system
from data.support.errors import UserError
from tournament.entrants.reading import imports_in
from tournament.processes.launching import PROJECT_ROOT

ENVIRONMENT_FILE = "python-environment.txt"  # in a team's package: one line, with the path of its environment
_OLDEST_PYTHON = (3, 9)
_SLOW_LIBRARIES = ("torch", "torchvision")  # to import


def find_python(environment: Path) -> str:
    """The interpreter of an environment that can run a team."""
    python = system.python_in(Path(os.path.abspath(environment.expanduser())))  # following its link would leave it
    if python is None:
        raise UserError(f"{environment} is not a Python environment. Make one with `python -m venv` or conda.")
    _check_can_host(str(python), environment)
    return str(python)


@functools.cache
def _check_can_host(python: str, shown_as: Path) -> None:
    probe = f"import sys; assert sys.version_info >= {_OLDEST_PYTHON}, 'this is ' + sys.version[:6]; import numpy"
    try:
        done = subprocess.run([python, "-I", "-c", probe], input="", capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise UserError(f"{shown_as} is not a Python that can be run: {error.strerror}.") from None
    if done.returncode:
        needs = "Python {}.{} or later, with NumPy".format(*_OLDEST_PYTHON)
        raise UserError(f"The environment {shown_as} needs {needs} ({done.stderr.strip().rpartition(': ')[2]}).")


def environment_named_in(package: Path) -> Path | None:
    """A relative path starts from the package."""
    if not (package / ENVIRONMENT_FILE).is_file():
        return None
    text = (package / ENVIRONMENT_FILE).read_text("utf-8-sig", errors="replace").strip()
    return package / os.path.expanduser(text) if text and "\n" not in text else None


def slow_libraries_of(code: Path) -> tuple[str, ...]:
    """Those that a file or package mentions, itself or through our modules. Each match would import them anew."""
    packages, pending, seen = set(), [code], {code}
    while pending:
        for package, files in _imported_by(pending.pop()):
            packages.add(package)
            pending += files - seen
            seen |= files
    return ("numpy", "numpy.random", *(name for name in _SLOW_LIBRARIES if name in packages))


def _imported_by(code: Path) -> list[tuple[str, frozenset[Path]]]:
    return [(each.package, _our_files(each.name)) for each in imports_in(code)]


@functools.cache
def _our_files(name: str) -> frozenset[Path]:
    """The modules of ours that importing this name runs."""
    parts = name.split(".")
    stems = [PROJECT_ROOT.joinpath(*parts[:count]) for count in range(1, len(parts) + 1)]
    files = [file for stem in stems for file in (stem / "__init__.py", Path(f"{stem}.py"))]
    return frozenset(file for file in files if parts[0] in ("agents", "vision", "data") and file.is_file())
