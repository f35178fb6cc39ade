"""Work on many matches in parts, on several cores. Compiled code and NumPy both let other threads run."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from data.support.system import cores

Result = TypeVar("Result")
# The parts depend on the matches alone, so that the cores cannot change a result.
_SMALLEST_PART, _LARGEST_PART, _USUAL_PARTS = 512, 4096, 4


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, cores() - 1))


def parts_of(matches: int) -> list[slice]:
    count = max(1, min(matches // _SMALLEST_PART, _USUAL_PARTS), matches // _LARGEST_PART)
    return [slice(matches * part // count, matches * (part + 1) // count) for part in range(count)]


def in_parts(work: Callable[[slice], Result], matches: int) -> list[Result]:
    first, *rest = parts_of(matches)
    others = [_pool().submit(work, part) for part in rest]
    return [work(first), *(other.result() for other in others)]
