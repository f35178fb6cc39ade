"""Turns a match's steps into recording frames, for a file and for a video."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from data.frames.labels import label_from_mask
from data.recordings import TEAMS, VERSION
from tournament.match.loop import Step

Frame = dict[str, Any]


def frame_of(step: Step, images: bool, labels: bool) -> Frame:
    snapshot, players = step.snapshot, range(len(step.controls))
    is_ai = [step.sides[player % 2].controllers[player // 2].is_engine_ai for player in players]
    frame: Frame = {
        "version": VERSION,
        "soccer_state": snapshot.soccer_state(),
        "actions": [{} if is_ai[player] else step.controls[player]._asdict() for player in players],
    }
    for number, (team, side) in enumerate(zip(TEAMS, step.sides)):
        frame[f"{team}_state"] = states = snapshot.team_state(number)
        frame[f"{team}_name"] = side.name
        frame[f"{team}_is_ai"] = is_ai[number::2]  # the engine does not tell what its AI does, so those actions are {}
        if side.notes is not None:
            frame[f"{team}_notes"] = side.notes
        if images:
            frame[f"{team}_images"] = [step.game.image(player) for player in players[number::2]]
        if labels:
            ball = frame["soccer_state"]["ball"]
            masks = map(step.game.mask, players[number::2])
            frame[f"{team}_labels"] = [label_from_mask(mask, state, ball) for mask, state in zip(masks, states)]
    return frame


def recording_to(write: Callable[[Frame], None], images: bool, labels: bool = False) -> Callable[[Step], None]:
    return lambda step: write(frame_of(step, images, labels))
