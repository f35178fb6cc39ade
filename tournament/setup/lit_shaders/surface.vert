// Every model's vertices. Set-up defines SKINNED for those that bend.

layout(location = 0) in vec3 i_position;
layout(location = 1) in vec4 i_normal;
layout(location = 2) in vec4 i_color;
layout(location = 3) in vec2 i_uv;
layout(location = 5) in vec4 i_tangent;
layout(location = 8) in vec3 i_origin;
layout(location = 9) in vec4 i_rotation;
layout(location = 10) in vec4 i_scale;
layout(location = 11) in vec2 i_texture_trans;
layout(location = 12) in ivec2 i_misc_data; // the model's first joint, and its team's hue in hundredths
layout(location = 13) in uint i_label;

out vec3 from_camera, normal, tangent, bitangent; // along the rink's axes
out vec2 uv;
out vec4 color;
flat out vec4 team_color; // the last number is 1 if there is one
flat out uint label;

#stk_include "utils/get_world_location.vert"
#stk_include "colours.glsl"

#ifdef SKINNED
layout(location = 6) in ivec4 i_joint;
layout(location = 7) in vec4 i_weight;
#ifdef TBO_DISABLED
uniform sampler2D skinning_tex;
#define COLUMN(joint, number) texelFetch(skinning_tex, ivec2(number, joint), 0)
#else
uniform samplerBuffer skinning_tex;
#define COLUMN(joint, number) texelFetch(skinning_tex, 4 * joint + number)
#endif

mat4 poseOf(int joint)
{
    joint = clamp(joint + i_misc_data.x, 0, MAX_BONES);
    return mat4(COLUMN(joint, 0), COLUMN(joint, 1), COLUMN(joint, 2), COLUMN(joint, 3));
}
#endif

void main()
{
#ifdef SKINNED
    // Only the two joints that pull hardest, of four.
    float share = i_weight[0] / (i_weight[0] + i_weight[1]);
    mat4 pose = share * poseOf(i_joint[0]) + (1. - share) * poseOf(i_joint[1]);
#else
    mat4 pose = mat4(1.);
#endif
    vec4 in_world = getWorldPosition(i_origin, i_rotation, i_scale.xyz, (pose * vec4(i_position, 1.)).xyz);
    gl_Position = u_projection_view_matrix * in_world;
    from_camera = in_world.xyz - u_inverse_view_matrix[3].xyz;

    vec4 stored_normal = i_normal, stored_tangent = i_tangent;
#ifdef Converts_10bit_Vector
    stored_normal = convert10BitVector(i_normal);
    stored_tangent = convert10BitVector(i_tangent);
#endif
    normal = rotateVector(i_rotation, mat3(pose) * stored_normal.xyz);
    tangent = rotateVector(i_rotation, mat3(pose) * stored_tangent.xyz);
    bitangent = cross(normal, tangent) * stored_tangent.w;

    uv = i_uv + i_texture_trans * stored_normal.w;
    color = vec4(toLinear(i_color.zyx), i_color.w);
    float hue = 0.01 * float(i_misc_data.y);
    team_color = vec4(clamp(abs(6. * fract(hue + vec3(3., 2., 1.) / 3.) - 3.) - 1., 0., 1.), hue > 0.);
    label = i_label;
}
