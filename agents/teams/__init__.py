"""The shipped teams. Each is imported only when it plays, so that the rest start without torch."""

from __future__ import annotations

from importlib import import_module
from typing import Any, NamedTuple

from agents.scripted.styles import STYLES


class Shipped(NamedTuple):
    module: str
    team: str = "Team"
    arguments: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # what it can be given: `model` (a detector), `policy`, `network` or `kart`
    with_policy: str | None = None  # the team that plays in its place when it is given a policy file

    def make(self) -> Any:
        """The team, in this process."""
        return getattr(import_module(f"{__name__}.{self.module}"), self.team)(*self.arguments)


SHIPPED = {
    "our_agent": Shipped("our_agent", options=("model", "policy")),
    "our_agent_simulated": Shipped("simulated", "SimulatedTeam", options=("policy",)),
    "our_agent_true": Shipped("state_agent", options=("policy",)),
    "paper_agent": Shipped("paper_agent", options=("model",)),
    "paper_agent_true": Shipped("paper_true", options=("kart",)),
    "pointer_agent": Shipped("pointer_agent", options=("model",)),
    "heatmap_agent": Shipped("heatmap_agent", options=("model",)),
    "state_agent": Shipped("one_network", options=("network",), with_policy="our_agent_true"),
    "state_agent_0_1": Shipped("release_0_1", arguments=("state",)),
    "our_agent_true_0_1": Shipped("release_0_1", arguments=("camera",)),
    "our_agent_simulated_0_1": Shipped("release_0_1", arguments=("camera", "simulated")),
    "straight_agent": Shipped("baselines", "Straight"),
    "idle_agent": Shipped("baselines", "Idle"),
    **{f"{style}_agent": Shipped("scripted", arguments=(style,)) for style in STYLES},
}
BLIND_TO_OPPONENTS = ("our_agent", "our_agent_simulated")
