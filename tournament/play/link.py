"""The two-way post between the match, which runs in the main thread, and the server's thread."""

from __future__ import annotations

import json
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from tournament.play.messages import ForMatch

_MOST_NOTICES = 5


class Link:
    """A page that falls behind gets only the newest message of each type, so the match never waits for it."""

    def __init__(self) -> None:
        self.inbox: SimpleQueue[ForMatch] = SimpleQueue()
        self.on_post: Callable[[], object] = lambda: None
        self._lock = threading.Lock()
        self._newest: dict[str, str] = {}
        self._unsent: set[str] = set()
        self._notices: deque[str] = deque(maxlen=_MOST_NOTICES)

    def post(self, kind: str, **fields: Any) -> None:
        with self._lock:
            self._newest[kind] = json.dumps({"type": kind, **fields})
            self._unsent.add(kind)
        self.on_post()

    def notify(self, text: str) -> None:
        with self._lock:
            self._notices.append(json.dumps({"type": "notice", "text": text}))
        self.on_post()

    def take(self, everything: bool = False) -> list[str]:
        """What the page has not been sent. A page that has just opened needs `everything`."""
        with self._lock:
            messages = [text for kind, text in self._newest.items() if everything or kind in self._unsent]
            messages += self._notices
            self._unsent.clear()
            self._notices.clear()
        return messages
