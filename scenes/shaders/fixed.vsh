// GameMaker's own lights and fog, on a surface that a texture lifts.

attribute vec3 in_Position;
attribute vec3 in_Normal;
attribute vec4 in_Colour;
attribute vec2 in_TextureCoord;

varying vec4 v_vColour;
varying float v_fFog;

uniform sampler2D heights;
uniform float lift;

void main()
{
    float height = texture2DLod(heights, in_TextureCoord, 0.0).r;
    vec4 position = vec4(in_Position + in_Normal * height * lift, 1.0);
    gl_Position = gm_Matrices[MATRIX_WORLD_VIEW_PROJECTION] * position;
    v_vColour = DoLighting(in_Colour, position, in_Normal);
    v_fFog = CalcFogFactor(position);
}
