"""The learner's opponents. The matches are divided into lanes, and a swapper picks each lane's opponent."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable

import numpy as np
import torch

from agents.driver.driver import Driver
from agents.driver.moves import MOVES
from agents.scripted.styles import STYLES, Style, play_style
from agents.world import Karts, Puck
from tournament.selfplay.arena import Arena
from tournament.selfplay.networks import Network, sample
from tournament.selfplay.settings import Settings

LANES = 4
_POOL_SIZE = 40
_Play = Callable[[Karts, Karts, Puck], np.ndarray]


class _Lane:
    def __init__(self, matches: slice, memory: int) -> None:
        self.matches, self.size = matches, matches.stop - matches.start
        self.results: deque[float] = deque(maxlen=memory)
        self.driver, self.backing = Driver(self.size, 2), np.zeros((self.size, 2))
        self.play: _Play
        self.kind = ""


class Opponents:
    def __init__(self, settings: Settings, rng: np.random.Generator, past_selves: list[Network]) -> None:
        self._settings, self._rng, self.past_selves = settings, rng, past_selves
        edges = np.linspace(0, settings.matches, LANES + 1).astype(int).tolist()
        self.lanes = [_Lane(slice(*ends), settings.swap_episodes) for ends in zip(edges, edges[1:])]
        for lane in self.lanes:
            self._swap(lane)

    def remember(self, actor: Network) -> None:
        """Add a past self. A full pool drops a random one, so that weak early selves linger."""
        if len(self.past_selves) >= _POOL_SIZE:
            self.past_selves.pop(self._rng.integers(len(self.past_selves) // 2, len(self.past_selves)))
        self.past_selves.append(copy.deepcopy(actor))

    def moves(self, arena: Arena, puck: Puck) -> np.ndarray:
        chosen = []
        for lane in self.lanes:
            theirs, ours = (Karts(*(-field for field in arena.team(team, lane.matches))) for team in (1, 0))
            chosen.append(
                lane.play(theirs, ours, Puck.known(-puck.position[lane.matches], -puck.velocity[lane.matches]))
            )
        return np.concatenate(chosen)

    def finish(self, done: np.ndarray, goals: np.ndarray) -> None:
        settings = self._settings
        for lane in self.lanes:
            ended = done[lane.matches]
            lane.driver.reset(ended)
            lane.backing[ended] = 0
            lane.results.extend(goals[lane.matches][ended].tolist())
            beaten = (
                settings.swapper != "result" or sum(lane.results) >= settings.swap_threshold * settings.swap_episodes
            )
            if len(lane.results) == settings.swap_episodes and beaten:
                self._swap(lane)

    def _swap(self, lane: _Lane) -> None:
        lane.results.clear()
        if self._settings.swapper == "none":
            lane.kind, lane.play = "self", self._network(lane, self.past_selves[-1])
        elif self._rng.random() < self._settings.scripted_share:
            lane.kind, lane.play = "scripted", self._scripted(lane)
        else:
            lane.kind, lane.play = (
                "self",
                self._network(lane, self.past_selves[self._rng.integers(len(self.past_selves))]),
            )

    def _network(self, lane: _Lane, actor: Network) -> _Play:
        def play(own: Karts, others: Karts, puck: Puck) -> np.ndarray:
            inputs = torch.from_numpy(lane.driver.observe(own, others, puck)).to(actor.visible.device)
            return lane.driver.commit(sample(actor(inputs))[0].cpu().numpy())

        return play

    def _scripted(self, lane: _Lane) -> _Play:
        """Every match gets its own style, with its numbers jittered and its own share of random moves."""
        rng, shape = self._rng, (lane.size, 2)
        table = np.array([[np.broadcast_to(value, 2) for value in style] for style in STYLES.values()])
        odds = np.array([3.0 if name in ("chaser", "striker") else 1.0 for name in STYLES])
        drawn = table[rng.choice(len(table), lane.size, p=odds / odds.sum())]
        style = Style(*(drawn * rng.uniform(0.5, 1.5, drawn.shape)).transpose(1, 0, 2))
        clumsiness = rng.choice([0, 0, 0.05, 0.2], (lane.size, 1))

        def play(own: Karts, _: Karts, puck: Puck) -> np.ndarray:
            moves = play_style(style, own, puck.position, puck.velocity, lane.backing)
            return np.where(rng.random(shape) < clumsiness, rng.integers(len(MOVES) // 2, size=shape), moves)

        return play
