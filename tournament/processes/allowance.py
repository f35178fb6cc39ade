"""A time limit that a busy machine does not use up."""

from __future__ import annotations

import time
from contextlib import suppress

from data.support import system
from data.support.errors import MachineFault

LOOK_SECONDS = 0.1  # between calls of `is_used_up`
_LONGEST_GAP = 2.0  # s; after a longer one, it is we who were suspended
_PATIENCE, _LEAST_PATIENCE_SECONDS = 20, 60  # how many times its limit a starved process is waited for


class Allowance:
    """Counts the time that a process computes or sleeps, and not the time that it waits for a core or the disk."""

    def __init__(self, pid: int, seconds: float) -> None:
        self._pid, self._seconds = pid, seconds
        self._used = self._waited = 0.0
        self._last_look: tuple[float, float] | None = None  # the time, and the process's CPU time

    def is_used_up(self) -> bool:
        """Raises a MachineFault if the process has been given too little of the machine to tell."""
        import psutil  # most runs never wait long enough to need it

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._pid)
            now, computed = time.monotonic(), sum(process.cpu_times()[:2])
            then, computed_then = self._last_look or (now, computed)
            self._last_look = now, computed
            passed = min(now - then, _LONGEST_GAP)
            self._waited += passed
            self._used += min(passed, computed - computed_then) if system.is_held_up(process) else passed
        if self._used < self._seconds and self._waited > max(_PATIENCE * self._seconds, _LEAST_PATIENCE_SECONDS):
            raise MachineFault(f"the machine is too busy: a process got {self._used:.1f} s of {self._waited:.0f} s")
        return self._used >= self._seconds
