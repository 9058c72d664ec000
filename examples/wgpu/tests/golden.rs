//! Run these with `goldraster run -- cargo test`. With UPDATE_GOLDENS set, they write the goldens.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use wgpu_example::{HEIGHT, Renderer, Result, WIDTH};

#[test]
fn wave_at_its_peak() -> Result<()> {
    check("peak", 0.0)
}

#[test]
fn wave_as_a_ring() -> Result<()> {
    check("ring", 3.0)
}

/// There is no tolerance: goldraster gives the same bits on every machine.
fn check(name: &str, time: f32) -> Result<()> {
    let renderer = Renderer::new()?;
    let pixels = renderer.render(time)?;
    let actual = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("png");
    save(&actual, &pixels)?;
    assert_eq!(renderer.adapter.name, "goldraster", "use `goldraster run -- cargo test`");

    let golden = Path::new("tests/golden").join(name).with_extension("png");
    if std::env::var_os("UPDATE_GOLDENS").is_some() {
        save(&golden, &pixels)?;
    }
    assert!(pixels == load(&golden)?, "{} is not {}", actual.display(), golden.display());
    Ok(())
}

fn save(path: &Path, pixels: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(File::create(path)?, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(pixels)?)
}

fn load(path: &Path) -> Result<Vec<u8>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("the golden is too large")?];
    reader.next_frame(&mut pixels)?;
    Ok(pixels)
}
