"""Where modules come from, and acting on one as soon as it is imported."""

from __future__ import annotations

import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from types import ModuleType
from typing import Any

from tournament.processes.launching import PROJECT_ROOT

OUR_PACKAGES = ("agents", "data", "tournament", "vision")
# On Windows, `site` also lists Python's own folder, which holds the standard library.
_SITE_FOLDERS = (*site.getsitepackages(), site.getusersitepackages())
LIBRARY_FOLDERS = tuple(folder for folder in _SITE_FOLDERS if folder not in site.PREFIXES)
_OURS = tuple(os.path.join(PROJECT_ROOT, package, "") for package in OUR_PACKAGES)
_INSTALLED = tuple(os.path.join(folder, "") for folder in (*_SITE_FOLDERS, sysconfig.get_path("stdlib")))


def is_ours(path: str) -> bool:
    return path.startswith(_OURS)


def is_installed(path: str) -> bool:
    """Whether it is a part of Python or of a library."""
    return path.startswith(_INSTALLED) and not is_ours(path)


class _AfterImport:
    """A finder that finds nothing itself. It adds a last step to the loading of one module."""

    def __init__(self, name: str, action: Callable[[ModuleType], None]) -> None:
        self._name, self._action = name, action
        self._is_searching = False

    def find_spec(self, name: str, *_: object) -> Any:
        if name != self._name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                self._action(module)

            spec.loader.exec_module = execute_and_act
        return spec


def when_imported(name: str, action: Callable[[Any], None]) -> None:
    """Importing torch takes seconds, so we never do it for a team that does not."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        sys.meta_path.insert(0, _AfterImport(name, action))
