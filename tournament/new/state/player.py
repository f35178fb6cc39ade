"""The team that the game calls. It hands the state to one TorchScript network, whose answers are the controls.

network.pt holds the features and the moves too, so an edit to those files plays only once you have trained again:

    python -m tournament.imitate EXPERT --agent FOLDER
    python -m tournament.selfplay --agent FOLDER
"""

import warnings
from pathlib import Path
from typing import Any

import torch

from .moves import CONTROLS
from .state import read_state

KARTS = ["wilber", "wilber"]  # the trainers read this too; light karts turn tightest, and heavy ones are fastest


class Team:
    agent_type = "state"

    def __init__(self) -> None:
        warnings.filterwarnings("ignore", ".*torch.jit")  # torch calls it outdated, but the course demands it
        self.policy = torch.jit.load(str(Path(__file__).with_name("network.pt")), map_location="cpu")

    def new_match(self, team: int, num_players: int) -> list[str]:
        """Called before each match. Team 0 is red, and attacks towards +z."""
        self.team = team
        self.last_puck: list[float] = []
        return [KARTS[kart % len(KARTS)] for kart in range(num_players)]

    def act(self, player_state: list[Any], opponent_state: list[Any], soccer_state: Any) -> list[dict[str, float]]:
        puck = list(soccer_state["ball"]["location"])
        state = read_state(self.team, player_state, opponent_state, puck, self.last_puck or puck)
        self.last_puck = puck
        with torch.no_grad(), torch.jit.optimized_execution(False):  # optimising would stall the first steps
            return [dict(zip(CONTROLS, controls)) for controls in self.policy(state).tolist()]
