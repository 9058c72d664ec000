// The built-in `unlit` shader as a GameMaker game would have it.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform vec3 emission;

void main()
{
    gl_FragColor = v_vColour * texture2D(gm_BaseTexture, v_vTexcoord) + vec4(emission, 0.0);
    DoAlphaTest(gl_FragColor);
}
