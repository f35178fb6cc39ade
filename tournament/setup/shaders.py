"""Our changes to the game's stock shaders: object labels for masks, and less work on a CPU."""

from __future__ import annotations

import re
from pathlib import Path

_VERTEX_SHADERS = ("sp_pass.vert", "sp_skinning.vert", "sp_grass_pass.vert")
_FULL_SCREEN_PASSES = (
    "combine_diffuse_color.frag",
    "degraded_ibl.frag",
    "sunlight.frag",
    "tonemap.frag",
    "passthrough.frag",
)
_LABEL_OUTPUT = "layout(location = 3) out uint o_label;\n"
_COPY_LABELS = f"""uniform usampler2D tex;
{_LABEL_OUTPUT}
void main()
{{
    o_label = texelFetch(tex, ivec2(gl_FragCoord.xy), 0).x;
}}
"""


def add_labels(shaders: Path) -> None:
    """Shaders that already carry labels, as the course's own do, are left as they are."""
    if (shaders / "track_seg.frag").exists():
        return
    (shaders / "track_seg.frag").write_text(_COPY_LABELS)
    for name in _VERTEX_SHADERS:
        _extend(shaders / name, "layout(location = 13) in uint i_label;\nflat out uint label;\n", "label = i_label;")
    for path in shaders.glob("sp_*.frag"):
        if "o_normal_color;" in path.read_text():  # only opaque surfaces write normals
            _extend(path, "flat in uint label;\n" + _LABEL_OUTPUT, "o_label = label;")


def _extend(path: Path, declarations: str, first_statement: str) -> None:
    path.write_text(
        re.sub(r"void main\s*\(.*\)\s*\{", rf"{declarations}\n\g<0>\n    {first_statement}", path.read_text())
    )


def trim_for_lit(shaders: Path) -> None:
    """Remove work whose result `lit` frames never show. `hd` must not use these shaders."""
    # The reflection probe takes 5 s of every race start, and `lit` does not read it.
    (shaders / "importance_sampling_specular.frag").write_text("out vec4 unused;\nvoid main() { unused = vec4(0.); }\n")
    # These blur the glow of lamps in fog, and the rink has no lamps.
    for path in shaders.glob("gaussian6[hv].*"):
        path.write_text(re.sub(r"(?s)void main\s*\(.*", "void main() {}\n", path.read_text()))
    for name in _FULL_SCREEN_PASSES:
        path = shaders / name
        text = (
            path.read_text()
            .replace("texture(ssao_tex, tc)", "vec4(1.)")
            .replace("texture(light_scatter, tc)", "vec4(0.)")
        )
        # Each reads the pixel that it writes, so it needs no filtering.
        path.write_text(re.sub(r"texture\((\w+), (?:uv|tc)\)", r"texelFetch(\1, ivec2(gl_FragCoord.xy), 0)", text))
