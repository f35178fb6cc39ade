"""From a scene to a network's inputs, and from its choice to the controls. Play and every trainer go through here."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from agents.driver.features import BASIC_INPUTS, INPUTS, Detail
from agents.driver.memory import Memory, after_acting, after_seeing
from agents.driver.moves import BASIC_MOVES, MOVES, controls_of
from agents.driver.view import View
from agents.world import CONTROLS, FIRE, STEER, Scene
from data.support.arrays import Array, like, unpair

_STEERING, _TRIGGER = np.eye(len(CONTROLS))[[STEER, FIRE]]


class Observation(NamedTuple):
    inputs: Array  # (matches, karts, Driver.input_size)
    mirrored: Array  # (matches, karts)
    scene: Scene
    memory: Memory


class Choice(NamedTuple):
    """Each field has the shape (matches, karts)."""

    move: Array  # its place among the driver's moves
    fire: Array


class Decision(NamedTuple):
    controls: Array  # (matches, karts, CONTROLS)
    memory: Memory  # for the next step's `observe`


@dataclass(frozen=True)
class Driver:
    """A selection from the tables of inputs and moves. Its network has an output for each move, then one to fire."""

    inputs: tuple[str, ...] = BASIC_INPUTS
    moves: tuple[str, ...] = BASIC_MOVES
    fires: bool = False

    @property
    def input_size(self) -> int:
        return 2 * len(self.inputs)

    @property
    def output_size(self) -> int:
        return len(self.moves) + self.fires

    def columns(self, detail: Detail = Detail.RELATIVE, opponents: bool = True) -> np.ndarray:
        """Which of the network's inputs are within that level of detail, and can be had with or without opponents."""
        rows = [INPUTS[name] for name in self.inputs]
        return np.repeat([row.detail <= detail and (opponents or not row.needs_opponents) for row in rows], 2)

    @cached_property
    def _scales(self) -> np.ndarray:
        """For each column: as it is, and in the mirror."""
        rows = [INPUTS[name] for name in self.inputs]
        plain = np.repeat([row.scale for row in rows], 2)
        return np.array([plain, plain * np.ravel([(1, -1 if row.is_sided else 1) for row in rows])], np.float32)

    @cached_property
    def _controls(self) -> np.ndarray:
        return controls_of(self.moves)

    def observe(self, scene: Scene, memory: Memory | None) -> Observation:
        """`memory` comes from the last step's decision, and is None at first."""
        memory = after_seeing(memory or Memory.blank(scene.own), scene)
        view = View(scene, memory)
        mirrored = view.position.real < 0
        values = unpair([INPUTS[name].value(view) for name in self.inputs], view.position)
        return Observation(values * like(self._scales, values)[mirrored * 1], mirrored, scene, memory)

    def best(self, outputs: Array) -> Choice:
        move = outputs[..., : len(self.moves)].argmax(-1)
        return Choice(move, outputs[..., -1] > 0 if self.fires else move < 0)

    def decide(self, observation: Observation, choice: Choice) -> Decision:
        controls = like(self._controls, choice.move)[choice.move]
        controls = controls * (1 - 2 * like(_STEERING, controls) * observation.mirrored[..., None])
        controls = controls + like(_TRIGGER, controls) * choice.fire[..., None]
        return Decision(controls, after_acting(observation.memory, observation.scene.own, controls))


# A basic driver leaves firing, rescues and the wait at a kick-off to the roles' rules. A full one learns them.
DRIVERS = {"basic": Driver(), "full": Driver(tuple(INPUTS), tuple(MOVES), fires=True)}
