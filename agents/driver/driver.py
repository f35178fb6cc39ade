"""The driver's short memory, for a batch of teams: who chases, and what its drifts are doing."""

from __future__ import annotations

import numpy as np

from agents.driver.features import features
from agents.driver.moves import DRIFT_SIDE, MIRRORED
from agents.world import GOAL, Karts, Puck, unit

_INCUMBENT_BONUS = 0.3  # s, so that the roles do not flicker
_DRIFT_SPEED = 10.0  # m/s
_UNWIND_STEPS, _STEPS_FOR_BOOST, _BOOST_STEPS = 7, 11, 40


def seconds_to_get_behind(karts: Karts, puck: Puck) -> np.ndarray:
    ahead = puck.position + 0.5 * puck.velocity
    route = (ahead - 4 * unit(GOAL - ahead))[:, None] - karts.position
    return abs(route) / 18 + 0.45 * abs(np.angle(route * karts.heading.conj()))


class Driver:
    """Call `observe`, choose an output for each kart, then call `commit`."""

    def __init__(self, matches: int, karts: int) -> None:
        self.is_chaser = np.zeros((matches, karts), bool)
        self._heading = np.zeros((matches, karts), complex)
        # In steps. The first two are negative to the left.
        self._drift, self._unwind, self._boost = np.zeros((3, matches, karts))

    def reset(self, matches: np.ndarray | slice) -> None:
        for memory in (self.is_chaser, self._heading, self._drift, self._unwind, self._boost):
            memory[matches] = 0

    def observe(self, own: Karts, opponents: Karts, puck: Puck) -> np.ndarray:
        seconds = seconds_to_get_behind(own, puck) - _INCUMBENT_BONUS * self.is_chaser
        self.is_chaser = np.arange(seconds.shape[1]) == seconds.argmin(1)[:, None]
        turn = (own.heading * self._heading.conj()).imag
        self._heading = own.heading.copy()
        self._can_drift = (own.velocity * own.heading.conj()).real > _DRIFT_SPEED
        self._drift *= self._can_drift
        turning = (turn, self._drift, self._unwind, self._boost)
        inputs, self._mirrored = features(own, opponents, puck, self.is_chaser, turning)
        return inputs

    def commit(self, outputs: np.ndarray) -> np.ndarray:
        """The moves that the network's outputs stand for."""
        moves = np.where(self._mirrored, MIRRORED[outputs], outputs)
        side, was = DRIFT_SIDE[moves] * self._can_drift, self._drift
        released = np.where(side == 0, was, 0)
        self._drift = np.where(was == 0, side * (self._unwind == 0), (was + np.sign(was)) * (side != 0))
        self._unwind += np.minimum(np.maximum(released, -_UNWIND_STEPS), _UNWIND_STEPS)
        self._unwind -= np.sign(self._unwind)
        self._boost = np.where(abs(released) >= _STEPS_FOR_BOOST, _BOOST_STEPS, np.maximum(self._boost - 1, 0))
        return moves
