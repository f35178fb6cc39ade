"""Cuts a stream of pickles into records, each of which has been measured and is safe to load.

Measuring is slow. But the steps of a recording differ only in their numbers, so most match a layout that has passed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import IO

import numpy as np

from data.storage.scout import Refused, Scout

_LEAST_READ, _MOST_READ = 2**16, 2**24  # bytes at a time
_OPENING_BYTES = 11  # a record's protocol and, from protocol 4 on, its length
_LAYOUTS_FOR_AN_OPENING, _MOST_OPENINGS = 8, 256
_LARGEST_LAYOUT, _LARGEST_STEP = 2**15, 2**24  # bytes without the payloads, and with them
_EITHER_TRUTH = 0xFE  # the instructions for True and False differ in their last bit


class _Layout:
    """The bytes of a record that are not its numbers."""

    def __init__(self, record: bytes, scout: Scout) -> None:
        edges = np.array([0, *(edge for payload in scout.payloads for edge in payload), scout.end])
        starts, lengths = edges[0::2], edges[1::2] - edges[0::2]  # of the stretches between payloads
        self.size = scout.end
        self._places = np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        self._bits = np.full(len(self._places), 0xFF, np.uint8)
        self._bits[self._places.searchsorted(scout.truths)] = _EITHER_TRUTH
        self._expected = self._fixed_part(record)

    def _fixed_part(self, record: bytes | bytearray) -> bytes:
        return (np.frombuffer(record, np.uint8).take(self._places) & self._bits).tobytes()

    def fits(self, record: bytearray) -> bool:
        return self._fixed_part(record) == self._expected


@lru_cache(maxsize=_MOST_OPENINGS)
def _layouts(opening: bytes) -> deque[_Layout]:
    """Those that have passed, from any file."""
    return deque(maxlen=_LAYOUTS_FOR_AN_OPENING)


class Records:
    """`outside_bytes` is the largest array that a record may refer to outside the stream."""

    def __init__(self, stream: IO[bytes], longest: int, outside_bytes: int = 0) -> None:
        self._stream, self._longest, self._outside_bytes = stream, longest, outside_bytes
        self._ahead = bytearray()

    def __iter__(self) -> Iterator[bytes]:
        """Raises Refused, or EOFError if the stream ends within a record."""
        while self._ahead or self._read(1):
            with suppress(EOFError):
                self._reach(_OPENING_BYTES)
            known = deque[_Layout]() if self._outside_bytes else _layouts(bytes(self._ahead[:_OPENING_BYTES]))
            yield self._take_known(known) or self._take_new(known)

    def _read(self, wanted: int) -> bool:
        part = self._stream.read1(min(max(wanted, _LEAST_READ), _MOST_READ))  # type: ignore[attr-defined]
        self._ahead += part
        return bool(part)

    def _reach(self, size: int) -> bytearray:
        if size > self._longest:
            raise Refused(f"it is over {self._longest >> 20} MB long")
        while len(self._ahead) < size:
            if not self._read(size - len(self._ahead)):
                raise EOFError
        return self._ahead

    def _take(self, size: int) -> bytes:
        record = bytes(memoryview(self._ahead)[:size])
        del self._ahead[:size]
        return record

    def _take_known(self, known: deque[_Layout]) -> bytes | None:
        for layout in tuple(known):
            with suppress(EOFError):
                if layout.fits(self._reach(layout.size)):
                    return self._take(layout.size)
        return None

    def _take_new(self, known: deque[_Layout]) -> bytes:
        scout = Scout(self._reach, self._outside_bytes)
        scout.walk()
        record = self._take(scout.end)
        fixed_bytes = scout.end - sum(end - start for start, end in scout.payloads)
        if fixed_bytes <= _LARGEST_LAYOUT and scout.end <= _LARGEST_STEP:
            known.appendleft(_Layout(record, scout))
        return record
