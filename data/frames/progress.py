"""How long work on frames reports its progress. Commands pass `commands.progress`, which draws a bar."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[float], None]
Progress = Callable[[str, float], AbstractContextManager[Advance]]  # from a title and a total


def no_progress(title: str, total: float) -> AbstractContextManager[Advance]:
    return nullcontext(lambda amount: None)
