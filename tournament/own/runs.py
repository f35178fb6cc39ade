"""Where the training runs of a student's agent are kept."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path

from data.support.errors import UserError
from tournament.own.package import OwnAgent


def run_folder(agent: OwnAgent, command: str, chosen: Path | None, resumes: Callable[[Path], bool]) -> Path:
    """The one that the user chose, or else runs/AGENT/COMMAND-N: the latest if it can be resumed, or the next."""
    run = chosen
    if run is None:
        latest, numbered = None, (Path("runs", agent.name, f"{command}-{number}") for number in count(1))
        while (run := next(numbered)).exists():
            latest = run
        run = latest if latest and resumes(latest) else run
    if run.resolve().is_relative_to(agent.folder.resolve()):
        raise UserError(f"{run} is inside the agent, where it would be handed in. Choose a folder outside it with -o.")
    return run
