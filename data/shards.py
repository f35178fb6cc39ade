"""Shards of labelled frames: a header pickle, then one pickle a frame with its JPEG and its label."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from data.camera import HEIGHT, WIDTH
from data.frames.labels import Label, check_label
from data.storage import pickles
from data.storage.files import atomic_write, check_version
from data.support.errors import MALFORMED, UserError

FORMAT, VERSION = "stk-hockey frames", 1
GROUPS = "groups"  # the kind whose episodes 2n and 2n + 1 show the same scenes in two looks


def encode_frame(image: np.ndarray, label: Label) -> dict[str, Any]:
    buffer = io.BytesIO()
    # Full colour resolution, because a far puck is a few pixels high.
    Image.fromarray(image).save(buffer, "JPEG", quality=90, subsampling=0)
    return {"jpeg": buffer.getvalue(), **label}


def decode_image(frame: dict[str, Any]) -> Image.Image:
    return Image.open(io.BytesIO(frame["jpeg"]), formats=["JPEG"])


def write_shard(path: Path, about: dict[str, Any], frames: Iterable[dict[str, Any]]) -> None:
    with atomic_write(path) as file:
        pickles.dump({"format": FORMAT, "version": VERSION, **about}, file)
        for frame in frames:
            pickles.dump(frame, file)


def read_header(path: Path) -> dict[str, Any] | None:
    """The shard's header, or None if the file is another kind of pickle."""
    return _header(path, pickles.read_stream(path))


def _header(path: Path, records: Iterator[tuple[int, Any]]) -> dict[str, Any] | None:
    _, header = next(records, (0, None))
    if not (isinstance(header, dict) and header.get("format") == FORMAT):
        return None
    check_version(path, header.get("version"), VERSION)
    return header


def read_shard(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each frame with its byte offset, for `read_frame`."""
    records = pickles.read_stream(path)
    if _header(path, records) is None:
        raise UserError(f"{path} is not a shard of frames.")
    for offset, frame in records:
        try:
            check_label(frame)
            if decode_image(frame).size != (WIDTH, HEIGHT):  # this reads only the JPEG's header
                raise ValueError("an image of another size")
        except (*MALFORMED, OSError, Image.DecompressionBombError) as error:
            raise UserError(f"{path} holds a record that is not a labelled frame: {error!r}") from None
        yield offset, frame


def read_frame(path: Path, offset: int) -> dict[str, Any]:
    with path.open("rb") as file:
        file.seek(offset)
        return pickles.load(file)


def load_frames(folder: str | Path) -> Iterator[tuple[np.ndarray, Label]]:
    """Stream a collector's folder as (300, 400, 3) uint8 images with their labels."""
    paths = sorted(Path(folder).glob("*.pkl"))
    if not paths:
        problem = "is not a folder with .pkl files" if Path(folder).exists() else "does not exist"
        raise UserError(f"{folder} {problem}. Make frames with `python -m tournament.collect`.")
    return _images_and_labels(paths)


def _images_and_labels(paths: list[Path]) -> Iterator[tuple[np.ndarray, Label]]:
    for path in paths:
        for _, frame in read_shard(path):
            image = np.array(decode_image(frame))
            del frame["jpeg"]
            yield image, frame  # type: ignore[misc]
