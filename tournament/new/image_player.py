"""An image agent: each kart drives at the puck while it sees it, and otherwise reverses in a circle to look."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from vision.detector import Detector  # `python -m tournament.bundle` packs it into your submission


class Team:
    agent_type = "image"

    def __init__(self) -> None:
        own_weights = Path(__file__).with_name("detector.npz")  # copy one here from a run of `vision.train`
        self.detector = Detector(own_weights if own_weights.exists() else None)

    def new_match(self, team: int, num_players: int) -> list[str]:
        """Called before each match. Team 0 is red, and attacks towards +z."""
        self.steps_unseen = [-20] * num_players  # drive straight at first, while the puck is far away
        self.steer = [0.0] * num_players
        return ["wilber"] * num_players

    def act(self, player_state: list[Any], player_image: list[np.ndarray]) -> list[dict[str, float]]:
        detections = self.detector(np.stack(player_image))
        actions: list[dict[str, float]] = []
        for kart, (found, (x, _)) in enumerate(zip(detections.found, detections.centre)):
            self.steps_unseen[kart] = 0 if found else self.steps_unseen[kart] + 1
            if found:
                self.steer[kart] = float(np.clip((x - 200) / 25, -1, 1))  # frames are 400 pixels wide
            if self.steps_unseen[kart] < 4:
                actions.append({"acceleration": 1.0, "steer": self.steer[kart]})
            else:
                actions.append({"brake": True, "steer": -1.0 if self.steer[kart] > 0 else 1.0})
        return actions
