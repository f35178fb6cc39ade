"""One Kalman filter a team over the puck's position and velocity, batched so that training runs the same code."""

from __future__ import annotations

import numpy as np

from agents.sight.motion import predict
from agents.sight.search import Search
from agents.sight.sightings import Sightings, in_view
from agents.world import Karts, Puck, along, to_local, unit
from data import rink
from data.rink import STEP_SECONDS

_TOP_SPEED = 40.0  # m/s; no hit sends it faster
_SURPRISE = 11.0  # squared standard deviations beyond which a sighting means a hit, or is false
_MISSES_TO_LOSE, _STEPS_TO_LOSE = 4, 60
_STEPS_TO_FORGET = 8  # after which a surprising sighting starts the estimate afresh
_VIEW_SHARE, _VIEW_METRES = 0.85, 45  # of a camera's view in which not seeing the puck counts as a miss
_MOST_SPREAD, _MOST_UNSEEN_STEPS = 30, 100  # that the driver is told of
_SAME_PLACE = 2.0  # m, between two stray sightings
_NOWHERE = 1e3  # m
# Variances of x, z and their rates, in m² and m²/s².
_AT_KICKOFF, _UNKNOWN = np.diag([1.0, 1.0, 0.1, 0.1])[..., None], np.diag([1e4, 1e4, 100.0, 100.0])[..., None]
_SLIDING_VARIANCE, _UNSEEN_VARIANCE = 0.4, 2.0  # m²/s², added at each step; an unseen puck may have been hit


