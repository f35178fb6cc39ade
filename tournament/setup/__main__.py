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
from tournament.setup import assets, build, cache, gamedata, links, stock, system

# These run in new processes, which see what set-up has just linked, and can crash without harm.
_ENGINE_PROBE = "import pystk; pystk.GraphicsConfig"
_DRIVER_PROBE = "from tournament.engine.game import default_graphics; default_graphics()"
_DATA_PROBE = f"import os, pystk_data as d; os.listdir(os.path.join(d.data_dir, 'data/tracks/{TRACK}'))"
_CHECKED_GRAPHICS = ("fast", "lit")
_DEBIAN = "debian"  # the origin of data that was made from Debian's package


def _works(probe: str) -> bool:
    return subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0


def _link_data(folder: Path | None) -> None:
    """From a stock data folder, or else from Debian's package."""
    if folder is None:
        package = gamedata.assembled(_DEBIAN, stock.unpack)
        cache.discard(stock.DOWNLOAD)
    else:
        package = gamedata.assembled(gamedata.origin_of(folder), lambda scratch: folder)
    links.link("pystk_data", package.parent)


def _install(needs_engine: bool, needs_data: bool, folder: Path | None) -> None:
    """Whatever can fail quickly comes first: refusals, then system packages, then downloads, and last the build."""
    fetch_engine = needs_engine and not cache.has(build.ENTRY)
    fetch_data = needs_data and folder is None and not cache.has(gamedata.entry_name(_DEBIAN))
    if fetch_data:
        folder = stock.find_installed()
        fetch_data = folder is None
    if fetch_engine:
        build.check_possible()
    if fetch_data:
        stock.require_apt()
    if needs_engine or needs_data or not _works(_DRIVER_PROBE):
        packages = system.missing_packages(to_build=fetch_engine and not build.has_wheel())
        system.provide(packages, needs_package_lists=fetch_data and stock.offered_version() is None)
    if fetch_engine:
        build.download()
    if fetch_data:
        stock.download()
    with ThreadPoolExecutor() as pool:  # unpacking overlaps the build
        data_linked = pool.submit(_link_data, folder) if needs_data else None
        if needs_engine:
            links.link("pystk", build.engine_folder())
        if data_linked:
            data_linked.result()


def _check_rendering() -> None:
    for graphics in _CHECKED_GRAPHICS:  # a process can use only one setting
        status = subprocess.run([sys.executable, "-m", "tournament.setup.selftest", graphics]).returncode
        if status:
            hint = "PYSTK_LOG_LEVEL=info shows the engine's log."
            raise UserError(f"The check of `{graphics}` graphics {describe_exit(status)}. {hint}")


def main() -> None:
    parser = commands.parser("tournament.setup", __doc__)
    parser.add_argument(
        "--assets",
        type=Path,
        metavar="DIR",
        help="SuperTuxKart 1.4's data folder; default: an installed game, or else Debian's package",
    )
    options = parser.parse_args()
    folder = assets.data_root(options.assets) if options.assets else None
    needs_engine = not _works(_ENGINE_PROBE)
    needs_data = folder is not None or not _works(_DATA_PROBE)
    _install(needs_engine, needs_data, folder)
    links.install_ray_hook()
    state = {True: "installed", False: "already there"}
    print(f"engine: {state[needs_engine]}; data: {state[needs_data]}", flush=True)
    _check_rendering()
    print("Ready. Try `python -m tournament.runner our_agent AI`.")


if __name__ == "__main__":
    commands.run(main)
