"""The parts that run at every step, on one core."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from agents.driver.moves import BASIC_MOVES, controls_of
from benchmarks.timing import Bench, Row, bare_engine, call_milliseconds, runner
from data.recordings import read_recording
from data.storage.weights import save_weights


def act(bench: Bench) -> Iterator[Row]:
    """On the steps of a real match. The paper's network is untrained, which does not change its cost."""
    import torch

    from agents.teams import one_network, our_agent
    from vision.detector import KIND, Detector
    from vision.network import PRESETS, PuckNet

    torch.set_num_threads(1)
    bench.ours(*runner("state_agent", "AI", "-f", 60, "-s", "match.pkl", "--record_images", "--graphics", "lit"))
    steps = cycle(list(read_recording(bench.folder / "match.pkl")))
    paper = bench.folder / "paper.npz"
    about = {"preset": "paper", "head": "pucknet", "calibration": [1, 1], "caution": 0}
    save_weights(paper, KIND, about, PuckNet(PRESETS["paper"]).state_dict())

    def detecting(detector: Detector, calls: int) -> float:
        return call_milliseconds(lambda: detector(np.stack(next(steps)["team1_images"])), calls) / 2

    def acting(team: Any, calls: int, *keys: str) -> float:
        team.new_match(0, 2)
        return call_milliseconds(lambda: team.act(*map(next(steps).get, ("team1_state", *keys))), calls)

    for calls in (12, 120):
        ours, theirs = (detecting(Detector(model), calls) for model in (None, paper))
        yield Row(f"detector, {calls} batches of two", "ms/frame", ours, "paper's network", theirs)
        ours, theirs = (acting(our_agent.Team(model), calls, "team1_images") for model in (None, paper))
        yield Row(f"our_agent's act, {calls} steps", "ms", ours, "paper's network", theirs)
        ours = acting(one_network.Team(), 10 * calls, "team2_state", "soccer_state")
        yield Row(f"state_agent's act, {10 * calls} steps", "ms", ours)


def surrogate(bench: Bench) -> Iterator[Row]:
    from tournament.surrogate.arena import SurrogateArena

    short, long = (bench.ours(*bare_engine(steps)).seconds for steps in (1000, 6000))
    rng, engine = np.random.default_rng(0), 1e6 * (long - short) / 5000
    for matches in (256, 2560):
        step = partial(SurrogateArena(matches, rng).step, rng.choice(controls_of(BASIC_MOVES), (matches, 4)))
        cost = 1000 * call_milliseconds(step, 20) / matches
        yield Row(f"surrogate, {matches} matches at once", "us/step", cost, "bare engine", engine)
