"""What a learner plays in: many 2v2 matches at once, in the surrogate or on the real engine."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agents.world import Scene

EPISODE_STEPS = 400  # without a goal, after which play starts afresh


class Outcome(NamedTuple):
    """Each field has the shape (matches,)."""

    goals: np.ndarray  # +1 where the learner scored and -1 where it conceded; that terminates an episode
    truncated: np.ndarray  # the episode ran out of time
    paused: np.ndarray  # the step was in the pause after a goal, where nothing that a kart does matters


class Arena:
    """Everything is in the learner's frame. A match whose episode ends goes on to its next by itself."""

    matches: int
    hosted: dict[str, slice]  # the last matches may have a team of their own as the opponent; these, by its name
    difficulty = 1.0  # the opponents' pace, where it can be set

    @property
    def driven(self) -> int:
        """How many of the first matches take their opponents' controls from the caller."""
        return min((matches.start for matches in self.hosted.values()), default=self.matches)

    def scene(self) -> Scene:
        raise NotImplementedError

    def step(self, controls: np.ndarray) -> Outcome:
        """`controls` has the shape (matches, 4, CONTROLS): the learner's two karts, then the opponents'."""
        raise NotImplementedError

    def close(self) -> None:
        """Stop whatever it has started."""
