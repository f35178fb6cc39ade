"""The engine's state as compact tuples, which are quick to send, and as the course's dicts."""

from __future__ import annotations

from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

_KART_FIELDS = [
    "location",
    "front",
    "velocity",
    "rotation",
    "size",
    "id",
    "player_id",
    "name",
    "jumping",
    "shield_time",
    "max_steer_angle",
    "wheel_base",
    "distance_down_track",
    "finish_time",
    "finished_laps",
    "lap_time",
    "lives",
    "overall_distance",
    "race_result",
]
_read_kart = attrgetter(*_KART_FIELDS)
_ENUM = {"name": None, "value": None}  # the course's converter leaves these in every table of constants
_CAMERA_MODES = {"CLOSEUP": 1, "FALLING": 4, "LEADER_MODE": 3, "NORMAL": 0, "REVERSE": 2, **_ENUM}
_ATTACHMENTS = {"ANVIL": 1, "BOMB": 2, "BUBBLEGUM_SHIELD": 6, "NOTHING": 9, "PARACHUTE": 0, "SWATTER": 3, **_ENUM}
_POWERUP_NAMES = [
    "NOTHING",
    "BUBBLEGUM",
    "CAKE",
    "BOWLING",
    "ZIPPER",
    "PLUNGER",
    "SWITCH",
    "SWATTER",
    "RUBBERBALL",
    "PARACHUTE",
    "ANVIL",
]
_POWERUPS = {name: number for number, name in enumerate(_POWERUP_NAMES)} | _ENUM


class Snapshot(NamedTuple):
    """One moment of a match. Players alternate red, blue; each begins with its location, front and velocity."""

    players: list[tuple[Any, ...]]
    puck: list[float]
    score: list[int]
    fixtures: tuple[int, float, list[Any]]  # the puck's id and size, and the goal lines

    def team_state(self, team: int) -> list[dict[str, Any]]:
        return [_player_dict(player) for player in self.players[team::2]]

    def soccer_state(self) -> dict[str, Any]:
        puck_id, size, goal_lines = self.fixtures
        return {
            "ball": {"id": puck_id, "location": list(self.puck), "size": size},
            "goal_line": [[list(post) for post in line] for line in goal_lines],
            "score": list(self.score),
        }


def take_snapshot(world: Any) -> Snapshot:
    soccer = world.soccer
    ball = soccer.ball
    players = [_pack_player(player.kart, player.camera) for player in world.players]
    return Snapshot(players, ball.location, soccer.score, (ball.id, ball.size, soccer.goal_line))


def _pack_player(kart: Any, camera: Any) -> tuple[Any, ...]:
    attachment, powerup = kart.attachment, kart.powerup
    items = (int(attachment.type), attachment.time_left, int(powerup.type), powerup.num)
    matrices = np.array((camera.view, camera.projection)).tobytes()
    return (*_read_kart(kart), items, (camera.aspect, camera.fov, int(camera.mode), matrices))


def _player_dict(player: tuple[Any, ...]) -> dict[str, Any]:
    attachment, time_left, powerup, count = player[-2]
    aspect, fov, mode, matrices = player[-1]
    both = np.ndarray((2, 4, 4), np.float32, bytearray(matrices))
    kart = dict(zip(_KART_FIELDS, player))
    kart["attachment"] = {"Type": _ATTACHMENTS.copy(), "time_left": time_left, "type": attachment}
    kart["powerup"] = {"Type": _POWERUPS.copy(), "num": count, "type": powerup}
    camera = {"Mode": _CAMERA_MODES.copy(), "aspect": aspect, "fov": fov, "mode": mode}
    return {"camera": {**camera, "view": both[0], "projection": both[1]}, "kart": kart}
