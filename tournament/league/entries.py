"""From the teams on a command line to a league's entrants, under names that can be passed round."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from data.support.names import printable
from tournament.entrants import sources
from tournament.entrants.reading import defines_a_team, is_litter
from tournament.entrants.sources import Kind, Source


def _inside(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not path.is_dir()


def _entry_at(path: Path) -> Path | None:
    """A zip, a folder with code in it, or the one zip in a student's folder, as course websites hand them over."""
    if not path.is_dir():
        return path if _is_zip(path) else None
    if any(path.rglob("__init__.py")):
        return None if (path / "pyvenv.cfg").exists() else path
    zips = [inner for inner in _inside(path) if _is_zip(inner)]
    return zips[0] if len(zips) == 1 else None


def entries_in(text: str, tell: Callable[[str], None]) -> list[str]:
    """A folder that holds zips, or several agents' folders, stands for all of them."""
    folder = Path(text)
    if not folder.is_dir() or (folder / "__init__.py").exists():
        return [text]
    found = {path: _entry_at(path) for path in _inside(folder)}
    entries = [entry for entry in found.values() if entry]
    # One agent may have packages of helpers beside it, and those define no team.
    agents = [entry for entry in entries if any(map(defines_a_team, entry.rglob("__init__.py")))]
    if len(agents) < 2 and not any(map(_is_zip, entries)):
        return [text]
    if left_out := [printable(path.name) for path, entry in found.items() if not entry]:
        tell(f"Not entered, as they are neither zips nor agents' folders: {', '.join(left_out)}")
    return [str(entry) for entry in entries]


def shown_path(path: str | Path) -> str:
    """From the working directory. A path that would go by way of the user's name is cut to its last part."""
    here, whole = Path.cwd(), Path(os.path.abspath(path))
    shared = next((folder for folder in (here, *here.parents) if whole.is_relative_to(folder)), None)
    is_private = shared is None or shared == shared.parent or shared in Path.home().parents
    return printable(whole.name if is_private else os.path.relpath(whole))


def _names_for(team: Source) -> list[str]:
    """What it could be called, from the shortest name to the longest."""
    if team.kind in (Kind.FOLDER, Kind.ZIP):
        path = Path(team.where)
        return [team.name, f"./{path.name}"] if path.parent == Path.cwd() else [team.name, *_endings(path)[1:]]
    agent, _, run = team.name.partition(":")
    return [f"{agent}:{ending}" for ending in _endings(Path(run))] if Path(run).is_absolute() else [team.name]


def _endings(path: Path) -> list[str]:
    """For /a/b/c they are c, b/c and a/b/c."""
    return ["/".join(path.parts[-count:]) for count in range(1, len(path.parts))]


def with_distinct_names(teams: Sequence[Source]) -> list[Source]:
    """Teams of one name get as much of their paths as it takes to tell them apart."""
    choices = [_names_for(team) for team in teams]
    for _ in range(max(map(len, choices), default=0)):
        uses = Counter(names[0] for names in choices)
        choices = [names[1:] if uses[names[0]] > 1 and names[1:] else names for names in choices]
    return [team._replace(name=printable(names[0])) for team, names in zip(teams, choices)]


def find_entrants(texts: Sequence[str], model: Path | None, tell: Callable[[str], None]) -> list[Source]:
    teams = sources.find_teams([entry for text in texts for entry in entries_in(text, tell)], model)
    return with_distinct_names(list(dict.fromkeys(teams)))


def runner_argument(team: Source) -> str:
    """How to name it to the runner, in the folder where the league was run."""
    options = dict(team.options)
    if team.kind in (Kind.FOLDER, Kind.ZIP):
        path = shown_path(team.where)
        path = f"./{path}" if path.startswith("-") or path == "AI" else path
        return f"{path}@{shown_path(team.python)}" if team.python else path
    if weights := options.get("policy") or options.get("network"):
        return f"{team.where}:{shown_path(weights)}"
    return f"{team.where}:{options.get('kart', '')}" if ":" in team.name else team.where
