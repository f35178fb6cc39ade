"""Find the puck in pictures. Prints one JSON line for each, in that picture's own pixels."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from data.camera import HEIGHT, WIDTH
from data.frames import sheets
from data.support import commands


def _open(path: str) -> Image.Image:
    with Image.open(path) as stored:
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def main() -> int:
    parser = commands.parser("vision.detect", __doc__)
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="of any size, in colour or grey")
    parser.add_argument("--model", type=Path, metavar="RUN", help="default: the shipped detector")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="save annotated copies here")
    options = parser.parse_args()
    from vision.detector import Detector  # after parsing, so that --help does not load torch

    detector, status = Detector(options.model), 0
    for number, name in enumerate(options.images):
        try:
            image = _open(name)
        except (OSError, Image.DecompressionBombError) as error:
            print(f"error: {name}: {error}", file=sys.stderr)
            status = 1
            continue
        detections = detector(np.array(image.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR))[None])
        puck = None
        if detections.found[0]:
            x, y = (detections.on_screen[0] * image.size / (WIDTH, HEIGHT)).tolist()
            puck = {"x": round(x, 2), "y": round(y, 2), "confidence": round(float(detections.confidence[0]), 4)}
            sheets.mark(image, (x, y), sheets.DETECTION_COLOUR, max(4, image.width / 50))
        print(json.dumps({"file": name, "puck": puck}))
        if options.output:
            options.output.mkdir(parents=True, exist_ok=True)
            image.save(options.output / f"{number:03}-{Path(name).stem}.png")  # numbered, as names may repeat
    return status


if __name__ == "__main__":
    commands.run(main)
