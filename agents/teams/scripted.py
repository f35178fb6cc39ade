"""A scripted style as a team."""

from __future__ import annotations

import numpy as np

from agents.scripted.styles import STYLES, for_karts, play_style
from agents.sight.truth import TrueSight
from agents.world import Action, State, as_actions, read_karts, side_sign

# Karts of every weight class, so that sparring covers them.
_KARTS = {
    "chaser": "tux",
    "striker": "sara_the_racer",
    "wedger": "puffy",
    "goalie": "kiki",
    "sitter": "gnu",
    "blocker": "xue",
}


class Team:
    agent_type = "state"

    def __init__(self, style: str) -> None:
        self._name, self._sight = style, TrueSight()

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._sight.new_match(team, num_players)
        self._sign, self._style = side_sign(team), for_karts(STYLES[self._name], num_players)
        self._backing = np.zeros((1, num_players))
        return [_KARTS[self._name]]

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        karts, puck = read_karts(player_state, self._sign), self._sight.find_puck(soccer_state)
        controls, self._backing = play_style(self._style, karts, puck, self._backing)
        return as_actions(controls[0])
