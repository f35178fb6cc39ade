// Every opaque surface, lit as `hd` lights it. Set-up defines BUMPY, CUT_OUT or GLOWING for some.

uniform sampler2D tex_layer_0; // colours
uniform sampler2D tex_layer_2; // polish, metal and glow
uniform sampler2D tex_layer_3; // bumps

in vec3 from_camera, normal, tangent, bitangent;
in vec2 uv;
in vec4 color;
flat in vec4 team_color;
flat in uint label;

layout(location = 0) out vec4 o_diffuse_color;
layout(location = 3) out uint o_label;

#stk_include "colours.glsl"
#stk_include "sampling.glsl"

// This rink's lights. Its sky is nearly even, so one colour will do for every direction.
const vec3 TO_SUN = normalize(vec3(-323.32, 562.74, 676.22));
const vec3 SUN = vec3(1., 0.835, 0.627);
const vec3 SKY = vec3(0.214, 0.184, 0.310);
const vec3 SKY_REFLECTION = vec3(0.031, 0.106, 0.173);

// The team's hue, at the paint's own brightness. A texture's alpha marks the parts to paint, and how strongly.
vec3 inTeamColor(vec3 paint, float least_saturation, bool is_painted)
{
    float brightest = max(paint.r, max(paint.g, paint.b)), darkest = min(paint.r, min(paint.g, paint.b));
    float saturation = max(brightest - darkest, brightest * least_saturation);
    return is_painted && team_color.a > 0. ? brightest - saturation * (1. - team_color.rgb) : paint;
}

void main()
{
    vec4 texel = smoothTexel(tex_layer_0, uv);
    vec3 paint = texel.rgb;
#if defined(CUT_OUT) || defined(GLOWING)
    if (texel.a * color.a < 0.5)
        discard;
#endif
#if defined(GLOWING)
    vec3 finish = vec3(0., 0., 0.4);
#elif defined(CUT_OUT)
    vec3 finish = nearestTexel(tex_layer_2, uv).xyz;
    paint = inTeamColor(paint, 0., true);
#else
    vec3 finish = nearestTexel(tex_layer_2, uv).xyz;
    paint = inTeamColor(paint, 2.5 * texel.a, texel.a <= 0.5);
#endif
    paint = clamp(paint * color.rgb, 0., 1.);
    float polish = finish.x, metal = finish.y, glow = finish.z;

#ifdef BUMPY
    vec3 facing = normalize(mat3(tangent, bitangent, normal) * (2. * nearestTexel(tex_layer_3, uv).xyz - 1.));
#else
    vec3 facing = normalize(normal);
#endif
    float distance = length(from_camera);
    vec3 sunshine = max(dot(facing, TO_SUN), 0.) * SUN;
    vec3 halfway = normalize(TO_SUN - from_camera / distance);
    float shine = exp2(10. * polish + 1.);
    // A hyperbola in place of the power of the cosine, which costs more than the rest of this.
    float highlight = 1. / (1. + 0.125 * shine * (1. - dot(facing, halfway)));
    highlight *= highlight;
    highlight *= highlight;
    vec3 reflected = SKY_REFLECTION + sunshine * (highlight * highlight * (shine + 2.) / 8.);

    vec3 light = (SKY + sunshine) * paint * (1. - metal) + reflected * mix(vec3(0.04), 4. * paint, metal);
    light += glow * paint * (1. + 10. * glow * glow * paint);
    light += u_fog_color.rgb * (1. - exp(u_fog_data.w * distance));
    o_diffuse_color = vec4(toScreen(light, 2. * gl_FragCoord.xy / u_screen - 1.), 1.);
    o_label = label;
}
