//! The interior's and the race track's models. In all of them y is up.

use std::f32::consts::FRAC_PI_2;

use goldraster::glam::{Affine3, Vec2, Vec3, vec2, vec3};
use goldraster::portable::from_axis_angle;

use crate::Result;
use crate::noise::random;
use crate::paint::{hex, ramp, turn};
use crate::shape::{Shape, around};

/// The hall's half width, the height where its vault starts, and its length.
const HALL: Vec3 = vec3(4.0, 2.8, 15.0);

/// The vault's height over its half width.
const VAULT: f32 = 0.62;

pub fn save() -> Result {
    hall().save("hall.obj")?;
    arch().save("arch.obj")?;
    pedestal().save("pedestal.obj")?;
    knot().save("knot.obj")?;
    urn().save("urn.obj")?;
    fern().save("fern.obj")?;
    sconce().save("sconce.obj")?;
    grove().save("grove.obj")?;
    car().save("car.obj")
}

/// Over the vault from left to right, at `radius` from its middle.
fn vault(t: f32, radius: f32, z: f32) -> Vec3 {
    let way = turn(0.5 - t / 2.0);
    vec3(way.x * radius, HALL.y + way.y * (radius - HALL.x * (1.0 - VAULT)), z)
}

/// Two walls, a vault and the end wall at z = 0, with 2.4 units to a texture.
fn hall() -> Shape {
    let wall = |side: f32| {
        let place = |at: Vec2| {
            vec3(side * HALL.x, HALL.y * (1.0 - at.y), HALL.z * (0.5 + side * (at.x - 0.5)))
        };
        Shape::sheet([1, 4], vec2(HALL.z, HALL.y) / 2.4, place)
    };
    let roof =
        Shape::sheet([1, 24], vec2(HALL.z, 10.8) / 2.4, |at| vault(at.y, HALL.x, HALL.z * at.x));
    let end = Shape::sheet([1, 8], vec2(8.0, 5.6) / 2.4, |at| {
        vec3(8.0 * at.x - 4.0, 5.6 * (1.0 - at.y), 0.0)
    });
    let whole: Shape = [wall(-1.0), wall(1.0), roof, end].into_iter().collect();
    whole.colored(|position| Vec3::splat((0.55 + 0.6 * position.y).min(1.0)))
}

/// Two columns, and the rib that they carry across the vault.
fn arch() -> Shape {
    let profile = [
        [0.0, 2.8],
        [0.4, 2.8],
        [0.4, 2.68],
        [0.33, 2.66],
        [0.23, 2.42],
        [0.27, 2.38],
        [0.21, 2.33],
        [0.25, 0.48],
        [0.31, 0.42],
        [0.28, 0.35],
        [0.37, 0.28],
        [0.37, 0.22],
    ];
    let plinth = Shape::block(vec3(-0.4, 0.0, -0.4), vec3(0.4, 0.22, 0.4));
    let column: Shape = [Shape::lathe(16, &profile), plinth].into_iter().collect();
    let columns =
        [-3.7, 3.7].map(|x| column.clone().placed(Affine3::from_translation(Vec3::X * x)));
    let section =
        [[4.0, 0.26], [3.66, 0.26], [3.66, 0.16], [3.5, 0.08], [3.5, -0.08], [3.66, -0.26]];
    let rib = section.windows(2).map(|ends| {
        Shape::sheet([28, 1], vec2(8.0, 0.3), |at| {
            let point = Vec2::from(ends[0]).lerp(ends[1].into(), at.y);
            vault(at.x, point.x, point.y)
        })
    });
    rib.chain(columns).collect()
}

fn pedestal() -> Shape {
    let profile = [
        [0.0, 0.9],
        [0.52, 0.9],
        [0.52, 0.82],
        [0.42, 0.76],
        [0.34, 0.68],
        [0.36, 0.3],
        [0.46, 0.22],
        [0.46, 0.16],
        [0.6, 0.12],
        [0.6, 0.0],
    ];
    Shape::lathe(28, &profile)
}

/// A trefoil that faces +z.
fn knot() -> Shape {
    let path = |t: f32| {
        (turn(2.0 * t + 0.25) * (0.44 + 0.2 * turn(3.0 * t).x)).extend(0.2 * turn(3.0 * t).y)
    };
    Shape::sheet([96, 12], Vec2::ONE, |at| {
        let ahead = (path(at.x + 0.004) - path(at.x - 0.004)).normalize();
        let out = ahead.cross(Vec3::Z).normalize();
        let way = turn(at.y) * 0.115;
        path(at.x) + out * way.x + out.cross(ahead) * -way.y
    })
}

fn urn() -> Shape {
    Shape::sheet([20, 14], Vec2::ONE, |at| {
        let radius = 0.31 - 0.06 * turn(at.y * 1.45 - 0.12).x - 0.1 * at.y * at.y;
        around(at.x, vec2(radius, 0.7 * (1.0 - at.y)))
    })
}

