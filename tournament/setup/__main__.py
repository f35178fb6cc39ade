"""Install the game engine and its data into this Python environment, and check that it renders."""

from __future__ import annotations

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from data.rink import TRACK
from data.support import commands
from data.support.errors import UserError
from data.support.system import describe_exit
from tournament.setup import assets, build, debian, gamedata, system
from tournament.setup.cache import cache_root
from tournament.setup.links import link

_ENGINE_PROBE = "import pystk; pystk.GraphicsConfig"
_DRIVER_PROBE = "from tournament.engine.game import default_graphics; default_graphics()"
_DATA_PROBE = f"import os, pystk_data as d; os.listdir(os.path.join(d.data_dir, 'data/tracks/{TRACK}'))"


def _imports(probe: str) -> bool:
    return subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0


def _data_folder(stock: Path | None) -> Path:
    if stock is None:
        return gamedata.assembled("debian", debian.unpack)
    return gamedata.assembled(gamedata.origin_of(stock), lambda scratch: stock)


def main() -> None:
    parser = commands.parser("tournament.setup", __doc__)
    parser.add_argument(
        "--assets", type=Path, metavar="DIR", help="SuperTuxKart 1.4's data folder; default: Debian's package"
    )
    options = parser.parse_args()
    if options.assets:
        options.assets = assets.data_root(options.assets)  # a wrong folder is refused before the long build
    needs_engine = not _imports(_ENGINE_PROBE)
    needs_data = options.assets is not None or not _imports(_DATA_PROBE)
    to_build = needs_engine and not build.has_wheel() and not (cache_root() / build.ENTRY).exists()
    to_download = needs_data and options.assets is None and not (cache_root() / gamedata.entry_name("debian")).exists()
    if needs_engine or needs_data or not _imports(_DRIVER_PROBE):
        system.provide(system.missing_packages(to_build), to_download)
    with ThreadPoolExecutor() as pool:  # the download overlaps the build
        game_data = pool.submit(_data_folder, options.assets) if needs_data else None
        if needs_engine:
            link("pystk", build.engine_folder())
        if game_data:
            link("pystk_data", game_data.result().parent)
    print(
        "engine: {}; data: {}".format(*("installed" if new else "already there" for new in (needs_engine, needs_data))),
        flush=True,
    )
    status = subprocess.run([sys.executable, "-m", "tournament.setup.selftest"]).returncode
    if status:
        raise UserError(f"The rendering check {describe_exit(status)}. PYSTK_LOG_LEVEL=info shows the engine's log.")
    print("Ready. Try `python -m tournament.runner our_agent AI`.")


if __name__ == "__main__":
    commands.run(main)
