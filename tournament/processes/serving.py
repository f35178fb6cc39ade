"""What runs in a `Child`'s process: it answers calls until it is told to end, and then ends as any program does."""

from __future__ import annotations

import atexit
import errno
import importlib
import os
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from data.support import system
from tournament.match.result import Forfeit, Status
from tournament.processes.channel import Channel
from tournament.processes.ending import finish

# A message to the parent is one of these words, or a Status's, with a value.
OK, REPORT, MACHINE_FAULT = Status.OK.value, "report", "machine fault"
SECONDS_TO_FINISH = 10.0
_OUR_FRAMES = (os.path.dirname(os.path.dirname(__file__)) + os.sep, "<frozen")
_STDOUT, _STDERR = 1, 2

_channel: Channel
_sending = threading.RLock()


class _Stopped(BaseException):
    """Unwinds the call that is under way. As with Ctrl-C, `except Exception` does not catch it."""


def report(value: Any) -> None:
    """Tell the parent at once, so that it knows even if this process never answers."""
    _send(REPORT, value)


def _send(word: str, value: Any) -> None:
    with _sending:
        try:
            _channel.send((word, value))
        except OSError:  # if the parent has gone, the next wait for a call finds out
            return


def _describe(error: BaseException) -> str:
    """Its traceback without our own frames, then any `advice` that was attached to it."""
    summary = traceback.TracebackException.from_exception(error)
    link: Any = summary
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(_OUR_FRAMES)]
        link = link.__cause__ or link.__context__
    return "".join([*summary.format(), getattr(error, "advice", "")]).rstrip()


def _failure(error: BaseException) -> tuple[str, str]:
    if isinstance(error, Forfeit):
        return error.status.value, str(error)
    cause: BaseException | None = error
    while cause is not None:
        has_leaked_files = getattr(cause, "errno", None) == errno.EMFILE  # that limit is each process's own
        if system.is_out_of_resources(cause) and not has_leaked_files:
            return MACHINE_FAULT, f"the machine ran short: {cause}"
        cause = cause.__context__
    return Status.CRASHED.value, _describe(error)


def _answer_calls(module: str, name: str) -> None:
    target = None
    while True:
        method, arguments = _channel.receive()
        try:
            if target is None:  # made here, so that a failure to import it is an answer too
                target = getattr(importlib.import_module(module), name)()
            answer = OK, getattr(target, method)(*arguments)
        except _Stopped:
            raise
        except BaseException as error:  # sys.exit() included
            answer = _failure(error)
        _send(*answer)


def _watch(lifeline: socket.socket, orphaned: threading.Event) -> None:
    """The parent sends a byte to interrupt a call. The line closes if the parent is killed."""
    with suppress(OSError):
        while lifeline.recv(1):
            system.interrupt_main_thread()
    orphaned.set()
    system.interrupt_main_thread()
    time.sleep(SECONDS_TO_FINISH)
    system.kill_family(os.getpid())


def serve(calls: socket.socket, lifeline: socket.socket) -> NoReturn:
    global _channel
    _channel, inherited_modules = Channel(calls), set(sys.modules)
    orphaned, is_finishing = threading.Event(), False

    def stop() -> None:
        if not is_finishing:
            raise _Stopped

    system.on_stop_signals(stop)
    atexit.register(lambda: system.stop_own_family() if orphaned.is_set() else None)  # the first registered runs last
    threading.Thread(target=_watch, args=(lifeline, orphaned), daemon=True).start()
    try:
        with suppress(EOFError, ConnectionError):
            module, name, quiet = _channel.receive()
            if quiet:
                os.dup2(os.open(os.devnull, os.O_WRONLY), _STDERR)
            os.dup2(_STDERR, _STDOUT)  # standard output carries results only
            _answer_calls(module, name)
        is_finishing = True
    except _Stopped:
        _send(MACHINE_FAULT, "its process was told to end from outside")
    finish(inherited_modules)
