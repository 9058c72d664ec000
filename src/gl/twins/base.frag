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

// The three ways to read a map at `uv`.
#define ANYWHERE(map, bounds) texture(map, uv)
#define IN_TILE(map, bounds) texture(map, clamp(uv, bounds.xy, bounds.zw))
#define IN_TILE_MIPMAPS(map, bounds) trilinear_in_tile(map)

vec4 linear_in_tile(sampler2D map, float level) {
    vec4 bounds = inset(tile, map, int(level));
    return textureLod(map, clamp(uv, bounds.xy, bounds.zw), level);
}

// Each mipmap has texels of its own size, and so bounds of its own.
vec4 trilinear_in_tile(sampler2D map) {
    vec2 size = vec2(textureSize(map, 0));
    float span = max(length(dFdx(uv) * size), length(dFdy(uv) * size));
    float level = clamp(log2(span), 0.0, floor(log2(max(size.x, size.y) + 0.5)));
    return mix(linear_in_tile(map, floor(level)), linear_in_tile(map, ceil(level)), fract(level));
}

vec4 base_texel() {
#ifdef BASE_MAP
    return BASE_MAP_READ(base_map, base_tile);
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
