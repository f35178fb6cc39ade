"""Read the hand sign in each picture, and print one JSON line for each. An order needs a confidence of 0.98."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from PIL import Image

from data.support import commands
from vision.gestures import Reader
from vision.gestures.frames import read_frame


def _reader(personal: Path | None) -> Reader:
    """The imports wait until here, so that --help does not load torch."""
    if personal:
        from vision.gestures.personal import PersonalReader

        return PersonalReader.load(personal)
    from vision.gestures.default import DefaultReader

    return DefaultReader()


def main() -> int:
    parser = commands.parser("vision.gestures", __doc__)
    parser.add_argument("images", nargs="+", metavar="IMAGE", help="of any size, in colour or grey")
    parser.add_argument("--personal", type=Path, metavar="FILE", help="a reader that you taught your own hand")
    options = parser.parse_args()
    reader, status = _reader(options.personal), 0
    for name in options.images:
        try:
            frame = read_frame(name)
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:  # all are Pillow's
            print(f"error: {name}: {error}", file=sys.stderr)
            status = 1
            continue
        reader.forget()
        gesture, confidence = reader.read(frame)
        print(json.dumps({"file": name, "gesture": gesture, "confidence": round(confidence, 6)}), flush=True)
    return status


if __name__ == "__main__":
    commands.run(main)
