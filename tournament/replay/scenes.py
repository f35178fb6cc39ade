"""What a replay shows of one step, taken from a recording's frame or from a match as it is played."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from agents.world import on_ice
from data.recordings import TEAMS
from data.rink import PUCK_HIDDEN_Y
from data.support.errors import MALFORMED, UserError
from tournament.engine.game import Controls
from tournament.match.loop import Step
from tournament.replay.notes import Notes, read_notes

SIDES = ("red", "blue")
TEAM_COLOURS = ("#d62f2f", "#1f5fd6")


class Kart(NamedTuple):
    position: complex
    heading: complex
    controls: Controls | None  # the engine does not tell us what its own AI does


class Scene(NamedTuple):
    names: tuple[str, str]
    score: tuple[int, int]
    puck: complex
    puck_hidden: bool
    karts: list[Kart]  # in the order of the players: red, blue, red, blue
    notes: tuple[Notes | None, Notes | None]


def kart_label(player: int) -> str:
    return f"{SIDES[player % 2]} {player // 2 + 1}"


def scene_of_step(step: Step) -> Scene:
    red, blue = step.sides
    karts = []
    for player, (state, controls) in enumerate(zip(step.snapshot.players, step.controls)):
        is_engine_ai = step.sides[player % 2].controllers[player // 2].is_engine_ai
        karts.append(_kart(state.location, state.front, None if is_engine_ai else controls))
    return _scene((red.name, blue.name), step.snapshot.score, step.snapshot.puck, karts, (red.notes, blue.notes))


def player_states(frame: dict[str, Any]) -> list[dict[str, Any]]:
    red, blue = (frame[f"{team}_state"] for team in TEAMS)
    if len(red) != len(blue):
        raise UserError(f"A replay needs teams of one size, and this match has {len(red)} karts against {len(blue)}.")
    return [state for pair in zip(red, blue) for state in pair]


def scene_of(frame: dict[str, Any]) -> Scene:
    states = [state["kart"] for state in player_states(frame)]
    karts = [_kart(kart["location"], kart["front"], _controls(frame, player)) for player, kart in enumerate(states)]
    red_name, blue_name = (str(frame.get(f"{team}_name", side))[:200] for team, side in zip(TEAMS, SIDES))
    soccer, notes = frame["soccer_state"], [frame.get(f"{team}_notes") for team in TEAMS]
    return _scene((red_name, blue_name), soccer["score"], soccer["ball"]["location"], karts, notes)


def images_of(frame: dict[str, Any]) -> dict[int, np.ndarray]:
    """The cameras that a frame holds, by player."""
    found = {}
    for side, team in enumerate(TEAMS):
        images = frame.get(f"{team}_images")
        for row, image in zip(range(len(frame[f"{team}_state"])), () if images is None else images):
            found[2 * row + side] = image
    return found


def _scene(
    names: tuple[str, str], score: Sequence[int], puck: Sequence[float], karts: list[Kart], notes: Sequence[Any]
) -> Scene:
    red, blue = (None if given is None else read_notes(given, len(karts) // 2) for given in notes)
    hidden = bool(puck[1] > PUCK_HIDDEN_Y)
    return Scene(names, (int(score[0]), int(score[1])), on_ice(puck), hidden, karts, (red, blue))


def _kart(location: Sequence[float], front: Sequence[float], controls: Controls | None) -> Kart:
    position = on_ice(location)
    ahead = on_ice(front) - position
    return Kart(position, ahead / abs(ahead) if ahead else 1j, controls)


def _controls(frame: dict[str, Any], player: int) -> Controls | None:
    """The course stores actions as agents returned them, and an empty one for the engine's AI."""
    try:
        action = frame["actions"][player]
        steer, acceleration, *buttons = (float(np.asarray(action.get(key) or 0).item()) for key in Controls._fields)
    except MALFORMED:
        return None
    if not action or not math.isfinite(steer + acceleration):
        return None
    return Controls(steer, acceleration, *map(bool, buttons))
