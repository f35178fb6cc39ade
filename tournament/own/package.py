"""Loads the policy from a state agent's package, and keeps its network.pt."""

from __future__ import annotations

import copy
import hashlib
import io
import shutil
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import torch

from data.storage.files import atomic_write
from data.support.errors import UserError
from tournament.entrants.sources import Kind, Source
from tournament.own.contract import CONTRACT, check_policy
from tournament.own.states import example_state
from tournament.surrogate.karts import WEIGHT_CLASSES
from vision.own.package import blaming_lines_in, import_own

NETWORK_FILE = "network.pt"
_NOT_CODE = shutil.ignore_patterns(".*", "__pycache__", "runs", "venv", "*.zip", "*.pkl", NETWORK_FILE)


@contextmanager
def _torchscript() -> Iterator[None]:
    """torch would like us to move on from TorchScript, but the course demands it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*torch.jit")
        yield


def copy_file(source: Path, destination: Path) -> None:
    with atomic_write(destination) as file:
        file.write(source.read_bytes())


class OwnAgent(NamedTuple):
    folder: Path
    policy: Any  # a torch module that keeps the contract
    karts: tuple[str, str]
    feature_count: int
    move_count: int

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def code_digest(self) -> str:
        """It changes when the student edits the package."""
        code = b"".join(file.read_bytes() for file in sorted(self.folder.glob("*.py")))
        return hashlib.sha256(code).hexdigest()[:12]

    def blaming(self) -> AbstractContextManager[None]:
        return blaming_lines_in(self.folder, CONTRACT)

    def save(self, path: Path) -> None:
        buffer = io.BytesIO()
        with _torchscript():
            torch.jit.save(torch.jit.script(copy.deepcopy(self.policy).eval()), buffer)
        with atomic_write(path) as file:
            file.write(buffer.getbuffer())

    def load_weights(self, path: Path) -> bool:
        """False, with nothing changed, if they are for a network of other shapes."""
        try:
            with _torchscript():
                saved = torch.jit.load(io.BytesIO(path.read_bytes()), "cpu").network.state_dict()
        except (RuntimeError, ValueError, AttributeError) as error:
            raise UserError(
                f"{path} is not a policy that a trainer saved. Delete it to start afresh. {error}"
            ) from None
        shapes = [{name: part.shape for name, part in w.items()} for w in (saved, self.policy.network.state_dict())]
        if shapes[0] == shapes[1]:
            self.policy.network.load_state_dict(saved)
        return shapes[0] == shapes[1]

    def as_team(self, network: Path, name: str, scratch: Path) -> Source:
        """A copy of the package under `scratch`, which plays with that network."""
        package = scratch.resolve() / self.name
        shutil.copytree(self.folder, package, ignore=_NOT_CODE, dirs_exist_ok=True)
        copy_file(network, package / NETWORK_FILE)
        return Source(name, Kind.FOLDER, str(package))

    def install(self, network: Path, run: Path) -> str:
        """Put that network in the package, and the one that it replaces in the run. Returns a sentence that says so."""
        installed = self.folder / NETWORK_FILE
        news = f"Saved it as {installed}."
        if installed.exists() and installed.read_bytes() != network.read_bytes():
            kept = next(path for number in count(1) if not (path := run / f"replaced-{number}.pt").exists())
            copy_file(installed, kept)
            news += f" The earlier one is now {kept}."
        copy_file(network, installed)
        return news


def _karts_in(player: Any) -> tuple[str, str]:
    karts = getattr(player, "KARTS", None)
    if not (isinstance(karts, (list, tuple)) and karts and all(kart in WEIGHT_CLASSES for kart in karts)):
        known = ", ".join(sorted(WEIGHT_CLASSES))
        raise UserError(f"{player.__file__}: KARTS must be a list of karts' names, not {karts!r}. They are {known}.")
    return karts[0], karts[1 % len(karts)]


def load_agent(folder: Path) -> OwnAgent:
    """With a new network. The package's code runs in this process, as the student's own."""
    if not all((folder / name).is_file() for name in ("__init__.py", "policy.py", "player.py")):
        raise UserError(
            f"{folder} is not a folder with a state agent's policy.py and player.py. "
            "Make one with `python -m tournament.new my_state_agent`."
        )
    with blaming_lines_in(folder, CONTRACT), _torchscript():
        karts = _karts_in(import_own(folder, "player"))
        policy = import_own(folder, "policy").Policy(example_state(2))
        return OwnAgent(folder, policy.eval(), karts, *check_policy(policy, folder))
