layout(location = 0) in vec3 Position;

out vec3 direction;
out vec2 place;

void main()
{
    vec4 farthest = u_inverse_projection_matrix * vec4(Position.xy, 1., 1.);
    direction = mat3(u_inverse_view_matrix) * farthest.xyz;
    place = Position.xy;
    gl_Position = vec4(Position, 1.);
}
