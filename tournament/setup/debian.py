"""The stock game data, from Debian's package."""

from __future__ import annotations

import shutil
from pathlib import Path

from data.support.errors import UserError
from tournament.setup.assets import REMEDY
from tournament.setup.cache import run


def unpack(scratch: Path) -> Path:
    if not shutil.which("apt-get"):
        raise UserError(f"The game data comes from a Debian package, and this system has no apt-get. {REMEDY}")
    print("data: downloading Debian's supertuxkart-data (630 MB)", flush=True)
    run(["apt-get", "download", "supertuxkart-data"], scratch, f"Run `sudo apt-get update` first. Or: {REMEDY}")
    run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), "."], scratch, "Unpacking needs 1.5 GB of free disk.")
    return scratch / "usr/share/games/supertuxkart/data"