/// Fronds in a spiral, the inner ones more upright.
fn fern() -> Shape {
    let frond = |i: i32| {
        let heading = i as f32 * 0.382;
        let spread = 0.25 + i as f32 / 28.0;
        Shape::sheet([2, 7], Vec2::ONE, |at| {
            let t = 1.0 - at.y;
            let side = 0.5 - at.x;
            let spine = vec2(
                spread * t * (0.5 + 0.5 * t),
                t * (1.6 - 1.25 * spread * t) - 0.1 * side.abs(),
            );
            around(heading, spine) + around(heading - 0.25, vec2(0.36 * side, 0.0))
        })
    };
    (0..24).map(frond).collect()
}

/// A cup and a cap for a lamp at the origin, on an arm that reaches back along -z.
fn sconce() -> Shape {
    let cap = Shape::lathe(10, &[[0.0, 0.27], [0.04, 0.18], [0.15, 0.11], [0.0, 0.11]]);
    let cup = Shape::lathe(10, &[[0.0, -0.11], [0.12, -0.11], [0.03, -0.2], [0.0, -0.36]]);
    let arm = Shape::block(vec3(-0.015, -0.25, -0.5), vec3(0.015, -0.21, 0.0));
    let plate = Shape::block(vec3(-0.06, -0.42, -0.52), vec3(0.06, -0.04, -0.47));
    [cap, cup, arm, plate].into_iter().collect()
}

/// Seven pines, each about 1 high.
fn grove() -> Shape {
    let skirts = [[0.0, 1.0], [0.15, 0.68], [0.08, 0.68], [0.22, 0.42], [0.13, 0.42], [0.29, 0.14]];
    let pine = |i: i32| {
        let tone = 0.3 * random(70, [i, 0]);
        let green = |at: Vec3| {
            ramp(&[0x1c4f36, 0x3c8442, 0x8fc257], tone + 0.4 * at.y + at.with_y(0.0).length())
        };
        let trunk = Shape::lathe(5, &[[0.04, 0.2], [0.05, 0.0]]).colored(|_| hex(0x6b4a30));
        let pine: Shape = [Shape::lathe(9, &skirts).colored(green), trunk].into_iter().collect();
        let place = around(i as f32 * 0.382, vec2(0.36 * (i as f32).sqrt(), 0.0));
        pine.placed(
            Affine3::from_translation(place)
                * Affine3::from_scale(Vec3::splat(1.2 - 0.08 * i as f32)),
        )
    };
    (0..7).map(pine).collect()
}

/// A racing car about 2 long that points along +x. Its paintwork is white, to be tinted.
fn car() -> Shape {
    let lying = |x: f32, y: f32| {
        Affine3::from_rotation_translation(from_axis_angle(Vec3::Z, -FRAC_PI_2), vec3(x, y, 0.0))
    };
    let body = Shape::lathe(
        10,
        &[[0.0, 1.05], [0.07, 0.95], [0.17, 0.2], [0.2, -0.3], [0.11, -0.85], [0.0, -0.85]],
    );
    let helmet =
        Shape::sheet([10, 6], Vec2::ONE, |at| around(at.x, turn(0.25 - at.y / 2.0) * 0.11));
    let paintwork = [
        body.placed(lying(0.0, 0.22)),
        Shape::block(vec3(-0.42, 0.08, -0.34), vec3(0.2, 0.25, 0.34)),
        Shape::block(vec3(0.84, 0.08, -0.46), vec3(1.04, 0.12, 0.46)),
        Shape::block(vec3(-1.0, 0.48, -0.38), vec3(-0.76, 0.52, 0.38)),
    ];
    let tyre = Shape::lathe(
        12,
        &[[0.0, 0.07], [0.16, 0.1], [0.2, 0.07], [0.2, -0.07], [0.16, -0.1], [0.0, -0.07]],
    );
    let tyres = [[0.56, 0.38], [0.56, -0.38], [-0.64, 0.42], [-0.64, -0.42]].map(|[x, z]| {
        tyre.clone().placed(Affine3::from_rotation_translation(
            from_axis_angle(Vec3::X, FRAC_PI_2),
            vec3(x, 0.2, z),
        ))
    });
    let trim = [
        helmet.placed(Affine3::from_translation(vec3(-0.05, 0.44, 0.0))),
        Shape::block(vec3(-0.92, 0.2, -0.06), vec3(-0.8, 0.48, 0.06)),
        Shape::block(vec3(0.53, 0.18, -0.3), vec3(0.59, 0.22, 0.3)),
        Shape::block(vec3(-0.67, 0.18, -0.35), vec3(-0.61, 0.22, 0.35)),
    ];
    let dark = tyres.into_iter().chain(trim).map(|part| part.colored(|_| Vec3::splat(0.1)));
    paintwork.into_iter().chain(dark).collect()
}
