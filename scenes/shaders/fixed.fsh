// The fog of fixed.vsh.

varying vec4 v_vColour;
varying float v_fFog;

void main()
{
    gl_FragColor = v_vColour;
    DoFog(gl_FragColor, v_fFog);
}
