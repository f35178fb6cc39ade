"""The shaders of `lit`: the look of `hd`, with each surface lit as it is drawn and no pass after that."""

from __future__ import annotations

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from tournament.setup.editing import rewrite

_OURS = Path(__file__).with_name("lit_shaders")
# The engine's materials that the rink, the karts and the items use: our fragment shader for each, and its option.
_MATERIALS = {
    "solid": ("surface.frag", "PLAIN"),
    "normalmap": ("surface.frag", "BUMPY"),
    "alphatest": ("surface.frag", "CUT_OUT"),
    "unlit": ("surface.frag", "GLOWING"),
    "alphablend": ("glass.frag", "BLENDED"),
    "additive": ("glass.frag", "ADDITIVE"),
}
_NAMES_BYTES = 2048  # a model starts with the names of its textures
_LEVELS = np.arange(256) / 255
_LINEAR = (255 * np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)).astype(int).tolist()


def make_textures_linear(data: Path) -> None:
    """As the engine does for `hd`. Otherwise a fine pattern, such as the puck's lettering, blurs to a darker shade."""
    painted = b"".join(model.read_bytes()[:_NAMES_BYTES] for model in data.rglob("*.spm"))
    for path in [path for path in data.rglob("*.[pj][np]g") if path.name.encode() in painted]:
        with Image.open(path) as stored:
            linear = stored.point((3 * _LINEAR + list(range(256)))[: 256 * len(stored.mode)])  # alpha stays as it is
        path.unlink()  # `fast` shares the file
        linear.save(path, compress_level=0, quality=100, subsampling=0)


def use_lit_shaders(shaders: Path) -> None:
    for path in _OURS.iterdir():
        shutil.copyfile(path, shaders / path.name)

    def with_option(name: str, option: str) -> str:
        variant = f"{option.lower()}_{name}"
        (shaders / variant).write_bytes(f"#define {option}\n".encode() + (_OURS / name).read_bytes())
        return variant

    for material, fragment in _MATERIALS.items():
        stages = (
            f'vertex-shader="surface.vert" skinned-mesh-shader="{with_option("surface.vert", "SKINNED")}" '
            f'fragment-shader="{with_option(*fragment)}"'
        )
        for path in shaders.glob(f"sps_*_{material}.xml"):
            rewrite(
                path,
                (r'fallback-shader="\w*"', ""),  # the engine would take a plainer material, as it does in `fast`
                (r'(<first-pass[^>]*?)vertex-shader="[^>]*', rf"\1{stages}"),
            )
