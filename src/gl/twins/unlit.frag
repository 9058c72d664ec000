// The twin of `Unlit`.

vec4 shade() {
    vec4 base = vertex_color * base_texel();
#ifdef LIGHT_MAP
    base.rgb *= baked_light();
#endif
    return vec4(base.rgb + emission, base.a);
}
