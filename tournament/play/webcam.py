"""Passes the page's webcam frames to the process that reads them, and its answers to the page and the sidekick."""

from __future__ import annotations

import threading
import time
from queue import Full, Queue

from agents.sidekick.hold import Hold
from data.support.errors import MachineFault, UserError
from tournament.match.result import Forfeit
from tournament.play.link import Link
from tournament.play.messages import Answer, ForHands, Signal
from tournament.processes.child import Child

_MOST_WAITING = 8  # a page sends a frame only once the last one is answered
_LONGEST_SECONDS = 180.0  # the first answer may have to fetch the hand models


class Webcam:
    """The reader has a process of its own, so that it can neither slow the match's thread nor bring it down."""

    def __init__(self, link: Link) -> None:
        self._link, self._hold = link, Hold()
        self._waiting: Queue[ForHands] = Queue(_MOST_WAITING)
        self._child: Child | None = None
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, message: ForHands) -> None:
        try:
            self._waiting.put_nowait(message)
        except Full:
            raise UserError("The webcam's frames come faster than they can be read, so one was dropped.") from None

    def close(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            child.close()

    def _work(self) -> None:
        while True:
            answer = self._ask(self._waiting.get())
            if answer.notice:
                self._link.notify(answer.notice)
            if answer.reading and (gesture := self._hold.update(answer.reading, time.monotonic())):
                self._link.inbox.put(Signal(gesture))
            self._link.post("hands", **answer._asdict(), hold=self._hold.progress)

    def _ask(self, message: ForHands) -> Answer:
        try:
            child = self._child = self._child or Child("tournament.play.hands", "Hands")
            child.ask("answer", (message,), _LONGEST_SECONDS)
            return Answer(*child.answer())
        except (Forfeit, MachineFault, OSError, ValueError) as error:
            self.close()
            cause = str(error).strip().rpartition("\n")[2]
            return Answer(notice=f"The gesture reader failed ({cause}). The keys still give orders.", failed=True)
