"""The shaders of `lit`: the look of `hd`'s lighting, for less work on a CPU. `hd` must not use them."""

from __future__ import annotations

from pathlib import Path

from tournament.setup.editing import rewrite

# The reflection probe, the glow of lamps (the rink has none), and the two passes that `_LIGHTING` replaces.
_UNUSED = ("importance_sampling_specular.frag", "gaussian6[hv].*", "degraded_ibl.frag", "sunlight.frag")
_PIXEL_FOR_PIXEL = ("combine_diffuse_color.frag", "tonemap.frag", "passthrough.frag")
_SURFACES = ("sp_normal_map.frag", "sp_solid.frag", "sp_alpha_test.frag", "sp_transparent.frag")
# Every full-screen pass shares this stage. A pass that sets `skipped` gets a triangle of no size.
_WHOLE_SCREEN = """
uniform bool skipped;
flat out vec3 to_sun, sun, sky;

void main()
{
    to_sun = normalize(mat3(u_view_matrix) * sun_direction);
    sun = sun_col;
    sky = 0.2216 * vec3(rL00, gL00, bL00); // this rink's sky is nearly even, so one harmonic will do
    uv = Texcoord;
    gl_Position = vec4(skipped ? vec2(0.) : Position, 0., 1.);
}
"""
_LIGHTING = """
#stk_include "utils/decodeNormal.frag"

flat in vec3 to_sun, sun, sky;
vec3 lit_diffuse, lit_specular;

void light(vec2 tc)
{
    vec3 surface = texture(normal_color, tc).xyz;
    vec3 facing = DecodeNormal(2. * surface.xy - 1.);
    vec2 slope = (2. * tc - 1.) * vec2(u_inverse_projection_matrix[0][0], u_inverse_projection_matrix[1][1]);
    vec3 halfway = normalize(to_sun - normalize(vec3(slope, 1.)));
    vec3 sunshine = max(dot(facing, to_sun), 0.) * sun;
    float shine = exp2(10. * surface.z + 1.);
    // A hyperbola in place of the power of the cosine, which costs more than the rest of this.
    float highlight = 1. / (1. + 0.125 * shine * (1. - dot(facing, halfway)));
    highlight *= highlight;
    highlight *= highlight;
    lit_diffuse = sky + sunshine;
    lit_specular = vec3(0.031, 0.106, 0.173) + sunshine * (highlight * highlight * (shine + 2.) / 8.);
}

void main()
{
    light(gl_FragCoord.xy / u_screen);
"""
# One mipmap level in place of a blend of two, and for gloss and normal maps one texel of it.
_CHEAP_SAMPLING = """
int exponentOf(float value) { return (floatBitsToInt(value) >> 23) - 127; }

int levelOf(sampler2D map, vec2 uv)
{
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    int level = (exponentOf(max(dot(across, across), dot(down, down))) + 1) >> 1;
    return clamp(level, 0, exponentOf(min(size.x, size.y)));
}

vec4 nearestTexel(sampler2D map, vec2 uv)
{
    int level = levelOf(map, uv);
    return texelFetch(map, ivec2(fract(uv) * 0.9999 * vec2(textureSize(map, 0))) >> level, level);
}
"""


def trim_for_lit(shaders: Path) -> None:
    for path in (path for pattern in _UNUSED for path in shaders.glob(pattern)):
        rewrite(path, (r"(?s)void main\s*\(.*", "uniform bool skipped = true;\nvoid main() {}\n"))
    rewrite(shaders / "screenquad.vert", (r"(?s)void main\s*\(.*", _WHOLE_SCREEN))
    rewrite(
        shaders / "combine_diffuse_color.frag",
        (r"void main\s*\(\)\s*\{", _LIGHTING),
        (r"texture\((diffuse|specular)_map, tc\)", r"lit_\1"),
        (r"texture\(ssao_tex, tc\)", "vec4(1.)"),
        (r"texture\(light_scatter, tc\)", "vec4(0.)"),
    )
    for name in _PIXEL_FOR_PIXEL:
        rewrite(shaders / name, (r"texture\((\w+), (?:uv|tc)\)", r"texelFetch(\1, ivec2(gl_FragCoord.xy), 0)"))
    rewrite(shaders / "tonemap.frag", (r"pow\(vignette, 0.8\)", "0.2 + 0.8 * vignette"))
    for name in _SURFACES:
        rewrite(
            shaders / name,
            (r"void main", _CHEAP_SAMPLING + r"\g<0>"),
            (r"sampleTextureLayer0\(uv\)", "textureLod(tex_layer_0, uv, float(levelOf(tex_layer_0, uv)))"),
            (r"sampleTextureLayer([23])\(", r"nearestTexel(tex_layer_\1, "),
        )
