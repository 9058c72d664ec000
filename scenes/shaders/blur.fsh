// A blur along one direction, as wide as a mask says.

varying vec2 v_vTexcoord;
varying vec4 v_vColour;

uniform sampler2D mask;
uniform vec2 direction;
uniform float weights[8];
uniform int radius;

void main()
{
    vec2 stride = direction * texture2D(mask, v_vTexcoord).r;
    vec4 blurred = vec4(0.0);
    float weight = 0.0;
    for (int tap = -radius; tap <= radius; tap++) {
        float share = weights[tap < 0 ? -tap : tap];
        blurred += share * texture2D(gm_BaseTexture, v_vTexcoord + float(tap) * stride);
        weight += share;
    }
    gl_FragColor = v_vColour * blurred / weight;
}
