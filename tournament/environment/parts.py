"""A learner's observation and action, as parts that the real engine and the surrogate share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from agents.driver.driver import DRIVERS, Driver
from agents.driver.memory import Memory, after_acting
from agents.driver.moves import BASIC_MOVES, controls_of
from agents.world import ACCELERATION, BRAKE, CONTROLS, DRIFT, FIRE, NITRO, STEER, Scene
from tournament.environment.examples import example_scene
from tournament.environment.options import check_choice
from tournament.environment.rewards import Reward

_LOWEST = -np.eye(len(CONTROLS), dtype=np.float32)[STEER]
Observe = Callable[[Scene], np.ndarray]  # to an array with the shape (matches, karts, ...)


class Actions(NamedTuple):
    """What one kart can do."""

    space: spaces.Space[Any]
    controls: Callable[[np.ndarray], np.ndarray]  # from (matches, karts, ...) actions to (matches, karts, CONTROLS)


def _continuous_controls(actions: np.ndarray) -> np.ndarray:
    steer, pedal, *buttons = np.moveaxis(actions.clip(-1, 1), -1, 0)
    controls = np.zeros((*steer.shape, len(CONTROLS)))
    controls[..., STEER], controls[..., ACCELERATION], controls[..., BRAKE] = steer, pedal.clip(0, 1), pedal < 0
    for column, button in zip((DRIFT, NITRO, FIRE), buttons):
        controls[..., column] = button > 0
    return controls


CONTINUOUS = Actions(spaces.Box(-1, 1, (5,), np.float32), _continuous_controls)  # steer, pedal, drift, nitro, fire


def _discrete(moves: tuple[str, ...], fires: bool) -> Actions:
    table = controls_of(moves)
    if not fires:
        return Actions(spaces.Discrete(len(moves)), table.__getitem__)
    trigger = np.eye(len(CONTROLS))[FIRE]
    return Actions(spaces.MultiDiscrete([len(moves), 2]), lambda pair: table[pair[..., 0]] + trigger * pair[..., 1:])


def as_action(space: spaces.Space[Any], given: Any, leading: tuple[int, ...], who: str) -> np.ndarray:
    """`given` as an array of that space's actions. Continuous ones may be out of range, as a Gaussian policy's are."""
    try:
        actions = np.asarray(given.detach().cpu() if hasattr(given, "detach") else given)
    except ValueError:  # ragged
        actions = np.array(None)
    shape = leading + (space.shape or ())
    if isinstance(space, (spaces.Discrete, spaces.MultiDiscrete)):
        counts = space.n if isinstance(space, spaces.Discrete) else space.nvec
        wanted = f"a whole number from 0 to {counts - 1}"
        is_valid = actions.dtype.kind in "iu" and actions.shape == shape
        is_valid = is_valid and bool(((actions >= 0) & (actions < counts)).all())
    else:
        wanted = f"finite numbers from {space}"
        is_valid = actions.dtype.kind in "biuf" and actions.shape == shape
        is_valid = is_valid and bool(np.isfinite(actions).all())
    if not is_valid:
        layout = f" for each kart, in an array that begins with the shape {leading}" if leading else ""
        raise ValueError(f"{who} needs {wanted}{layout}, not {given!r:.200}.")
    return actions


def checked_controls(given: Any, karts: tuple[int, ...], who: str) -> np.ndarray:
    """A copy within range. The engine would wrap a negative acceleration round to a positive one."""
    controls, shape = np.array(given, np.float32), (*karts, len(CONTROLS))
    if controls.shape != shape or not np.isfinite(controls).all():
        raise ValueError(f"{who} must return finite {CONTROLS} in an array of the shape {shape}, not {given!r:.200}")
    controls[..., BRAKE:] = controls[..., BRAKE:] != 0
    return controls.clip(_LOWEST, 1)


class Parts:
    """Turns scenes into observations, and actions into controls. A Driver mirrors both, and has a memory."""

    def __init__(self, observation: str | Driver | Observe, action: str | Actions, team_size: int) -> None:
        if not (isinstance(observation, Driver) or callable(observation)):
            check_choice("observation", observation, ("state",))
            observation = DRIVERS["basic"]
        self._observer: Any = observation
        self._is_driver = isinstance(observation, Driver)
        if not isinstance(action, Actions):
            check_choice("action", action, ("discrete", "continuous"))
            moves = (observation.moves, observation.fires) if isinstance(observation, Driver) else (BASIC_MOVES, False)
            action = CONTINUOUS if action == "continuous" else _discrete(*moves)
        self.action_space, self._controls = action
        self.forget()
        scene = example_scene(3, team_size)
        shape = self.observe(scene).shape[2:]
        self.observation_space = spaces.Box(-np.inf, np.inf, shape, np.float32)
        self.forget()

    def forget(self) -> None:
        self._memory: Memory | None = None

    def observe(self, scene: Scene) -> np.ndarray:
        if self._is_driver:
            self._observation = self._observer.observe(scene, self._memory)
            return self._observation.inputs
        seen, karts = np.asarray(self._observer(scene)), scene.own.position.shape
        if seen.shape[:2] != karts or seen.ndim < 3 or seen.dtype.kind not in "biuf":
            wanted = f"real numbers with the shape (matches, karts, ...), here ({karts[0]}, {karts[1]}, ...)"
            raise ValueError(f"observation must return {wanted}, not {seen.dtype} with the shape {seen.shape}")
        return seen.astype(np.float32)

    def controls(self, actions: np.ndarray) -> np.ndarray:
        controls = checked_controls(self._controls(actions), actions.shape[:2], "Actions.controls")
        if self._is_driver:
            seen = self._observation
            controls[..., STEER] *= 1 - 2 * seen.mirrored
            self._memory = after_acting(seen.memory, seen.scene.own, controls)
        return controls


def rewards_of(reward: Reward, before: Scene, after: Scene, goals: np.ndarray) -> np.ndarray:
    """One for each match. After a goal the puck is out of play, which `after.restarted` tells the reward."""
    rewards = np.asarray(reward(before, after._replace(restarted=after.restarted | (goals != 0)), goals), float)
    if rewards.shape != goals.shape:
        raise ValueError(f"reward must return one number a match, the shape {goals.shape}, not {rewards.shape}")
    return rewards


def check_reward(reward: Reward, team_size: int) -> None:
    if not callable(reward):
        raise ValueError(f"reward must be a function of (before, after, goals), not {reward!r}")
    scene = example_scene(3, team_size)
    rewards_of(reward, scene, scene, np.array([-1.0, 0.0, 1.0]))
