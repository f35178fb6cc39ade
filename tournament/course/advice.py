"""Turn an agent's exception into its own traceback and what to change. This runs on Python 3.9 or later."""

from __future__ import annotations

import os
import traceback
from pathlib import Path
from types import ModuleType

from tournament.course.libraries import LISTED
from tournament.entrants.hosting.advice import advice_on
from tournament.entrants.hosting.imports import OUR_PACKAGES

_USUAL_NAMES = ("image_agent", "state_agent")
_MOST_CHARACTERS = 2000  # of an error's message
_MOST_FRAMES = 8


def fault_of_name(package: Path) -> str | None:
    if "." in package.name:
        return f"its folder {package.name} has a dot in its name, so it cannot be imported. Rename the folder."
    return None


def why_no_team(module: ModuleType, package: Path) -> str:
    if str(package) not in getattr(module, "__path__", ()):
        return f"the name {package.name} already means another module on the grader. Rename the folder."
    if (package / "__init__.py").exists():
        older = "HockeyPlayer is the protocol of 2019 and 2020. " if hasattr(module, "HockeyPlayer") else ""
        return f"its __init__.py has no Team. {older}Add `from .player import Team`, or the like."
    if inner := min(package.rglob("__init__.py"), key=lambda path: len(path.parts), default=None):
        nested = inner.parent.relative_to(package.parent).as_posix()
        return f"the agent is in {nested}, and the grader looks only in {package.name}. Zip {inner.parent.name} itself."
    return f"{package.name} has no __init__.py. Add one with `from .player import Team`, or the like."


def explain(error: BaseException, package: Path) -> str:
    """The error, the remedy, and then the agent's own lines that led to it, with paths that start at its package."""
    inside = os.path.join(package, "")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(inside)]
    raised = f"{type(error).__name__}: {error}"
    if len(raised) > _MOST_CHARACTERS:  # torch quotes whole networks
        raised = f"{raised[: _MOST_CHARACTERS // 2]}\n...\n{raised[-_MOST_CHARACTERS // 2 :]}"
    where = "".join(traceback.format_list(frames[-_MOST_FRAMES:]))
    text = f"it raised {raised}\n{_remedy(error, package)}\n{where}"
    return text.replace(os.path.join(package.parent, ""), "").rstrip()


def _remedy(error: BaseException, package: Path) -> str:
    message = str(error)
    if isinstance(error, SyntaxError):
        return "Mend that line. It must parse on Python 3.9, which the course's grader may run."
    if isinstance(error, ImportError) and error.name and (remedy := _import_remedy(error, package)):
        return remedy
    if not isinstance(error, Exception):
        return "That ends the grader itself. Do not call sys.exit or parse the command line when imported or in play."
    if isinstance(error, FileNotFoundError) or "does not exist" in message or "not found" in message:
        if not message.isascii():
            return "Zip programs disagree about accents in file names. Give the file a plain ASCII name."
        return (
            "The grader never changes into your folder. Keep the file in the package, and open it as "
            "Path(__file__).with_name('NAME')."
        )
    if "CUDA" in message or "NVIDIA" in message:
        return "It needs a GPU, which this machine lacks and the course's may have. Load with map_location='cpu'."
    if "weights_only" in message:
        return "Today's torch loads only plain weights by default. Save and load the network's state_dict()."
    return advice_on(error) or "Mend the line below, or what it was given, so that this cannot happen."


def _import_remedy(error: ImportError, package: Path) -> str | None:
    name = str(error.name).partition(".")[0]
    if name == package.name:
        return None
    if (package / f"{name}.py").exists() or (package / name).is_dir():
        return f"The grader does not look inside your package for {name}. Write `from . import {name}`."
    if name in OUR_PACKAGES:
        return "This kit is not on the grader. `python -m tournament.bundle` packs the parts that your agent uses."
    if name in _USUAL_NAMES:
        return f"Its folder is named {package.name}, not {name}. Rename it, or write `from .player import ...`."
    if isinstance(error, ModuleNotFoundError) and name == error.name:
        return f"{name} is not on the grader, which has only {LISTED}. Do without it, or copy it into your package."
    return None
