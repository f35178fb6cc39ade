"""What our child processes have in common."""

from __future__ import annotations

import ctypes
import os
import signal

_PR_SET_PDEATHSIG = 1


class NeedsNewProcess(RuntimeError):
    """The work is sound, but what this process has already done rules it out."""


def cores() -> int:
    return len(os.sched_getaffinity(0))


def die_with_parent(how: signal.Signals = signal.SIGKILL) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    os.setpgid(0, 0)
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(how))


def describe_exit(code: int | None) -> str:
    return (
        f"was killed by {signal.Signals(-code).name}" if code is not None and code < 0 else f"exited with status {code}"
    )
