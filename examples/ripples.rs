//! A new effect as a closure: rings that spread over a picture and bend it.
//! `cargo run --example ripples` writes ripples.png.

use goldraster::glam::vec2;
use goldraster::{Mesh, Pass, Sampler, Scene, State, Target, Texture, Wrap};

fn main() -> goldraster::Result<()> {
    let picture = Scene::open("scenes/terrain.toml")?.render()?;
    let mut target = Target::new(picture.width(), picture.height())?;
    let ground = Texture::new(picture, Sampler::new().wrap(Wrap::Mirror));
    let screen = Mesh::screen();
    let size = ground.size().as_vec2();
    let splash = vec2(0.4, 0.55);

    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |vertex| (vertex.position.extend(1.0), vertex.uv),
        // It colours a batch of fragments at once; inlining lets it use the widest instructions.
        #[inline(always)]
        |uv| {
            let offset = (**uv - splash) * size;
            let distance = offset.length();
            let slope = (distance * 0.15).cos() * distance.smoothstep(320.0, 0.0);
            let bent = **uv + offset / distance.max(1.0) * slope * 5.0 / size;
            (ground.sample(bent).xyz() * (1.0 + 0.25 * slope)).extend(1.0)
        },
    );
    pass.render(&mut target)?;
    target.to_image().save("ripples.png")
}
