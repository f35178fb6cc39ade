"""The distribution that an actor's outputs stand for: one move a kart, and whether to fire."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from agents.driver.driver import Choice, Driver

_FIRE_ENTROPY_WEIGHT = 0.3  # a shot needs a sure hand, since play fires only at better than even odds


class Distribution:
    """`armed` says which karts hold an item. The others' trigger does nothing, so it is left out of the sums."""

    def __init__(self, driver: Driver, outputs: Tensor, armed: Tensor) -> None:
        # With the few moves in the first dimension, the CPU works across the batch: several times faster.
        logits = outputs.movedim(-1, 0).contiguous()
        self._move_log_probs = logits[: len(driver.moves)].log_softmax(0)
        self._fire_logit, self._armed = logits[-1] if driver.fires else None, armed

    def sample(self) -> Choice:
        draws = torch.rand((2, *self._armed.shape), device=self._armed.device)
        move = (self._move_log_probs.exp().cumsum(0)[:-1] < draws[0]).sum(0)
        if self._fire_logit is None:
            return Choice(move, torch.zeros_like(self._armed))
        return Choice(move, self._armed & (draws[1] < self._fire_logit.sigmoid()))

    def log_prob(self, choice: Choice) -> Tensor:
        of_move = self._move_log_probs.gather(0, choice.move[None])[0]
        if self._fire_logit is None:
            return of_move
        return of_move + self._armed * logsigmoid(torch.where(choice.fire, self._fire_logit, -self._fire_logit))

    def entropy(self) -> Tensor:
        of_move = -(self._move_log_probs.exp() * self._move_log_probs).sum(0)
        if (logit := self._fire_logit) is None:
            return of_move
        return of_move + _FIRE_ENTROPY_WEIGHT * self._armed * (-logsigmoid(-logit) - logit * logit.sigmoid())
