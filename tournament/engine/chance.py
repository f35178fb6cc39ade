"""Make frames repeat. The physics is deterministic, but three things that only the pictures use are not.

- The drivers' animations follow the wall clock.
- Particles draw from a generator that runs on from one game to the next.
- Wheels start at angles from the C library's `rand`.

The engine has no call for the first two, so we set two of its variables directly: the clock's speed and the
generator's seed. They lie side by side, and we know them by their first values.
"""

from __future__ import annotations

import ctypes
import struct
import sys
from typing import NamedTuple

from data.support.system.native import c_library, writable_memory_of

_FIRST_SEED = 0x0F0F0F0F
_SEED_BYTES = struct.pack("=i", _FIRST_SEED)
_SPEED_BYTES = struct.pack("=f", 1.0)


class _Addresses(NamedTuple):
    seed: int
    speed: int


class Chance:
    """Make this before the engine draws anything. It stops the animations' clock for good."""

    def __init__(self, engine_file: str) -> None:
        found = _find_variables(engine_file)
        if len(found) == 1:
            self._particle_seed = ctypes.c_int32.from_address(found[0].seed)
            ctypes.c_float.from_address(found[0].speed).value = 0.0
        else:  # writing anywhere else could crash the engine
            self._particle_seed = ctypes.c_int32()
            print("note: on this system, frames can differ slightly from one run to the next", file=sys.stderr)

    def reset(self) -> None:
        """Call this before each game."""
        self._particle_seed.value = _FIRST_SEED
        c_library().srand(1)


def _find_variables(engine_file: str) -> list[_Addresses]:
    found = []
    for start, size in writable_memory_of(engine_file):
        memory = ctypes.string_at(start, size)
        if (offset := memory.find(_SEED_BYTES + _SPEED_BYTES)) >= 0:
            found.append(_Addresses(seed=start + offset, speed=start + offset + len(_SEED_BYTES)))
        if (offset := memory.find(_SPEED_BYTES + _SEED_BYTES)) >= 0:  # compilers differ in the order
            found.append(_Addresses(speed=start + offset, seed=start + offset + len(_SPEED_BYTES)))
    return found
