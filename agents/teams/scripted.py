"""A scripted style as a team."""

from __future__ import annotations

import numpy as np

from agents.driver.moves import MOVES
from agents.scripted.styles import STYLES, Style, play_style
from agents.sight.truth import TruePuck
from agents.world import Action, State, read_karts, side_sign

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
        self._name = style

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._sign, self._puck = side_sign(team), TruePuck(side_sign(team))
        self._style = Style(*(np.resize(value, num_players) for value in STYLES[self._name]))
        self._backing = np.zeros((1, num_players))
        return [_KARTS[self._name]]

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        puck = self._puck.update(soccer_state)
        moves = play_style(
            self._style, read_karts(player_state, self._sign), puck.position, puck.velocity, self._backing
        )
        return [dict(MOVES[move]) for move in moves[0]]
