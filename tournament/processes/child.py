"""An object that lives in a child process and is called over a socket, with a time limit."""

from __future__ import annotations

import contextlib
import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
import traceback
from typing import Any

from data.support.system import describe_exit, die_with_parent
from tournament.match.result import Forfeit, Status

_STDERR = 2
_OUR_FRAMES = (__file__, os.path.join(os.path.dirname(os.path.dirname(__file__)), "entrants", "host.py"), "<frozen")


class Child:
    """Makes `module.name()` in a new process. Each `ask` must be followed by one `answer`."""

    def __init__(self, module: str, name: str, quiet: bool = False) -> None:
        self._channel, theirs = socket.socketpair()
        self._replies = self._channel.makefile("rb")
        paths = [os.path.abspath(path) for path in sys.path]
        call = f"serve({theirs.fileno()}, {module!r}, {name!r})"
        start = f"import sys; sys.path[:] = {paths!r}; from {__name__} import serve; {call}"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-c", start],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL if quiet else _STDERR,  # standard output carries results only
                pass_fds=[theirs.fileno()],
                env={"OMP_NUM_THREADS": "1", **os.environ},  # the other team and the engine need cores too
            )

    def ask(self, method: str, arguments: tuple[Any, ...], seconds: float) -> None:
        self._asked, self._deadline = (method, seconds), time.monotonic() + seconds
        self._channel.settimeout(seconds)
        with contextlib.suppress(OSError):  # `answer` finds out what became of it
            self._channel.sendall(pickle.dumps((method, arguments), pickle.HIGHEST_PROTOCOL))

    def answer(self) -> Any:
        self._channel.settimeout(max(self._deadline - time.monotonic(), 0.001))
        try:
            status, value = pickle.load(self._replies)
        except TimeoutError:
            status, value = Status.TIMED_OUT, "{} did not return within {:g} s".format(*self._asked)
        except (EOFError, OSError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            status, value = (
                Status.CRASHED,
                f"its process {describe_exit(self._process.returncode)} during {self._asked[0]}",
            )
        if status != Status.OK:
            raise Forfeit(status, value)
        return value

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # whatever it has started, too
        self._process.kill()
        self._process.wait()
        self._replies.close()
        self._channel.close()


def _own_traceback(error: BaseException) -> str:
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(_OUR_FRAMES)]
    return "".join(summary.format()).rstrip()


def _reply(target: object, method: str, arguments: tuple[Any, ...]) -> tuple[Status, Any]:
    try:
        return Status.OK, getattr(target, method)(*arguments)
    except Forfeit as failure:
        return failure.status, str(failure)
    except BaseException as error:  # sys.exit() included
        return Status.CRASHED, _own_traceback(error)


def serve(descriptor: int, module: str, name: str) -> None:
    die_with_parent()
    os.set_inheritable(descriptor, False)
    channel, target = socket.socket(fileno=descriptor), getattr(importlib.import_module(module), name)()
    requests = channel.makefile("rb")
    with contextlib.suppress(ConnectionError, EOFError):  # the parent has gone
        while True:
            channel.sendall(pickle.dumps(_reply(target, *pickle.load(requests))))
