// What GameMaker gives a vertex shader. Clip space is Direct3D's, hence the target.

#define _YY_HLSL11_ 1
#define LOWPREC lowp
#define MATRIX_VIEW 0
#define MATRIX_PROJECTION 1
#define MATRIX_WORLD 2
#define MATRIX_WORLD_VIEW 3
#define MATRIX_WORLD_VIEW_PROJECTION 4
#define MATRICES_MAX 5
#define MAX_VS_LIGHTS 8
#define MIRROR_WIN32_LIGHTING_EQUATION

uniform mat4 gm_Matrices[MATRICES_MAX];
uniform bool gm_LightingEnabled, gm_VS_FogEnabled;
uniform float gm_FogStart, gm_RcpFogRange;
uniform vec4 gm_AmbientColour;
uniform vec4 gm_Lights_Direction[MAX_VS_LIGHTS];
uniform vec4 gm_Lights_PosRange[MAX_VS_LIGHTS];
uniform vec4 gm_Lights_Colour[MAX_VS_LIGHTS];

float CalcFogFactor(vec4 position) {
    float depth = (gm_Matrices[MATRIX_WORLD_VIEW] * position).z;
    return gm_VS_FogEnabled ? (depth - gm_FogStart) * gm_RcpFogRange : 0.0;
}

vec4 DoDirLight(vec3 normal, vec4 towards, vec4 colour) {
    return colour * max(0.0, min(dot(normal, towards.xyz), towards.w));
}

vec4 DoPointLight(vec3 place, vec3 normal, vec4 light, vec4 colour) {
    vec3 towards = light.xyz - place;
    float away = length(towards);
    if (light.w == 0.0 || away > light.w) return vec4(0.0);
    return colour * (max(0.0, dot(normal, towards / away)) * (light.w / away));
}

vec4 DoLighting(vec4 colour, vec4 position, vec3 normal) {
    if (!gm_LightingEnabled) return colour;
    vec3 place = (gm_Matrices[MATRIX_WORLD] * position).xyz;
    normal = normalize((gm_Matrices[MATRIX_WORLD] * vec4(normal, 0.0)).xyz);
    vec4 light = vec4(0.0);
    for (int i = 0; i < MAX_VS_LIGHTS; i++) {
        light += DoDirLight(normal, gm_Lights_Direction[i], gm_Lights_Colour[i]);
        light += DoPointLight(place, normal, gm_Lights_PosRange[i], gm_Lights_Colour[i]);
    }
    return vec4(min(light.rgb * colour.rgb + gm_AmbientColour.rgb, 1.0), colour.a);
}
