"""Many surrogate episodes at once. Karts 0 and 1 are the learner's, and they attack +z."""

from __future__ import annotations

import numpy as np

from agents.driver.features import ABSENT_MATE
from agents.roles.learned import COVER_STEPS
from agents.world import GOAL, Karts, Puck, unit
from data import rink
from tournament.surrogate import physics
from tournament.surrogate.bodies import PUCK as PUCK_RECORD
from tournament.surrogate.bodies import load_constants, new_karts
from tournament.surrogate.calibration import MOVE_CONTROLS

EPISODE_STEPS = 400
_KICKOFF_SHARE = 0.5
_RED_SLOTS = np.array(rink.KICKOFF_SLOTS)[:, :2].ravel()
_BLUE_SLOTS = -np.roll(_RED_SLOTS, 2)
_KNOCKS_A_STEP = 1 / 800  # of a bowling ball on the puck
_CAKES_A_STEP, _CAKES_AT_KICKOFF = 1 / 1000, 0.15  # the kick-off run passes through an item box
_CAKE_STEP, _BLAST_RADIUS = 29, 5.0  # when such a cake lands, and how far it reaches in metres
_RESCUE_STEPS = 35
# Light, medium and heavy karts against Wilber, from the game's kart_characteristics.xml.
_WEIGHT_CLASSES = {"mass": (1, 1.25, 1.67), "agility": (1, 0.87, 0.77), "pace": (1, 1.05, 1.1), "power": (1, 0.83, 0.6)}


