"""What a team's name on the command line refers to."""

from __future__ import annotations

import argparse
import hashlib
import importlib.util
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from agents.driver import policy
from agents.teams import SHIPPED
from data.storage.weights import load_weights, weights_file
from data.support.errors import UserError
from tournament.entrants.archives import find_package, package_files, unpack_submission

PROJECT_ROOT = Path(__file__).parents[2]
HELP = "AI, a shipped agent, an importable package, a folder or a zip"


class Source(NamedTuple):
    name: str  # as shown in results
    kind: str  # ai, shipped, module, folder or zip
    where: str  # the shipped agent's or module's name, or an absolute path
    options: tuple[tuple[str, Path | str], ...] = ()  # the user's own weights or kart, for a shipped agent

    def package(self, scratch: Path) -> Path:
        """The folder of a team that is not shipped. A zip is unpacked under `scratch`."""
        if self.kind == "module":
            if "." in self.where or not _module_path(self.where).is_dir():
                raise UserError(f"{self.where} is not a top-level package. Give its folder instead.")
            return _module_path(self.where)
        if self.kind == "folder":
            return find_package(Path(self.where), self.where)
        unpack_submission(Path(self.where), scratch / "submission")
        return find_package(scratch / "submission", self.where)

    def inputs(self) -> list[Path]:
        """The files and folders that it is read from, which no output may replace."""
        weights = [value for _, value in self.options if isinstance(value, Path)]
        if self.kind == "module":
            return [_module_path(self.where)]
        if self.kind == "folder":
            with suppress(UserError):  # a folder without an agent is refused when it is loaded
                return [find_package(Path(self.where), self.name)]
        return [Path(self.where)] if self.kind in ("folder", "zip") else weights

    def fingerprint(self) -> str:
        """Changes when the team's code or weights do."""
        roots = {"shipped": [PROJECT_ROOT / name for name in ("agents", "vision", "data")], "ai": []}.get(self.kind)
        if roots is None:
            roots = [_module_path(self.where) if self.kind == "module" else Path(self.where)]
        digest = hashlib.sha256((self.where if self.kind == "shipped" else "").encode())
        for root in (*roots, *(value for _, value in self.options if isinstance(value, Path))):
            for path in package_files(root) if root.is_dir() else [root]:
                digest.update(bytes(path.relative_to(root)) + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()[:16]


def _module_path(name: str) -> Path:
    spec = importlib.util.find_spec(name.partition(".")[0])  # a dotted name would import its parents here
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


def find_team(text: str, model: Path | None = None) -> Source:
    """A folder in the working directory wins over a shipped agent of the same name, as it does in the course."""
    if text == "AI":
        return Source("AI", "ai", "AI")
    path = Path(text)
    name, _, run = text.partition(":")
    if text and path.exists():
        if path.suffix == ".py":
            raise UserError(f"{path} is one file. A team is the folder that holds its __init__.py.")
        path = path.resolve()
        return Source(path.name, "folder", str(path)) if path.is_dir() else Source(path.stem, "zip", str(path))
    if name in SHIPPED:
        accepted = SHIPPED[name].options
        options: list[tuple[str, Path | str]] = []
        if run and "policy" in accepted:
            options.append(("policy", _weights(Path(run), policy.KIND)))
            policy.Policy(Path(run))  # checks its shapes
        elif run and "kart" in accepted:
            options.append(("kart", run))
        elif run:
            raise UserError(f"{name} takes no `:RUN`.")
        if model and "model" in accepted:
            options.append(("model", _weights(model, "detector")))
        return Source(text, "shipped", name, tuple(options))
    try:
        _module_path(text)
    except (ImportError, ValueError):
        raise UserError(
            f"There is no team {text!r}. Give a folder, a zip, a package, AI or one of: {', '.join(SHIPPED)}."
        ) from None
    return Source(text, "module", text)


def find_teams(texts: list[str], model: Path | None) -> list[Source]:
    teams = [find_team(text, model) for text in texts]
    if model and not any("model" in dict(team.options) for team in teams):
        raise UserError(
            "--model applies only to the shipped image agents. For your own, copy RUN/detector.npz into its folder "
            "and load `Detector(Path(__file__).with_name('detector.npz'))`."
        )
    return teams
