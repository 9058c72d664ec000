// What GLSL ES 1.00 declares in a fragment shader.

varying vec4 gl_FragCoord;
varying bool gl_FrontFacing;
varying vec2 gl_PointCoord;
vec4 gl_FragColor;
vec4 gl_FragData[gl_MaxDrawBuffers];
