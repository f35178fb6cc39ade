uniform samplerCube tex;

in vec3 direction;
in vec2 place;

out vec4 FragColor;

#stk_include "colours.glsl"

void main()
{
    FragColor = vec4(toScreen(toLinear(textureLod(tex, direction, 0.).rgb), place), 1.);
}
