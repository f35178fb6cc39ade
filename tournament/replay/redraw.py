"""Draw the cameras of a recording that has none.

Playing the actions again would drift from the match at the first collision. So at each step the karts and the puck
are put where the recording has them, and the engine takes a picture.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from data import rink
from data.camera import Camera
from data.frames.labels import check_numbers
from data.recordings import TEAMS
from data.support.errors import MALFORMED, UserError
from tournament.engine.game import MAX_TEAM_SIZE, Controls, Game, Player, default_graphics, kart_names
from tournament.replay.scenes import Scene, images_of, player_states, scene_of

Frame = dict[str, Any]
_SETTLING_STEPS = 12  # for the cameras to come up behind their karts
_UNDER_THE_ICE = -20.0  # m
_LAST_SAFE_Z = rink.GOAL_Z - 0.2  # m; a puck beyond the line would make the engine pause for a goal of its own


def with_cameras(frames: Iterable[Frame], graphics: str | None) -> Iterator[Frame]:
    """Frames that hold every kart's camera already are left as they are."""
    frames = iter(frames)
    first = next(frames)
    states = player_states(first)
    if len(images_of(first)) == len(states):
        yield from chain([first], frames)
        return
    if len(states) > 2 * MAX_TEAM_SIZE:
        raise UserError(f"The engine cannot draw more than {MAX_TEAM_SIZE} karts a team.")
    graphics = graphics or default_graphics()
    available = kart_names(graphics)
    players = [Player(_model(state["kart"], available)) for state in states]
    with Game(players, graphics, masks=False) as game:
        for _ in range(_SETTLING_STEPS):
            _pose(game, first, len(players), draw=False)
        for frame in chain([first], frames):
            _pose(game, frame, len(players), draw=True)
            yield _with_pictures(game, frame)


def _model(kart: dict[str, Any], available: list[str]) -> str:
    """States hold the name that the game shows, such as `Sara the Racer`."""
    name = str(kart.get("name")).lower().replace(" ", "_")
    return name if name in available else "tux"


def _pose(game: Game, frame: Frame, kart_count: int, draw: bool) -> None:
    karts = [state["kart"] for state in player_states(frame)]
    try:
        rotations = [kart["rotation"] for kart in karts]
        check_numbers(rotations, kart_count, 4)
        if not np.allclose(np.linalg.norm(rotations, axis=1), 1, atol=0.01):
            raise ValueError("not a unit quaternion")
    except MALFORMED as error:
        raise UserError(f"The cameras cannot be drawn, because a kart's rotation is unusable: {error!r}") from None
    for player, kart in enumerate(karts):
        game.pose_kart(player, list(map(float, kart["location"])), list(map(float, kart["rotation"])))
    _place_puck(game, scene_of(frame), float(frame["soccer_state"]["ball"]["location"][1]))
    game.step([Controls()] * kart_count, draw)


def _place_puck(game: Game, scene: Scene, height: float) -> None:
    point = complex(scene.puck.real, np.clip(scene.puck.imag, -_LAST_SAFE_Z, _LAST_SAFE_Z))
    game.place_puck(point, height=_UNDER_THE_ICE if scene.puck_hidden else height)


def _with_pictures(game: Game, frame: Frame) -> Frame:
    drawn, scene, snapshot = dict(frame), scene_of(frame), game.snapshot()
    for side, team in enumerate(TEAMS):
        if len(images_of(frame).keys() & range(side, len(scene.karts), 2)) == len(scene.karts) // 2:
            continue  # this team's own pictures are better
        drawn[f"{team}_images"] = [game.image(player) for player in range(side, len(scene.karts), 2)]
        if (notes := scene.notes[side]) and any(notes.detections):
            views = zip(notes.detections, frame[f"{team}_state"], snapshot.team_state(side))
            moved = [pixel and _moved_detection(pixel, then, now) for pixel, then, now in views]
            drawn[f"{team}_notes"] = {**frame[f"{team}_notes"], "detections": moved}
    return drawn


def _moved_detection(pixel: list[float], then: dict[str, Any], now: dict[str, Any]) -> list[float] | None:
    """A camera falls back as its kart speeds up, and ours stand still. The mark stays on the same spot of the ice."""
    try:
        recorded, ours = Camera.from_state(then["camera"]), Camera.from_state(now["camera"])
        ray = recorded.ray(np.array(pixel, float))
        reach = (rink.PUCK_REST_Y - recorded.position[1]) / min(ray[1], -1e-3)  # above the horizon is very far
        moved, depth = ours.project(recorded.position + reach * ray)
    except MALFORMED:
        return None
    return moved.tolist() if depth > 0 else None
