"""Assemble the game data that hockey needs from a stock copy of SuperTuxKart's.

Every step leaves its own result unchanged, so a new revision can be assembled from an old one, with no download.
"""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from data.rink import TRACK
from data.support.errors import UserError
from tournament.setup.editing import rewrite
from tournament.setup.layout import make_like_the_course
from tournament.setup.shaders import add_labels, thin_reflection_probe
from tournament.setup.variants import add_variants

REMEDY = "Run `python -m tournament.setup --assets DIR` with the data folder of SuperTuxKart 1.4."
_COPIED = ("gfx", "gui/icons", "karts", "models", "shaders", f"tracks/{TRACK}")
PARTS = (*_COPIED, "textures", "ttf")  # the stock folders that are read
_EMPTY = ("challenges", "grandprix", "gui/screens", "gui/dialogs", "library", "music", "skins", "textures/deprecated")
# Named in the engine's code and in no data file.
_ENGINE_TEXTURES = [
    "displace.png",
    "gfx_lensdust_a.png",
    "skidmarks.png",
    "slipstream.png",
    "slipstream2.png",
    "slipstream_bonus.png",
    "starparticle.png",
    "traffic_light.png",
    "unlit.png",
]
_OFF_ON_A_CPU = (
    "TextureFilterAnisotropic",  # triples a frame's cost
    "ComputeShader",  # adds 60% to `hd`
    "TextureStorage",  # makes textures immutable, and `engine.views` changes them
)
# How the shaders up to version 1.4 unpack a surface's normal. The engine relies on it, and 1.5 changed it.
_KNOWN_LIGHTING = b"DecodeNormal(2. * texture(ntex, uv).xy - 1.)"


def data_root(source: Path) -> Path:
    """The data folder at or just under `source`. Data that we could not use, or would draw wrongly, is refused."""
    for folder in (source, source / "data"):
        if all((folder / part).is_dir() for part in PARTS):
            sunlight = folder / "shaders" / "sunlight.frag"
            if not sunlight.exists() or _KNOWN_LIGHTING not in sunlight.read_bytes():
                raise UserError(f"{folder} is from SuperTuxKart 1.5 or later, which would be lit wrongly. {REMEDY}")
            return folder
    raise UserError(f"{source} is not SuperTuxKart's data: it needs {', '.join(PARTS)}. {REMEDY}")


def assemble(stock: Path, package: Path) -> None:
    """Make the folder `package`, which Python can import as `pystk_data`. `stock` is only read."""
    data = package / "data"
    _copy_what_hockey_needs(stock, data)
    make_like_the_course(data)
    _avoid_slow_software_paths(data / "graphical_restrictions.xml")
    _stop_particles_spinning(data / "gfx")
    add_labels(data / "shaders")
    thin_reflection_probe(data / "shaders")
    add_variants(data)
    (package / "__init__.py").write_text("import os\n\ndata_dir = os.path.dirname(__file__)\n")


def _copy_what_hockey_needs(stock: Path, data: Path) -> None:
    for part in _COPIED:
        shutil.copytree(stock / part, data / part, copy_function=shutil.copyfile)
    for folder in data.glob("**/"):
        folder.chmod(0o755)  # the stock folders may be read-only
    for part in (*_EMPTY, "ttf"):
        (data / part).mkdir(parents=True)
    for path in (*stock.glob("*.xml"), *stock.glob("CREDITS")):
        shutil.copyfile(path, data / path.name)
    (data / "supertuxkart.git").touch()
    for icon in (data / "gui" / "icons").glob("*-icon.png"):  # where this engine version looks for them
        shutil.copyfile(icon, data / "models" / icon.name)
    _copy_fonts(stock, data)
    _copy_used_textures(stock, data)


def _copy_fonts(stock: Path, data: Path) -> None:
    """The engine insists on every font name but draws no text, so the smallest real font stands in for all."""
    fonts = [path for path in (stock / "ttf").glob("*.[ot]tf") if path.exists()]
    if not fonts:
        raise UserError(f"{stock / 'ttf'} holds no font. {REMEDY}")
    smallest = min(fonts, key=lambda path: path.stat().st_size)
    for name in set(re.findall(rb"[\w-]+\.[ot]tf", (data / "stk_config.xml").read_bytes())):
        shutil.copyfile(smallest, data / "ttf" / name.decode())


def _image_names(contents: Iterable[bytes]) -> set[str]:
    return {name.decode().lower() for blob in contents for name in re.findall(rb"[\w.-]{1,80}\.(?:png|jpg)", blob)}


def _copy_used_textures(stock: Path, data: Path) -> None:
    users = (path.read_bytes() for path in data.rglob("*") if path.suffix in (".xml", ".spm", ".b3d"))
    mentioned = _image_names(users) | set(_ENGINE_TEXTURES)

    def is_used(name: str) -> bool:
        # In a model, a name follows its length byte, which may itself read as a letter.
        return any(found.endswith(name.lower()) for found in mentioned)

    materials = ElementTree.parse(stock / "textures" / "materials.xml")
    materials.getroot()[:] = [entry for entry in materials.getroot() if is_used(entry.get("name", "?"))]
    materials.write(data / "textures" / "materials.xml")
    mentioned |= _image_names([ElementTree.tostring(materials.getroot())])  # their gloss and normal maps
    for path in sorted((stock / "textures").rglob("*"), key=lambda path: -len(path.parts)):  # top level last: it wins
        if path.suffix in (".png", ".jpg") and is_used(path.name):
            shutil.copyfile(path, data / "textures" / path.name)


def _stop_particles_spinning(effects: Path) -> None:
    """The engine draws snowflakes' spins once a process, so a game's frames would depend on the games before it."""
    for path in effects.glob("*.xml"):
        rewrite(path, (r'flips\s*=\s*"[^"]*"', ""))


def _avoid_slow_software_paths(path: Path) -> None:
    rules = "".join(f'<card contains="llvmpipe" disable="{feature}"/>' for feature in _OFF_ON_A_CPU)
    end = "</graphical-restrictions>"
    rewrite(path, (f"(?:{rules})?{end}", rules + end))  # the file is not well-formed XML
