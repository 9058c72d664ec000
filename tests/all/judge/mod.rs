//! Comparisons, goldens, and the `compare` and `test` commands.

#[cfg(feature = "cli")]
mod compare_command;
mod comparison;
mod library;
#[cfg(feature = "cli")]
mod test_command;

use goldraster::Image;

/// A 10x10 picture of one colour, but for the pixels given as `(x, y, colour)`.
fn picture(color: [u8; 4], except: &[(usize, usize, [u8; 4])]) -> Image {
    let mut pixels = [color; 100];
    except.iter().for_each(|&(x, y, color)| pixels[y * 10 + x] = color);
    Image::from_rgba8(10, 10, pixels.concat()).unwrap()
}

const GREY: [u8; 4] = [100, 100, 100, 255];

/// A PNG from another program: any colour type and depth, and any text chunks.
fn foreign_png(
    size: u32,
    kind: (png::ColorType, png::BitDepth),
    data: &[u8],
    texts: &[(&str, &str)],
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size, size);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == png::ColorType::Indexed {
        encoder.set_palette(&GREY[..3]);
    }
    texts.iter().for_each(|&(key, text)| encoder.add_itxt_chunk(key.into(), text.into()).unwrap());
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}
