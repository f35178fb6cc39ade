// One mipmap level in place of a blend of two, and for gloss and normal maps one texel of it.

int exponentOf(float value) { return (floatBitsToInt(value) >> 23) - 127; }

int levelOf(sampler2D map, vec2 uv)
{
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(uv) * size, down = dFdy(uv) * size;
    int level = (exponentOf(max(dot(across, across), dot(down, down))) + 1) >> 1;
    return clamp(level, 0, exponentOf(min(size.x, size.y)));
}

vec4 smoothTexel(sampler2D map, vec2 uv)
{
    return textureLod(map, uv, float(levelOf(map, uv)));
}

vec4 nearestTexel(sampler2D map, vec2 uv)
{
    int level = levelOf(map, uv);
    return texelFetch(map, ivec2(fract(uv) * 0.9999 * vec2(textureSize(map, 0))) >> level, level);
}
