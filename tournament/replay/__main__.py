"""Turn a recording, ours or the course's, into an mp4, a gif or a web page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from data.recordings import read_recording
from data.support import commands
from data.support.errors import UserError
from tournament.replay.page import write_page
from tournament.replay.video import video_writer


def main() -> None:
    parser = commands.parser("tournament.replay", __doc__)
    parser.add_argument("recording", type=Path, help="from the runner's -s")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="ending in .mp4, .gif or .html")
    parser.add_argument(
        "--start", type=commands.number(int, 0), default=0, metavar="STEP", help="the first step to show"
    )
    parser.add_argument("--end", type=commands.COUNT, metavar="STEP", help="stop before this one")
    options = parser.parse_args()

    def frames(advance: Callable[[float], None]) -> Iterator[dict[str, Any]]:
        frame = None
        for frame in islice(read_recording(options.recording), options.start, options.end):
            yield frame
            advance(1)
        if frame is None:
            raise UserError(f"{options.recording} has no steps between --start and --end.")

    with commands.progress("steps", None) as advance:
        if options.output.suffix.lower() in (".html", ".htm"):
            write_page(frames(advance), options.recording.name, options.output, options.start)
        else:
            with video_writer(options.output, options.start) as write:
                for frame in frames(advance):
                    write(frame)
    print(f"Wrote {options.output}.")


if __name__ == "__main__":
    commands.run(main)
