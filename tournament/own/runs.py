"""Where the training runs of a student's agent are kept."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path

from data.support.errors import UserError
from tournament.own.package import OwnAgent


def _numbered(agent: OwnAgent, command: str, resumes: Callable[[Path], bool]) -> Path:
    latest, numbered = None, (Path("runs", agent.name, f"{command}-{number}") for number in count(1))
    while (unused := next(numbered)).exists():
        latest = unused
    return latest if latest and resumes(latest) else unused


def run_folder(agent: OwnAgent, command: str, chosen: Path | None, resumes: Callable[[Path], bool]) -> Path:
    """The one that the user chose, or else runs/AGENT/COMMAND-N: the latest if it can be resumed, or the next."""
    run = chosen or _numbered(agent, command, resumes)
    if run.resolve().is_relative_to(agent.folder.resolve()):
        raise UserError(f"{run} is inside the agent, where it would be handed in. Choose a folder outside it with -o.")
    return run
