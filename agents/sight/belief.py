"""One Kalman filter a team over the puck's position and velocity, batched so that training runs the same code."""

from __future__ import annotations

import numpy as np

from agents.sight.sightings import Sightings, in_view
from agents.world import Karts, Puck, unit
from data import rink

_DT = rink.STEP_SECONDS
_WALL_BOUNCE, _WALL_GRIP = 0.47, 0.22  # shares of the closing speed
_TOP_SPEED = 40.0  # m/s; no hit sends it faster
_TOUCH = 1.55  # m between the centres of a kart and a puck that it touches
_SURPRISE = 11.0  # squared standard deviations beyond which a sighting means a hit, or is false
_MISSES_TO_LOSE, _STEPS_TO_LOSE = 4, 60
_CELLS = rink.inside((np.linspace(-37, 37, 5)[:, None] + 1j * np.linspace(-55, 55, 7)).ravel(), 5).astype(np.complex64)


class Belief:
    def __init__(self, matches: int) -> None:
        self._position, self._velocity, self._last_seen_at, self._stray = np.zeros((4, matches), complex)
        self._covariance = np.zeros((4, 4, matches))  # x, z and their rates
        self._unseen, self._misses = np.zeros((2, matches))
        self._cell_age = np.zeros((matches, len(_CELLS)), np.float32)  # steps since a camera covered each
        self.reset(slice(None))

    def reset(self, matches: np.ndarray | slice, position: np.ndarray | complex = 0) -> None:
        """At a kick-off the puck is at rest near the centre."""
        self._position[matches] = self._last_seen_at[matches] = position
        self._velocity[matches] = self._unseen[matches] = self._misses[matches] = 0
        self._stray[matches], self._cell_age[matches] = 1e3, 50
        self._covariance[:, :, matches] = np.diag([1.0, 1.0, 0.1, 0.1])[..., None]

    def update(self, karts: Karts, sightings: Sightings) -> Puck:
        self._predict(karts)
        accepted = np.zeros(self._position.shape, bool)
        rows = np.arange(len(accepted))
        # The sharpest camera goes first, and then judges the others.
        for camera in np.where(sightings.seen, sightings.range_spread, np.inf).argsort(1).T:
            accepted |= self._absorb(Sightings(*(field[rows, camera] for field in sightings)), accepted)
        self._velocity *= np.minimum(1, _TOP_SPEED / (abs(self._velocity) + 1e-9))
        self._unseen = np.where(accepted, 0, self._unseen + 1)
        self._last_seen_at = np.where(accepted, self._position, self._last_seen_at)
        expected = in_view((self._position[:, None] - sightings.camera) * sightings.looking.conj(), 0.85, 45).any(1)
        self._misses = np.where(accepted, 0, self._misses + expected)
        lost = self._is_lost()
        spread = np.minimum(np.sqrt(self._covariance[0, 0] + self._covariance[1, 1]), 30)
        position = np.where(lost, self._next_cell(sightings, lost), self._position)
        return Puck(position, self._velocity * ~lost, spread, np.minimum(self._unseen, 100), lost)

    def _is_lost(self) -> np.ndarray:
        return (self._misses >= _MISSES_TO_LOSE) | (self._unseen >= _STEPS_TO_LOSE)

    def _predict(self, karts: Karts) -> None:
        velocity = self._velocity * np.maximum(0, 1 - rink.PUCK_FRICTION * _DT / (abs(self._velocity) + 1e-9))
        position = self._position + (velocity + self._velocity) * (_DT / 2)
        gap, normal = rink.nearest_wall(position)
        local = velocity * normal.conj()
        in_goal_mouth = (abs(position.real) < rink.GOAL_HALF_WIDTH) & (gap > -1)
        depth = np.where(in_goal_mouth, 0, np.maximum(rink.PUCK_RADIUS - gap, 0))
        closing = np.maximum(local.real, 0) * (depth > 0) * (1 + _WALL_BOUNCE)
        rub = np.sign(local.imag) * np.minimum(abs(local.imag) / 3, _WALL_GRIP * closing)
        velocity -= (closing + 1j * rub) * normal
        position -= depth * normal * (1 + _WALL_BOUNCE * (closing > 0))
        jolt = 0.15 * closing  # m/s of doubt
        for kart, motion in zip(karts.position.T, karts.velocity.T):  # our own hits, which are often out of sight
            midway = unit(position - kart - (velocity - motion) * (_DT / 2))
            touching = abs(position - kart) < _TOUCH
            closing = np.maximum(((motion - velocity) * midway.conj()).real, 0) * touching
            velocity += 1.15 * closing * midway
            position = np.where(touching, kart + _TOUCH * midway, position)
            jolt += 0.6 * closing + 1.0 * (abs(position - kart) < 2 * _TOUCH)
        self._position, self._velocity = position, velocity
        covariance = self._covariance
        covariance[:2] += _DT * covariance[2:]
        covariance[:, :2] += _DT * covariance[:, 2:]
        self._add_doubt(0.4 + jolt**2 + 2.0 * (self._unseen > 0), _DT)

    def _add_doubt(self, variance: np.ndarray, seconds: np.ndarray | float) -> None:
        """Allow for a change of velocity with that variance, in any direction, at any time in the last `seconds`."""
        for axis in (0, 1):
            self._covariance[axis, axis] += variance * seconds**2 / 3
            self._covariance[axis, axis + 2] += variance * seconds / 2
            self._covariance[axis + 2, axis] += variance * seconds / 2
            self._covariance[axis + 2, axis + 2] += variance

    def _along(self, axis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state's covariance with the position along `axis`, and that position's variance."""
        shared = self._covariance[0] * axis.real + self._covariance[1] * axis.imag
        return shared, shared[0] * axis.real + shared[1] * axis.imag

    def _absorb(self, sighting: Sightings, already_seen: np.ndarray) -> np.ndarray:
        line = unit(sighting.position - sighting.camera)
        axes = ((line, sighting.range_spread**2), (1j * line, sighting.side_spread**2))
        miss = sighting.position - self._position
        surprise = sum((miss * axis.conj()).real ** 2 / (self._along(axis)[1] + noise) for axis, noise in axes)
        slack = 3 * sighting.range_spread + 1
        on_rink = sighting.seen & (rink.nearest_wall(sighting.position)[0] > -slack)
        seconds = (self._unseen + 1) * _DT
        reachable = abs(sighting.position - self._last_seen_at) < _TOP_SPEED * seconds + slack
        # A stray that is seen twice in one place, while the expected puck is not, is the puck after all.
        confirmed = (abs(sighting.position - self._stray) < 2 + slack) & (self._unseen > 0)
        calm = surprise < _SURPRISE
        accepted = on_rink & (calm | ((reachable | confirmed) & ~already_seen))
        self._stray = np.where(on_rink & ~accepted, sighting.position, self._stray)
        afresh = accepted & (self._is_lost() | (~calm & (~reachable | (self._unseen > 8))))
        self._covariance[:, :, afresh] = np.diag([1e4, 1e4, 100.0, 100.0])[..., None]
        self._velocity[afresh] = 0
        self._add_doubt((accepted & ~calm & ~afresh) * np.minimum(2 * abs(miss) / seconds, _TOP_SPEED) ** 2, seconds)
        for axis, noise in axes:
            shared, variance = self._along(axis)
            gain = shared * (accepted / (variance + noise))
            step = gain * ((sighting.position - self._position) * axis.conj()).real
            self._position = self._position + step[0] + 1j * step[1]
            self._velocity = self._velocity + step[2] + 1j * step[3]
            self._covariance -= gain[:, None] * shared
        self._misses[accepted] = self._unseen[accepted] = 0
        return accepted

    def _next_cell(self, sightings: Sightings, lost: np.ndarray) -> np.ndarray:
        """For lost pucks, the cell that has gone unseen longest, favouring those near where the puck should be."""
        cells = np.zeros(lost.shape, complex)
        self._cell_age[~lost] = 50
        if lost.any():
            local = (_CELLS - sightings.camera[lost, :, None]) * sightings.looking[lost, :, None].conj()
            age = self._cell_age[lost] = (self._cell_age[lost] + 1) * ~in_view(local, 0.9, 50).any(1)
            cells[lost] = _CELLS[(age - 0.5 * abs(_CELLS - self._position[lost, None])).argmax(1)]
        return cells


class TeamBelief:
    """The belief of one team in one match."""

    def __init__(self, sign: int) -> None:
        self._belief, self._drop = Belief(1), rink.PUCK_DROP * sign
        self._has_begun = False

    def update(self, own: Karts, restarted: bool, sightings: Sightings) -> Puck:
        if restarted and self._has_begun:  # a match begins with the puck near the centre, not where it drops
            self._belief.reset(slice(None), self._drop)
        self._has_begun = True
        return self._belief.update(own, sightings)
