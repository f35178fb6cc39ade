"""Our changes to the stock shaders that every graphics setting shares."""

from __future__ import annotations

from pathlib import Path

from tournament.setup.editing import rewrite

_VERTEX_SHADERS = ("sp_pass.vert", "sp_skinning.vert", "sp_grass_pass.vert")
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
        if b"o_normal_color;" in path.read_bytes():  # only opaque surfaces write normals
            _extend(path, "flat in uint label;\n" + _LABEL_OUTPUT, "o_label = label;")


def _extend(path: Path, declarations: str, first_statement: str) -> None:
    rewrite(path, (r"void main\s*\(.*\)\s*\{", rf"{declarations}\n\g<0>\n    {first_statement}"))


def thin_reflection_probe(shaders: Path) -> None:
    """It takes 5 s of each race start on a CPU. The sky is smooth, so 61 of its 1,024 samples give the same frames."""
    rewrite(shaders / "importance_sampling_specular.frag", (r"i < 1024; i\+\+", "i < 1024; i += 17"))
