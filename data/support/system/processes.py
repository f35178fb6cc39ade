"""Starting, signalling and ending processes."""

from __future__ import annotations

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from data.support.system.platform import IS_WINDOWS


class NeedsNewProcess(RuntimeError):
    """The work is sound, but what this process has already done rules it out."""


def start_with_sockets(command: Sequence[str], sockets: Sequence[socket.socket], **options: Any) -> subprocess.Popen:
    """Start a process that Ctrl-C does not reach, at the head of a family of its own. See `inherited_sockets`."""
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, stdin=subprocess.PIPE, creationflags=flags, **options)
        tickets = [each.share(process.pid).hex() for each in sockets]
    else:
        numbers = [each.fileno() for each in sockets]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, pass_fds=numbers, **options)
        tickets = [str(number) for number in numbers]
    assert process.stdin is not None
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(" ".join(tickets).encode())
    return process


def inherited_sockets() -> list[socket.socket]:
    """In a process begun by `start_with_sockets`, those sockets. Its standard input is empty afterwards."""
    tickets = sys.stdin.read().split()
    if sys.platform == "win32":
        sockets = [socket.fromshare(bytes.fromhex(ticket)) for ticket in tickets]
    else:
        sockets = [socket.socket(fileno=int(ticket)) for ticket in tickets]
    for each in sockets:
        each.set_inheritable(False)
    return sockets


def leave_terminal() -> None:
    """Leave Ctrl-C to the parent, which decides how this process ends."""
    if IS_WINDOWS:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setpgid(0, 0)


def on_stop_signals(handle: Callable[[], None]) -> None:
    """Call `handle` in the main thread, once, when this process is told to end or its terminal closes."""
    calls = [handle]
    for number in (signal.SIGTERM, getattr(signal, "SIGBREAK" if IS_WINDOWS else "SIGHUP")):
        if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(number, lambda *_: calls.pop()() if calls else None)


def interrupt_main_thread() -> None:
    """From another thread, set off the handler of `on_stop_signals`."""
    if IS_WINDOWS:
        signal.raise_signal(signal.SIGTERM)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)  # which also wakes it from a sleep


def kill_family(leader: int) -> None:
    """Kill the head of a family, if it is still there, and whatever it has started."""
    if not IS_WINDOWS:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second if all are dead
            os.killpg(leader, signal.SIGKILL)
        return
    import psutil

    for process in psutil.process_iter(["ppid"]):
        if process.info["ppid"] == leader:
            kill_family(process.pid)
    with suppress(psutil.Error):
        psutil.Process(leader).kill()


def stop_own_family() -> None:
    """At the head of a family, end all its other members."""
    if IS_WINDOWS:
        import psutil

        for process in psutil.Process().children():
            kill_family(process.pid)
    else:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(os.getpid(), signal.SIGTERM)


def was_killed_outright(code: int | None) -> bool:
    """That is how a system that has run out of memory ends a process."""
    return not IS_WINDOWS and code == -signal.SIGKILL


def describe_exit(code: int | None) -> str:
    if code is None:
        return "stopped answering"
    return f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
