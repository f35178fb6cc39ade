"""Write recording frames to a video as they come."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from imageio_ffmpeg import get_ffmpeg_exe

from data.rink import STEP_SECONDS
from data.support.errors import UserError
from data.support.system import describe_exit
from tournament.replay.drawing import draw_scene
from tournament.replay.planes import PIXEL_FORMAT, Planes
from tournament.replay.scenes import images_of, scene_of

_H264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "25", "-pix_fmt", "yuv420p"]
# A map is flat and mostly still, so the quickest search compresses it well enough.
_H264_OF_A_MAP = ["-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency", "-qp", "27", "-threads", "1"]
# A palette for each frame lets ffmpeg stream, where one for the whole clip would hold it all in memory.
_GIF_FILTER = (
    "scale=iw*0.6:-1,split[a][b];[a]palettegen=stats_mode=single:max_colors=96[p];[b][p]paletteuse=new=1:dither=none"
)
ENCODINGS = {".mp4": _H264, ".mkv": _H264, ".mov": _H264, ".avi": _H264, ".gif": ["-vf", _GIF_FILTER]}


def _start_encoder(
    path: Path, size: tuple[int, int], pixel_format: str, encoding: list[str]
) -> subprocess.Popen[bytes]:
    path.write_bytes(b"")  # a clearer error than ffmpeg's, if it cannot be written
    source = f"-f rawvideo -pix_fmt {pixel_format} -s {size[0]}x{size[1]} -r {1 / STEP_SECONDS} -i -".split()
    command = [get_ffmpeg_exe(), "-y", "-v", "error", *source, *encoding, path.resolve()]
    # Out of Ctrl-C's reach, and with room in the pipe for a frame, so that drawing and encoding overlap.
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, pipesize=2**20)


@contextmanager
def video_writer(path: Path, first_step: int = 0) -> Iterator[Callable[[dict[str, Any]], None]]:
    """The video is finished properly however the block ends."""
    if path.suffix.lower() not in ENCODINGS:
        raise UserError(f"{path}: a video's name must end in one of {', '.join(ENCODINGS)}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    encoder: Any = None
    planes: Planes | None = None
    size, steps, encoding = (0, 0), count(first_step), ENCODINGS[path.suffix.lower()]

    def write(frame: dict[str, Any]) -> None:
        nonlocal encoder, planes, size
        cameras = images_of(frame)
        image = draw_scene(scene_of(frame), cameras, next(steps))
        if encoder is None:
            size = image.size
            if encoding is _H264 and not cameras:
                encoder, planes = _start_encoder(path, size, PIXEL_FORMAT, _H264_OF_A_MAP), Planes(size)
            else:
                encoder = _start_encoder(path, size, "rgb24", encoding)
        if image.size != size:
            image = image.resize(size)
        encoder.stdin.write(planes.of(image) if planes else image.tobytes())

    try:
        yield write
    finally:
        if encoder is not None:
            encoder.communicate()
            if encoder.returncode:
                raise UserError(f"{path} is not whole: ffmpeg {describe_exit(encoder.returncode)}. Is the disk full?")
