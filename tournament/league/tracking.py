"""Per-team statistics of one match."""

from __future__ import annotations

import numpy as np

from agents.world import side_sign
from data import rink
from tournament.engine.game import Controls
from tournament.match.loop import Step

ACTIONS = ("throttle", "brake", "left", "right", "drift", "nitro", "fire", "rescue")
_KICK = 1.0  # m/s of change in the puck's velocity that counts as a touch
_REACH = 3.0  # m between centres, at the step nearest the touch
_SHOT_SPEED = 10.0  # m/s
_SHOT_RANGE, _SHOT_WIDTH = 60.0, 3 * rink.GOAL_HALF_WIDTH  # m from the goal line; m wide of its centre
_STUCK_STEPS, _STUCK_METRES = 15, 0.5


class Tracker:
    """An observer of a match."""

    def __init__(self) -> None:
        self._rows: list[list[float]] = []
        self._controls: list[list[Controls]] = []

    def __call__(self, step: Step) -> None:
        row = step.snapshot.score + step.snapshot.puck
        for player in step.snapshot.players:
            row += player[0]
        self._rows.append(row)
        self._controls.append(step.controls)

    def totals(self) -> list[dict[str, float]]:
        """Counts for red and for blue, which add up over matches."""
        if len(self._rows) < 3:
            return [{}, {}]
        table = np.array(self._rows)
        points = table[:, 2::3] + 1j * table[:, 4::3]
        puck, karts = points[:, 0], points[:, 1:]
        goal_steps, scorers = np.nonzero(np.diff(table[:, :2], axis=0))
        in_play = np.ones(len(table), bool)
        for step in goal_steps:
            in_play[step + 1 : step + 2 + rink.PAUSE_STEPS] = False  # and the jump to the slots
        touches, touchers, leaving = _touches(puck, karts, in_play)
        moved = abs(karts[_STUCK_STEPS:] - karts[:-_STUCK_STEPS])
        stuck = (moved < _STUCK_METRES) & in_play[_STUCK_STEPS:, None]
        last_touch = np.searchsorted(touches, goal_steps, "right") - 1
        controls, totals = np.array(self._controls, float), []
        for team in (0, 1):
            sign, ours = side_sign(team), touchers == team
            shots, on_target = _shots(puck[touches[ours]] * sign, leaving[ours] * sign)
            steer, throttle, brake, nitro, drift, rescue, fire = (
                controls[:, team::2].reshape(-1, len(Controls._fields)).T
            )
            used = (throttle > 0, brake * (throttle == 0), steer < 0, steer > 0, drift, nitro, fire, rescue)
            counts = {
                "touches": ours.sum(),
                "shots": shots,
                "on_target": on_target,
                "own_goals": ours[last_touch[(scorers != team) & (last_touch >= 0)]].sum(),
                "play_steps": in_play.sum(),
                "attacking_steps": (in_play & (puck.imag * sign > 2)).sum(),
                "kart_steps": len(steer),
                "stuck_steps": stuck[:, team::2].sum(),
                **{name: flags.sum() for name, flags in zip(ACTIONS, used)},
            }
            totals.append({name: float(count) for name, count in counts.items()})
        return totals


def _touches(puck: np.ndarray, karts: np.ndarray, in_play: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The last step of each touch, the team that made it, and the puck's velocity afterwards."""
    velocity = np.diff(puck) / rink.STEP_SECONDS
    gaps = abs(karts - puck[:, None])[1:-1]
    kicked = (abs(np.diff(velocity)) > _KICK) & (gaps.min(1) < _REACH) & in_play[:-2] & in_play[2:]
    team = np.where(kicked, gaps.argmin(1) % 2, -1)
    last = np.flatnonzero(kicked & (team != np.append(team[1:], -1)))
    return last + 1, team[last], velocity[last + 1]


def _shots(origins: np.ndarray, velocities: np.ndarray) -> tuple[int, int]:
    to_go = rink.GOAL_Z - origins.imag
    crossing = abs(origins.real + velocities.real * to_go / np.maximum(velocities.imag, 1e-6))
    shots = (abs(velocities) > _SHOT_SPEED) & (velocities.imag > 0) & (to_go < _SHOT_RANGE) & (crossing < _SHOT_WIDTH)
    return shots.sum(), (shots & (crossing < rink.GOAL_HALF_WIDTH)).sum()