class Arena:
    def __init__(self, matches: int, rng: np.random.Generator, difficulty: float, mate_strength: float) -> None:
        self._rng, self._constants = rng, load_constants()
        physics.seed(int(rng.integers(2**31)))
        self.difficulty, self._mate_strength = difficulty, mate_strength
        self.karts, self.pucks = new_karts((matches, 4)), np.zeros(matches, PUCK_RECORD)
        self.steps = np.zeros(matches, int)
        self._still = np.zeros((matches, 4), int)
        self._previous_puck = np.zeros(matches, complex)
        self.reset(np.arange(matches))
        self.steps[:] = rng.integers(EPISODE_STEPS, size=matches)  # so that they do not all end together

    def team(self, team: int, matches: slice = slice(None)) -> Karts:
        """That team's karts, in the learner's frame."""
        karts = self.karts[matches, 2 * team : 2 * team + 2]
        return Karts(*(karts[field].copy() for field in Karts._fields))

    def puck(self) -> Puck:
        """As a state agent knows it: the protocol gives no velocity, so it is the last step's movement."""
        position = self.pucks["position"].copy()
        return Puck.known(position, (position - self._previous_puck) / rink.STEP_SECONDS)

    def progress(self) -> np.ndarray:
        """The checkpoint reward's potential: the puck near the goal, and a kart near its back."""
        puck = self.pucks["position"]
        behind = puck - 2 * unit(GOAL - puck)
        return -abs(GOAL - puck) / 160 - abs(self.karts["position"][:, :2] - behind[:, None]).min(1) / 250

    def step(self, moves: np.ndarray) -> np.ndarray:
        """Returns +1 where the learner scored and -1 where it conceded."""
        rng, karts = self._rng, self.karts
        self._previous_puck = self.pucks["position"].copy()
        self._throw_cakes()
        knocked = np.flatnonzero((rng.random(len(karts)) < _KNOCKS_A_STEP) & (self.steps > 35))
        self.pucks["velocity"][knocked] += rng.normal(0, 8, (len(knocked), 2)) @ [1, 1j]
        before = karts["position"].copy()
        goals = physics.step(karts, self.pucks, MOVE_CONTROLS[moves], self._constants)
        self._still = (self._still + 1) * ((abs(karts["position"] - before) < 0.06) & (karts["pace"] > 0))
        rescued = self._still > _RESCUE_STEPS
        if rescued.any():
            karts["position"][rescued] = rink.inside(karts["position"][rescued], 4.0)
            karts["heading"][rescued], karts["stun_time"][rescued], self._still[rescued] = 1j, 1.2, 0
        self.steps += 1
        return goals

    def _throw_cakes(self) -> None:
        """A cake homes on our kart nearest the puck, and takes a team-mate that is close by with it."""
        chance = np.where(self.steps == _CAKE_STEP, _CAKES_AT_KICKOFF, _CAKES_A_STEP)
        hit = np.flatnonzero(self._rng.random(len(chance)) < chance)
        ours = self.karts["position"][hit, :2]
        distance = abs(ours - self.pucks["position"][hit, None])
        blasted = (distance == distance.min(1, keepdims=True)) | (abs(np.diff(ours)) < _BLAST_RADIUS)
        self.karts["stun_time"][hit, :2] += 2.0 * blasted

    def reset(self, matches: np.ndarray) -> None:
        rng, count = self._rng, len(matches)
        karts, pucks = new_karts((count, 4)), np.zeros(count, PUCK_RECORD)
        self._scatter(karts, pucks)
        kickoff = np.flatnonzero(rng.random(count) < _KICKOFF_SHARE)
        as_red, off_centre = rng.random((2, len(kickoff))) < 0.5
        karts["position"][kickoff] = np.where(as_red[:, None], _RED_SLOTS, _BLUE_SLOTS)
        karts["heading"][kickoff], karts["velocity"][kickoff] = [1j, 1j, -1j, -1j], 0
        karts["stun_time"][kickoff, 0] = COVER_STEPS * rink.STEP_SECONDS  # the Spotter's wait, which is a rule in play
        pucks["position"][kickoff] = off_centre * (rng.normal(0, 0.9, (len(kickoff), 2)) @ [1, 1j])
        pucks["velocity"][kickoff] = 0
        self._vary(karts, pucks)
        self.karts[matches], self.pucks[matches] = karts, pucks
        self._previous_puck[matches] = pucks["position"] - pucks["velocity"] * rink.STEP_SECONDS
        self.steps[matches] = self._still[matches] = 0

    def _scatter(self, karts: np.ndarray, pucks: np.ndarray) -> None:
        rng, count = self._rng, len(pucks)
        pucks["position"] = rink.inside(rink.random_points(rng, count, 0) * rng.choice([1, 1, 1.4], count), 1.0)
        pucks["velocity"] = rng.normal(0, 1, (count, 2)) @ [1, 1j] * rng.choice([0, 3, 10], count)
        around, heading = np.exp(2j * np.pi * rng.random((2, count, 4)))
        karts["position"] = rink.inside(
            pucks["position"][:, None] + around * (3 + rng.exponential(16, (count, 4))), 2.0
        )
        karts["heading"], karts["velocity"] = heading, heading * rng.uniform(-5, 20, (count, 4))

    def _vary(self, karts: np.ndarray, pucks: np.ndarray) -> None:
        """Randomise what is not fitted: other people's karts and power-ups, and the error of the fit itself."""
        rng, count = self._rng, len(pucks)
        pucks["scatter"] = rng.uniform(0.3, 1.3, count)
        karts["pace"], karts["agility"] = rng.normal(1, 0.004, (count, 4)), rng.normal(1, 0.03, (count, 4))
        weight_class = rng.choice(3, (count, 1), p=[0.45, 0.45, 0.1])
        for field, by_class in _WEIGHT_CLASSES.items():
            karts[field][:, 2:] *= np.array(by_class)[weight_class]
        strength = np.ones((count, 4))
        strength[:, 1] = self._mate_strength
        strength[:, 2:] = rng.choice([1.04, 1, 1, 1, 1, 0.95, 0.8], (count, 1)) * (0.3 + 0.7 * self.difficulty)
        karts["pace"] *= strength
        karts["power"] *= strength**2
        alone = np.flatnonzero(rng.random(count) < 0.03)
        karts["position"][alone, 1], karts["heading"][alone, 1], karts["pace"][alone, 1] = ABSENT_MATE, 1j, 0
