"""Self-play for a student's own agent: its learner, its run, and the choice of the network that it keeps."""

from __future__ import annotations

import copy
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from data.storage.files import read_json
from data.support.errors import UserError
from tournament.entrants.sources import Source
from tournament.own.driver import OwnActor, OwnDriver
from tournament.own.package import NETWORK_FILE, OwnAgent, copy_file
from tournament.selfplay.learner import Learner
from tournament.selfplay.settings import Settings

START, BEST = "start.pt", "best.pt"
_CHECKPOINTS_TRIED = 3


class OwnLearner(Learner):
    """The actor is the agent's network as it is now. Dropout stays off, as PPO must see the odds that it played by."""

    suffix = ".pt"

    def __init__(self, agent: OwnAgent, settings: Settings, saved: dict[str, Any] | None) -> None:
        self._agent, self._settings, self.driver = agent, settings, OwnDriver.of(agent)
        self.karts, self.is_helped, self.rivals = agent.karts, False, []
        self.actor = actor = OwnActor(agent.policy.network).eval()
        self._assemble(actor.inner_matrices(), saved, torch.device("cpu"))

    def export(self, path: Path) -> None:
        self._agent.save(path)


def identity_of(agent: OwnAgent, settings: Settings) -> dict[str, Any]:
    return asdict(settings) | {"the agent's code": agent.code_digest}


def _holds_the_agents_network(run: Path, agent: OwnAgent) -> bool:
    network = agent.folder / NETWORK_FILE
    known = [path.read_bytes() for path in (run / START, run / BEST) if path.exists()]
    return network.exists() and network.read_bytes() in known


def resumes(run: Path, agent: OwnAgent, settings: Settings) -> bool:
    """Whether that run began with this code, these settings and this network, or has made this network."""
    if not (run / "settings.json").exists():
        return False
    before, now = read_json(run / "settings.json"), json.loads(json.dumps(identity_of(agent, settings)))
    is_same = all(before.get(name) == value for name, value in now.items() if name != "samples")
    return is_same and before["samples"] <= settings.samples and _holds_the_agents_network(run, agent)


def begin(run: Path, agent: OwnAgent) -> str:
    """Give the agent the weights to start from, and keep them in the run. Returns a sentence that says which."""
    network = agent.folder / NETWORK_FILE
    if (run / START).exists():
        if not _holds_the_agents_network(run, agent):
            raise UserError(f"{run} began from another network than {network}. Choose another folder.")
        agent.load_weights(run / START)
        return f"Resuming {run}."
    origin = str(network)
    if not network.exists():
        agent.save(network)
        origin = "nothing"
    elif not agent.load_weights(network):
        origin = f"nothing, because {network} is for other features, layers or moves than the code has now"
    copy_file(network, run / START)
    return f"Starting {run} from {origin}."


def entrants_of(run: Path, agent: OwnAgent) -> dict[Source, Path]:
    """The last checkpoints as teams, with their networks. The agent as it was enters too, in case it is better."""
    networks = {f"checkpoint {path.stem}": path for path in sorted(run.glob("candidates/*.pt"))[-_CHECKPOINTS_TRIED:]}
    if (run / BEST).exists() and all(path.read_bytes() != (run / BEST).read_bytes() for path in networks.values()):
        networks["earlier best"] = run / BEST
    elif (run / START).exists() and copy.deepcopy(agent).load_weights(run / START):
        networks["start"] = run / START
    return {agent.as_team(path, name, run / "teams" / path.stem): path for name, path in networks.items()}
