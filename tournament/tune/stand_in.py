"""Lets an image agent play without frames, with a simulated camera in place of its detector."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from agents.sight.simulated import DetectorModel, SimulatedCameras, SimulatedSight
from agents.world import State, along, on_ice, read_karts
from data.camera import FOCAL_PIXELS, HEIGHT, NEAR_PLANE, WIDTH, Camera

Pixel = tuple[float, float]  # x and y in a frame
_PITCH, _DIP = 0.175, 0.002  # radians by which the game's camera looks down at rest, and further ones for each m/s
_HEIGHT, _RISE = 1.15, 0.016  # m at rest, and further metres for each m/s
_FAR_PLANE = 1000.0  # m
_OVERHANG = 40  # pixels; a near puck shows though its centre lies this far outside the frame
_DEPTH_SCALE = _FAR_PLANE / (_FAR_PLANE - NEAR_PLANE)
_PROJECTION = np.array(
    [
        [2 * FOCAL_PIXELS / WIDTH, 0, 0, 0],
        [0, 2 * FOCAL_PIXELS / HEIGHT, 0, 0],
        [0, 0, _DEPTH_SCALE, 1],
        [0, 0, -NEAR_PLANE * _DEPTH_SCALE, 0],
    ],
    np.float32,
)


def camera_at(position: complex, looking: complex, speed: float) -> Camera:
    """The matrices that the engine would give. Without graphics it never updates them."""
    pitch, height = _PITCH + _DIP * max(speed, 0), _HEIGHT + _RISE * max(speed, 0)
    down, level = math.sin(pitch), math.cos(pitch)
    view = np.eye(4, dtype=np.float32)
    view[:3, :3] = (  # its columns point right, up and ahead
        (looking.imag, looking.real * down, looking.real * level),
        (0, level, -down),
        (-looking.real, looking.imag * down, looking.imag * level),
    )
    view[3, :3] = (-position.real, -height, -position.imag) @ view[:3, :3]
    return Camera(view, _PROJECTION.copy())


def _pixel_of(camera: Camera, point: complex, height: float) -> Pixel | None:
    pixel, depth = camera.project(np.array([point.real, height, point.imag]))
    x, y = pixel.tolist()
    if depth < NEAR_PLANE or not -_OVERHANG < y < HEIGHT + _OVERHANG:
        return None
    return min(max(x, 0.0), WIDTH), min(max(y, 0.0), HEIGHT)


class _FittedCameras(SimulatedCameras):
    def __init__(self, count: int, model: DetectorModel) -> None:
        super().__init__((1, count), np.random.default_rng())  # the team's process seeds this from the match
        self._model = model


class FittedSight(SimulatedSight):
    """For a team that is made of our parts, in place of its `CameraSight`."""

    def __init__(self, model: DetectorModel) -> None:
        self._model = model

    def new_match(self, team: int, num_players: int) -> None:
        super().new_match(team, num_players)
        self._cameras = _FittedCameras(num_players, self._model)


class WithSimulatedCamera:
    """The team gets blank frames. This wrapper needs the true positions, so it is a state agent."""

    agent_type = "state"

    def __init__(self, team: Any, model: DetectorModel) -> None:
        self._team, self._model = team, model
        self._blank = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        self._pixels: list[Pixel | None] = []
        team.find_puck = self._find_puck

    def _find_puck(self, player_image: list[np.ndarray]) -> list[Pixel | None]:
        if len(player_image) != len(self._pixels):
            raise ValueError("for a simulated camera, `act` must give find_puck the list of all its frames")
        return list(self._pixels)

    def new_match(self, team: int, num_players: int) -> Any:
        self._cameras = _FittedCameras(num_players, self._model)
        return self._team.new_match(team, num_players)

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> Any:
        own, puck = read_karts(player_state, 1), soccer_state["ball"]["location"]
        sightings = self._cameras.look(own, read_karts(opponent_state, 1), np.array([on_ice(puck)]))
        columns = (
            sightings.camera,
            sightings.looking,
            along(own.velocity, own.heading),
            sightings.seen,
            sightings.position,
        )
        self._pixels = []
        for player, position, looking, speed, seen, point in zip(player_state, *(each[0].tolist() for each in columns)):
            camera = camera_at(position, looking, speed)
            player["camera"].update(camera._asdict())
            self._pixels.append(_pixel_of(camera, point, puck[1]) if seen else None)
        return self._team.act(player_state, [self._blank] * len(player_state))
