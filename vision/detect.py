"""Find the puck in pictures, folders and videos. Prints one JSON line for each picture or frame, in its own pixels."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageSequence

from data.camera import HEIGHT, WIDTH
from data.frames import sheets
from data.frames.layouts import PICTURE_SUFFIXES, to_rgb, visible_files
from data.storage.files import atomic_write
from data.support import commands
from data.support.errors import UserError

if TYPE_CHECKING:  # torch is loaded only after parsing, so that --help is quick
    from vision.detector import Detector

_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm")


def _files(names: Sequence[str], output: Path | None) -> list[str]:
    """A folder stands for the pictures and videos under it, without the marked copies of an earlier run."""
    files = []
    for name in names:
        if not Path(name).is_dir():
            files.append(name)
            continue
        if output and output.resolve() == Path(name).resolve():
            raise UserError(f"The marked copies would mix with the pictures in {name}. Give -o another folder.")
        found = [
            path for path in visible_files(Path(name)) if path.suffix.lower() in PICTURE_SUFFIXES + _VIDEO_SUFFIXES
        ]
        if output and output.resolve().is_relative_to(Path(name).resolve()):
            found = [path for path in found if not path.resolve().is_relative_to(output.resolve())]
        if not found:
            raise UserError(f"{name} holds no pictures or videos.")
        files += map(str, found)
    return files


def _video_frames(path: Path) -> Iterator[Image.Image]:
    import imageio_ffmpeg

    # An absolute path, or ffmpeg would take a name with a colon for an address.
    with closing(imageio_ffmpeg.read_frames(str(path.resolve(strict=True)))) as reader:
        try:
            size = next(reader)["size"]
            yield from (Image.frombytes("RGB", size, pixels) for pixels in reader)
        except (OSError, RuntimeError):  # whose message is all of ffmpeg's log
            raise OSError("it cannot be read as a video") from None


def _frames(path: Path) -> Iterator[tuple[int | None, Image.Image]]:
    """Each frame with its number, which is None for a still picture."""
    if path.suffix.lower() in _VIDEO_SUFFIXES:
        yield from enumerate(_video_frames(path))
        return
    with Image.open(path) as stored:
        if getattr(stored, "is_animated", False) and stored.format != "MPO":  # MPO is a photograph with its preview
            yield from enumerate(map(to_rgb, ImageSequence.Iterator(stored)))
        else:
            yield None, to_rgb(stored)


def _find_and_mark(detector: Detector, image: Image.Image) -> dict[str, float] | None:
    detections = detector(np.array(image.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR))[None])
    if not detections.found[0]:
        return None
    x, y = (detections.on_screen[0] * image.size / (WIDTH, HEIGHT)).tolist()
    sheets.mark(image, (x, y), sheets.DETECTION_COLOUR, max(4, image.width / 50))
    return {"x": round(x, 2), "y": round(y, 2), "confidence": round(float(detections.confidence[0]), 4)}


def _save(image: Image.Image, path: Path, inputs: set[Path]) -> None:
    if path.resolve() in inputs:
        raise UserError(f"{path} is one of the pictures to read. Give -o another folder.")
    with atomic_write(path) as file:
        image.save(file, "PNG")


def main() -> int:
    parser = commands.parser("vision.detect", __doc__)
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="a picture of any size, a gif, a video or a folder")
    parser.add_argument("--model", type=Path, metavar="RUN", help="default: the shipped detector")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="save annotated copies here")
    options = parser.parse_args()
    names = _files(options.images, options.output)
    from vision.detector import Detector

    detector, inputs, status = Detector(options.model), {Path(name).resolve() for name in names}, 0
    for number, name in enumerate(names):
        try:
            for frame, image in _frames(Path(name)):
                place, ending = ({}, "") if frame is None else ({"frame": frame}, f"-{frame:05}")
                print(json.dumps({"file": name, **place, "puck": _find_and_mark(detector, image)}))
                if options.output:  # numbered, as names may repeat
                    _save(image, options.output / f"{number:03}-{Path(name).stem}{ending}.png", inputs)
        except (OSError, Image.DecompressionBombError) as error:
            print(f"error: {name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    commands.run(main)
