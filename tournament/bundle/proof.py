"""Run as a script on an unpacked submission: load it and act, with only the imports and files that the grader has."""

from __future__ import annotations

import builtins
import importlib
import os
import pickle
import site
import sys
import time
import traceback
from typing import Any

ALLOWED = ("torch", "torchvision", "numpy", "PIL")
_EVERYWHERE = ("/proc", "/sys", "/dev", "/etc", "/usr", sys.prefix, sys.base_prefix, site.getusersitepackages())


def _refuse_other_imports(package: str) -> None:
    real_import = builtins.__import__
    permitted = {package, *ALLOWED, *sys.stdlib_module_names}

    def checked_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        importer = (globals or {}).get("__name__", "").partition(".")[0]
        if importer == package and not level and name.partition(".")[0] not in permitted:
            raise ImportError(f"{name} is not on the grader, which has only {', '.join(ALLOWED)}")
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = checked_import


def _watch_for_outside_files(package: str) -> list[str]:
    """The list grows by each file of this machine's that the package opens, other than by importing."""
    outside: list[str] = []
    started, roots = time.time() - 1, tuple(os.path.join(root, "") for root in (os.getcwd(), *_EVERYWHERE))

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path.startswith(roots) or not os.path.isfile(path) or os.path.getmtime(path) > started:
            return
        callers = (frame.f_globals.get("__name__", "").partition(".")[0] for frame, _ in traceback.walk_stack(None))
        if next((name for name in callers if name in (package, "importlib")), None) == package:
            outside.append(path)

    sys.addaudithook(watch)
    return outside


def prove(package: str, steps: list[list[Any]], forbidden: list[str]) -> None:
    sys.modules.update(dict.fromkeys(forbidden))  # type: ignore[arg-type]
    sys.path.insert(0, "")
    _refuse_other_imports(package)
    outside = _watch_for_outside_files(package)
    team = importlib.import_module(package).Team()
    for side in (0, 1):
        team.new_match(side, 2)
        for own, others, soccer, images in (step[side] for step in steps):
            team.act(own, images) if team.agent_type == "image" else team.act(own, others, soccer)
    if outside:
        sys.exit(f"It opens {outside[0]}, which is not in the zip. Keep that in the package, beside its code.")


if __name__ == "__main__":
    try:
        prove(*pickle.load(sys.stdin.buffer))
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(os.getcwd())]
        sys.exit("".join(traceback.format_list(own) + traceback.format_exception_only(error)).rstrip())
