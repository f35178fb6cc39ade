"""A state agent as the course's rules want it: one TorchScript network from the state to the controls.

`agents.driver.export` makes the network. This file only hands it numbers, so it needs nothing else of the kit.
"""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

CONTROLS = ("steer", "acceleration", "brake", "nitro", "drift", "rescue", "fire")


def kart_rows(states: list[Any]) -> list[list[float]]:
    karts = (state["kart"] for state in states)
    return [[*k["location"], *k["front"], *k["velocity"], *k["rotation"], k["powerup"]["type"]] for k in karts]


class Team:
    agent_type = "state"

    def __init__(self, network: Path | None = None) -> None:
        import torch  # here, so that what only needs `kart_rows` starts quickly

        self._torch = torch
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch calls TorchScript deprecated, but the course requires it
            self._network = torch.jit.load(str(network or Path(__file__).with_suffix(".pt")), "cpu")

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._team = self._torch.tensor([float(team)])
        self._memory = self._network.blank_memory.repeat(1, num_players, 1)
        return ["wilber"] * num_players

    def act(self, player_state: list[Any], opponent_state: list[Any], soccer_state: Any) -> list[dict[str, float]]:
        torch = self._torch
        karts = torch.tensor([[kart_rows(player_state)], [kart_rows(opponent_state)]])
        puck = torch.tensor([soccer_state["ball"]["location"]])
        with torch.inference_mode(), torch.jit.optimized_execution(False):  # optimising would stall the first steps
            controls, self._memory = self._network(karts[0], karts[1], puck, self._team, self._memory)
        return [dict(zip(CONTROLS, row)) for row in controls[0].tolist()]
