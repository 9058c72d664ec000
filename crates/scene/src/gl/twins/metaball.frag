// The twin of `Metaball`.

uniform sampler2D water_map;
uniform vec2 threshold;
uniform float exponent, magnify;
// Both are in texture coordinates.
uniform vec2 reach, refraction;

float density(float dx, float dy) {
    return texture(water_map, uv + vec2(dx, dy)).a;
}

vec4 shade() {
    vec4 water = texture(water_map, uv);
    float alpha = ramp(threshold.x, threshold.y, pow(water.a, exponent));
#ifdef BASE_MAP
    vec2 shift = (0.5 - uv) * magnify;
#ifdef REFRACTION
    shift += refraction * vec2(density(-reach.x, 0.0) - density(reach.x, 0.0),
                               density(0.0, -reach.y) - density(0.0, reach.y));
#endif
    vec4 behind = texture(base_map, uv + alpha * shift);
#else
    vec4 behind = vec4(1.0);
#endif
    return vertex_color * vec4(mix(behind.rgb, behind.rgb * water.rgb, alpha), behind.a);
}
