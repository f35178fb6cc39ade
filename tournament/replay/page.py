"""A recording as one self-contained web page."""

from __future__ import annotations

import base64
import html
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from data import rink
from data.storage.files import atomic_write
from tournament.replay.drawing import draw_cameras
from tournament.replay.scenes import TEAM_COLOURS, Scene, scene_of


def _pair(point: complex) -> list[float]:
    return [round(point.real, 2), round(point.imag, 2)]


def _step(scene: Scene) -> dict[str, Any]:
    karts = [[kart.team, *_pair(kart.position), *_pair(kart.heading), kart.state] for kart in scene.karts]
    step = {"score": scene.score, "puck": _pair(scene.puck), "karts": karts, "beliefs": scene.beliefs}
    if cameras := draw_cameras(scene):
        buffer = io.BytesIO()
        cameras.resize((cameras.width * 3 // 4, cameras.height * 3 // 4)).save(buffer, "JPEG", quality=55)
        step["cameras"] = base64.b64encode(buffer.getvalue()).decode()
    return step


def _script(call: str, value: Any) -> bytes:
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")  # so that no text can close the script
    return f"<script>{call}({text})</script>\n".encode()


def write_page(frames: Iterable[dict[str, Any]], title: str, path: Path) -> None:
    outline = [_pair(point) for point in rink.outline().tolist()]
    with atomic_write(path) as file:
        file.write(Path(__file__).with_name("viewer.html").read_text().replace("{title}", html.escape(title)).encode())
        for frame in frames:
            file.write(_script("steps.push", _step(scene_of(frame))))
        file.write(
            _script("start", {"outline": outline, "goal": [rink.GOAL_HALF_WIDTH, rink.GOAL_Z], "colours": TEAM_COLOURS})
        )
