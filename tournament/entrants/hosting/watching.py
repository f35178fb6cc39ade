"""Reports each file that a team reads or writes, as it happens. Its fingerprint is made from these reports."""

from __future__ import annotations

import functools
import importlib.machinery
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from data.support import system
from tournament.entrants.fingerprints import Use
from tournament.entrants.hosting.imports import LIBRARY_FOLDERS, is_installed, is_ours, when_imported
from tournament.processes.serving import report

# Python's audit events: which of its arguments is the path, and what is done with it.
_OTHER_EVENTS = {
    "os.listdir": (0, Use.LISTED),
    "os.scandir": (0, Use.LISTED),
    "os.mkdir": (0, Use.APPENDED),
    "os.rename": (1, Use.WRITTEN),
    "sqlite3.connect": (0, Use.READ),
}


def _use_of(flags: int) -> Use:
    if flags & (os.O_TRUNC | os.O_EXCL):
        return Use.WRITTEN
    return Use.APPENDED if flags & (os.O_WRONLY | os.O_APPEND) else Use.READ


def _compile_from_source() -> None:
    """Python trusts a cached compilation unless the size or the second has changed, which a quick edit can fool."""
    loader = importlib.machinery.SourceFileLoader
    get_cached_code = loader.get_code

    def get_code(self: Any, name: str) -> Any:
        if is_installed(self.path) or is_ours(self.path):
            return get_cached_code(self, name)
        return self.source_to_code(self.get_data(self.path), self.path)

    loader.get_code = get_code  # type: ignore[assignment]


@functools.cache
def _distributions() -> dict[str, list[str]]:
    """For each importable name, the folders that record its version. An upgrade replaces them."""
    found: dict[str, list[str]] = {}
    for record in (record for folder in LIBRARY_FOLDERS for record in Path(folder).glob("*.dist-info")):
        names = {record.name.partition("-")[0].lower()}
        with suppress(OSError):
            names.update((record / "top_level.txt").read_text().split())
        for name in names:
            found.setdefault(name, []).append(str(record))
    return found


class Watcher:
    def __init__(self, folder: Path | None) -> None:
        self.check_read: Callable[[str], None] = lambda path: None  # which may refuse the file by raising
        self._folder, self._pid = folder, os.getpid()
        self._told: set[tuple[Use, str]] = set()
        self._modules: set[str] = set()
        self._module_count = 0
        sys.addaudithook(self._on_event)
        when_imported("torch", self._watch_torchscript)
        _compile_from_source()
        if folder is not None:
            self._watch_checks(os.path.join(folder.parent, ""))

    def _tell(self, use: Use, path: str) -> None:
        if (use, path) not in self._told and os.getpid() == self._pid:  # a team's own children share our socket
            self._told.add((use, path))
            report((use.value, path, system.change_signature(path)))

    def _used(self, file: Any, use: Use) -> None:
        if not isinstance(file, (str, bytes, os.PathLike)):
            return
        path = os.path.abspath(os.fsdecode(file))
        if is_installed(os.path.join(path, "")) or system.is_device_file(os.path.join(path, "")):
            return
        if "__pycache__" in Path(path).parts[-2:]:
            if use is Use.READ and path.endswith(".pyc"):
                self._tell(use, str(Path(path).parents[1] / f"{Path(path).name.partition('.')[0]}.py"))
        elif use is Use.LISTED:
            # Imports list the search path, and the files of the team's own folder count in any case.
            if path not in map(os.path.abspath, sys.path) and not self._is_own(path):
                self._tell(use, path)
        elif use is not Use.READ:
            self._tell(use, path)
        elif not os.path.isdir(path):
            self._tell(use, path)
            self.check_read(path)

    def _is_own(self, path: str) -> bool:
        return is_ours(os.path.join(path, "")) or (self._folder is not None and Path(path).is_relative_to(self._folder))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._used(arguments[0], _use_of(flags=arguments[2]))
        elif event in _OTHER_EVENTS:
            place, use = _OTHER_EVENTS[event]
            if not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib"):
                self._used(arguments[place], use)

    def _watch_torchscript(self, torch: Any) -> None:
        """It opens its files in C++, where Python does not see it."""
        load = torch.jit.load

        @functools.wraps(load)
        def watched_load(f: Any, *arguments: Any, **options: Any) -> Any:
            self._used(f, Use.READ)
            return load(f, *arguments, **options)

        torch.jit.load = watched_load

    def _watch_checks(self, nearby: str) -> None:
        """A team that asks whether a file is there may play differently once it is."""

        def watched(check: Callable[..., bool]) -> Callable[..., bool]:
            @functools.wraps(check)
            def watched_check(path: Any, **options: Any) -> bool:
                whole = os.path.abspath(path) if isinstance(path, (str, Path)) else ""
                if whole.startswith(nearby) and not is_installed(whole):
                    self._tell(Use.SOUGHT, whole)
                return check(path, **options)

            return watched_check

        for owner, name in ((os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file")):
            setattr(owner, name, watched(getattr(owner, name)))

    def note_modules(self) -> None:
        """Report the libraries that are loaded, and any modules that were loaded unseen."""
        if len(sys.modules) == self._module_count:
            return
        self._module_count = len(sys.modules)
        new = sys.modules.keys() - self._modules
        self._modules |= new
        for name in new:
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if not isinstance(file, str) or not os.path.isabs(file):
                continue
            if not is_installed(file):
                self._tell(Use.READ, file)
            elif "." not in name and file.startswith(LIBRARY_FOLDERS):
                self._tell(Use.READ, file)
                for record in _distributions().get(name, ()):
                    self._tell(Use.SOUGHT, record)

    def note_missing(self, module: str) -> None:
        """Report where the module would be, so that a forfeit for want of it lapses when it arrives."""
        for folder in map(os.path.abspath, sys.path):
            if folder in LIBRARY_FOLDERS:
                self._tell(Use.LISTED, folder)
            for ending in ("", ".py"):
                self._tell(Use.SOUGHT, os.path.join(folder, *module.split(".")) + ending)
