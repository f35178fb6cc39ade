"""When the next step is due, so that a match runs in real time and still answers a key quickly."""

from __future__ import annotations

from data.rink import STEP_SECONDS

# A key that is pressed just after a step would wait a whole step. It brings the next one forward instead, and the
# following steps come a little late until the time is paid back.
_SHORTEST_STEP, _LONGEST_STEP = 0.05, 0.11  # s
_MOST_AHEAD = 0.2  # s
_MOST_BEHIND = 0.3  # s; time that is lost beyond this, on a slow machine, is not made up in a rush


class Pace:
    def __init__(self, now: float) -> None:
        self._due = self._last_start = now

    def next_start(self, has_news: bool) -> float:
        """`has_news` is whether the person's controls have changed since the last step."""
        earliest = self._last_start + _SHORTEST_STEP
        usual = max(min(self._due, self._last_start + _LONGEST_STEP), self._due - _MOST_AHEAD, earliest)
        return max(self._due - _MOST_AHEAD, earliest) if has_news else usual

    def started(self, now: float) -> None:
        self._due, self._last_start = max(self._due, now - _MOST_BEHIND) + STEP_SECONDS, now
