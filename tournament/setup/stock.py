"""Where SuperTuxKart's own data comes from: an installed game, or Debian's package."""

from __future__ import annotations

import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from data.support.errors import UserError
from data.support.system.native import installed_game_folders
from tournament.setup.assets import PARTS, data_root
from tournament.setup.cache import cached, run

PACKAGE = "supertuxkart-data"
DOWNLOAD = "download-debian"  # a cache entry, so that a failed build does not repeat the download
_NEWEST_VERSION = (1, 4)
_IN_PACKAGE = "./usr/share/games/supertuxkart/data"
_HOW_TO_GET = (
    "Install SuperTuxKart 1.4 or run `pip install PySuperTuxKartData`, then try again; "
    "or pass --assets DIR, the game's data folder."
)


def find_installed() -> Path | None:
    for folder in installed_game_folders():
        with suppress(UserError):  # another version, or not the whole game
            return data_root(folder)
    return None


def require_apt() -> None:
    if not shutil.which("apt-get"):
        raise UserError(f"No game data was found. {_HOW_TO_GET}")


def offered_version() -> tuple[int, int] | None:
    """The version of the game that apt would download, if its lists are there."""
    listing = subprocess.run(["apt-cache", "show", "--no-all-versions", PACKAGE], capture_output=True).stdout
    version = re.search(rb"^Version: (?:\d+:)?(\d+)\.(\d+)", listing, re.MULTILINE)
    return (int(version[1]), int(version[2])) if version else None


def download() -> Path:
    def fetch(output: Path, scratch: Path) -> None:
        if (offered_version() or _NEWEST_VERSION) > _NEWEST_VERSION:
            raise UserError(f"This system's {PACKAGE} is newer than 1.4, and would be lit wrongly. {_HOW_TO_GET}")
        print(f"data: downloading {PACKAGE} (630 MB)", flush=True)
        run(["apt-get", "download", PACKAGE], output, f"Run `sudo apt-get update` first. Or: {_HOW_TO_GET}")

    return next(cached(DOWNLOAD, fetch).glob("*.deb"))


def unpack(scratch: Path) -> Path:
    """Only the parts that hockey needs are written out, which leaves the music and the other tracks."""
    package = download()
    print("data: unpacking", flush=True)
    wanted = [f"{_IN_PACKAGE}/{part}" for part in (*PARTS, "CREDITS", "*.xml")]
    extract = (
        'package=$1; shift; dpkg-deb --fsys-tarfile "$package" | tar x --wildcards --no-wildcards-match-slash "$@"'
    )
    run(["bash", "-o", "pipefail", "-c", extract, "unpack", package, *wanted], scratch, "It needs 1 GB of free disk.")
    return scratch / _IN_PACKAGE
