"""Watch what an agent does in its process: the files that it reads and the networks that it runs.

This runs on Python 3.9 or later, and changes nothing that the agent can see.
"""

from __future__ import annotations

import gc
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

from tournament.entrants.hosting.imports import is_installed, is_ours, when_imported

_ON_ANY_MACHINE = ("/proc", "/sys", "/dev", "/etc", "/usr", sys.prefix, sys.base_prefix)
_CLOCK_SLACK = 0.02  # s by which a file's time may lag the clock


class Evidence(NamedTuple):
    """What the agent has done so far."""

    outside: tuple[str, ...] = ()  # the files of this machine that its own code has read or imported
    relative: tuple[str, ...] = ()  # the paths into its package that depend on the working directory
    packages: tuple[str, ...] = ()  # the top-level names that are imported
    script_files: int = 0  # different ones, loaded with torch.jit.load
    script_calls: int = 0  # of TorchScript, from inside `act`
    holds_network: bool = False  # a torch module with parameters
    uses_gpu: bool = False


def _is_in(path: str, *folders: str | Path) -> bool:
    return path.startswith(tuple(os.path.join(folder, "") for folder in folders))


def imported_files() -> set[str]:
    # To ask a module for `__file__` itself would wake those that load lazily.
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return {file for file in files if isinstance(file, str)}


class Watcher:
    """Make it just before the agent is imported."""

    def __init__(self, package: Path) -> None:
        self._package, self._started = package, time.time() - _CLOCK_SLACK
        self._outside: set[str] = set()
        self._relative: set[str] = set()
        self._script_files: set[object] = set()
        self._script_calls = 0
        self._imported_before = imported_files()
        self._is_acting = False
        sys.addaudithook(self._audit)
        when_imported("torch", self._watch_torch)

    @contextmanager
    def acting(self) -> Iterator[None]:
        self._is_acting = True
        try:
            yield
        finally:
            self._is_acting = False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            self._note(os.fsdecode(arguments[0]), is_read=not arguments[2] & (os.O_WRONLY | os.O_TRUNC))

    def _note(self, given: str, is_read: bool) -> None:
        path = os.path.abspath(given)
        if _is_in(path, self._package) and not os.path.isabs(given):
            self._relative.add(given)
        if is_read and self._is_foreign(path) and self._agent_asked():
            self._outside.add(path)

    def _is_foreign(self, path: str) -> bool:
        """A file that was on this machine before the agent started, and will not travel with it."""
        if _is_in(path, self._package, *_ON_ANY_MACHINE) or is_installed(path) or is_ours(path):
            return False
        return os.path.isfile(path) and os.path.getmtime(path) < self._started

    def _agent_asked(self) -> bool:
        """Whether the agent's code led here, other than by importing a library, which reads its own settings."""
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return False
            if _is_in(frame.f_code.co_filename, self._package):
                return True
        return False

    def _watch_torch(self, torch: Any) -> None:
        """TorchScript is read and run in C++, where Python's audit events do not reach."""
        load, call = torch.jit.load, torch._C.ScriptMethod.__call__

        @wraps(load)
        def watched_load(f: Any, *arguments: Any, **options: Any) -> Any:  # torch calls the file `f`
            is_path = isinstance(f, (str, os.PathLike))
            if is_path:
                self._note(os.fspath(f), is_read=True)
            self._script_files.add(os.path.abspath(f) if is_path else getattr(f, "name", None))
            return load(f, *arguments, **options)

        def watched_call(*arguments: Any, **options: Any) -> Any:
            self._script_calls += self._is_acting
            return call(*arguments, **options)

        torch.jit.load, torch._C.ScriptMethod.__call__ = watched_load, watched_call

    def evidence(self) -> Evidence:
        imported, torch = imported_files(), sys.modules.get("torch")
        return Evidence(
            outside=tuple(sorted(self._outside | set(filter(self._is_foreign_module, imported)))),
            relative=tuple(sorted(self._relative | self._relative_search_paths())),
            packages=tuple({name.partition(".")[0] for name in list(sys.modules)}),
            script_files=len(self._script_files),
            script_calls=self._script_calls,
            holds_network=torch is not None and _holds_network(torch),
            uses_gpu=torch is not None and torch.cuda.is_initialized(),
        )

    def _is_foreign_module(self, file: str) -> bool:
        """From beside the package, or from a folder that the agent has put on the path."""
        return file.endswith(".py") and file not in self._imported_before and self._is_foreign(os.path.abspath(file))

    def _relative_search_paths(self) -> set[str]:
        relative = (folder for folder in map(str, sys.path) if folder and not os.path.isabs(folder))
        return {folder for folder in relative if _is_in(os.path.abspath(folder) + os.sep, self._package)}


def _holds_network(torch: Any) -> bool:
    modules = (value for value in gc.get_objects() if issubclass(type(value), torch.nn.Module))
    return any(next(module.parameters(), None) is not None for module in modules)
