"""The match's handle on a team in another process."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from data.errors import UserError
from tournament.processes import describe_exit
from tournament.teams.sources import Source

LOAD_SECONDS = 60.0
_STDERR = 2


class Forfeit(Exception):
    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class RemoteTeam:
    """The process starts on first use and is kept from match to match. After a forfeit the next match gets a new one."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.agent_type: str | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._owned = contextlib.ExitStack()
        self._folder: Path | None = None

    def __enter__(self) -> RemoteTeam:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def unpack(self) -> None:
        """Raises a UserError for a folder or zip that holds no agent."""
        if self._folder is None and self.source.kind in ("folder", "zip"):
            self._folder = self.source.package(Path(self._owned.enter_context(TemporaryDirectory(prefix="stk-hockey-"))))

    def begin_loading(self) -> None:
        if self._process is not None:
            return
        try:
            self.unpack()
        except UserError as error:
            self.close()
            raise Forfeit("crashed", str(error)) from None
        self._channel, theirs = socket.socketpair()
        self._replies = self._owned.enter_context(self._owned.enter_context(self._channel).makefile("rb"))
        paths = [os.path.abspath(path) for path in sys.path]
        start = f"import sys; sys.path[:] = {paths!r}; from tournament.teams.host import serve; serve({theirs.fileno()})"
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-u", "-c", start],
                stdin=subprocess.DEVNULL,
                stdout=_STDERR,  # standard output carries results only
                pass_fds=[theirs.fileno()],
                env={"OMP_NUM_THREADS": "1", **os.environ},  # the other team and the engine need cores too
            )
        self.ask("load", (self.source, self._folder), LOAD_SECONDS)

    def finish_loading(self) -> str:
        if self.agent_type is None:
            self.agent_type = self.answer()
        return self.agent_type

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
            status, value = "timed_out", "{} did not return within {:g} s".format(*self._asked)
        except (EOFError, OSError, pickle.UnpicklingError):
            status, value = "crashed", f"its process {describe_exit(self._stop(grace_seconds=1))} during {self._asked[0]}"
        if status != "ok":
            self.close()
            raise Forfeit(status, value)
        return value

    def _stop(self, grace_seconds: float = 0) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(grace_seconds)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # whatever it has started, too
        process.kill()
        return process.wait()

    def close(self) -> None:
        self._stop()
        self._owned.close()
        self.agent_type = self._folder = None
