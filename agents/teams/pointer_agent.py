"""`our_agent`, with a network that points at the puck from the kart."""

from __future__ import annotations

from pathlib import Path

from agents.teams import our_agent


class Team(our_agent.Team):
    def __init__(self, model: Path | None = None) -> None:
        super().__init__(model or Path(__file__).with_suffix(".npz"))
