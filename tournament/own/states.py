"""A scene as the tensors that a student's policy takes. The starter's state.py makes the same from the game's dicts."""

from __future__ import annotations

import numpy as np
import torch

from agents.world import Condition, Karts, Scene
from tournament.environment.examples import example_scene

State = dict[str, torch.Tensor]


def _as_tensor(values: np.ndarray) -> torch.Tensor:
    """One row a kart, and a complex number as its two parts."""
    rows = values.reshape(-1, *values.shape[2:])
    if np.iscomplexobj(rows):
        return torch.view_as_real(torch.from_numpy(rows.astype(np.complex64)))
    return torch.from_numpy(rows.astype(np.float32))


def state_of(scene: Scene) -> State:
    matches, karts = scene.own.position.shape
    nearest = abs(scene.opponents.position - scene.puck.position[:, None]).argsort(1, kind="stable")
    own = np.arange(karts)
    seen = np.empty((matches, karts, 4), int)  # places among a match's karts, where the team's own come first
    seen[..., 0], seen[..., 1], seen[..., 2:] = own, np.roll(own, -1), karts + np.tile(nearest, 2)[:, None, :2]
    seen += (karts + nearest.shape[1]) * np.arange(matches)[:, None, None]
    ours, theirs = (*scene.own, *scene.own_condition), (*scene.opponents, *scene.opponents_condition)
    columns = {
        name: np.concatenate(teams, 1).take(seen)
        for name, *teams in zip(Karts._fields + Condition._fields, ours, theirs)
    }
    shared = {"puck": scene.puck.position, "puck_velocity": scene.puck.velocity, "team": scene.sign < 0}
    columns |= {name: values[:, None].repeat(karts, 1) for name, values in shared.items()}
    return {name: _as_tensor(values) for name, values in columns.items()}


def example_state(rows: int) -> State:
    """To try a policy on."""
    return {name: values[::2].contiguous() for name, values in state_of(example_scene(rows)).items()}
