"""Record play on the real engine, and measure how far the surrogate strays from it in half a second."""

from __future__ import annotations

import numpy as np

from agents.driver.moves import BASIC_MOVES, controls_of
from agents.scripted.styles import STYLES, for_karts, play_style
from agents.world import CONTROLS, DRIFT, Karts, Puck, as_actions, on_ice, read_karts, side_sign
from data import rink
from tournament.engine.game import Controls, Game, Player
from tournament.surrogate import physics
from tournament.surrogate.bodies import BOX, PUCK, Constants, new_karts

_MOVES = controls_of(BASIC_MOVES)
HORIZON = 5  # steps simulated freely
_WARM_UP = 14  # steps followed exactly, to learn the drift and brake timers
_STEP = np.dtype([("karts", "c16", (3, 4)), ("puck", "c16"), ("controls", "f8", (4, len(CONTROLS))), ("is_plain", "?")])


def record(steps: int, seed: int) -> np.ndarray:
    """Four Wilbers mix scripted play with held random moves, and the puck is thrown about, often into their path."""
    rng = np.random.default_rng(seed)
    log = np.zeros(steps, _STEP)
    backing, held, hold = np.zeros((2, 1, 2)), np.zeros(4, int), np.zeros(4, int)
    with Game([Player("wilber")] * 4) as game:
        for index in range(steps):
            snapshot = game.snapshot()
            puck, moves = on_ice(snapshot.puck), []
            velocity = (puck - log["puck"][index - 1]) / rink.STEP_SECONDS
            teams = [read_karts(snapshot.team_state(team), 1) for team in (0, 1)]
            for team, style in enumerate(("striker", "chaser")):
                sign = side_sign(team)
                karts = Karts(*(field * sign for field in teams[team]))
                at, motion = np.array([[puck], [velocity]]) * sign
                scripted, backing[team] = play_style(
                    for_karts(STYLES[style], 2), karts, Puck.known(at, motion), backing[team]
                )
                moves += [*scripted[0]]
            starting = (hold <= 0) & (rng.random(4) < [0.01, 0.15, 0.01, 0.15])
            odds = 1 + 2 * _MOVES[:, DRIFT]
            held = np.where(starting, rng.choice(len(_MOVES), 4, p=odds / odds.sum()), held)
            hold = np.where(starting, rng.integers(1, 16, 4), hold - 1)
            chosen = np.where(hold[:, None] > 0, _MOVES[held], moves)
            thrown = index % 20 == 19
            on_ice_level = snapshot.puck[1] < 1.5 and all(player.location[1] < 1 for player in snapshot.players)
            log[index] = (np.concatenate(teams, -1)[:, 0], puck, chosen, on_ice_level and not thrown)
            if thrown:
                position, heading, motion = log["karts"][index, :, rng.choice([0, 2])]
                ahead = position + heading * complex(4, rng.normal(0, 0.4)) + 0.6 * motion
                at_kart = rng.random() < 0.75
                point = rink.inside(np.array([ahead]), 1) if at_kart else rink.random_points(rng, 1, 3)
                game.place_puck(point[0], complex(*rng.normal(0, 1.5 if at_kart else 15, 2)), rink.PUCK_REST_Y)
            game.step([Controls(**action) for action in as_actions(chosen[[0, 2, 1, 3]])])
    return log


def _simulate(karts: np.ndarray, pucks: np.ndarray, controls: np.ndarray, constants: Constants) -> None:
    physics.step(karts, pucks, np.zeros((len(pucks), 0), BOX), controls, constants, seed=0)


class Trials:
    """Stretches of a recording that start with the puck sliding freely, sorted by what happens in them."""

    def __init__(self, log: np.ndarray, constants: Constants) -> None:
        starts = np.arange(_WARM_UP, len(log) - HORIZON, 3)
        window = log[starts[:, None] + np.arange(-_WARM_UP, HORIZON + 1)]
        slides = np.diff(window["puck"][:, _WARM_UP - 2 : _WARM_UP + 1])
        usable = window["is_plain"][:, _WARM_UP - 3 :].all(1) & (abs(slides[:, 1] - slides[:, 0]) < 0.035)
        window, slide = window[usable], slides[usable, 1] / rink.STEP_SECONDS
        self.karts, self.pucks = new_karts((len(window), 4)), np.zeros(len(window), PUCK)
        for step in range(_WARM_UP + 1):
            if step:
                _simulate(self.karts, self.pucks, window["controls"][:, step - 1], constants)
            for row, field in enumerate(Karts._fields):
                self.karts[field] = window["karts"][:, step, row]
            self.pucks["position"], self.pucks["spin"] = window["puck"][:, step], 0
        slowing = constants.slide_friction * rink.STEP_SECONDS / 2  # from the middle of the last step to its end
        self.pucks["velocity"] = slide * np.maximum(0, 1 - slowing / (abs(slide) + 1e-9))
        self.future = window[:, _WARM_UP:]
        self._sort()

    def _sort(self) -> None:
        karts, puck = self.future["karts"][:, :, 0], self.future["puck"]
        to_puck = abs(karts - puck[..., None]).min(1)
        to_others = (abs(karts[..., None] - karts[:, :, None]) + 99 * np.eye(4)).min((1, 3))
        to_wall = rink.nearest_wall(karts)[0].min(1)
        deflected = abs(np.diff(puck, 2)).max(1) > 0.1
        alone, moving = to_puck.min(1) > 3, abs(self.pucks["velocity"]) > 1
        in_the_open = rink.nearest_wall(puck)[0].min(1) > 3
        self.kart_cases = {
            "driving": (to_puck > 3) & (to_others > 3) & (to_wall > 2),
            "kart on wall": (to_puck > 3) & (to_others > 3) & (to_wall < 1),
            "kart on kart": (to_others < 1.5) & (to_wall > 2),
        }
        self.puck_cases = {
            "slide": alone & moving & in_the_open,
            "bounce": alone & deflected,
            "hit": ~alone & deflected & in_the_open,
            "hit by the wall": ~alone & deflected & ~in_the_open,
        }

    def errors(self, constants: Constants) -> dict[str, np.ndarray]:
        """For each case, complex errors of position in metres (and of heading, for karts, in a second column)."""
        karts, pucks = self.karts.copy(), self.pucks.copy()
        for step in range(HORIZON):
            _simulate(karts, pucks, self.future["controls"][:, step], constants)
        end = self.future[:, -1]
        kart_errors = np.stack(
            [karts["position"] - end["karts"][:, 0], 3 * (karts["heading"] - end["karts"][:, 1])], -1
        )
        puck_errors = (pucks["position"] - end["puck"])[:, None]
        return {name: kart_errors[chosen] for name, chosen in self.kart_cases.items()} | {
            name: puck_errors[chosen] for name, chosen in self.puck_cases.items()
        }
