// What the fragment stages share. Each supplies `shade`.

in vec2 uv;
flat in vec4 tile, base_tile;
out vec4 result;

#ifdef VERTEX_COLORS
in vec4 vertex_color;
#else
#define vertex_color color
#endif

uniform float alpha_test;
uniform vec3 emission;

vec4 linear_in_tile(sampler2D map, vec2 at, float level) {
    vec4 bounds = inset(tile, map, int(level));
    return textureLod(map, clamp(at, bounds.xy, bounds.zw), level);
}

// Each mipmap has texels of its own size, and so bounds of its own. `span` is in texels.
vec4 trilinear_in_tile(sampler2D map, vec2 at, float span) {
    vec2 size = vec2(textureSize(map, 0));
    float level = clamp(log2(span), 0.0, floor(log2(max(size.x, size.y) + 0.5)));
    return mix(linear_in_tile(map, at, floor(level)), linear_in_tile(map, at, ceil(level)), fract(level));
}

// The driver's own anisotropic reads would leave the tile.
vec4 mipmaps_in_tile(sampler2D map, int most_reads) {
    vec2 size = vec2(textureSize(map, 0));
    float across = length(dFdx(uv) * size), down = length(dFdy(uv) * size);
    if (most_reads == 1) return trilinear_in_tile(map, uv, max(across, down));
    vec2 side = mix(dFdy(uv), dFdx(uv), bvec2(across >= down));
    float reads = clamp(ceil(max(across, down) / max(min(across, down), 1.0)), 1.0, float(most_reads));
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < reads; i++) {
        sum += trilinear_in_tile(map, uv + side * (i / reads - 0.5), max(across, down) / reads);
    }
    return sum / reads;
}

vec4 base_texel() {
#ifdef BASE_MAP
    return BASE_MAP_READ(base_tile);
#else
    return vec4(1.0);
#endif
}

#ifdef LIGHT_MAP
in vec2 lightmap_uv;
uniform sampler2D light_map;
uniform float lightmap_range;

vec3 baked_light() {
    return texture(light_map, lightmap_uv).rgb * lightmap_range;
}
#endif

#ifdef PROBE
uniform mat3 probe[3];

vec3 probe_light(vec3 n) {
    vec3 light = probe[0] * vec3(1.0, n.y, n.z) + probe[1] * vec3(n.x, n.x * n.y, n.y * n.z);
    return max(light + probe[2] * vec3(3.0 * n.z * n.z - 1.0, n.x * n.z, n.x * n.x - n.y * n.y), 0.0);
}
#endif

// `smoothstep`, which GLSL leaves undefined unless low < high.
float ramp(float low, float high, float x) {
    float t = clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

vec4 shade();

void main() {
    result = shade();
#ifdef ALPHA_TEST
    if (!(result.a > alpha_test)) discard;
#endif
#ifdef CUT_OUT
    if (!(result.a > 0.5)) discard;
#endif
}
