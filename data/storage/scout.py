"""Try each record of a file in a throw-away process first.

A few bytes of pickle can ask for gigabytes, for years of hashing or for a stack overflow, all inside the C unpickler,
where nothing can interrupt them.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

# For one record. A step with 14 cameras and their masks has 12 MB of arrays and 30 kB of the rest.
_ARRAY_BYTES, _OTHER_BYTES, _SECONDS = 256 * 2**20, 4 * 2**20, 3
LIMITS = f"{_ARRAY_BYTES >> 20} MB of arrays, {_OTHER_BYTES >> 20} MB of other data and a few hundred levels"


class _Scales(pickle.Pickler):
    """Weighs a value with its shared parts written out, as anything that walks it will meet them."""

    def __init__(self, value: Any) -> None:
        self._arrays = self._other = 0
        super().__init__(self, protocol=5)
        self.fast = True
        self.dump(value)

    def write(self, content: Any) -> None:
        self._other += len(content)
        if self._other > _OTHER_BYTES or self._arrays > _ARRAY_BYTES:
            raise MemoryError

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return NotImplemented
        self._arrays += max(value.nbytes, *value.shape, 0)
        return int, ()


def _scout(path: Path, load: Callable[[IO[bytes]], Any], verdicts: int) -> NoReturn:
    try:
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if not 0 <= soft < in_use + 3 * _ARRAY_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (in_use + 3 * _ARRAY_BYTES, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        faulthandler.disable()
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        with path.open("rb") as file:
            while file.peek(1):
                signal.setitimer(signal.ITIMER_PROF, _SECONDS)
                try:
                    value = load(file)
                except MemoryError:
                    break
                except Exception:  # a harmless failure, which the reader will meet too and describe
                    os.write(verdicts, b".")
                    break
                _Scales(value)
                os.write(verdicts, b".")
    finally:
        os._exit(0)


@contextmanager
def scouting(path: Path, load: Callable[[IO[bytes]], Any]) -> Iterator[Callable[[], bool]]:
    """Yield a function that says whether the next record is safe to load."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        os.close(ours)
        _scout(path, load, theirs)
    os.close(theirs)
    try:
        with open(ours, "rb") as verdicts:
            yield lambda: bool(verdicts.read(1))
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
