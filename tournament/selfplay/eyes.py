"""For a driver that will play from pixels: the puck as simulated cameras and the belief would give it."""

from __future__ import annotations

import numpy as np

from agents.sight.belief import Belief
from agents.sight.simulated import SimulatedCameras
from agents.world import Puck, Scene, map_arrays
from data import rink
from tournament.match.rules import START_RADIUS
from tournament.surrogate.threads import in_parts, parts_of

_ON_THE_SPOT = 0.1  # m


class Eyes:
    def __init__(self, matches: int, rng: np.random.Generator) -> None:
        self._matches, parts = matches, parts_of(matches)
        self._parts = {
            part.start: (SimulatedCameras((part.stop - part.start, 2), own_rng), Belief(part.stop - part.start))
            for part, own_rng in zip(parts, rng.spawn(len(parts)))
        }

    def believed_puck(self, whole_scene: Scene) -> Puck:
        def look(part: slice) -> Puck:
            scene, (cameras, belief) = map_arrays(lambda field: field[part], whole_scene), self._parts[part.start]
            restarted = np.flatnonzero(scene.restarted)
            puck = scene.puck.position[restarted]
            # A team knows where the puck drops, but not just where a match's first one is put.
            is_first = (abs(puck) < START_RADIUS) & (abs(puck - rink.PUCK_DROP * scene.sign[restarted]) > _ON_THE_SPOT)
            cameras.reset(restarted)
            belief.reset(restarted, puck * ~is_first)
            return belief.update(scene.own, cameras.look(scene.own, scene.opponents, scene.puck.position))

        return Puck(*map(np.concatenate, zip(*in_parts(look, self._matches))))
