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
_LONG_AGO = 10**6  # steps


class Coach:
    def __init__(self, driver: Driver, steps: int, matches: int, device: torch.device) -> None:
        self._steps, self._device = steps, device
        self._wait = driver.moves.index("wait") if steps else 0
        self._since_kick_off = torch.full((matches,), _LONG_AGO, device=device)

    def correct(self, observation: Observation, choice: Choice) -> tuple[Choice, Tensor]:
        """The choice to play, and the karts whose move in it is the coach's. Call it once a step."""
        scene = observation.scene
        at_rest = (abs(scene.own.velocity) < _AT_REST).all(1)
        restarted, at_rest, is_chaser = (
            as_tensor(flags, self._device) for flags in (scene.restarted, at_rest, observation.memory.is_chaser)
        )
        self._since_kick_off = torch.where(restarted, _LONG_AGO * ~at_rest, self._since_kick_off + 1)
        coached = (self._since_kick_off < self._steps)[:, None] & ~is_chaser
        return choice._replace(move=choice.move.masked_fill(coached, self._wait)), coached
