// The centres of a tile's first and last texels. Filtering between them stays inside the tile.
vec4 inset(vec4 tile, sampler2D map, int level) {
    vec2 size = vec2(textureSize(map, level));
    vec2 first = min(floor(tile.xy * size + 0.5), size - 1.0);
    vec2 last = max(floor(tile.zw * size + 0.5) - 1.0, first);
    return (vec4(first, last) + 0.5) / size.xyxy;
}
