"""Teams that do not look."""

from __future__ import annotations

from agents.world import Action, State


class Idle:
    agent_type = "state"
    action: Action = {}

    def new_match(self, team: int, num_players: int) -> list[str]:
        return ["tux"]

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        return [dict(self.action) for _ in player_state]


class Straight(Idle):
    action = {"acceleration": 1.0}
