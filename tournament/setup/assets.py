"""Assemble the game data that hockey needs from a stock copy of SuperTuxKart's."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from data.support.errors import UserError
from tournament.engine.game import TRACK
from tournament.setup.cache import cached, run
from tournament.setup.layout import lay_out_course_rink
from tournament.setup.shaders import add_labels, thin_reflection_probe
from tournament.setup.variants import add_variants

REVISION = 3  # raise it when the assembled data changes, so that caches are rebuilt
_DEBIAN_ROOT = "./usr/share/games/supertuxkart/data"
_COPIED = ("gfx", "gui/icons", "karts", "models", "shaders", f"tracks/{TRACK}")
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
_REMEDY = "Pass --assets DIR, the data folder of SuperTuxKart 1.4."


def entry(source: Path | None) -> str:
    origin = "debian" if source is None else hashlib.sha256(bytes(source.resolve())).hexdigest()[:12]
    return f"data-{REVISION}-{origin}"


def data_folder(source: Path | None) -> Path:
    """The cache folder that holds an importable `pystk_data`, made from `source` or from Debian's package."""

    def make(output: Path, scratch: Path) -> None:
        stock = _unpack_debian(scratch) if source is None else data_root(source)
        print("data: assembling the rink and the karts", flush=True)
        package = output / "pystk_data"
        _assemble(stock, package / "data")
        add_variants(package / "data")
        (package / "__init__.py").write_text("import os\n\ndata_dir = os.path.dirname(__file__)\n")

    return cached(entry(source), make)


def data_root(source: Path) -> Path:
    for folder in (source, source / "data"):
        if all((folder / part).is_dir() for part in (*_COPIED, "textures", "ttf")):
            return folder
    raise UserError(f"{source} is not SuperTuxKart's data: it needs {', '.join(_COPIED)}, textures and ttf. {_REMEDY}")


def _unpack_debian(scratch: Path) -> Path:
    if not shutil.which("apt-get"):
        raise UserError(f"The game data comes from a Debian package, and this system has no apt-get. {_REMEDY}")
    print("data: downloading Debian's supertuxkart-data (630 MB)", flush=True)
    run(["apt-get", "download", "supertuxkart-data"], scratch, f"Run `sudo apt-get update` first. Or: {_REMEDY}")
    run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), "."], scratch, "Unpacking needs 1.5 GB of free disk.")
    return scratch / _DEBIAN_ROOT


def _assemble(stock: Path, data: Path) -> None:
    for part in _COPIED:
        shutil.copytree(stock / part, data / part, copy_function=shutil.copyfile)
    for part in (*_EMPTY, "ttf"):
        (data / part).mkdir(parents=True)
    for path in (*stock.glob("*.xml"), *stock.glob("CREDITS")):
        shutil.copyfile(path, data / path.name)
    (data / "supertuxkart.git").touch()
    for icon in (data / "gui" / "icons").glob("*-icon.png"):  # where this engine version looks for them
        shutil.copyfile(icon, data / "models" / icon.name)
    _copy_fonts(stock, data)
    _copy_used_textures(stock, data)
    lay_out_course_rink(data / "tracks" / TRACK / "scene.xml")
    _avoid_slow_software_paths(data / "graphical_restrictions.xml")
    add_labels(data / "shaders")
    thin_reflection_probe(data / "shaders")


def _copy_fonts(stock: Path, data: Path) -> None:
    """The engine insists on every font name but draws no text, so the smallest real font stands in for all."""
    fonts = [path for path in (stock / "ttf").glob("*.[ot]tf") if path.exists()]
    smallest = min(fonts, key=lambda path: path.stat().st_size)
    for name in set(re.findall(r"[\w-]+\.[ot]tf", (data / "stk_config.xml").read_text())):
        shutil.copyfile(smallest, data / "ttf" / name)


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


def _avoid_slow_software_paths(path: Path) -> None:
    rules = "".join(f'<card contains="llvmpipe" disable="{feature}"/>' for feature in _OFF_ON_A_CPU)
    end = "</graphical-restrictions>"
    path.write_text(path.read_text().replace(end, rules + end))  # the file is not well-formed XML
