"""Lighter copies of the game data, for every graphics setting but `hd`. Decoding images is most of a start."""

from __future__ import annotations

import os
import shutil
from functools import partial
from pathlib import Path

from PIL import Image

from tournament.setup.coarsen import coarsen
from tournament.setup.gamedata import variant_of
from tournament.setup.lit import make_textures_linear, use_lit_shaders

# The longest side in pixels, by the first pattern that fits. A kart is about 110 pixels wide in its own camera.
_DRAWN_SIZES = {"gui/*/*": 16, "*_ibl.*": 64, "*_ice_a.png": 1024, "textures/*": 512, "*": 256}
_UNDRAWN_SIZES = {"*": 4}


def add_variants(stock: Path) -> None:
    headless, fast, lit = (stock.parent / variant_of(graphics) / stock.name for graphics in (None, "fast", "lit"))
    shutil.copytree(stock, headless, copy_function=partial(_copy_shrunk, _UNDRAWN_SIZES))
    shutil.copytree(stock, fast, copy_function=partial(_copy_shrunk, _DRAWN_SIZES))
    for model in fast.glob("karts/*/*.spm"):
        coarsen(model)
    # Hard links take no room, and unlike symbolic ones they need no privilege on Windows.
    shutil.copytree(fast, lit, copy_function=os.link, ignore=shutil.ignore_patterns("shaders"))
    make_textures_linear(lit)
    use_lit_shaders(shutil.copytree(stock / "shaders", lit / "shaders"))


def _copy_shrunk(sizes: dict[str, int], source: str, target: str) -> None:
    if not source.endswith((".png", ".jpg")):
        shutil.copyfile(source, target)  # the engine would follow a link, and take the textures beside its target
        return
    longest = next(size for pattern, size in sizes.items() if Path(source).match(pattern))
    with Image.open(source) as stored:
        image = stored.convert("RGBA" if stored.has_transparency_data else "RGB")
    size = (min(image.width, longest), min(image.height, longest))
    # Band by band, because alpha may hold a mask or a height, and must not weigh the colours.
    bands = [band.resize(size, Image.Resampling.BOX) for band in image.split()]
    Image.merge(image.mode, bands).save(target, compress_level=0, quality=95, subsampling=0)
