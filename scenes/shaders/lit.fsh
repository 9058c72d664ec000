// With lit.vsh, a game's own lighting: point lights on a normal map.

#define MAX_LIGHTS 32

varying vec2 v_vTexcoord;
varying vec4 v_vColour;
varying vec3 v_vPosition;
varying mat3 v_mFrame;

uniform vec4 lights[MAX_LIGHTS]; // Position and radius.
uniform vec3 light_colors[MAX_LIGHTS];
uniform int light_count;
uniform vec3 eye, ambient;
uniform sampler2D normal_map;
uniform float shininess, reflectivity;

void main()
{
    vec3 normal = normalize(v_mFrame * (texture2D(normal_map, v_vTexcoord).rgb * 2.0 - 1.0));
    vec3 mirrored = reflect(normalize(v_vPosition - eye), normal);

    vec3 diffuse = ambient, specular = vec3(0.0);
    for (int i = 0; i < light_count; i++) {
        vec3 offset = lights[i].xyz - v_vPosition;
        float attenuation = 1.0 - length(offset) / lights[i].w;
        if (attenuation <= 0.0) continue;
        vec3 towards = normalize(offset);
        vec3 strength = light_colors[i] * attenuation;
        diffuse += strength * max(dot(towards, normal), 0.0);
        specular += strength * pow(max(dot(towards, mirrored), 0.0), max(shininess, 1.0));
    }

    vec4 base = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    gl_FragColor = vec4(base.rgb * diffuse + reflectivity * specular, base.a);
}
