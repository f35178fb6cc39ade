"""The vector environment beside the real engine's, with the same parts and the same opponent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from benchmarks.timing import Bench, Row, call_milliseconds

_OPPONENT = "striker_agent"


def steps(bench: Bench) -> Iterator[Row]:
    """One step of one match, with random moves. It includes the opponent, the observation and the reward."""
    from tournament.environment.gym import HockeyGymEnv
    from tournament.environment.vector import SurrogateVectorEnv

    with closing(HockeyGymEnv(opponent=_OPPONENT)) as real:
        real.reset(seed=0)

        def step() -> None:
            _, _, terminated, truncated, _ = real.step(real.action_space.sample())
            if terminated or truncated:
                real.reset()

        engine = 1000 * call_milliseconds(step, 1000)
    for matches in (256, 2560):
        vector = SurrogateVectorEnv(matches, opponent=_OPPONENT)
        vector.reset(seed=0)
        cost = 1000 * call_milliseconds(partial(vector.step, vector.action_space.sample()), 100) / matches
        yield Row(f"vector environment, {matches} matches at once", "us/step", cost, "HockeyGymEnv", engine)
