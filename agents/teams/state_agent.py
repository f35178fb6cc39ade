"""The learned driver on true positions."""

from __future__ import annotations

from pathlib import Path

from agents.sight.truth import TruePuck
from agents.teams.base import LearnedTeam
from agents.world import Action, State, read_karts, side_sign


class Team(LearnedTeam):
    agent_type = "state"

    def __init__(self, policy: Path | None = None) -> None:
        super().__init__(policy or Path(__file__).with_suffix(".npz"))

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._puck = TruePuck(side_sign(team))
        return super().new_match(team, num_players)

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        own = self._observe(player_state)
        return self._decide(own, read_karts(opponent_state, self._sign), self._puck.update(soccer_state))
