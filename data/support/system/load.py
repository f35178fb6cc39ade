"""How much of the machine a process can have, and how much it is getting."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any

from data.support.system.platform import IS_LINUX

_SCHEDULER_FIGURES = "/proc/thread-self/schedstat"  # ns on a core, ns in the queue for one, and turns
_SATURATED_PERCENT = 90


def cores() -> int:
    return len(os.sched_getaffinity(0)) if IS_LINUX else os.cpu_count() or 1


def own_clock() -> Callable[[], float]:
    """A clock in seconds for the calling thread. On Linux it stands still while the thread waits for a core."""
    if not (IS_LINUX and os.path.exists(_SCHEDULER_FIGURES)):
        return time.perf_counter
    figures = os.open(_SCHEDULER_FIGURES, os.O_RDONLY)

    def queued_ns() -> int:
        return int(os.pread(figures, 100, 0).split()[1])

    def read() -> float:
        while True:
            queued, now = queued_ns(), time.perf_counter()
            if queued_ns() == queued:  # or the thread lost its core between the two readings
                return now - queued / 1e9

    return read


def is_held_up(process: Any) -> bool:
    """Whether a `psutil.Process` may be waiting for the machine, as opposed to sleeping by its own choice."""
    import psutil

    if IS_LINUX:
        return process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)
    return psutil.cpu_percent() > _SATURATED_PERCENT  # these systems call a sleeping process running too
