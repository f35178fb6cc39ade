"""Replays in web pages that are opened from disk: a page of one match, or the viewer inside another page."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from markupsafe import Markup

from data.storage.files import atomic_write
from tournament.replay.clips import clip_of
from tournament.replay.drawing import camera_strip
from tournament.replay.packing import pack
from tournament.replay.scenes import images_of, scene_of
from tournament.replay.web import templates

_SCRIPTS = [
    f"{name}.js" for name in ("dom", "labels", "map", "karts", "clip", "timeline", "details", "address", "viewer")
]
_JPEG_QUALITY = 35


def write_page(frames: Iterable[dict[str, Any]], title: str, path: Path, first_step: int = 0) -> None:
    """One self-contained file. The cameras wait in a temporary file, because the page needs the clip first."""
    scenes, players = [], None
    with TemporaryFile("w+", encoding="ascii") as sheets:
        for frame in frames:
            scenes.append(scene_of(frame))
            images = images_of(frame)
            players = sorted(images) if players is None else players
            if players:
                print(_text(camera_strip([images.get(player) for player in players], _JPEG_QUALITY)), file=sheets)
        sheets.seek(0)
        clip = _text(pack(clip_of(scenes, first_step)))
        page = templates().get_template("single.html")
        parts = page.stream(
            title=title, scripts=_SCRIPTS, clip=clip, camera_players=players, sheets=map(str.strip, sheets)
        )
        with atomic_write(path) as file:
            parts.dump(file, "utf-8", errors="replace")


def viewer_html(clips: Mapping[str, bytes] | None = None, folder: str = "") -> Markup:
    """Markup for the end of any page's body. A link to `clip_link(name)` then opens that clip over the page.

    The packed `clips` go into the page. Any other is loaded on demand from `folder`, which is relative to the page
    and holds a `clip_script` for each, in NAME.js.
    """
    embedded = {_checked(name): _text(packed) for name, packed in (clips or {}).items()}
    return Markup(templates().get_template("overlay.html").render(scripts=_SCRIPTS, clips=embedded, folder=folder))


def clip_script(name: str, packed: bytes) -> bytes:
    return f'stkReplay.addClip("{_checked(name)}", "{_text(packed)}");\n'.encode()


def clip_link(name: str, step: int = 0) -> str:
    return f"#clip={_checked(name)}" + (f"&step={step}" if step > 0 else "")


def _checked(name: str) -> str:
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise ValueError(f"A clip's name may hold only ASCII letters, digits, - and _, which {name!r} does not.")
    return name


def _text(content: bytes) -> str:
    return b64encode(content).decode()
