"""From the teams on a command line to a league's entrants, under names that can be passed round."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from tournament.entrants import sources
from tournament.entrants.archives import is_litter
from tournament.entrants.sources import Source


def _is_entry(path: Path) -> bool:
    return path.suffix.lower() == ".zip" or (path.is_dir() and any(path.rglob("__init__.py")))


def entries_in(text: str, tell: Callable[[str], None]) -> list[str]:
    """A folder that holds zips, or several agents' folders, stands for all of them."""
    folder = Path(text)
    if not folder.is_dir() or (folder / "__init__.py").exists():
        return [text]
    inside = [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]
    entered = [path for path in inside if _is_entry(path)]
    if len(entered) < 2 and not any(path.is_file() for path in entered):
        return [text]
    if left_out := [_printable(path.name) for path in inside if path not in entered]:
        tell(f"Not entered, as they are neither zips nor agents' folders: {', '.join(left_out)}")
    return [str(path) for path in entered]


def _printable(name: str) -> str:
    r"""A byte of a file's name that is not UTF-8 is written as \xe9, which keeps different names apart."""
    return os.fsencode(name).decode(errors="backslashreplace")


def shown_path(path: str | Path) -> str:
    """From the working directory, or only its last part if it lies elsewhere. A full path is private."""
    whole = Path(path).resolve()
    return str(whole.relative_to(Path.cwd())) if whole.is_relative_to(Path.cwd()) else whole.name


def _names_for(team: Source) -> list[str]:
    """What it could be called, from the shortest name to the longest."""
    if team.kind in ("folder", "zip"):
        short, path = team.name, team.where
        prefix = ""
    else:
        agent, colon, path = team.name.partition(":")
        if not PurePath(path).is_absolute():
            return [team.name]
        prefix = agent + colon
        short = prefix + shown_path(path)
    parts = PurePath(path).parts[1:]
    endings = ["/".join(parts[-count:]) for count in range(2, len(parts) + 1)]
    is_here = Path(path).parent == Path.cwd() and not prefix
    return [short, *([f"./{parts[-1]}"] if is_here else [prefix + ending for ending in endings])]


def with_distinct_names(teams: Sequence[Source]) -> list[Source]:
    """Teams of one name get as much of their paths as it takes to tell them apart."""
    choices = [_names_for(team) for team in teams]
    for _ in range(max(map(len, choices), default=0)):
        uses = Counter(names[0] for names in choices)
        choices = [names[1:] if uses[names[0]] > 1 and names[1:] else names for names in choices]
    return [team._replace(name=_printable(names[0])) for team, names in zip(teams, choices)]


def find_entrants(texts: Sequence[str], model: Path | None, tell: Callable[[str], None]) -> list[Source]:
    teams = sources.find_teams([entry for text in texts for entry in entries_in(text, tell)], model)
    return with_distinct_names(list(dict.fromkeys(teams)))


def runner_argument(team: Source) -> str:
    """How to name it to the runner, in the folder where the league was run."""
    if team.kind not in ("folder", "zip"):
        return team.name
    path = _printable(shown_path(team.where))
    return f"./{path}" if path.startswith("-") or path == "AI" else path
