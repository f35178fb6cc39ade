"""Run as a script on an unpacked submission: load it and act, with only the imports that the grader has."""

from __future__ import annotations

import builtins
import importlib
import pickle
import sys
from typing import Any

ALLOWED = ("torch", "torchvision", "numpy", "PIL")


def prove(package: str, steps: list[list[Any]], forbidden: list[str]) -> None:
    real_import = builtins.__import__
    permitted = {package, *ALLOWED, *sys.stdlib_module_names}

    def checked_import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        importer = (globals or {}).get("__name__", "").partition(".")[0]
        if importer == package and not level and name.partition(".")[0] not in permitted:
            raise ImportError(f"{name} is not on the grader, which has only {', '.join(ALLOWED)}")
        return real_import(name, globals, locals, fromlist, level)

    sys.modules.update(dict.fromkeys(forbidden))  # type: ignore[arg-type]
    builtins.__import__ = checked_import
    sys.path.insert(0, "")
    team = importlib.import_module(package).Team()
    for side in (0, 1):
        team.new_match(side, 2)
        for own, others, soccer, images in (step[side] for step in steps):
            team.act(own, images) if team.agent_type == "image" else team.act(own, others, soccer)


if __name__ == "__main__":
    prove(*pickle.load(sys.stdin.buffer))
