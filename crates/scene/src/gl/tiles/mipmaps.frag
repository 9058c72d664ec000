// Mipmaps and anisotropy that stay inside a tile, which the driver's own would leave.

vec4 level_in_tile(sampler2D map, vec2 at, vec4 tile, float level) {
    vec4 bounds = inset(tile, map, int(level));
    return textureLod(map, clamp(at, bounds.xy, bounds.zw), level);
}

// Each mipmap has texels of its own size, and so bounds of its own. `span` is in texels.
vec4 trilinear_in_tile(sampler2D map, vec2 at, vec4 tile, float span) {
    vec2 size = vec2(textureSize(map, 0));
    float lod = clamp(log2(span), 0.0, floor(log2(max(size.x, size.y) + 0.5)));
    vec4 finer = level_in_tile(map, at, tile, floor(lod));
    return mix(finer, level_in_tile(map, at, tile, ceil(lod)), fract(lod));
}

vec4 mipmaps_in_tile(sampler2D map, vec2 at, vec4 tile, int max_anisotropy) {
    vec2 size = vec2(textureSize(map, 0));
    float across = length(dFdx(at) * size);
    float down = length(dFdy(at) * size);
    float major = max(across, down);
    if (max_anisotropy == 1) return trilinear_in_tile(map, at, tile, major);
    vec2 axis = mix(dFdy(at), dFdx(at), bvec2(across >= down));
    float taps = clamp(ceil(major / max(min(across, down), 1.0)), 1.0, float(max_anisotropy));
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < taps; i++) {
        sum += trilinear_in_tile(map, at + axis * (i / taps - 0.5), tile, major / taps);
    }
    return sum / taps;
}
