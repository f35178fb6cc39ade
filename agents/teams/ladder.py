"""`our_agent` with its cameras replaced, to tell a fault of vision from one of tactics. They need no rendering."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from agents.sight.simulated import SimulatedCameras
from agents.teams import state_agent
from agents.world import Action, State, read_karts


class TrueSight(state_agent.Team):
    def __init__(self, policy: Path | None = None) -> None:
        super().__init__(policy or Path(__file__).with_name("our_agent.npz"))


class SimulatedSight(TrueSight):
    def new_match(self, team: int, num_players: int) -> list[str]:
        self._cameras = SimulatedCameras((1, num_players), np.random.default_rng(team))
        return super().new_match(team, num_players)

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        own = self._observe(player_state)
        if self._squad.restarted:
            self._cameras.reset(slice(None))
        sightings = self._cameras.look(
            own, read_karts(opponent_state, self._sign), self._puck.update(soccer_state).position
        )
        return self._decide(own, own, self._believe(own, sightings))
