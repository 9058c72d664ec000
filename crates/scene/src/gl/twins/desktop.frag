// What lets GLSL 3.30 read a twin's fragment shader, and the part of GameMaker that it uses.

#define varying in
#define gl_FragColor result
#define textureCube texture
// Each texture has a macro of its own, since only some are kept inside a tile.
#define texture2D(map, at) read_##map(at)

out vec4 result;

uniform sampler2D gm_BaseTexture;
uniform float gm_AlphaRefValue;

void DoAlphaTest(vec4 colour) {
#ifdef ALPHA_TEST
    if (!(colour.a > gm_AlphaRefValue)) discard;
#endif
#ifdef CUT_OUT
    if (!(colour.a > 0.5)) discard;
#endif
}
