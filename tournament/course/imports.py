"""Let an agent import only what it could on the course's grader. This runs in its process, on Python 3.9 or later."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from tournament.course.libraries import LIBRARIES, dependencies
from tournament.course.stand_ins import find_stand_in
from tournament.entrants.hosting.imports import LIBRARY_FOLDERS, OUR_PACKAGES
from tournament.processes.launching import PROJECT_ROOT

_STANDARD_LIBRARY = Path(os.__file__).parent


def _is_standard(folder: str) -> bool:
    """Whether an entry of `sys.path` belongs to Python itself."""
    return Path(folder) == _STANDARD_LIBRARY or Path(folder).name in ("lib-dynload", "DLLs")


class GraderImports:
    """Inside a `with` block, this kit and whatever else the grader lacks are simply not installed.

    So `try: import scipy` and `importlib.util.find_spec` behave as they do there. Outside the block, our own code in
    the same process finds everything. `root` is the folder that holds the agent's package.
    """

    def __init__(self, root: Path) -> None:
        self._installed = [folder for folder in sys.path if not _is_standard(folder)]
        self._root = str(root)
        self._is_active = False
        self._hidden = [name for name, module in sys.modules.items() if self._must_hide(name, module)]
        self._set_aside: dict[str, ModuleType] = {}  # ours while the agent runs, and its own namesakes while we do
        # An editable install may bring a finder of its own, which does not go by `sys.path`.
        self._editable = [finder for finder in sys.meta_path if "__editable__" in getattr(finder, "__module__", "")]
        others = [finder for finder in sys.meta_path if finder not in self._editable]
        sys.meta_path[:] = [self if finder is PathFinder else finder for finder in others]
        sys.path.insert(0, self._root)

    def _must_hide(self, name: str, module: ModuleType | None) -> bool:
        package, file = name.partition(".")[0], getattr(module, "__file__", None)
        is_installed = file is not None and file.startswith(LIBRARY_FOLDERS)
        return package in OUR_PACKAGES or (is_installed and package not in LIBRARIES)

    def __enter__(self) -> None:
        self._swap_modules()

    def __exit__(self, *_: object) -> None:
        self._swap_modules()

    def _swap_modules(self) -> None:
        leaving = {name: sys.modules.pop(name) for name in self._hidden if name in sys.modules}
        sys.modules.update(self._set_aside)
        self._set_aside, self._is_active = leaving, not self._is_active

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        if not self._is_active or name in LIBRARIES:
            return self._find_installed(name, path)
        if path is not None:  # a module of a package that has been let in
            return PathFinder.find_spec(name, path) or find_stand_in(name)
        if spec := self._find_without_installed(name) or find_stand_in(name):
            return spec
        spec = self._find_installed(name, None)
        return spec if spec and name in dependencies() else None

    def _find_installed(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        finders: list[Any] = [PathFinder, *self._editable]
        return next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)

    def _find_without_installed(self, name: str) -> ModuleSpec | None:
        """In the standard library, beside the package, and in the folders that the agent has added to the path."""
        folders = [folder for folder in sys.path if folder == self._root or folder not in self._installed]
        if name in OUR_PACKAGES:  # the agent's folder may lie in a copy of this kit
            folders = [folder for folder in folders if Path(folder).resolve() != PROJECT_ROOT.resolve()]
        return PathFinder.find_spec(name, folders)

    def __getattr__(self, name: str) -> Any:
        """Whatever else is asked of Python's own finder, such as the versions of libraries."""
        return getattr(PathFinder, name)
