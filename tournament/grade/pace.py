"""Say how long grading will take, from the speed of its first steps on this machine."""

from __future__ import annotations

import time
from collections.abc import Callable

_WARM_UP_STEPS = 2  # in which shaders are compiled
_TIMED_STEPS = 10
_LONG_SECONDS = 20 * 60


def spoken(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 2:
        return "a minute or two"
    return f"{minutes} minutes" if minutes < 120 else f"{seconds / 3600:.1f} hours"


class Pace:
    """Call `tick` after each step. Matches without frames take a second or two each, so nothing is said of them."""

    def __init__(
        self, name: str, most_steps: int, graphics: str | None, is_quick: bool, tell: Callable[[str], None]
    ) -> None:
        self._name, self._most_steps, self._graphics = name, most_steps, graphics
        self._is_quick, self._tell = is_quick, tell
        self._steps = 0

    def tick(self, _: float) -> None:
        self._steps += 1
        if self._steps == _WARM_UP_STEPS:
            self._started = time.monotonic()
        elif self._steps == _WARM_UP_STEPS + _TIMED_STEPS and self._graphics:
            self._tell(self._forecast((time.monotonic() - self._started) / _TIMED_STEPS))

    def _forecast(self, step_seconds: float) -> str:
        seconds = step_seconds * self._most_steps
        sentences = [
            f"{self._name}: a step in {self._graphics} takes {step_seconds:.2f} s here,",
            f"so this will take up to {spoken(seconds)}. Matches that reach three goals end sooner.",
        ]
        if seconds > _LONG_SECONDS and not self._is_quick:
            sentences.append("--quick gives an estimate in minutes.")
        return " ".join(sentences)
