// Tints the texture.
#define TINT \
    vec4(0.5, 1.0, 1.0, 1.0)
varying vec2 uv;

void main() {
    gl_FragColor = texture2D(gm_BaseTexture, uv) * TINT;
}
