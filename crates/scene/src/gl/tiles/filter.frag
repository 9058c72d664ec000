// Filtering by the level of detail that stays inside a tile, which the driver's own would leave.

const int NO_MIPMAPS = 0, NEAREST_MIPMAP = 1, TWO_MIPMAPS = 2;

// A sampler's fields. They are constants, so the driver keeps only the code that they need.
struct Sampling {
    bool minifies_nearest, magnifies_nearest;
    int mip;
    float lod_bias, min_lod, max_lod;
    int max_anisotropy;
};

// Each mipmap has texels of its own size, and so bounds of its own.
vec4 level_in_tile(sampler2D map, vec2 at, vec4 tile, float level, bool is_nearest) {
    vec2 size = vec2(textureSize(map, int(level)));
    vec4 bounds = inset(tile, map, int(level));
    if (is_nearest) at = (floor(at * size) + 0.5) / size;
    return textureLod(map, clamp(at, bounds.xy, bounds.zw), level);
}

// One read that covers `span` texels.
vec4 span_in_tile(sampler2D map, vec2 at, vec4 tile, Sampling sampling, float span) {
    vec2 size = vec2(textureSize(map, 0));
    float lod = min(max(log2(span) + sampling.lod_bias, sampling.min_lod), sampling.max_lod);
    bool is_nearest = lod > 0.0 ? sampling.minifies_nearest : sampling.magnifies_nearest;
    float last = sampling.mip == NO_MIPMAPS ? 0.0 : floor(log2(max(size.x, size.y) + 0.5));
    lod = clamp(lod, 0.0, last);
    if (sampling.mip != TWO_MIPMAPS) return level_in_tile(map, at, tile, floor(lod + 0.5), is_nearest);
    vec4 finer = level_in_tile(map, at, tile, floor(lod), is_nearest);
    return mix(finer, level_in_tile(map, at, tile, ceil(lod), is_nearest), fract(lod));
}

// The major axis of the ellipse that two gradients span, with its length.
vec2 major_axis(vec2 across, vec2 down) {
    vec2 u = vec2(across.x, down.x), v = vec2(across.y, down.y);
    float uu = dot(u, u), uv = dot(u, v), vv = dot(v, v);
    float squared = (uu + vv + length(vec2(uu - vv, 2.0 * uv))) / 2.0;
    vec2 way = uu > vv ? vec2(squared - vv, uv) : vec2(uv, squared - uu);
    // Any way will do for a circle.
    return sqrt(squared) * (length(way) > 0.0 ? normalize(way) : vec2(1.0, 0.0));
}

vec4 filter_in_tile(sampler2D map, vec2 at, vec4 tile, Sampling sampling) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(at) * size, down = dFdy(at) * size;
    if (sampling.max_anisotropy == 1) {
        return span_in_tile(map, at, tile, sampling, max(length(across), length(down)));
    }
    vec2 axis = major_axis(across, down);
    float most = float(sampling.max_anisotropy), major = max(length(axis), 1e-18);
    float minor = max(abs(determinant(mat2(across, down))) / major, major / most);
    float reads = clamp(ceil(major / max(minor, 1.0) - 1.0 / 256.0), 1.0, most);
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < reads; i++) {
        sum += span_in_tile(map, at + axis / size * (i / reads - 0.5), tile, sampling, minor);
    }
    return sum / reads;
}
