"""Start a new Python that runs one of our functions."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from data.support import system

PROJECT_ROOT = Path(__file__).parents[2]
_STDERR = 2
_PROGRAM = """
import sys
{set_path}
sys.path.insert(0, {root!r})
from data.support.system import inherited_sockets
from {module} import {function}
del sys.path[0]
{function}(*inherited_sockets())
"""


def child_environment() -> dict[str, str]:
    # One thread, because the other team and the engine need cores too. One hash seed, so that sets keep their order.
    return {"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0", **os.environ}


def launch(
    function: Callable[..., None], sockets: Sequence[socket.socket], python: str | None = None
) -> subprocess.Popen:
    """The new process calls `function(*sockets)`. It has our libraries, or those of the interpreter `python`."""
    environment = child_environment()
    if python is None:
        set_path = f"sys.path[:] = {[os.path.abspath(path) for path in sys.path]!r}"
    else:
        set_path = "sys.path[:] = filter(None, sys.path)"
        for ours in ("PYTHONPATH", "PYTHONHOME"):
            environment.pop(ours, None)
    names = {"root": str(PROJECT_ROOT), "module": function.__module__, "function": function.__name__}
    command = [python or sys.executable, "-u", "-c", _PROGRAM.format(set_path=set_path, **names)]
    return system.start_with_sockets(command, sockets, stdout=_STDERR, env=environment)
