//! Refuses, with the reason, the screenshots that cannot be judged.

use crate::{Error, Image, Result};

/// Refuses a shot of another size, with a guess at how it came about.
pub(super) fn check_fit(shot: &Image, [width, height]: [u32; 2]) -> Result<()> {
    let (wide, tall) = (shot.width(), shot.height());
    if (wide, tall) == (width, height) {
        return Ok(());
    }
    let sizes = format!("the shot is {wide}x{tall}, but the frame is {width}x{height}");
    let resize = format!("if the program really drew at that size, add --size {wide}x{tall}");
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
