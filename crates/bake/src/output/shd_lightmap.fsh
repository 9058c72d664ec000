// Draws the vertex buffers of a goldraster bake. The uniforms' values are in level.json.

varying vec2 v_uv;
varying vec2 v_lightmap_uv;
varying vec4 v_colour;

uniform sampler2D u_lightmap;
uniform sampler2D u_emission_map;
// Of the level: range, gain, linear and srgb.
uniform vec4 u_level;
// Of a batch: color; emission and alpha_test; whether it has a lightmap and an emission_map.
uniform vec4 u_colour;
uniform vec4 u_emission;
uniform vec2 u_has;

vec3 from_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 to_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(max(c, 0.0031308), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

vec3 colour_of(vec3 texel) {
    return mix(texel, from_srgb(texel), u_level.z);
}

void main() {
    vec4 texel = texture2D(gm_BaseTexture, v_uv);
    vec3 light = texture2D(u_lightmap, v_lightmap_uv).rgb;
    vec3 glow = colour_of(texture2D(u_emission_map, v_uv).rgb);
    vec4 base = v_colour * u_colour * vec4(colour_of(texel.rgb), texel.a);
    if (base.a <= u_emission.w) discard;

    light = mix(light, from_srgb(light), u_level.w) * u_level.x;
    vec3 rgb = base.rgb * mix(vec3(1.0), light, u_has.x) + u_emission.rgb * mix(vec3(1.0), glow, u_has.y);
    rgb *= u_level.y;
    gl_FragColor = vec4(mix(rgb, to_srgb(rgb), u_level.z), base.a);
}
