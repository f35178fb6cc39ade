"""Find the engine and its game data, and say what to do if either is missing."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from data.rink import TRACK
from data.support.errors import UserError
from data.support.system.native import load_opengl
from tournament.setup import gamedata


def _import(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise UserError(f"The game engine is not installed ({error}). Run `python -m tournament.setup`.") from None


def load_pystk() -> Any:
    load_opengl()
    pystk = _import("pystk")
    if not hasattr(pystk, "GraphicsConfig"):
        raise UserError("This `pystk` is an unrelated package. Run `pip uninstall pystk; python -m tournament.setup`.")
    _package_folder()
    return pystk


@cache
def _package_folder() -> Path:
    installed = Path(_import("pystk_data").data_dir)
    if not (installed / "data" / "tracks" / TRACK).is_dir():
        raise UserError(f"The game data in {installed} has no rink. Run `python -m tournament.setup`.")
    return gamedata.up_to_date(installed)


def data_folder(graphics: str | None) -> Path:
    """The folder whose `data` a game with this setting loads. Data of an older revision is brought up to date first."""
    return _package_folder() / gamedata.variant_of(graphics)


def start_pystk(config: Any, graphics: str | None) -> None:
    """The engine reads `pystk_data.data_dir` once, as it starts."""
    game_data = _import("pystk_data")
    installed, game_data.data_dir = game_data.data_dir, str(data_folder(graphics))
    try:
        load_pystk().init(config)
    finally:
        game_data.data_dir = installed