class Belief:
    def __init__(self, matches: int) -> None:
        self._position, self._velocity, self._last_seen_at, self._stray = np.zeros((4, matches), complex)
        self._covariance = np.zeros((4, 4, matches))  # x, z and their rates
        self._unseen, self._misses = np.zeros((2, matches))
        self._search = Search(matches)
        self.reset(slice(None))

    def reset(self, matches: np.ndarray | slice, position: np.ndarray | complex = 0) -> None:
        """At a kick-off the puck is at rest near the centre."""
        self._position[matches] = self._last_seen_at[matches] = position
        self._velocity[matches] = self._unseen[matches] = self._misses[matches] = 0
        self._stray[matches] = _NOWHERE
        self._search.reset(matches)
        self._covariance[:, :, matches] = _AT_KICKOFF

    def update(self, karts: Karts, sightings: Sightings) -> Puck:
        self.predict(karts)
        return self.correct(sightings)

    def expected(self) -> Puck:
        """The estimate as it stands. Its position is not yet replaced by a place to search."""
        spread = np.minimum(np.sqrt(self._covariance[0, 0] + self._covariance[1, 1]), _MOST_SPREAD)
        unseen = np.minimum(self._unseen, _MOST_UNSEEN_STEPS)
        return Puck(self._position, self._velocity, spread, unseen, self._is_lost())

    def correct(self, sightings: Sightings) -> Puck:
        accepted = np.zeros(self._position.shape, bool)
        rows, most_seen = np.arange(len(accepted)), sightings.seen.sum(1).max()
        # The sharpest camera goes first, and then judges the others.
        for camera in np.where(sightings.seen, sightings.range_spread, np.inf).argsort(1).T[:most_seen]:
            accepted |= self._absorb(Sightings(*(field[rows, camera] for field in sightings)), accepted)
        self._velocity *= np.minimum(1, _TOP_SPEED / (abs(self._velocity) + 1e-9))
        self._unseen = np.where(accepted, 0, self._unseen + 1)
        self._last_seen_at = np.where(accepted, self._position, self._last_seen_at)
        if not accepted.all():  # `_absorb` has cleared the misses of the others
            from_cameras = to_local(self._position[:, None] - sightings.camera, sightings.looking)
            self._misses += ~accepted & in_view(from_cameras, _VIEW_SHARE, _VIEW_METRES).any(1)
        puck = self.expected()
        position = np.where(puck.lost, self._search.next_cell(sightings, puck.lost, puck.position), puck.position)
        return puck._replace(position=position, velocity=puck.velocity * ~puck.lost)

    def _is_lost(self) -> np.ndarray:
        return (self._misses >= _MISSES_TO_LOSE) | (self._unseen >= _STEPS_TO_LOSE)

    def predict(self, karts: Karts) -> None:
        self._position, self._velocity, doubt = predict(self._position, self._velocity, karts)
        covariance = self._covariance
        covariance[:2] += STEP_SECONDS * covariance[2:]
        covariance[:, :2] += STEP_SECONDS * covariance[:, 2:]
        self._add_doubt(_SLIDING_VARIANCE + doubt**2 + _UNSEEN_VARIANCE * (self._unseen > 0), STEP_SECONDS)

    def _add_doubt(self, variance: np.ndarray, seconds: np.ndarray | float) -> None:
        """Allow for a change of velocity with that variance, in any direction, at any time in the last `seconds`."""
        for axis in (0, 1):
            self._covariance[axis, axis] += variance * seconds**2 / 3
            self._covariance[axis, axis + 2] += variance * seconds / 2
            self._covariance[axis + 2, axis] += variance * seconds / 2
            self._covariance[axis + 2, axis + 2] += variance

    def _variance_along(self, axis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The state's covariance with the position along `axis`, and that position's variance."""
        shared = self._covariance[0] * axis.real + self._covariance[1] * axis.imag
        return shared, shared[0] * axis.real + shared[1] * axis.imag

    def _absorb(self, sighting: Sightings, already_seen: np.ndarray) -> np.ndarray:
        """Correct the estimate by one camera's sighting, where it can be believed. Returns where that was."""
        line = unit(sighting.position - sighting.camera)
        axes = ((line, sighting.range_spread**2), (1j * line, sighting.side_spread**2))
        miss = sighting.position - self._position
        surprise = np.add(*(along(miss, axis) ** 2 / (self._variance_along(axis)[1] + noise) for axis, noise in axes))
        slack = 3 * sighting.range_spread + 1  # m by which a true sighting may be off
        on_rink = sighting.seen & (rink.nearest_wall(sighting.position)[0] > -slack)
        accepted, calm = on_rink, surprise < _SURPRISE
        if (on_rink & (~calm | self._is_lost())).any():  # which is rare, so a single match saves the time
            accepted = self._judge(sighting.position, on_rink, calm, slack, already_seen)
        for axis, noise in axes:
            shared, variance = self._variance_along(axis)
            gain = shared * (accepted / (variance + noise))
            step = gain * along(sighting.position - self._position, axis)
            self._position = self._position + step[0] + 1j * step[1]
            self._velocity = self._velocity + step[2] + 1j * step[3]
            self._covariance -= gain[:, None] * shared
        self._misses[accepted] = self._unseen[accepted] = 0
        return accepted

    def _judge(
        self, seen_at: np.ndarray, on_rink: np.ndarray, calm: np.ndarray, slack: np.ndarray, already_seen: np.ndarray
    ) -> np.ndarray:
        """Which sightings to believe. For a surprising one, the estimate is loosened as for a hit, or begun afresh."""
        seconds = (self._unseen + 1) * STEP_SECONDS
        reachable = abs(seen_at - self._last_seen_at) < _TOP_SPEED * seconds + slack
        # A stray that is seen twice in one place, while the expected puck is not, is the puck after all.
        confirmed = (abs(seen_at - self._stray) < _SAME_PLACE + slack) & (self._unseen > 0)
        accepted = on_rink & (calm | ((reachable | confirmed) & ~already_seen))
        self._stray = np.where(on_rink & ~accepted, seen_at, self._stray)
        afresh = accepted & (self._is_lost() | (~calm & (~reachable | (self._unseen > _STEPS_TO_FORGET))))
        self._covariance[:, :, afresh] = _UNKNOWN
        self._velocity[afresh] = 0
        hit_speed = np.minimum(2 * abs(seen_at - self._position) / seconds, _TOP_SPEED)
        self._add_doubt((accepted & ~calm & ~afresh) * hit_speed**2, seconds)
        return accepted


class TeamBelief:
    """The belief of one team in one match."""

    def __init__(self, sign: int) -> None:
        self._belief, self._drop = Belief(1), rink.PUCK_DROP * sign
        self._has_begun = False

    def predict(self, own: Karts, restarted: bool) -> Puck:
        """Move on by a step. Returns where the cameras should now find the puck."""
        if restarted and self._has_begun:  # a match begins with the puck near the centre, not where it drops
            self._belief.reset(slice(None), self._drop)
        self._has_begun = True
        self._belief.predict(own)
        return self._belief.expected()

    def correct(self, sightings: Sightings) -> Puck:
        return self._belief.correct(sightings)
