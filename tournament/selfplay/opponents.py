"""The learner's opponents: scripted styles in the first matches, then lanes of past selves, and last the rivals."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from agents.driver.driver import Driver
from agents.driver.memory import Memory
from agents.driver.moves import BASIC_MOVES, controls_of
from agents.roles.learned import COVER_STEPS, KICKOFF_ENDS
from agents.scripted.styles import STYLES, Style, play_style
from agents.world import BOWLING_BALL, FIRE, Scene, map_arrays
from data.support.arrays import Array, as_tensor, library_of, like
from tournament.selfplay.acting import for_driver, inputs_of
from tournament.selfplay.choices import Distribution
from tournament.selfplay.networks import Network
from tournament.selfplay.settings import Settings

LANES = 4
_STYLE_ODDS = {"chaser": 3.0, "striker": 3.0}  # the others have 1; most people's agents play like these two
_CLUMSINESS = (0, 0, 0.05, 0.2)  # shares of random moves
_FIRE_CHANCE = 0.15  # a step, for opponents that have not learned when to fire
_DECISIVE = 10.0  # outputs multiplied by this nearly always give the best move
_FORWARD_MOVES = controls_of(BASIC_MOVES[:7])


class Rival(NamedTuple):
    network: Network
    fires: bool  # whether it has learned to


@dataclass
class Member:
    network: Network
    lead: float = 0.0  # the learner's mean goal difference an episode, when it last met this one


@dataclass
class Lane:
    matches: slice  # counted from the first match after the scripted ones
    member: Member
    results: list[float] = field(default_factory=list)


class Opponents:
    """Each of the `rivals` keeps its matches and plays its best moves, as in a match. `past_selves` come and go."""

    def __init__(
        self,
        settings: Settings,
        driver: Driver,
        matches: int,
        rng: np.random.Generator,
        past_selves: list[Network],
        rivals: list[Rival],
    ) -> None:
        self._settings, self._driver, self._rng = settings, driver, rng
        self.past_selves = [*map(Member, past_selves)]
        scripted = round(settings.scripted_share * matches)
        selves = max(0, matches - scripted - settings.rival_matches(matches))
        self.scripted, self._networks = slice(0, scripted), slice(scripted, matches)
        self.selves, self.rivals = slice(scripted, scripted + selves), slice(scripted + selves, matches)
        self.lanes = [Lane(part, self._draw_member()) for part in _divided(0, selves, LANES)]
        self._rivals = [*zip(_divided(selves, matches - scripted, len(rivals)), rivals)]
        self._is_basic_rival = np.zeros((matches - scripted, 1), bool)
        for part, rival in self._rivals:
            self._is_basic_rival[part] = not rival.fires
        self._memory: Memory | None = None
        self._steps: Array = 0  # of each episode
        self._backing: Array = None
        self.restyle()

    def remember(self, actor: Network) -> None:
        """Add a past self. A full pool drops a random late one, so that weak early selves linger."""
        if len(self.past_selves) >= self._settings.pool:
            self.past_selves.pop(self._rng.integers(len(self.past_selves) // 2, len(self.past_selves)))
        self.past_selves.append(Member(copy.deepcopy(actor)))

    def _draw_member(self) -> Member:
        if self._settings.swapper == "none":
            return self.past_selves[-1]
        pool = self.past_selves
        odds = np.ones(len(pool))
        if self._settings.swapper == "prioritised":  # as in AlphaStar: the square of the chance of losing
            odds = np.array([(1 - member.lead) ** 2 + 0.01 for member in pool])
        return pool[self._rng.choice(len(pool), p=odds / odds.sum())]

    def restyle(self) -> None:
        """Every scripted match gets its own style, with its numbers jittered."""
        rng, count = self._rng, self.scripted.stop
        table = np.array([[np.broadcast_to(value, 2) for value in style] for style in STYLES.values()])
        odds = np.array([_STYLE_ODDS.get(name, 1.0) for name in STYLES])
        drawn = table[rng.choice(len(table), count, p=odds / odds.sum())]
        self._styles = (drawn * rng.uniform(0.5, 1.5, drawn.shape)).transpose(1, 0, 2).astype(np.float32, order="C")
        self._clumsiness = rng.choice(_CLUMSINESS, (count, 1))
        self._fire_chance = _FIRE_CHANCE * (rng.random((count, 1)) < 0.3)

    def controls(self, scene: Scene) -> list[Array]:
        """From the learner's scene: for the scripted matches, and then for the lanes."""
        theirs = scene.from_other_side()
        players = ((self._play_styles, self.scripted), (self._play_networks, self._networks))
        return [play(_part(theirs, matches)) for play, matches in players if matches.start < matches.stop]

    def _fire_at_random(self, controls: Array, chance: Array) -> Array:
        controls[..., FIRE] = like(self._rng.random(controls.shape[:2]) < chance, controls)
        return controls

    def _play_styles(self, scene: Scene) -> Array:
        rng, positions = self._rng, scene.own.position
        backing = 0 * positions.real if self._backing is None else self._backing * ~scene.restarted[:, None]
        controls, self._backing = play_style(Style(*like(self._styles, positions)), scene.own, scene.puck, backing)
        slips = like(rng.random(positions.shape) < self._clumsiness, controls)
        random_moves = like(_FORWARD_MOVES, controls)[
            like(rng.integers(len(_FORWARD_MOVES), size=slips.shape), controls)
        ]
        return self._fire_at_random(
            library_of(controls).where(slips[..., None], random_moves, controls), self._fire_chance
        )

    def _play_networks(self, scene: Scene) -> Array:
        observation = self._driver.observe(scene, self._memory)
        inputs, armed = inputs_of(observation, next(self.past_selves[0].network.parameters()).device)
        outputs = [lane.member.network(inputs[lane.matches]) for lane in self.lanes]
        for matches, rival in self._rivals:
            outputs.append(rival.network(inputs[matches]))
            outputs[-1][..., : len(self._driver.moves)] *= _DECISIVE
        armed &= ~as_tensor(self._has_rules(scene) & (scene.own_condition.item == BOWLING_BALL), armed.device)
        choice = for_driver(Distribution(self._driver, torch.cat(outputs), armed).sample(), observation)
        controls, self._memory = self._driver.decide(observation, choice)
        self._steps = (self._steps + 1) * ~scene.restarted
        is_kick_off = (self._steps < COVER_STEPS) & (abs(scene.puck.position) < KICKOFF_ENDS)
        controls[self._has_rules(scene) & is_kick_off[:, None] & ~self._memory.is_chaser] = 0
        return controls if self._driver.fires else self._fire_at_random(controls, _FIRE_CHANCE)

    def _has_rules(self, scene: Scene) -> Array:
        """Where the opponent is a basic rival. Its rules never fire a bowling ball, and make its Spotter wait."""
        return like(self._is_basic_rival, scene.sign)

    def note_results(self, goals: np.ndarray, ended: np.ndarray) -> None:
        """A lane changes opponent when the swapper says so."""
        settings, goals, ended = self._settings, goals[self.selves], ended[self.selves]
        for lane in self.lanes:
            lane.results += goals[lane.matches][ended[lane.matches]].tolist()
            if len(lane.results) >= settings.swap_episodes:
                lane.results = lane.results[-settings.swap_episodes :]
                lane.member.lead = float(np.mean(lane.results))
                if settings.swapper != "result" or lane.member.lead >= settings.swap_threshold:
                    lane.member, lane.results = self._draw_member(), []


def _divided(start: int, stop: int, count: int) -> list[slice]:
    edges = np.linspace(start, stop, count + 1).astype(int).tolist()
    return [slice(first, end) for first, end in pairwise(edges) if first < end]


def _part(scene: Scene, matches: slice) -> Scene:
    return map_arrays(lambda array: array[matches], scene)
