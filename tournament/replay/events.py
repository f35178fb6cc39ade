"""What happened in a clip: goals, touches, shots and stuck spells. Steps count from the clip's first row."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agents.world import side_sign
from data import rink
from tournament.replay.clips import Clip

_KICK = 1.0  # m/s of change in the puck's velocity that counts as a touch
_REACH = 3.0  # m between centres, at the step nearest the touch
_SHOT_SPEED = 10.0  # m/s
_SHOT_RANGE = 60.0  # m from the goal line
_SHOT_WIDTH = 3 * rink.GOAL_HALF_WIDTH  # m wide of the goal's centre
_STUCK_STEPS, _STUCK_METRES = 15, 0.5  # a stuck kart is this near to where it was that many steps before
_SHORTEST_SPELL = 5  # stuck steps in a row; a kart that only crosses its own path has fewer
_LEAST_EFFORT = 1 / 3  # the share of a spell with throttle or brake; a kart that waits on purpose is not stuck


class Touch(NamedTuple):
    """The last step of an unbroken contact between one team and the puck."""

    step: int
    player: int  # its team is player % 2
    position: complex  # the puck's
    velocity: complex  # the puck's, afterwards


class Shot(NamedTuple):
    """A touch that sends the puck fast towards the other team's goal, or not far wide of it."""

    step: int
    player: int
    position: complex
    velocity: complex
    on_target: bool
    scored: bool  # it was the last touch before its team's goal


class Goal(NamedTuple):
    step: int  # the first at which the score shows it
    team: int  # the one that it counts for
    player: int | None  # who last touched the puck, if that was seen
    position: complex  # where the puck was last seen

    @property
    def is_own_goal(self) -> bool:
        return self.player is not None and self.player % 2 != self.team


class StuckSpell(NamedTuple):
    player: int
    start: int  # when it stopped moving
    end: int  # the first step after the spell


class Events(NamedTuple):
    goals: list[Goal]
    touches: list[Touch]
    shots: list[Shot]
    stuck_spells: list[StuckSpell]
    in_play: np.ndarray  # (steps,); False from a goal until the karts are back in their slots
    is_stuck: np.ndarray  # (steps, karts); True once a kart has stayed put for 1.5 s


def find_events(clip: Clip) -> Events:
    goal_steps, teams = np.nonzero(np.diff(clip.score, axis=0, prepend=clip.score[:1]) > 0)
    in_play = ~clip.puck_hidden
    for start in goal_steps:
        in_play[start : start + rink.PAUSE_STEPS + 1] = False  # one more, for the jump to the slots
    touches = _touches(clip, in_play)
    goals, scoring_steps, kickoff = [], set(), 0
    for step, team in zip(goal_steps.tolist(), teams.tolist()):
        last = next((touch for touch in reversed(touches) if kickoff <= touch.step < step), None)
        goals.append(Goal(step, team, last.player if last else None, complex(clip.puck[step - 1])))
        if last and last.player % 2 == team:
            scoring_steps.add(last.step)
        kickoff = step
    shots = [shot for touch in touches if (shot := _shot(touch, scored=touch.step in scoring_steps))]
    is_stuck = np.zeros(clip.positions.shape, bool)
    moved = abs(clip.positions[_STUCK_STEPS:] - clip.positions[:-_STUCK_STEPS])
    is_stuck[_STUCK_STEPS:] = (moved < _STUCK_METRES) & in_play[_STUCK_STEPS:, None]
    return Events(goals, touches, shots, _spells(clip, is_stuck, in_play), in_play, is_stuck)


def _touches(clip: Clip, in_play: np.ndarray) -> list[Touch]:
    velocity = np.diff(clip.puck) / rink.STEP_SECONDS
    gaps = abs(clip.positions - clip.puck[:, None])[1:-1]  # a change of velocity needs a step on either side
    kicked = (abs(np.diff(velocity)) > _KICK) & (gaps.min(1) < _REACH) & in_play[:-2] & in_play[2:]
    nearest = gaps.argmin(1)
    team = np.where(kicked, nearest % 2, -1)
    ends = np.flatnonzero(kicked & (team != np.append(team[1:], -1))).tolist()
    return [Touch(row + 1, int(nearest[row]), complex(clip.puck[row + 1]), complex(velocity[row + 1])) for row in ends]


def _shot(touch: Touch, scored: bool) -> Shot | None:
    sign = side_sign(touch.player % 2)
    origin, velocity = touch.position * sign, touch.velocity * sign  # now towards +z, for either team
    to_go = rink.GOAL_Z - origin.imag
    if abs(velocity) <= _SHOT_SPEED or velocity.imag <= 0 or to_go >= _SHOT_RANGE:
        return None
    wide = abs(origin.real + velocity.real * to_go / velocity.imag)
    return Shot(*touch, wide < rink.GOAL_HALF_WIDTH, scored) if wide < _SHOT_WIDTH else None


def _spells(clip: Clip, is_stuck: np.ndarray, in_play: np.ndarray) -> list[StuckSpell]:
    drives = (clip.control("acceleration") > 0) | (clip.control("brake") > 0) | ~np.array(clip.controls_known)
    spells: list[StuckSpell] = []
    for player, flags in enumerate(is_stuck.T):
        for first, end in np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist():
            start = first - int(in_play[first - _STUCK_STEPS : first].sum())  # but not back into a goal's pause
            if end - first < _SHORTEST_SPELL or drives[start:end, player].mean() < _LEAST_EFFORT:
                continue
            if spells and spells[-1].player == player and start <= spells[-1].end:
                start = spells.pop().start
            spells.append(StuckSpell(player, start, end))
    return sorted(spells, key=lambda spell: spell.start)
