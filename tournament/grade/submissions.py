"""Find a class's submissions in a folder. One that cannot play is entered too, as its author is owed a reason."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from data.support.errors import UserError
from data.support.names import printable
from tournament.entrants.reading import is_litter
from tournament.entrants.sources import Kind, Source
from tournament.league.entries import entries_in, with_distinct_names

_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


def is_class(text: str, wants_class_outputs: bool) -> bool:
    """A folder with one agent somewhere inside is that agent, unless a class's outputs are asked for."""
    could_be = Path(text).is_dir() and not Path(text, "__init__.py").exists()
    return could_be and (wants_class_outputs or entries_in(text, lambda line: None) != [text])


def _submission(path: Path) -> Source | None:
    if path.suffix.lower() in _ARCHIVES and not path.is_dir():
        return Source(printable(path.stem), Kind.ZIP, str(path))
    if not path.is_dir() or (path / "pyvenv.cfg").exists():
        return None
    if any(path.rglob("*.py")):
        return Source(printable(path.name), Kind.FOLDER, str(path))
    zips = [file for file in path.glob("*.[zZ][iI][pP]") if not is_litter(file.name)]
    # Some learning platforms give each student a folder, with the file that was handed in.
    return Source(printable(path.name), Kind.ZIP, str(zips[0])) if len(zips) == 1 else None


def submissions_in(folder: Path, tell: Callable[[str], None]) -> list[Source]:
    """In name order."""
    found = {path: _submission(path) for path in sorted(folder.resolve().iterdir()) if not is_litter(path.name)}
    if left_out := [printable(path.name) for path, submission in found.items() if submission is None]:
        tell(f"Not marked, as they are neither zips nor agents' folders: {', '.join(left_out)}")
    submissions = with_distinct_names([submission for submission in found.values() if submission])
    if not submissions:
        raise UserError(f"{folder} holds no zip and no agent's folder.")
    return sorted(submissions, key=lambda submission: (submission.name.casefold(), submission.name))
