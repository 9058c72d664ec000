// The twin of `Unlit`.

#ifdef PROBE
varying vec3 normal;
#endif

vec4 shade() {
    vec4 base = vertex_color * base_texel(uv);
#ifdef PROBE
    base.rgb *= probe_light(unit(normal));
#elif defined(LIGHTMAP)
    base.rgb *= baked_light();
#endif
    return vec4(base.rgb + emission, base.a);
}
