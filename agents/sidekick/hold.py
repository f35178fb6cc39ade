"""Turns a camera's stream of readings into single, deliberate signs."""

from __future__ import annotations

from vision.gestures import Gesture, Reading

HOLD_SECONDS = 0.4  # a hand passes through other signs on its way to the one that is meant
_FEWEST_FRAMES = 3  # however slow the camera is
_RELEASE_SECONDS = 0.4  # without the sign, before it can count again
_LONGEST_GAP_SECONDS = 2.0  # between two frames of one hold


class Hold:
    """A sign counts once it has been read with enough confidence for a moment, and only once until it is lowered."""

    def __init__(self) -> None:
        self.progress = 0.0  # from 0 to 1, for the page
        self._held: Gesture | None = None
        self._since, self._frames, self._last_frame = 0.0, 0, 0.0
        self._wavered = False
        self._given: Gesture | None = None
        self._lowered_since: float | None = None

    def update(self, reading: Reading, seconds: float) -> Gesture | None:
        """Returns the gesture at the frame where it comes to count."""
        self._notice_release(reading, seconds)
        wavers = reading.order is None and reading.gesture is self._held
        is_first_waver, self._wavered = wavers and not self._wavered, wavers
        if is_first_waver:  # one unsure frame of the same sign neither counts nor ends the hold
            return None
        if reading.order is not self._held or seconds - self._last_frame > _LONGEST_GAP_SECONDS:
            self._held, self._since, self._frames = reading.order, seconds, 0
        self._frames, self._last_frame = self._frames + 1, seconds
        if self._held is None or self._held is self._given:
            self.progress = float(self._held is not None)
            return None
        self.progress = min((seconds - self._since) / HOLD_SECONDS, self._frames / _FEWEST_FRAMES, 1.0)
        if self.progress < 1:
            return None
        self._given, self._lowered_since = self._held, None
        return self._given

    def _notice_release(self, reading: Reading, seconds: float) -> None:
        if reading.gesture is self._given:  # a dip in confidence is not a release
            self._lowered_since = None
        elif self._lowered_since is None:
            self._lowered_since = seconds
        elif seconds - self._lowered_since >= _RELEASE_SECONDS:
            self._given = None
