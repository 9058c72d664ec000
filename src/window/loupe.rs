//! Where the picture lies in the window, and how large its pixels are.

use glam::{UVec2, Vec2};

/// From this many window pixels a picture pixel on, each one shows its values.
pub(super) const VALUES_SCALE: f32 = 64.0;
const LARGEST_SCALE: f32 = 128.0;

/// Magnifies the picture without drawing it again. By default the whole picture fits.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Loupe {
    magnified: Option<Magnified>,
    /// What is left of a wheel that turns by less than a notch.
    notches: f32,
}

#[derive(Clone, Copy, PartialEq)]
struct Magnified {
    scale: f32,
    /// The place in the picture that is in the middle of the window, from 0 to 1.
    centre: Vec2,
}

/// A picture in a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placement {
    pub window: UVec2,
    pub picture: UVec2,
    /// The picture's top-left corner.
    pub origin: Vec2,
    /// Window pixels a picture pixel: a whole number, unless the picture must shrink.
    pub scale: f32,
}

impl Placement {
    /// The picture's width and height on the screen.
    pub fn extent(&self) -> Vec2 {
        self.picture.as_vec2() * self.scale
    }

    /// Where the middle of the window's pixel `at` is in the picture, from 0 to 1.
    pub fn share(&self, at: Vec2) -> Vec2 {
        (at.floor() + 0.5 - self.origin) / self.extent()
    }

    /// The picture's pixel under the window's pixel `at`.
    pub fn pixel(&self, at: Vec2) -> Option<UVec2> {
        let pixel = ((at.floor() + 0.5 - self.origin) / self.scale).floor();
        let inside = pixel.cmpge(Vec2::ZERO) & pixel.cmplt(self.picture.as_vec2());
        inside.all().then(|| pixel.as_uvec2())
    }
}

impl Loupe {
    pub fn is_magnified(&self) -> bool {
        self.magnified.is_some()
    }

    pub fn place(&self, window: UVec2, picture: UVec2) -> Placement {
        let fitted = Magnified { scale: fit(window, picture), centre: Vec2::splat(0.5) };
        let Magnified { scale, centre } = self.magnified.unwrap_or(fitted);
        let origin = (window.as_vec2() / 2.0 - centre * picture.as_vec2() * scale).round();
        Placement { window, picture, origin, scale }
    }

    /// Doubles or halves the pixels for each notch, keeping the place under `pointer` still.
    pub fn magnify(&mut self, notches: f32, pointer: Vec2, now: Placement) {
        self.notches += notches;
        let steps = self.notches.trunc();
        self.notches -= steps;
        if steps != 0.0 {
            let power = libm::log2f(now.scale);
            let power = if steps > 0.0 { power.floor() } else { power.ceil() };
            self.set_scale(libm::exp2f(power + steps).min(LARGEST_SCALE), pointer, now);
        }
    }

    /// Goes straight to the pixels' values, or back to the whole picture.
    pub fn toggle_values(&mut self, pointer: Vec2, now: Placement) {
        let scale = if now.scale < VALUES_SCALE { VALUES_SCALE } else { 0.0 };
        self.set_scale(scale, pointer, now);
    }

    pub fn drag(&mut self, by: Vec2, now: Placement) {
        if let Some(Magnified { centre, .. }) = &mut self.magnified {
            *centre = (*centre - by / now.extent()).clamp(Vec2::ZERO, Vec2::ONE);
        }
    }

    fn set_scale(&mut self, scale: f32, pointer: Vec2, now: Placement) {
        let to_middle = now.window.as_vec2() / 2.0 - (pointer.floor() + 0.5);
        self.magnified = (scale > fit(now.window, now.picture)).then(|| {
            let centre = now.share(pointer) + to_middle / (now.picture.as_vec2() * scale);
            Magnified { scale, centre: centre.clamp(Vec2::ZERO, Vec2::ONE) }
        });
    }
}

fn fit(window: UVec2, picture: UVec2) -> f32 {
    let scale = (window.as_vec2() / picture.as_vec2()).min_element();
    if scale >= 1.0 { scale.floor() } else { scale }
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;

    #[test]
    fn a_picture_is_centred_and_grows_by_whole_numbers() {
        let placed = Loupe::default().place(uvec2(350, 300), uvec2(100, 50));
        assert_eq!((placed.scale, placed.origin), (3.0, vec2(25.0, 75.0)));
        assert_eq!(placed.pixel(vec2(24.0, 75.0)), None);
        assert_eq!(placed.pixel(vec2(25.0, 78.0)), Some(uvec2(0, 1)));
        assert_eq!(placed.pixel(vec2(324.0, 224.0)), Some(uvec2(99, 49)));
    }

    #[test]
    fn the_pixel_under_the_pointer_stays_there_and_the_way_back_ends_at_the_fit() {
        let size = uvec2(640, 360);
        let pointer = vec2(123.0, 301.0);
        let mut loupe = Loupe::default();
        for scale in [2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 128.0] {
            // Two halves of a notch, as a touchpad gives them.
            loupe.magnify(0.5, pointer, loupe.place(size, size));
            loupe.magnify(0.5, pointer, loupe.place(size, size));
            let placed = loupe.place(size, size);
            assert_eq!((placed.scale, placed.pixel(pointer)), (scale, Some(uvec2(123, 301))));
        }
        loupe.magnify(-9.0, vec2(5.0, 5.0), loupe.place(size, size));
        assert_eq!(loupe.place(size, size), Loupe::default().place(size, size));
    }
}
