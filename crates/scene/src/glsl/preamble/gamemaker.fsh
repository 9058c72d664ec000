// What GameMaker gives a fragment shader. Clip space is Direct3D's, hence the target.

#define _YY_HLSL11_ 1
#define LOWPREC lowp

uniform sampler2D gm_BaseTexture;
uniform bool gm_PS_FogEnabled, gm_AlphaTestEnabled;
uniform vec4 gm_FogColour;
uniform float gm_AlphaRefValue;

void DoAlphaTest(vec4 colour) {
    if (gm_AlphaTestEnabled && colour.a <= gm_AlphaRefValue) discard;
}

void DoFog(inout vec4 colour, float fog) {
    if (gm_PS_FogEnabled) colour = mix(colour, gm_FogColour, clamp(fog, 0.0, 1.0));
}
