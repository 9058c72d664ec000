//! Which shots can be judged, and which of their pixels and channels are.

use glam::I64Vec2;
use goldraster_base::files::Extent;
use goldraster_base::{Error, Image, Result, limits};
use goldraster_core::Rect;

/// Refuses a shot whose trial would take too much memory.
pub(super) fn check_extent(shot: Extent) -> Result<()> {
    if shot.bytes() <= limits::VERIFY_BYTES {
        return Ok(());
    }
    let needed = shot.bytes().div_ceil(1 << 20);
    let most = limits::VERIFY_BYTES >> 20;
    let message = format!("the shot's pixels take {needed} MiB, and the limit to verify is {most}");
    Err(Error::new(message).help("draw it smaller: 7680x4320 fits, or 3840x2160 in floats"))
}

/// Refuses a shot of another size, with a guess at how it came about.
pub(super) fn check_fit(shot: &Image, [width, height]: [u32; 2]) -> Result<()> {
    let wide = shot.width();
    let tall = shot.height();
    if [wide, tall] == [width, height] {
        return Ok(());
    }
    let sizes = format!("the shot is {wide}x{tall}, but the frame is {width}x{height}");
    let resize =
        format!("if the program really drew the scene at that size, add --size {wide}x{tall}");
    // Scaling rounds each side to a whole pixel.
    let is_same_shape = (wide * height).abs_diff(tall * width) <= width.max(height);
    Err(if is_same_shape {
        Error::new(format!(
            "{sizes}: a scaled picture cannot be judged, since its pixels are not the GPU's"
        ))
        .help(format!("save the surface itself, with no window or display scaling; {resize}"))
    } else {
        Error::new(format!("{sizes}: it was cropped, framed or scaled, so it cannot be judged"))
            .help(format!("save the surface itself, with no window round it; {resize}"))
    })
}

/// For each pixel, all ones if it is judged and 0 if it is in one of the `ignored` regions.
pub(super) fn mask(shot: &Image, ignored: &[Rect]) -> Result<Vec<u8>> {
    let size = I64Vec2::new(shot.width().into(), shot.height().into());
    let mut mask = vec![u8::MAX; size.element_product() as usize];
    for &Rect { x, y, width, height } in ignored {
        let corner = I64Vec2::new(x.into(), y.into());
        let [min, max] = [corner, corner + I64Vec2::new(width.into(), height.into())]
            .map(|at| at.clamp(I64Vec2::ZERO, size));
        if min.cmpeq(max).any() {
            return Err(Error::new(format!(
                "the region to ignore, {x},{y},{width},{height}, has no pixel of the {}x{} shot",
                size.x, size.y
            ))
            .help("give its left, top, width and height in pixels"));
        }
        let rows = mask.chunks_mut(size.x as usize).take(max.y as usize).skip(min.y as usize);
        rows.for_each(|row| row[min.x as usize..max.x as usize].fill(0));
    }
    if mask.iter().all(|&counts| counts == 0) {
        return Err(Error::new("every pixel is ignored, so there is nothing to judge"));
    }
    Ok(mask)
}

pub(super) fn is_opaque(picture: &Image) -> bool {
    match picture.is_float() {
        true => picture.to_rgba32f().as_chunks::<4>().0.iter().all(|color| color[3] == 1.0),
        false => picture.to_rgba8().as_chunks::<4>().0.iter().all(|color| color[3] == u8::MAX),
    }
}
