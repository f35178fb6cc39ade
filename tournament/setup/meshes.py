"""Give the rink's solid models the triangles that the course's have, in the same order.

SuperTuxKart 1.4 holds the same rink, exported again by a program that splits each quad another way. The physics
library searches for a contact point from a triangle's first corner. Under a flat puck every point is as good as any
other, so that order decides where friction acts, how much the puck spins, and where it stops.
"""

from __future__ import annotations

import io
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

_HEADER_BYTES = 28  # a signature, a version, flags and a bounding box
_FLAGS_AT = 3
_HAS_NORMALS, _HAS_COLOURS, _HAS_TANGENTS = 1, 2, 4
_WHITE = 128  # a vertex colour that is stored in one byte, not four
_POSITION = struct.Struct("<3f")
_PACKED_BYTES = 4  # a normal, a colour, a tangent or a pair of texture coordinates is packed
_WALL_TOP_Y = 23.46287  # m above the invisible wall's own origin


@dataclass
class Part:
    """The part of a model that has one material."""

    material: int
    positions: np.ndarray  # a row of (x, y, z) for each vertex
    looks: list[bytes]  # the rest of each vertex, as it is stored
    triangles: np.ndarray  # rows of three vertex numbers


@dataclass
class Model:
    """A static model in the game's SPM format."""

    header: bytes
    parts: list[Part]

    @classmethod
    def read(cls, path: Path) -> Model:
        stored = path.read_bytes()
        file = io.BytesIO(stored)
        flags = file.read(_HEADER_BYTES)[_FLAGS_AT]
        textures = [sum(bool(file.read(_number(file, "B"))) for _ in range(2)) for _ in range(_number(file, "H"))]
        _number(file, "H")  # the number of sectors, which is one
        count = _number(file, "H")
        return cls(stored[: file.tell()], [_read_part(file, flags, textures) for _ in range(count)])

    def write(self, path: Path) -> None:
        pieces = [self.header]
        for part in self.parts:
            pieces.append(struct.pack("<IIH", len(part.looks), part.triangles.size, part.material))
            pieces += [_POSITION.pack(*position) + look for position, look in zip(part.positions, part.looks)]
            pieces.append(part.triangles.tobytes())
        path.write_bytes(b"".join(pieces))


def _number(file: io.BytesIO, code: str) -> int:
    return struct.unpack(f"<{code}", file.read(struct.calcsize(f"<{code}")))[0]


def _read_part(file: io.BytesIO, flags: int, textures: list[int]) -> Part:
    vertices, corners, material = _number(file, "I"), _number(file, "I"), _number(file, "H")
    positions, looks = [], []
    for _ in range(vertices):
        positions.append(_POSITION.unpack(file.read(_POSITION.size)))
        look = file.read(_PACKED_BYTES * bool(flags & _HAS_NORMALS))
        if flags & _HAS_COLOURS:
            look += file.read(1)
            look += file.read(0 if look[-1] == _WHITE else _PACKED_BYTES - 1)
        if textures[material]:
            look += file.read(_PACKED_BYTES * (textures[material] + bool(flags & _HAS_TANGENTS)))
        looks.append(look)
    corner = np.dtype("<u2" if vertices > 255 else "u1")
    triangles = np.frombuffer(file.read(corners * corner.itemsize), corner).reshape(-1, 3).copy()
    return Part(material, np.array(positions), looks, triangles)


def restore_rink(track: Path, wall: Path) -> None:
    """The course's own models come out as they went in."""
    models = {path: Model.read(path) for path in (track, wall)}
    _lower_and_uncover(models[wall].parts[0])
    for path, model in models.items():
        for part in model.parts:
            _split_quads_the_old_way(part.triangles)
        model.write(path)


def _split_quads_the_old_way(triangles: np.ndarray) -> None:
    """Every quad that is split as abc, acd becomes cda, bca."""
    for first, second in zip(triangles[::2], triangles[1::2]):
        (a, b, c), d = first.tolist(), int(second[2])
        if second.tolist() == [a, c, d]:
            first[:], second[:] = (c, d, a), (b, c, a)


def _lower_and_uncover(wall: Part) -> None:
    """Version 1.4 raised the wall and gave it a lid. Nothing flies so high, but it reorders the search for contacts."""
    too_high = wall.positions[:, 1] > _WALL_TOP_Y + 1
    wall.triangles = wall.triangles[~too_high[wall.triangles].all(axis=1)]
    wall.positions[too_high, 1] = _WALL_TOP_Y
