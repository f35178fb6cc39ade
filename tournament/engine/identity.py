"""A name for the game that this environment plays, under which results can be kept."""

from __future__ import annotations

import hashlib
import platform
from functools import cache
from pathlib import Path

from data.support.system.native import is_software_renderer
from tournament.engine.installation import data_folder, load_pystk


@cache
def game_identity(graphics: str | None = None) -> str:
    """Sixteen hex digits that change with anything in the engine, its data or its renderer that can change play.

    Give the graphics setting if an agent will see frames. It depends on no path or time, and starts no engine.
    """
    digest = hashlib.sha256(Path(load_pystk().__file__).read_bytes())
    # The engine takes its sines and cosines from the system's C library.
    machine = (platform.system(), platform.machine(), platform.libc_ver())
    digest.update(repr((machine, graphics, graphics and is_software_renderer())).encode())
    data = data_folder(graphics) / "data"
    for path in sorted(path for path in data.rglob("*") if path.is_file()):
        digest.update(f"{path.relative_to(data).as_posix()} {path.stat().st_size}\n".encode())
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
