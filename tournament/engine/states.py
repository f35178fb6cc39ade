"""The engine's state as named tuples, which are quick to make and to send, and as the course's dicts."""

from __future__ import annotations

from operator import attrgetter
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


class PlayerState(NamedTuple):
    """One kart and its camera. Vectors are (x, y, z) in metres, with y up."""

    # These have the names that the engine's kart and the course's dict give them.
    location: list[float]
    front: list[float]
    velocity: list[float]
    rotation: list[float]  # a quaternion, (x, y, z, w)
    size: list[float]
    id: int
    player_id: int
    name: str
    jumping: bool
    shield_time: float
    max_steer_angle: float
    wheel_base: float
    distance_down_track: float
    finish_time: float
    finished_laps: int
    lap_time: float
    lives: int
    overall_distance: float
    race_result: bool
    # These lie one level deeper there.
    attachment_type: int
    attachment_time_left: float
    powerup_type: int
    powerup_count: int
    camera_aspect: float
    camera_fov: float
    camera_mode: int
    camera_matrices: bytes  # the view and the projection, as float32

    def as_course_dict(self) -> dict[str, Any]:
        kart: dict[str, Any] = dict(zip(_KART_FIELDS, self))
        kart["attachment"] = {
            "Type": _ATTACHMENTS.copy(),
            "time_left": self.attachment_time_left,
            "type": self.attachment_type,
        }
        kart["powerup"] = {"Type": _POWERUPS.copy(), "num": self.powerup_count, "type": self.powerup_type}
        matrices = np.ndarray((2, 4, 4), np.float32, bytearray(self.camera_matrices))
        camera = {
            "Mode": _CAMERA_MODES.copy(),
            "aspect": self.camera_aspect,
            "fov": self.camera_fov,
            "mode": self.camera_mode,
            "view": matrices[0],
            "projection": matrices[1],
        }
        return {"camera": camera, "kart": kart}


_KART_FIELDS = PlayerState._fields[: PlayerState._fields.index("attachment_type")]
_read_kart = attrgetter(*_KART_FIELDS)


class Fixtures(NamedTuple):
    """What stays the same all match."""

    puck_id: int  # the puck's pixels have this value in a mask
    puck_size: float
    goal_lines: list[list[list[float]]]  # the two posts of the goal that red defends, then blue's


class Snapshot(NamedTuple):
    """One moment of a match. Players alternate red, blue.

    The methods also take plain tuples in place of the named ones, because those are quicker to send to a team.
    """

    players: list[PlayerState]
    puck: list[float]
    score: list[int]
    fixtures: Fixtures

    def team_state(self, team: int) -> list[dict[str, Any]]:
        return [PlayerState._make(player).as_course_dict() for player in self.players[team::2]]

    def soccer_state(self) -> dict[str, Any]:
        fixtures = Fixtures._make(self.fixtures)
        return {
            "ball": {"id": fixtures.puck_id, "location": list(self.puck), "size": fixtures.puck_size},
            "goal_line": [[list(post) for post in line] for line in fixtures.goal_lines],
            "score": list(self.score),
        }


def take_snapshot(world: Any) -> Snapshot:
    soccer = world.soccer
    ball = soccer.ball
    players = [_read_player(player.kart, player.camera) for player in world.players]
    return Snapshot(players, ball.location, soccer.score, Fixtures(ball.id, ball.size, soccer.goal_line))


def _read_player(kart: Any, camera: Any) -> PlayerState:
    attachment, powerup = kart.attachment, kart.powerup
    items = (int(attachment.type), attachment.time_left, int(powerup.type), powerup.num)
    matrices = np.array((camera.view, camera.projection)).tobytes()
    lens = (camera.aspect, camera.fov, int(camera.mode), matrices)
    return PlayerState._make(_read_kart(kart) + items + lens)
