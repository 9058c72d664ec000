// The twin of `Metaball`.

uniform sampler2D water;
uniform vec2 threshold;
uniform float exponent, magnify;
// Both are in texture coordinates.
uniform vec2 reach, refraction;

float density(float dx, float dy) {
    return texture2D(water, uv + vec2(dx, dy)).a;
}

vec4 shade() {
    vec4 here = texture2D(water, uv);
    float alpha = ramp(threshold.x, threshold.y, pow(here.a, exponent));
    vec2 shift = (0.5 - uv) * magnify;
#ifdef REFRACTION
    shift += refraction * vec2(density(-reach.x, 0.0) - density(reach.x, 0.0),
                               density(0.0, -reach.y) - density(0.0, reach.y));
#endif
    vec4 behind = base_texel(uv + alpha * shift);
    return vertex_color * vec4(mix(behind.rgb, behind.rgb * here.rgb, alpha), behind.a);
}
