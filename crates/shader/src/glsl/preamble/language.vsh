// What GLSL ES 1.00 declares in a vertex shader.

vec4 gl_Position;
float gl_PointSize;
