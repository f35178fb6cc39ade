"""How the surrogate's episodes begin. Karts 0 and 1 are the learner's, and they attack +z."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.driver.view import ABSENT_MATE
from agents.roles.learned import COVER_STEPS
from data import rink
from tournament.match.rules import START_RADIUS
from tournament.surrogate.bodies import new_karts
from tournament.surrogate.items import BOX_CONTENTS, CAKELESS_SECONDS
from tournament.surrogate.karts import WEIGHT_CLASSES

_RED_SLOTS = np.array(rink.KICKOFF_SLOTS)[:, :2].ravel()
_BLUE_SLOTS = -np.roll(_RED_SLOTS, 2)
_FIRST_KICKOFF_SHARE = 0.4  # of kick-offs; the rest follow a goal
_LATER_START_SECONDS = (8.0, 30.0)  # into a match, for an episode that is not its first
_ARMED_SHARE = 0.25  # of karts, except at a match's first kick-off
_LATE_START_SECONDS = 0.03  # typically, so that no opening depends on the surrogate's exact timing
_COVERING_OPPONENTS = 0.4  # share of kick-offs at which their Spotter waits
_LONE_SHARE = 0.02  # of episodes, in which the learner has one kart
# Light, medium and heavy karts against Wilber, from the game's kart_characteristics.xml.
_WEIGHT_CLASSES = {"mass": (1, 1.25, 1.67), "agility": (1, 0.87, 0.77), "pace": (1, 1.05, 1.1), "power": (1, 0.83, 0.6)}
_WEIGHT_CLASS_ODDS = (0.65, 0.28, 0.07)
_OPPONENT_STRENGTHS = (1.04, 1, 1, 1, 1, 1, 1, 0.95, 0.8)


def scatter(karts: np.ndarray, pucks: np.ndarray, rng: np.random.Generator) -> None:
    """The puck anywhere, often on the boards, and the karts round it."""
    count = len(pucks)
    pucks["position"] = rink.inside(rink.random_points(rng, count, 0) * rng.choice([1, 1, 1.4], count), 1.0)
    pucks["velocity"] = rng.normal(0, 1, (count, 2)) @ [1, 1j] * rng.choice([0, 3, 10], count)
    around, heading = np.exp(2j * np.pi * rng.random((2, count, 4)))
    karts["position"] = rink.inside(pucks["position"][:, None] + around * (3 + rng.exponential(16, (count, 4))), 2.0)
    karts["heading"], karts["velocity"] = heading, heading * rng.uniform(-5, 20, (count, 4))
    karts["item"] = rng.choice(BOX_CONTENTS, (count, 4)) * (rng.random((count, 4)) < _ARMED_SHARE)


def kick_off(
    karts: np.ndarray,
    pucks: np.ndarray,
    rows: np.ndarray,
    signs: np.ndarray,
    covers: bool,
    rng: np.random.Generator,
    first_share: float = _FIRST_KICKOFF_SHARE,
) -> np.ndarray:
    """Returns which episodes begin a match. With `covers`, the learner's Spotter waits, as a basic driver's must."""
    count, is_first = len(rows), rng.random(len(rows)) < first_share
    karts["position"][rows] = np.where(signs[rows, None] > 0, _RED_SLOTS, _BLUE_SLOTS)
    karts["heading"][rows], karts["velocity"][rows] = [1j, 1j, -1j, -1j], 0
    karts["item"][rows[is_first]] = 0
    karts["stun_time"][rows] = rng.exponential(_LATE_START_SECONDS, (count, 4))
    if covers:
        karts["stun_time"][rows, 0] = COVER_STEPS * rink.STEP_SECONDS
    karts["stun_time"][rows[rng.random(count) < _COVERING_OPPONENTS], 2] = COVER_STEPS * rink.STEP_SECONDS
    near_centre = START_RADIUS * np.sqrt(rng.random(count)) * np.exp(2j * np.pi * rng.random(count))
    pucks["position"][rows], pucks["velocity"][rows] = np.where(is_first, near_centre, rink.PUCK_DROP * signs[rows]), 0
    return np.isin(np.arange(len(pucks)), rows[is_first])


def cakeless_seconds(is_first: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """What is left of the time without cakes, in each episode."""
    return CAKELESS_SECONDS - ~is_first * rng.uniform(*_LATER_START_SECONDS, len(is_first))


def give_karts(karts: np.ndarray, names: Sequence[str]) -> None:
    """Turn Wilbers into the named karts, one for each column, as far as their weight class goes."""
    for field, by_class in _WEIGHT_CLASSES.items():
        karts[field] *= [by_class[WEIGHT_CLASSES[name]] for name in names]


def even_up(karts: np.ndarray, rows: np.ndarray) -> None:
    """Make those episodes' opponents Wilbers at full strength."""
    wilber = new_karts(())
    for field in _WEIGHT_CLASSES:
        karts[field][rows, 2:] = wilber[field]


def vary(
    karts: np.ndarray, pucks: np.ndarray, difficulty: float, mate_strength: float, rng: np.random.Generator
) -> None:
    """Randomise what is not fitted: other people's karts, and the error of the fit itself."""
    count = len(pucks)
    pucks["scatter"] = rng.uniform(0.1, 1.0, count)
    karts["pace"], karts["agility"] = rng.normal(1, 0.004, (count, 4)), rng.normal(1, 0.03, (count, 4))
    weight_class = rng.choice(3, (count, 1), p=_WEIGHT_CLASS_ODDS)
    for field, by_class in _WEIGHT_CLASSES.items():
        karts[field][:, 2:] *= np.array(by_class)[weight_class]
    strength = np.ones((count, 4))
    strength[:, 1] = mate_strength
    strength[:, 2:] = rng.choice(_OPPONENT_STRENGTHS, (count, 1)) * (0.3 + 0.7 * difficulty)
    karts["pace"] *= strength
    karts["power"] *= strength**2
    alone = np.flatnonzero(rng.random(count) < _LONE_SHARE)
    karts["position"][alone, 1], karts["heading"][alone, 1], karts["pace"][alone, 1] = ABSENT_MATE, 1j, 0
