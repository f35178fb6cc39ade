"""Many surrogate episodes at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.sight.truth import true_puck
from agents.world import Condition, Karts, Scene
from data import rink
from tournament.environment.arena import EPISODE_STEPS, Arena, Outcome
from tournament.surrogate import physics, starts
from tournament.surrogate.bodies import BOX, PUCK, load_constants, new_karts
from tournament.surrogate.threads import in_parts

_KICKOFF_SHARE = 0.6
_BOXES = np.array(list(rink.ITEM_BOXES))


def _team(karts: np.ndarray) -> tuple[Karts, Condition]:
    motion = Karts(*(karts[field].astype(np.complex64) for field in Karts._fields))
    return motion, Condition(*(karts[field].astype(np.float32) for field in Condition._fields))


class SurrogateArena(Arena):
    """With `helps`, the learner gets what the rules give a basic driver in play: rescues, and the Spotter's wait.

    The opponents' karts and strength vary, except in the last `even_matches`, where they are plain Wilbers.
    """

    def __init__(
        self,
        matches: int,
        rng: np.random.Generator,
        difficulty: float = 1.0,
        mate_strength: float = 1.0,
        helps: bool = True,
        own_karts: Sequence[str] = ("wilber", "wilber"),
        even_matches: int = 0,
    ) -> None:
        self._own_karts, self._first_even = own_karts, matches - even_matches
        self.matches, self.hosted, self.difficulty = matches, {}, difficulty
        self._rng, self._constants, self._mate_strength, self._helps = rng, load_constants(), mate_strength, helps
        self.karts, self.pucks = new_karts((matches, 4)), np.zeros(matches, PUCK)
        self._boxes = np.zeros((matches, len(_BOXES)), BOX)
        self._signs, self._steps = np.ones(matches, np.float32), np.zeros(matches, int)
        self._last_puck, self._restarted = np.zeros(matches, complex), np.ones(matches, bool)
        self._reset(np.arange(matches))
        self._steps[:] = rng.integers(EPISODE_STEPS, size=matches)  # so that they do not all end together

    def scene(self) -> Scene:
        puck = true_puck(self.pucks["position"].astype(np.complex64), self._last_puck.astype(np.complex64))
        ours, theirs = _team(self.karts[:, :2]), _team(self.karts[:, 2:])
        return Scene(*ours, *theirs, puck, self._signs.copy(), self._restarted)

    def _move(self, controls: np.ndarray) -> np.ndarray:
        """Returns the goals."""
        self._last_puck, seed = self.pucks["position"].copy(), int(self._rng.integers(2**30))

        def step_part(part: slice) -> np.ndarray:
            bodies = self.karts[part], self.pucks[part], self._boxes[part]
            return physics.step(*bodies, controls[part], self._constants, seed + part.start)

        return np.concatenate(in_parts(step_part, self.matches))

    def step(self, controls: np.ndarray) -> Outcome:
        goals = self._move(controls)
        self._steps += 1
        truncated = (goals == 0) & (self._steps >= EPISODE_STEPS)
        self._restarted = (goals != 0) | truncated
        self._reset(np.flatnonzero(self._restarted))
        return Outcome(goals, truncated, np.zeros(self.matches, bool))

    def _lay_out(self, karts: np.ndarray, pucks: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        """Fill in the starts of some episodes. Returns 1 where the learner is red, and -1 where it is blue."""
        rng, count = self._rng, len(pucks)
        signs = rng.choice([1, -1], count)
        starts.scatter(karts, pucks, rng)
        kick_offs = np.flatnonzero(rng.random(count) < _KICKOFF_SHARE)
        is_first = starts.kick_off(karts, pucks, kick_offs, signs, self._helps, rng)
        boxes["cakeless_time"] = starts.cakeless_seconds(is_first, rng)[:, None]
        starts.vary(karts, pucks, self.difficulty, self._mate_strength, rng)
        starts.give_karts(karts[:, :2], self._own_karts)
        return signs

    def _reset(self, matches: np.ndarray) -> None:
        karts, pucks = new_karts((len(matches), 4)), np.zeros(len(matches), PUCK)
        boxes = np.zeros((len(matches), len(_BOXES)), BOX)
        signs = self._lay_out(karts, pucks, boxes)
        starts.even_up(karts, np.flatnonzero(matches >= self._first_even))
        boxes["position"] = _BOXES * signs[:, None]
        karts["north"], karts["is_helped"] = 1j * signs[:, None], [self._helps, self._helps, True, True]
        self.karts[matches], self.pucks[matches], self._boxes[matches] = karts, pucks, boxes
        self._signs[matches], self._steps[matches] = signs, 0
        self._last_puck[matches] = pucks["position"] - pucks["velocity"] * rink.STEP_SECONDS
