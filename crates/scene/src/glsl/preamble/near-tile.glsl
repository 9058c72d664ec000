// How an OpenGL driver reads the base texture of a tile map: inside the tile, if it is near.

flat in vec4 tile;

vec4 near_tile(sampler2D map, vec2 uv) {
    vec2 size = vec2(textureSize(map, 0));
    bool is_near = clamp(uv, tile.xy - 2.0 / size, tile.zw + 2.0 / size) == uv;
    vec4 bounds = is_near ? tile : vec4(0.0, 0.0, 1.0, 1.0);
    vec2 first = min(floor(bounds.xy * size + 0.5), size - 1.0);
    vec2 last = max(floor(bounds.zw * size + 0.5) - 1.0, first);
    return textureGrad(map, clamp(uv, (first + 0.5) / size, (last + 0.5) / size), dFdx(uv), dFdy(uv));
}

vec4 near_tile(sampler2D map, vec2 uv, float bias) {
    return texture(map, uv, bias);
}
