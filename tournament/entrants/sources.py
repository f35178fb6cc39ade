"""What a team's name on the command line refers to."""

from __future__ import annotations

import argparse
import importlib.util
import os
import sys
import zipfile
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from agents.driver import policy
from agents.teams import BLIND_TO_OPPONENTS, SHIPPED, Shipped
from data.storage.weights import load_weights, weights_file
from data.support.errors import UserError
from data.support.names import printable
from tournament.entrants.archives import find_package, unpack_submission
from tournament.entrants.environments import find_python
from tournament.processes.launching import PROJECT_ROOT as PROJECT_ROOT

HELP = "AI, a shipped agent, an importable package, a folder or a zip"


class Kind(str, Enum):
    AI = "ai"
    SHIPPED = "shipped"
    MODULE = "module"
    FOLDER = "folder"
    ZIP = "zip"


class Source(NamedTuple):
    name: str  # as shown in results
    kind: Kind
    where: str  # the shipped agent's or module's name, or an absolute path
    options: tuple[tuple[str, Path | str], ...] = ()  # the user's own weights or kart, for a shipped agent
    python: str | None = None  # the interpreter of its own environment

    @property
    def shipped(self) -> Shipped | None:
        return SHIPPED[self.where] if self.kind is Kind.SHIPPED else None

    def package(self, scratch: Path) -> Path:
        """The folder of a team that is not shipped. A zip is unpacked under `scratch`."""
        if self.kind is Kind.MODULE:
            if "." in self.where or not _module_path(self.where).is_dir():
                raise UserError(f"{self.where} is not a top-level package. Give its folder instead.")
            return _module_path(self.where)
        shown_as = printable(Path(self.where).name)
        if self.kind is Kind.FOLDER:
            return find_package(Path(self.where), shown_as)
        unpack_submission(Path(self.where), scratch / "submission")
        return find_package(scratch / "submission", shown_as)

    def code(self) -> Path:
        """The file or package of a shipped or importable team."""
        return _module_path(
            f"agents.teams.{self.shipped.module}" if self.shipped else self.where, whole=bool(self.shipped)
        )

    def inputs(self) -> list[Path]:
        """The files and folders that it is read from, which no output may replace."""
        if self.kind is Kind.MODULE:
            return [_module_path(self.where)]
        if self.kind is Kind.FOLDER:
            with suppress(UserError, OSError):  # a folder without an agent is refused when it is loaded
                return [find_package(Path(self.where), self.name)]
        if self.kind in (Kind.FOLDER, Kind.ZIP):
            return [Path(self.where)]
        return [value for _, value in self.options if isinstance(value, Path)]


def _module_path(name: str, whole: bool = False) -> Path:
    """That of its top-level package unless `whole`, because looking further imports the parents here."""
    spec = importlib.util.find_spec(name if whole else name.partition(".")[0])
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="RUN", help="a detector of your own, for the shipped image agents"
    )


def _weights(path: Path, kind: str) -> Path:
    load_weights(path, kind)  # so that a wrong path is an error now, not a forfeit later
    return weights_file(path, kind).resolve()


def shipped_team(text: str, model: Path | None = None) -> Source:
    """Ours, whatever the working directory holds. `text` is NAME, NAME:RUN or NAME:KART."""
    name, _, run = text.partition(":")
    if run and not run.endswith(".pt"):
        name = SHIPPED[name].with_policy or name
    accepted = SHIPPED[name].options
    options: list[tuple[str, Path | str]] = []
    if run and "policy" in accepted:
        options.append(("policy", _weights(Path(run), policy.KIND)))
        if policy.Policy(Path(run)).needs_opponents and name in BLIND_TO_OPPONENTS:
            raise UserError(f"{run} needs to see the opponents, and {name} cannot. Train it with `--sight camera`.")
    elif run and "network" in accepted:
        if not zipfile.is_zipfile(run):
            raise UserError(f"{run} is not a TorchScript file. Make one with `python -m tournament.selfplay.export`.")
        options.append(("network", Path(run).resolve()))
    elif run and "kart" in accepted:
        options.append(("kart", run))
    elif run:
        raise UserError(f"{name} takes no `:RUN`.")
    if model and "model" in accepted:
        options.append(("model", _weights(model, "detector")))
    return Source(printable(text), Kind.SHIPPED, name, tuple(options))


def _team_at(path: Path) -> Source:
    if path.suffix == ".py":
        raise UserError(f"{path} is one file. A team is the folder that holds its __init__.py.")
    path = path.resolve()
    if path.is_dir():
        return Source(printable(path.name), Kind.FOLDER, str(path))
    return Source(printable(path.stem), Kind.ZIP, str(path))


def find_team(text: str, model: Path | None = None) -> Source:
    """A folder in the working directory wins over a shipped agent of the same name, as it does in the course."""
    if text == "AI":
        return Source("AI", Kind.AI, "AI")
    name = text.partition(":")[0]
    if name in SHIPPED and os.path.exists(name):
        meaning = f"your folder; `{name}:` is the shipped team" if text == name else "the shipped team, not your folder"
        print(f"`{text}` means {meaning}.", file=sys.stderr)
    if os.path.exists(text):
        return _team_at(Path(text))
    if name in SHIPPED:
        return shipped_team(text, model)
    for at in (index for index, letter in enumerate(text) if letter == "@"):  # either path may hold one too
        if os.path.exists(text[:at]):
            return _team_at(Path(text[:at]))._replace(python=find_python(Path(text[at + 1 :])))
    try:
        _module_path(text)
    except (ImportError, ValueError):
        raise UserError(
            f"There is no team {text!r}. Give a folder, a zip, a package, AI or one of: {', '.join(SHIPPED)}."
        ) from None
    return Source(text, Kind.MODULE, text)


def find_teams(texts: list[str], model: Path | None) -> list[Source]:
    teams = [find_team(text, model) for text in texts]
    if model and not any("model" in dict(team.options) for team in teams):
        raise UserError(
            "--model applies only to the shipped image agents. For your own, copy RUN/detector.npz into its folder "
            "and load `Detector(Path(__file__).with_name('detector.npz'))`."
        )
    return teams
