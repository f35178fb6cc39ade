"""Shows the learner an opening that it would not find alone: the Spotter stays home while the Chaser kicks off.

That wins more kick-offs than both karts rushing. But it takes many waits in a row, and one wait by itself gains
nothing, so random moves never come upon it.
"""

from __future__ import annotations

import torch
from torch import Tensor

from agents.driver.driver import Choice, Driver, Observation
from data.support.arrays import as_tensor

_AT_REST = 0.5  # m/s
_LEAVING_STEPS = 3  # it is also shown when to set off, or it would learn to wait for ever
_LONG_AGO = 10**6  # steps


class Coach:
    def __init__(self, driver: Driver, steps: int, matches: int, device: torch.device) -> None:
        self._driver, self._steps, self._device = driver, steps, device
        self._since_kick_off = torch.full((matches,), _LONG_AGO, device=device)

    def correct(self, observation: Observation, choice: Choice) -> tuple[Choice, Tensor]:
        """The choice to play, and the karts whose move in it is the coach's. Call it once a step."""
        if not self._steps:
            return choice, torch.zeros_like(choice.fire)
        scene = observation.scene
        at_rest = (abs(scene.own.velocity) < _AT_REST).all(1)
        restarted, at_rest, is_chaser = (
            as_tensor(flags, self._device) for flags in (scene.restarted, at_rest, observation.memory.is_chaser)
        )
        self._since_kick_off = torch.where(restarted, _LONG_AGO * ~at_rest, self._since_kick_off + 1)
        steps = self._since_kick_off[:, None]
        coached = (steps < self._steps + _LEAVING_STEPS) & ~is_chaser
        move = torch.where(steps < self._steps, self._driver.moves.index("wait"), self._driver.moves.index("straight"))
        return choice._replace(move=torch.where(coached, move, choice.move)), coached
