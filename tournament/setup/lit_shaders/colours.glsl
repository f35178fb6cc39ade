// Light adds up in linear colours. Set-up makes the models' textures linear, but not the sky or the vertices.

vec3 toLinear(vec3 stored)
{
    return stored * (stored * (stored * 0.305306 + 0.682171) + 0.012523); // close to the sRGB curve, with no power
}

// The tone curve and the dark corners of `hd`.
vec3 toScreen(vec3 light, vec2 place)
{
    vec3 toned = light * (6.9 * light + 0.5) / (light * (5.2 * light + 1.7) + 0.06);
    return toned * (1. - 0.2 * dot(place, place));
}
