"""The parts that run at every step, on one core."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from agents.driver.moves import BASIC_MOVES, controls_of
from benchmarks.timing import RELEASE, Bench, Cost, Row, bare_engine, call_milliseconds, runner

# It runs on release 0.1.0 too, and leaves the milliseconds of one call in a file.
_ACTING = """
import importlib, pathlib, sys, time, torch
from data.recordings import read_recording
torch.set_num_threads(1)
module, *keys = sys.argv[1:]
team, seconds = importlib.import_module("agents.teams." + module).Team(), []
team.new_match(0, 2)
for step in read_recording(pathlib.Path("match.pkl")):
    started = time.perf_counter()
    team.act(step["team1_state"], *map(step.get, keys))
    seconds.append(time.perf_counter() - started)
pathlib.Path("milliseconds").write_text(str(1000 * sum(seconds) / len(seconds)))
"""


def act(bench: Bench) -> Iterator[Row]:
    """On one core, over the steps of a real match against a strong team."""

    def acting(run: Callable[..., Cost | None], *arguments: str) -> float | None:
        return run("-c", _ACTING, *arguments, cores=1) and float((bench.folder / "milliseconds").read_text())

    for steps in (60, 600):
        recording = ("-f", steps, "-s", "match.pkl", "--record_images", "--graphics", "lit")
        bench.ours(*runner("our_agent", "state_agent_0_1", *recording))
        ours, theirs = (acting(run, "our_agent", "team1_images") for run in (bench.ours, bench.released))
        yield Row(f"our_agent's act, {steps} steps", "ms", ours or 0, RELEASE, theirs)
        ours = acting(bench.ours, "one_network", "team2_state", "soccer_state")
        yield Row(f"state_agent's act, {steps} steps", "ms", ours or 0)


def surrogate(bench: Bench) -> Iterator[Row]:
    from tournament.surrogate.arena import SurrogateArena

    short, long = (bench.ours(*bare_engine(steps)).seconds for steps in (1000, 6000))
    rng, engine = np.random.default_rng(0), 1e6 * (long - short) / 5000
    for matches in (256, 2560):
        step = partial(SurrogateArena(matches, rng).step, rng.choice(controls_of(BASIC_MOVES), (matches, 4)))
        cost = 1000 * call_milliseconds(step, 20) / matches
        yield Row(f"surrogate, {matches} matches at once", "us/step", cost, "bare engine", engine)
