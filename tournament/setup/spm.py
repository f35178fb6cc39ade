"""The game's format for models."""

from __future__ import annotations

import io
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

_HEADER_BYTES = 28  # a signature, a version, flags and a bounding box
_KIND_AT, _FLAGS_AT = 2, 3
_KIND_BITS, _ANIMATED = 0b111, 1
_HAS_NORMALS, _HAS_COLOURS, _HAS_TANGENTS = 1, 2, 4
_WHITE = 128  # a vertex colour that is stored in one byte, not four
_POSITION = struct.Struct("<3f")
_PACKED_BYTES = 4  # a normal, a colour, a tangent or a pair of texture coordinates is packed
_JOINT_BYTES = 16  # four joints and their weights, in a model that bends


@dataclass
class Part:
    """The part of a model that has one material."""

    material: int
    positions: np.ndarray  # a row of (x, y, z) for each vertex
    looks: list[bytes]  # the rest of each vertex, as it is stored
    triangles: np.ndarray  # rows of three vertex numbers


@dataclass
class Model:
    header: bytes
    parts: list[Part]
    animation: bytes

    @classmethod
    def read(cls, path: Path) -> Model:
        stored = path.read_bytes()
        file = io.BytesIO(stored)
        flags = file.read(_HEADER_BYTES)[_FLAGS_AT]
        textures = [sum(bool(file.read(_number(file, "B"))) for _ in range(2)) for _ in range(_number(file, "H"))]
        _number(file, "H")  # the number of sectors, which is one
        count = _number(file, "H")
        header, bends = stored[: file.tell()], stored[_KIND_AT] & _KIND_BITS == _ANIMATED
        return cls(header, [_read_part(file, flags, textures, bends) for _ in range(count)], file.read())

    def write(self, path: Path) -> None:
        pieces = [self.header]
        for part in self.parts:
            pieces.append(struct.pack("<IIH", len(part.looks), part.triangles.size, part.material))
            pieces += [_POSITION.pack(*position) + look for position, look in zip(part.positions, part.looks)]
            pieces.append(part.triangles.astype(_corner_type(len(part.looks))).tobytes())
        path.write_bytes(b"".join([*pieces, self.animation]))


def _number(file: io.BytesIO, code: str) -> int:
    return struct.unpack(f"<{code}", file.read(struct.calcsize(f"<{code}")))[0]


def _corner_type(vertices: int) -> np.dtype:
    return np.dtype("<u2" if vertices > 255 else "u1")


def _read_part(file: io.BytesIO, flags: int, textures: list[int], bends: bool) -> Part:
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
        looks.append(look + file.read(_JOINT_BYTES * bends))
    corner = _corner_type(vertices)
    triangles = np.frombuffer(file.read(corners * corner.itemsize), corner).reshape(-1, 3).copy()
    return Part(material, np.array(positions), looks, triangles)
