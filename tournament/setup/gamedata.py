"""Which game data this environment plays on, and keeping it at this release's revision."""

from __future__ import annotations

import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from data.rink import TRACK
from data.support.errors import UserError
from tournament.setup.cache import cached
from tournament.setup.links import install_ray_hook, link

REVISION = 6  # raise it when the assembled data changes, and every environment assembles it again
# Release 0.1.0 would draw the shaders of `lit` wrongly, so it must not find them in a folder of that name.
_VARIANTS = {None: "headless", "fast": "fast", "lit": "one_pass", "hd": "."}
_ENTRY_NAME = re.compile(r"data-(?P<revision>\d+)-(?P<origin>\w+)")


def variant_of(graphics: str | None) -> str:
    """The folder of our `pystk_data` whose `data` a game with this setting loads."""
    return _VARIANTS[graphics]


def entry_name(origin: str) -> str:
    return f"data-{REVISION}-{origin}"


def origin_of(stock: Path) -> str:
    """A short name for a stock data folder, which changes when its rink or its settings are replaced."""
    files = sorted([*stock.glob("*.xml"), *(stock / "tracks" / TRACK).glob("*")])
    stamps = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]


def assembled(origin: str, fetch_stock: Callable[[Path], Path]) -> Path:
    """Our `pystk_data` folder for this origin. If it has to be made, `fetch_stock(scratch)` says from what."""

    def make(output: Path, scratch: Path) -> None:
        from tournament.setup import assets  # it loads Pillow, which a match may not need

        stock = assets.data_root(fetch_stock(scratch))
        print("data: assembling the rink and the karts, once", file=sys.stderr, flush=True)
        assets.assemble(stock, output / "pystk_data")

    return cached(entry_name(origin), make) / "pystk_data"


def up_to_date(installed: Path) -> Path:
    """The folder to play on, given the folder of the `pystk_data` that this environment imports."""
    ours = _ENTRY_NAME.fullmatch(installed.parent.name)
    if not ours:
        # The official package stays what `import pystk_data` gives, because the course's homework needs its tracks.
        return assembled(origin_of(installed / "data"), lambda scratch: installed)
    revision = int(ours["revision"])
    if revision == REVISION:
        return installed

    def older_data(scratch: Path) -> Path:
        if revision > REVISION:
            raise UserError("A later release made this environment's game data. Use another environment for this one.")
        return installed

    current = assembled(ours["origin"], older_data)
    if revision < REVISION:
        with suppress(OSError, UserError):  # a read-only environment still plays on the new data
            install_ray_hook()
            link("pystk_data", current.parent)
    return current
