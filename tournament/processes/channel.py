"""Messages between two processes, over a socket."""

from __future__ import annotations

import pickle
import socket
import struct
from collections.abc import Callable
from typing import Any

_LENGTH = struct.Struct("!Q")
_PROTOCOL = 4  # the other end may be an older Python
_FIRST_READ_BYTES = 16384


class Channel:
    """If the socket has a time-out, `when_slow` is called at each one. It may raise, or return to go on waiting."""

    def __init__(self, connection: socket.socket, when_slow: Callable[[], None] = lambda: None) -> None:
        self._connection, self._when_slow = connection, when_slow
        self._received = bytearray()

    def send(self, message: Any) -> None:
        content = pickle.dumps(message, _PROTOCOL)
        unsent = memoryview(_LENGTH.pack(len(content)) + content)
        while unsent:
            try:
                unsent = unsent[self._connection.send(unsent) :]
            except TimeoutError:
                self._when_slow()

    def receive(self) -> Any:
        """Raises EOFError if the other end has closed."""
        self._wait_for(_LENGTH.size)
        end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
        self._wait_for(end)
        message = pickle.loads(self._received[_LENGTH.size : end])
        del self._received[:end]
        return message

    def _wait_for(self, size: int) -> None:
        while (missing := size - len(self._received)) > 0:
            try:
                part = self._connection.recv(max(missing, _FIRST_READ_BYTES))
            except TimeoutError:
                self._when_slow()
                continue
            if not part:
                raise EOFError
            self._received += part
