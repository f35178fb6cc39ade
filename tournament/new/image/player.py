"""The team that the game calls. Frames go to the network, its answers to the features, and those to the controller."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch

from . import constants
from .controller import Driver, choose_attacker
from .features import Kart, Puck, locate, read_kart
from .network import Network

WEIGHTS = Path(__file__).with_name("weights.pt")
KART = "wilber"  # one of the lightest, which turn the tightest
TELEPORT = 5.0  # m; no kart drives this far in a step


class Team:
    agent_type = "image"

    def __init__(self) -> None:
        self.network = Network().eval()
        if WEIGHTS.exists():
            self.network.load_state_dict(torch.load(WEIGHTS, map_location="cpu"))
        else:
            print(
                "This agent is untrained, so it drives blind. To train it:\n"
                "  python -m tournament.collect zamboni spotter_trainer -n 6000 -o frames\n"
                f"  python -m vision.train frames --agent {WEIGHTS.parent.name}",
                file=sys.stderr,
            )

    def new_match(self, team: int, num_players: int) -> list[str]:
        """Called before each match. Team 0 is red, and attacks towards +z."""
        self.side = 1 if team == 0 else -1
        self.karts: list[Kart] = []
        self.kick_off(num_players)
        return [KART] * num_players

    def kick_off(self, num_players: int) -> None:
        self.puck = Puck()
        self.drivers = [Driver() for _ in range(num_players)]
        self.attacker = 0

    def find_puck(self, player_image: list[np.ndarray]) -> list[tuple[float, float] | None]:
        """For each frame, the puck's (x, y) in pixels, or None. `tournament.tune` puts a simulated camera here."""
        images = torch.from_numpy(np.stack(player_image)).permute(0, 3, 1, 2).float() / 255
        with torch.no_grad():
            presence, centre = self.network(images)[:2]
        is_sure = (presence.sigmoid() > constants.CONFIDENCE).tolist()
        return [(x, y) if sure else None for sure, (x, y) in zip(is_sure, centre.tolist())]

    def act(self, player_state: list[Any], player_image: list[np.ndarray]) -> list[dict[str, float]]:
        karts = [read_kart(player["kart"], self.side) for player in player_state]
        # Nobody tells a team of a goal, but afterwards its karts are put back where they started.
        if any(abs(now.position - before.position) > TELEPORT for now, before in zip(karts, self.karts)):
            self.kick_off(len(karts))
        self.karts = karts
        pixels = self.find_puck(player_image)
        sightings = [locate(pixel, player["camera"], self.side) for pixel, player in zip(pixels, player_state) if pixel]
        self.puck.update([sighting for sighting in sightings if sighting], karts)
        self.attacker = choose_attacker(karts, self.puck, self.attacker)
        return [
            driver.act(kart, self.puck, is_attacker=number == self.attacker)
            for number, (driver, kart) in enumerate(zip(self.drivers, karts))
        ]
