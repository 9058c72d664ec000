// The twin of `Terrain`.

varying vec2 ground;

uniform sampler2D terrain;
uniform vec4 terrain_rect;
uniform float terrain_size, blend_rate;

vec4 shade() {
    vec2 at = terrain_rect.xy + (terrain_rect.zw - terrain_rect.xy) * fract(ground / terrain_size);
    vec4 grey = base_texel(uv);
    return vertex_color * vec4(grey.rgb * texture2D(terrain, at).rgb * blend_rate, grey.a);
}
