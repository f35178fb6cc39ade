"""Write recording frames to a video as they come."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imageio_ffmpeg

from data.errors import UserError
from data.rink import STEP_SECONDS
from tournament.replay.drawing import draw_scene
from tournament.replay.scenes import scene_of

_H264 = {"codec": "libx264", "output_params": ["-preset", "veryfast"]}
# A palette for each frame lets ffmpeg stream, where one for the whole clip would hold it all in memory.
_GIF_FILTER = (
    "scale=iw*0.6:-1,split[a][b];[a]palettegen=stats_mode=single:max_colors=96[p];[b][p]paletteuse=new=1:dither=none"
)
_GIF = {"codec": "gif", "pix_fmt_out": "pal8", "output_params": ["-vf", _GIF_FILTER]}
ENCODINGS: dict[str, dict[str, Any]] = {".mp4": _H264, ".mkv": _H264, ".mov": _H264, ".avi": _H264, ".gif": _GIF}


@contextmanager
def video_writer(path: Path) -> Iterator[Callable[[dict[str, Any]], None]]:
    """The video is finished properly however the block ends."""
    encoding = ENCODINGS.get(path.suffix.lower())
    if encoding is None:
        raise UserError(f"{path}: a video's name must end in one of {', '.join(ENCODINGS)}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    encoder: Any = None
    size = (0, 0)

    def write(frame: dict[str, Any]) -> None:
        nonlocal encoder, size
        image = draw_scene(scene_of(frame))
        if encoder is None:
            path.write_bytes(b"")  # a clearer error than ffmpeg's, if it cannot be written
            size = image.size
            encoder = imageio_ffmpeg.write_frames(
                str(path.resolve()),
                size,
                fps=1 / STEP_SECONDS,
                macro_block_size=2,
                ffmpeg_log_level="error",
                **encoding,
            )
            encoder.send(None)
        encoder.send(image.resize(size).tobytes())

    try:
        yield write
    finally:
        if encoder is not None:
            encoder.close()
