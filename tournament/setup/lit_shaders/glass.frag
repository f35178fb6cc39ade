// Surfaces that light passes through: nets, shadows, skid marks and flames.
// `hd` blends them before its tone curve, and here they come after it. So they are made exact over ice.

uniform sampler2D tex_layer_0;
uniform int fog_enabled;
uniform float custom_alpha; // how far it has faded

in vec3 from_camera;
in vec2 uv;
in vec4 color;

layout(location = 0) out vec4 o_diffuse_color;

#stk_include "colours.glsl"
#stk_include "sampling.glsl"

const vec3 ICE = vec3(0.15, 0.25, 0.26);

void main()
{
    vec4 glass = smoothTexel(tex_layer_0, uv) * color;
    float fog = min(smoothstep(u_fog_data.x, u_fog_data.y, length(from_camera)), u_fog_data.z);
    glass = mix(glass, u_fog_color, fog_enabled == 0 ? 0. : fog);
    float cover = glass.a * (1. - custom_alpha);
#ifdef ADDITIVE
    vec3 dimmed_ice = ICE;
#else
    vec3 dimmed_ice = ICE * (1. - cover);
#endif
    vec2 place = 2. * gl_FragCoord.xy / u_screen - 1.;
    vec3 shown_ice = toScreen(ICE, place);
    float let_through = toScreen(dimmed_ice, place).g / shown_ice.g;
    o_diffuse_color = vec4(toScreen(dimmed_ice + cover * glass.rgb, place) - let_through * shown_ice, 1. - let_through);
}
