"""Turn a recording, ours or the course's, into a web page, an mp4 or a gif."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from data.recordings import read_recording
from data.storage.files import atomic_path
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from tournament.engine.game import GRAPHICS
from tournament.replay.page import write_page
from tournament.replay.redraw import Frame, with_cameras
from tournament.replay.video import ENCODINGS, video_writer

_PAGE_ENDINGS = (".html", ".htm")


def _parse() -> argparse.Namespace:
    parser = commands.parser("tournament.replay", __doc__)
    parser.add_argument("recording", type=Path, help="from the runner's -s")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="ending in .html, .mp4 or .gif")
    parser.add_argument(
        "--start", type=commands.number(int, 0), default=0, metavar="STEP", help="the first step to show"
    )
    parser.add_argument("--end", type=commands.COUNT, metavar="STEP", help="stop before this one")
    parser.add_argument("--cameras", action="store_true", help="draw the karts' cameras, if the recording has none")
    parser.add_argument(
        "--graphics", choices=GRAPHICS, help="for --cameras, which it implies; default: hd on a GPU, or lit"
    )
    return parser.parse_args()


def _chosen_frames(options: argparse.Namespace) -> Iterator[Frame]:
    frame = None
    for frame in islice(read_recording(options.recording), options.start, options.end):
        yield frame
    if frame is None:
        raise UserError(f"{options.recording} has no steps between --start and --end.")


def _counted(frames: Iterable[Frame], advance: Callable[[float], None]) -> Iterator[Frame]:
    for frame in frames:
        yield frame
        advance(1)


def main() -> None:
    options = _parse()
    check_outputs([options.output], [options.recording])
    ending = options.output.suffix.lower()
    if ending not in (*_PAGE_ENDINGS, *ENCODINGS):
        raise UserError(f"{options.output}: the name must end in one of {', '.join((*_PAGE_ENDINGS, *ENCODINGS))}.")
    frames, total = _chosen_frames(options), None
    if options.cameras or options.graphics:
        total = sum(1 for _ in _chosen_frames(options))  # drawing is slow, so find any damage first
        frames = with_cameras(frames, options.graphics)
    with commands.progress("steps", total) as advance:
        frames = _counted(frames, advance)
        if ending in _PAGE_ENDINGS:
            write_page(frames, options.recording.name, options.output, options.start)
        else:
            with atomic_path(options.output) as path, video_writer(path, options.start) as write:
                for frame in frames:
                    write(frame)
    print(f"Wrote {options.output}.")


if __name__ == "__main__":
    commands.run(main)
