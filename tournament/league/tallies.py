"""Counts what each team did in a match."""

from __future__ import annotations

import numpy as np

from agents.world import side_sign
from tournament.league.records import Tally
from tournament.replay.clips import Clip
from tournament.replay.events import Events, find_events

_CENTRE_ZONE = 2.0  # m on either side of the centre line; a puck that waits for the kick-off is in neither half


def _actions(clip: Clip, side: int) -> dict[str, int] | None:
    if not all(clip.controls_known[side::2]):
        return None
    throttle, steer = clip.control("acceleration"), clip.control("steer")
    used = {
        "throttle": throttle > 0,
        "brake": (clip.control("brake") > 0) & (throttle == 0),  # any throttle overrides the brake
        "left": steer < 0,
        "right": steer > 0,
        **{button: clip.control(button) for button in ("drift", "nitro", "fire", "rescue")},
    }
    return {action: int(np.count_nonzero(flags[:, side::2])) for action, flags in used.items()}


def _tally(clip: Clip, events: Events, side: int) -> Tally:
    shots = [shot for shot in events.shots if shot.player % 2 == side]
    is_attacking = events.in_play & (clip.puck.imag * side_sign(side) > _CENTRE_ZONE)
    return Tally(
        touches=sum(touch.player % 2 == side for touch in events.touches),
        shots=len(shots),
        on_target=sum(shot.on_target for shot in shots),
        own_goals=sum(goal.is_own_goal and goal.team != side for goal in events.goals),
        play_steps=int(events.in_play.sum()),
        attacking_steps=int(is_attacking.sum()),
        kart_steps=clip.positions[:, side::2].size,
        stuck_steps=int(events.is_stuck[:, side::2].sum()),
        actions=_actions(clip, side),
    )


def tallies_of(clip: Clip | None) -> tuple[Tally, Tally]:
    """Red's and blue's. A match that never began has no clip."""
    if clip is None:
        return Tally(), Tally()
    events = find_events(clip)
    return _tally(clip, events, 0), _tally(clip, events, 1)
