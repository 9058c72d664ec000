// What both stages of every twin start with.

uniform vec4 color;
uniform sampler2D base_map, normal_map, gloss_map, emission_map;

// Normalizes, leaving a zero vector as it is.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

// The centres of a tile's first and last texels. Filtering between them stays inside the tile.
vec4 inset(vec4 tile, sampler2D map, int level) {
    vec2 size = vec2(textureSize(map, level));
    vec2 first = min(floor(tile.xy * size + 0.5), size - 1.0);
    vec2 last = max(floor(tile.zw * size + 0.5) - 1.0, first);
    return (vec4(first, last) + 0.5) / size.xyxy;
}
