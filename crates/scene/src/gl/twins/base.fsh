// How every twin's fragment shader starts. The twin's own file follows, and supplies `shade`.

varying vec2 uv;

#ifdef VERTEX_COLORS
varying vec4 vertex_color;
#else
uniform vec4 color;
#define vertex_color color
#endif

uniform vec3 emission;

vec4 base_texel(vec2 at) {
#ifdef TEXTURE
    return texture2D(gm_BaseTexture, at);
#else
    return vec4(1.0);
#endif
}

#ifdef LIGHTMAP
varying vec2 lightmap_uv;
uniform sampler2D lightmap;
uniform float lightmap_range;

vec3 baked_light() {
    return texture2D(lightmap, lightmap_uv).rgb * lightmap_range;
}
#endif

#ifdef PROBE
uniform mat3 probe[3];

vec3 probe_light(vec3 n) {
    vec3 light = probe[0] * vec3(1.0, n.y, n.z) + probe[1] * vec3(n.x, n.x * n.y, n.y * n.z);
    return max(light + probe[2] * vec3(3.0 * n.z * n.z - 1.0, n.x * n.z, n.x * n.x - n.y * n.y), 0.0);
}
#endif

// Normalizes, leaving a zero vector as it is.
vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-37));
}

// `smoothstep`, which GLSL leaves undefined unless low < high.
float ramp(float low, float high, float x) {
    float t = clamp((x - low) / (high - low), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

#ifdef TONE
uniform float gain;

vec3 tone(vec3 rgb) {
    rgb *= gain;
#ifdef REINHARD
    rgb /= 1.0 + abs(rgb);
#elif defined(NEUTRAL)
    float least = min(min(rgb.r, rgb.g), rgb.b);
    rgb -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(max(rgb.r, rgb.g), rgb.b);
    if (peak < 0.76) return rgb;
    float fitted = 1.0 - 0.0576 / (peak - 0.52);
    rgb = mix(rgb * (fitted / peak), vec3(fitted), 1.0 - 1.0 / (0.15 * (peak - fitted) + 1.0));
#endif
    return rgb;
}
#endif

vec4 shade();

void main() {
    gl_FragColor = shade();
#ifdef TONE
    gl_FragColor.rgb = tone(gl_FragColor.rgb);
#endif
    DoAlphaTest(gl_FragColor);
}
