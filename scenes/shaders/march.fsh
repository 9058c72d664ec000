// Marches rays to three balls on a floor. Each pixel leaves its loop when it is ready.

varying vec2 v_vTexcoord;

struct Ball { vec3 centre; float radius; vec3 color; };
uniform Ball balls[3];
uniform vec2 size;

float gap(vec3 at, out vec3 color)
{
    float least = at.y + 1.0;
    color = vec3(0.75, 0.7, 0.6);
    for (int i = 0; i < 3; i++) {
        float to_ball = distance(at, balls[i].centre) - balls[i].radius;
        if (to_ball < least) {
            least = to_ball;
            color = balls[i].color;
        }
    }
    return least;
}

void main()
{
    vec3 ray = normalize(vec3((v_vTexcoord - 0.5) * vec2(size.x / size.y, -1.0), 1.0));
    vec3 at = vec3(0.0), color, unused;
    gl_FragColor = vec4(0.35, 0.5, 0.75, 1.0);
    for (int steps = 0;; steps++) {
        float room = gap(at, color);
        if (room < 0.002) break;
        if (at.z > 10.0 || steps == 100) return;
        at += room * ray;
    }
    vec3 towards_sun = normalize(vec3(-0.4, 0.8, -0.5));
    float facing = (gap(at + 0.01 * towards_sun, unused) - gap(at, unused)) / 0.01;
    float clearness = 1.0 - smoothstep(5.0, 10.0, at.z);
    gl_FragColor.rgb = mix(gl_FragColor.rgb, color * (0.3 + 0.7 * max(facing, 0.0)), clearness);
}
