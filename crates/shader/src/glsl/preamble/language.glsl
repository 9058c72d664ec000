// What GLSL ES 1.00 declares in both stages.

#define __VERSION__ 100
#define GL_ES 1
#define GL_FRAGMENT_PRECISION_HIGH 1
#define GL_OES_standard_derivatives 1
#define GL_EXT_shader_texture_lod 1
#define GL_EXT_draw_buffers 1

const int gl_MaxVertexAttribs = 16;
const int gl_MaxVertexUniformVectors = 4096;
const int gl_MaxVaryingVectors = 32;
const int gl_MaxVertexTextureImageUnits = 16;
const int gl_MaxCombinedTextureImageUnits = 32;
const int gl_MaxTextureImageUnits = 16;
const int gl_MaxFragmentUniformVectors = 4096;
const int gl_MaxDrawBuffers = 4;

struct gl_DepthRangeParameters { float near, far, diff; };
const gl_DepthRangeParameters gl_DepthRange = gl_DepthRangeParameters(0.0, 1.0, 1.0);
