"""One moment of a match, and the course's dicts that describe it.

Reading the engine's objects field by field is slow. So we keep the bytes that they pickle themselves as, which are
quick to get and to send to a team, and unpack them on demand. The layouts are those of PySuperTuxKart 1.1.2.
"""

from __future__ import annotations

from struct import Struct
from typing import Any, NamedTuple

import numpy as np

_ENUM = {"name": None, "value": None}  # the course's converter leaves these in every table of constants
_CAMERA_MODES = {"CLOSEUP": 1, "FALLING": 4, "LEADER_MODE": 3, "NORMAL": 0, "REVERSE": 2, **_ENUM}
_ATTACHMENTS = {"ANVIL": 1, "BOMB": 2, "BUBBLEGUM_SHIELD": 6, "NOTHING": 9, "PARACHUTE": 0, "SWATTER": 3, **_ENUM}
_POWERUPS = {
    "NOTHING": 0,
    "BUBBLEGUM": 1,
    "CAKE": 2,
    "BOWLING": 3,
    "ZIPPER": 4,
    "PLUNGER": 5,
    "SWITCH": 6,
    "SWATTER": 7,
    "RUBBERBALL": 8,
    "PARACHUTE": 9,
    "ANVIL": 10,
    **_ENUM,
}
_KART_START = Struct("<iiI")  # its id, its player's id, and the length of its name, which follows
_KART_VECTORS = Struct("<3f4f3f3f3f")
_KART_END = Struct("<f??i6fBfBii")
_CAMERA_START = Struct("<iff")  # the view and the projection follow, as float32
_SOCCER = Struct("<2ii3ff12f")


class PlayerState(NamedTuple):
    """Where a kart is. Vectors are (x, y, z) in metres, with y up."""

    location: list[float]
    front: list[float]
    velocity: list[float]


class Snapshot(NamedTuple):
    """Players alternate red, blue. Every call makes new dicts and lists, so a team may change those that it gets."""

    packed_karts: list[bytes]
    packed_cameras: list[bytes]
    packed_soccer: bytes

    @property
    def players(self) -> list[PlayerState]:
        karts = map(_unpack_kart, self.packed_karts)
        return [PlayerState(kart["location"], kart["front"], kart["velocity"]) for kart in karts]

    @property
    def puck(self) -> list[float]:
        return self.soccer_state()["ball"]["location"]

    @property
    def score(self) -> list[int]:
        return list(_SOCCER.unpack(self.packed_soccer)[:2])

    def team_state(self, team: int) -> list[dict[str, Any]]:
        return [
            {"camera": _unpack_camera(self.packed_cameras[player]), "kart": _unpack_kart(self.packed_karts[player])}
            for player in range(team, len(self.packed_karts), 2)
        ]

    def soccer_state(self) -> dict[str, Any]:
        red_goals, blue_goals, puck_id, x, y, z, size, *posts = _SOCCER.unpack(self.packed_soccer)
        return {
            "ball": {"id": puck_id, "location": [x, y, z], "size": size},  # its pixels in a mask have that id
            "goal_line": [[posts[0:3], posts[3:6]], [posts[6:9], posts[9:12]]],  # the goal that red defends is first
            "score": [red_goals, blue_goals],
        }


class World:
    """The engine's state. It updates its objects in place, so they are looked up only once."""

    def __init__(self, state: Any) -> None:
        state.update()
        self._update, self._pack_soccer = state.update, state.soccer.__getstate__
        self._kart_packers = [player.kart.__getstate__ for player in state.players]
        self._camera_packers = [player.camera.__getstate__ for player in state.players]

    def snapshot(self) -> Snapshot:
        self._update()
        karts, cameras = [pack()[0] for pack in self._kart_packers], [pack()[0] for pack in self._camera_packers]
        return Snapshot(karts, cameras, self._pack_soccer()[0])


def _unpack_kart(packed: bytes) -> dict[str, Any]:
    kart_id, player_id, name_length = _KART_START.unpack_from(packed)
    name_end = _KART_START.size + name_length
    vectors = [*_KART_VECTORS.unpack_from(packed, name_end)]
    (
        shield_time,
        race_result,
        jumping,
        finished_laps,
        lap_time,
        finish_time,
        overall_distance,
        distance_down_track,
        max_steer_angle,
        wheel_base,
        attachment,
        attachment_time_left,
        powerup,
        powerup_count,
        lives,
    ) = _KART_END.unpack_from(packed, name_end + _KART_VECTORS.size)
    return {
        "attachment": {"Type": _ATTACHMENTS.copy(), "time_left": attachment_time_left, "type": attachment},
        "distance_down_track": distance_down_track,
        "finish_time": finish_time,
        "finished_laps": finished_laps,
        "front": vectors[7:10],
        "id": kart_id,
        "jumping": jumping,
        "lap_time": lap_time,
        "lives": lives,
        "location": vectors[0:3],
        "max_steer_angle": max_steer_angle,
        "name": packed[_KART_START.size : name_end].decode(),
        "overall_distance": overall_distance,
        "player_id": player_id,
        "powerup": {"Type": _POWERUPS.copy(), "num": powerup_count, "type": powerup},
        "race_result": race_result,
        "rotation": vectors[3:7],  # a quaternion, (x, y, z, w)
        "shield_time": shield_time,
        "size": vectors[13:16],
        "velocity": vectors[10:13],
        "wheel_base": wheel_base,
    }


def _unpack_camera(packed: bytes) -> dict[str, Any]:
    mode, aspect, fov = _CAMERA_START.unpack_from(packed)
    matrices = np.ndarray((2, 4, 4), np.float32, bytearray(packed), _CAMERA_START.size)
    return {
        "Mode": _CAMERA_MODES.copy(),
        "aspect": aspect,
        "fov": fov,
        "mode": mode,
        "projection": matrices[1],
        "view": matrices[0],
    }
