"""Fresh processes in milliseconds: each is a copy of a template process, which has imported some libraries only."""

from __future__ import annotations

import gc
import importlib
import os
import socket
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from data.support.errors import MachineFault
from tournament.processes.channel import Channel
from tournament.processes.launching import child_environment, launch
from tournament.processes.serving import serve

_STDERR = 2
_MOST_DESCRIPTORS = 3  # of one request: the copy's two sockets and its standard error


class _Template:
    def __init__(self, libraries: Sequence[str], python: str | None) -> None:
        self._connection, theirs = socket.socketpair()
        self._channel, self._in_use = Channel(self._connection), threading.Lock()
        with theirs:
            self.process = launch(run_template, [theirs], python)
        self.request(libraries)

    def request(self, message: Any, descriptors: Sequence[int] = ()) -> Any:
        with self._in_use:
            try:
                socket.send_fds(self._connection, [b"."], descriptors)
                self._channel.send(message)
                return self._channel.receive()
            except BaseException as error:
                self.process.kill()  # its next answer would be taken for that of another request
                self.process.wait()
                if isinstance(error, (EOFError, OSError)):
                    raise MachineFault("the process that starts teams has died") from None
                raise


_templates: dict[tuple[Sequence[str], str | None], _Template] = {}


class Copy:
    """A process that runs `serve(*sockets)`. It has the `pid` and `poll` of a `subprocess.Popen`."""

    def __init__(self, libraries: Sequence[str], sockets: Sequence[socket.socket], python: str | None) -> None:
        key = tuple(libraries), python
        if key not in _templates or _templates[key].process.poll() is not None:
            _templates[key] = _Template(*key)
        self._template, self._exit_code = _templates[key], None
        surroundings = os.getcwd(), None if python else child_environment()
        self.pid: int = self._template.request(surroundings, [*(each.fileno() for each in sockets), _STDERR])

    def poll(self) -> int | None:
        if self._exit_code is None:
            self._exit_code = self._template.request(self.pid)
        return self._exit_code


def run_template(connection: socket.socket) -> None:
    """The first request names the libraries. A later one asks for a copy, or for a copy's exit code."""
    channel = Channel(connection)

    def next_request() -> tuple[Any, list[int]]:
        try:
            descriptors = socket.recv_fds(connection, 1, _MOST_DESCRIPTORS)[1]
            return channel.receive(), descriptors
        except (EOFError, ConnectionError):
            os._exit(0)  # the parent has gone, and there is nothing to save

    for library in next_request()[0]:
        with suppress(Exception):  # a team that needs it will meet the same error, and report it
            importlib.import_module(library)
    gc.freeze()  # or every copy would touch, and so duplicate, all of the libraries' memory
    answer = None
    while True:
        with suppress(ConnectionError):
            channel.send(answer)
        request, descriptors = next_request()
        if not descriptors:
            pid, status = os.waitpid(request, os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if pid else None
        elif answer := os.fork():
            for descriptor in descriptors:
                os.close(descriptor)
        else:
            connection.close()
            _become_copy(*request, *descriptors)


def _become_copy(folder: str, environment: dict[str, str] | None, calls: int, lifeline: int, stderr: int) -> NoReturn:
    os.setsid()
    os.chdir(folder)
    os.environ.update(environment or {})
    os.dup2(stderr, sys.stderr.fileno())
    os.close(stderr)
    for descriptor in (calls, lifeline):
        os.set_inheritable(descriptor, False)
    serve(socket.socket(fileno=calls), socket.socket(fileno=lifeline))
