"""The shipped teams. Each is imported only when it plays, so that state agents never load torch."""

from __future__ import annotations

from typing import NamedTuple

from agents.scripted.styles import STYLES


class Shipped(NamedTuple):
    module: str
    team: str = "Team"
    arguments: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # which of `model` (a detector), `policy` (a driver) and `kart` it can be given


SHIPPED = {
    "our_agent": Shipped("our_agent", options=("model", "policy")),
    "our_agent_simulated": Shipped("ladder", "SimulatedSight", options=("policy",)),
    "our_agent_true": Shipped("ladder", "TrueSight", options=("policy",)),
    "paper_agent": Shipped("paper_agent", options=("model",)),
    "paper_agent_true": Shipped("paper_true", options=("kart",)),
    "pointer_agent": Shipped("pointer_agent", options=("model",)),
    "heatmap_agent": Shipped("heatmap_agent", options=("model",)),
    "state_agent": Shipped("state_agent", options=("policy",)),
    "straight_agent": Shipped("baselines", "Straight"),
    "idle_agent": Shipped("baselines", "Idle"),
    **{f"{style}_agent": Shipped("scripted", arguments=(style,)) for style in STYLES},
}
