"""An object that lives in a child process and is called over a socket, with a time limit."""

from __future__ import annotations

import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from data.support import system
from data.support.errors import MachineFault
from tournament.match.result import Forfeit, Status
from tournament.processes.allowance import LOOK_SECONDS, Allowance
from tournament.processes.channel import Channel
from tournament.processes.launching import launch
from tournament.processes.serving import MACHINE_FAULT, OK, REPORT, SECONDS_TO_FINISH, serve
from tournament.processes.templates import Copy

_SECONDS_TO_UNWIND = 3.0  # for a call that was interrupted
_POLL_SECONDS = 0.002


def too_slow(method: str, seconds: float) -> Forfeit:
    return Forfeit(Status.TIMED_OUT, f"{method} did not return within {seconds:g} s")


class Child:
    """Makes `module.name()` in a new process. Each `ask` must be followed by one `answer`.

    With `preloaded`, and where the system allows, the process is a copy of one that has imported those libraries.
    `python` is another environment's interpreter. What the object passes to `serving.report` arrives in `reports`.
    """

    def __init__(
        self,
        module: str,
        name: str,
        quiet: bool = False,
        preloaded: Sequence[str] | None = None,
        python: str | None = None,
    ) -> None:
        self.reports: list[Any] = []
        self._is_busy = False
        try:
            (self._calls, their_calls), (self._lifeline, their_lifeline) = socket.socketpair(), socket.socketpair()
            with their_calls, their_lifeline:
                theirs = their_calls, their_lifeline
                is_copy = preloaded is not None and system.CAN_FORK
                self._process = Copy(preloaded or (), theirs, python) if is_copy else launch(serve, theirs, python)
        except OSError as error:
            raise MachineFault(f"a process could not be started: {error}") from None
        self._calls.settimeout(LOOK_SECONDS)
        self._channel = Channel(self._calls, self._check_on_it)
        with suppress(ConnectionError):
            self._channel.send((module, name, quiet))

    def ask(self, method: str, arguments: tuple[Any, ...], seconds: float) -> None:
        self._method, self._seconds, self._is_busy = method, seconds, True
        self._allowance: Allowance | None = None
        try:
            self._channel.send((method, arguments))
        except (ConnectionError, EOFError):  # `answer` finds out what became of it
            return

    def answer(self) -> Any:
        """Raises a Forfeit if the object failed, and a MachineFault if the machine did."""
        try:
            word, value = self._channel.receive()
            while word == REPORT:
                self.reports.append(value)
                word, value = self._channel.receive()
        except (EOFError, ConnectionError):
            self._explain_silence()
        self._is_busy = False
        if word == OK:
            return value
        raise MachineFault(value) if word == MACHINE_FAULT else Forfeit(Status(word), value)

    def _check_on_it(self) -> None:
        if self._process.poll() is not None:  # its own children may be holding the socket open
            raise EOFError
        self._allowance = self._allowance or Allowance(self._process.pid, self._seconds)
        if self._allowance.is_used_up():
            raise too_slow(self._method, self._seconds)

    def _explain_silence(self) -> NoReturn:
        code = self._wait(_SECONDS_TO_UNWIND)
        ending = f"its process {system.describe_exit(code)} during {self._method}"
        if system.was_killed_outright(code):
            raise MachineFault(f"{ending}, as happens when the machine runs out of memory")
        raise Forfeit(Status.CRASHED, ending)

    def _wait(self, seconds: float) -> int | None:
        """Its exit code, or None if it is still running after that much of its own time."""
        allowance, next_look = Allowance(self._process.pid, seconds), time.monotonic() + LOOK_SECONDS
        while (code := self._process.poll()) is None:
            time.sleep(_POLL_SECONDS)
            if time.monotonic() > next_look:
                next_look += LOOK_SECONDS
                if allowance.is_used_up():
                    break
        return code

    def close(self) -> None:
        """It gets time to finish writing and to run its `atexit`. Then whatever is left of it is killed."""
        if self._lifeline.fileno() < 0:
            return
        with self._calls, self._lifeline, suppress(MachineFault):
            try:
                with suppress(OSError):
                    if self._is_busy:
                        self._lifeline.send(b"!")
                    self._calls.shutdown(socket.SHUT_RDWR)
                self._wait(_SECONDS_TO_UNWIND if self._is_busy else SECONDS_TO_FINISH)
            finally:
                system.kill_family(self._process.pid)
            self._wait(_SECONDS_TO_UNWIND)
