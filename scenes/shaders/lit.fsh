// With lit.vsh, the built-in `lit` shader as a GameMaker game would have it.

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

// All of these may stay zero.
uniform vec3 beams[MAX_LIGHTS]; // A flashlight's direction,
uniform vec2 cones[MAX_LIGHTS]; // and its inner and outer angle in degrees.
uniform vec3 sun_direction, sun_color, emission;
uniform float bounce, cubemap_strength;
uniform samplerCube cubemap;
uniform bool has_gloss_map, vegetation;
uniform sampler2D gloss_map;

struct Surface { vec3 normal, mirrored; float sharpness; };

void shine(Surface at, vec3 towards, vec3 strength, inout vec3 diffuse, inout vec3 specular)
{
    float facing = dot(towards, at.normal);
    diffuse += strength * (max(facing, 0.0) + bounce * (0.35 + (facing / 2.0 + 0.5) * 0.65));
    specular += strength * pow(max(dot(towards, at.mirrored), 0.0), at.sharpness);
}

void main()
{
    vec3 normal = normalize(v_mFrame * (texture2D(normal_map, v_vTexcoord).rgb * 2.0 - 1.0));
    if (vegetation && !gl_FrontFacing) normal = -normal;
    float gloss = has_gloss_map ? texture2D(gloss_map, v_vTexcoord).r : 1.0;
    vec3 mirrored = reflect(normalize(v_vPosition - eye), normal);
    Surface at = Surface(normal, mirrored, max(shininess * gloss, 1.0));

    vec3 diffuse = ambient, specular = vec3(0.0);
    for (int i = 0; i < light_count; i++) {
        vec3 offset = lights[i].xyz - v_vPosition;
        float share = 1.0 - length(offset) / lights[i].w;
        if (share <= 0.0) continue;
        vec3 towards = normalize(offset);
        if (cones[i].y > 0.0) {
            vec2 edges = cos(radians(cones[i]));
            share *= smoothstep(edges.y, edges.x, dot(-towards, normalize(beams[i])));
        }
        shine(at, towards, light_colors[i] * share, diffuse, specular);
    }
    if (sun_color != vec3(0.0)) shine(at, -normalize(sun_direction), sun_color, diffuse, specular);

    vec4 base = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord);
    vec3 reflection = textureCube(cubemap, mirrored).rgb * cubemap_strength * gloss;
    gl_FragColor = vec4(base.rgb * diffuse + reflectivity * specular + emission + reflection, base.a);
    DoAlphaTest(gl_FragColor);
}
