//! A frame that can be drawn again, which is all that `verify` and `explain` need.

use goldraster_base::{Error, Result};
use goldraster_core::{Device, Rect};

use crate::label::NodeLabel;
use crate::suspect::{Redraw, Suspect};
use crate::traced_pass::TracedPass;

/// A frame that goldraster can draw again and again, such as a scene.
///
/// [`redraw`](Self::redraw) is enough to [verify](crate::Verifier::verify_scene) a shot of it. The
/// other methods let a verdict name its parts, give more hints, and [explain](crate::Explanation) a
/// pixel. A *node* is a group of draws that the user knows by a number or a name.
///
/// ```
/// use goldraster::{Pass, Redraw, Replayable, Target, Verifier};
///
/// struct Recording(Pass<'static>);
///
/// impl Replayable for Recording {
///     fn redraw(&self) -> Redraw<'_> {
///         Box::new(|device| {
///             let mut target = Target::new(8, 8)?;
///             device.run(|| self.0.render(&mut target))?;
///             Ok(target.to_image())
///         })
///     }
/// }
///
/// let shot = Target::new(8, 8)?.to_image();
/// assert!(Verifier::new().quiet(true).verify_scene(&Recording(Pass::new()), &shot)?.conforms);
/// # Ok::<(), goldraster::Error>(())
/// ```
pub trait Replayable: Sync {
    /// What draws the whole frame. It is called a few dozen times, and may keep its memory.
    fn redraw(&self) -> Redraw<'_>;

    /// Like [`redraw`](Self::redraw), but only the pixels in these windows need be right. No two
    /// windows overlap, and one may reach past the picture's edge.
    fn redraw_windows(&self, _windows: &[Rect]) -> Redraw<'_> {
        self.redraw()
    }

    /// Whether a few [windows](Self::redraw_windows) cost less than the whole. Hints then come sooner.
    fn draws_windows(&self) -> bool {
        false
    }

    /// Whether the picture's alpha counts. If not, the picture should be opaque.
    fn has_alpha(&self) -> bool {
        true
    }

    /// The number of the node that is seen at each pixel, in rows from the top; or an empty list.
    fn nodes_seen(&self, _device: &Device) -> Result<Vec<Option<usize>>> {
        Ok(Vec::new())
    }

    /// What to call a node.
    fn label(&self, node: usize) -> NodeLabel {
        NodeLabel::new(node, None)
    }

    /// The mistake of leaving a node out, if that can be made.
    fn without(&self, _node: usize) -> Option<Suspect<'_>> {
        None
    }

    /// The mistakes that a program could make with this kind of frame, beside those that `verify`
    /// tries on every frame. The shot is wrong on the `blamed` nodes, most of all on the first.
    fn suspects(&self, _blamed: &[usize]) -> Vec<Suspect<'_>> {
        Vec::new()
    }

    /// What each pass that draws on the picture does to one pixel, in order.
    fn trace(&self, _device: &Device, _x: u32, _y: u32) -> Result<Vec<TracedPass>> {
        Err(Error::new("this frame cannot trace a pixel").help("implement `Replayable::trace`"))
    }
}

/// For a frame whose kind is known only at run time.
impl<F: Replayable + ?Sized> Replayable for Box<F> {
    fn redraw(&self) -> Redraw<'_> {
        F::redraw(self)
    }

    fn redraw_windows(&self, windows: &[Rect]) -> Redraw<'_> {
        F::redraw_windows(self, windows)
    }

    fn draws_windows(&self) -> bool {
        F::draws_windows(self)
    }

    fn has_alpha(&self) -> bool {
        F::has_alpha(self)
    }

    fn nodes_seen(&self, device: &Device) -> Result<Vec<Option<usize>>> {
        F::nodes_seen(self, device)
    }

    fn label(&self, node: usize) -> NodeLabel {
        F::label(self, node)
    }

    fn without(&self, node: usize) -> Option<Suspect<'_>> {
        F::without(self, node)
    }

    fn suspects(&self, blamed: &[usize]) -> Vec<Suspect<'_>> {
        F::suspects(self, blamed)
    }

    fn trace(&self, device: &Device, x: u32, y: u32) -> Result<Vec<TracedPass>> {
        F::trace(self, device, x, y)
    }
}
