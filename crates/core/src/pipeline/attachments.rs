//! What a pass draws into, in full. A [`Target`](crate::Target) is the short way.

use glam::{UVec2, Vec4};

use super::surfaces::{Access, Rows, Surface, Surfaces};
use crate::lanes::math;
use crate::limits::COLOR_TARGETS;
use crate::texture::ViewMut;
use crate::{Error, Result};

/// What an attachment holds as a pass begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Load<T> {
    /// What its texture holds.
    #[default]
    Keep,
    /// This value everywhere. A colour is linear; for a format of integers, it is their bits.
    Clear(T),
}

/// What becomes of an attachment as a pass ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Store {
    /// It goes into its texture.
    #[default]
    Keep,
    /// Its texture is left as it was. That is faster, as the values never leave the cache.
    Discard,
}

names!(Store, "store": Keep = "keep", Discard = "discard");

/// A view that a pass's colours go to.
#[derive(Debug)]
#[non_exhaustive]
pub struct ColorAttachment<'a> {
    /// Where.
    pub view: ViewMut<'a>,
    /// What it starts as.
    pub load: Load<Vec4>,
    /// Whether it is kept.
    pub store: Store,
    /// A view of the same format and size with one sample, which gets the mean of each pixel's. Of
    /// integers, it gets the first.
    pub resolve: Option<ViewMut<'a>>,
}

impl<'a> ColorAttachment<'a> {
    /// One that is loaded and stored.
    pub fn new(view: ViewMut<'a>) -> Self {
        Self { view, load: Load::Keep, store: Store::Keep, resolve: None }
    }

    setters! { load: Load<Vec4>, store: Store, resolve: ViewMut<'a> }
}

/// A view of depth, stencil or both. A test of what it lacks always passes.
#[derive(Debug)]
#[non_exhaustive]
pub struct DepthStencilAttachment<'a> {
    /// Where.
    pub view: ViewMut<'a>,
    /// What its depth starts as.
    pub depth_load: Load<f32>,
    /// Whether its depth is kept.
    pub depth_store: Store,
    /// What its stencil starts as.
    pub stencil_load: Load<u8>,
    /// Whether its stencil is kept.
    pub stencil_store: Store,
    /// A view of the same format and size with one sample, which gets the first of each pixel's.
    pub resolve: Option<ViewMut<'a>>,
}

impl<'a> DepthStencilAttachment<'a> {
    /// One that is loaded and stored.
    pub fn new(view: ViewMut<'a>) -> Self {
        Self {
            view,
            depth_load: Load::Keep,
            depth_store: Store::Keep,
            stencil_load: Load::Keep,
            stencil_store: Store::Keep,
            resolve: None,
        }
    }

    setters! {
        depth_load: Load<f32>, depth_store: Store, stencil_load: Load<u8>, stencil_store: Store,
        resolve: ViewMut<'a>
    }
}

/// Up to eight colour views and a depth-stencil view, of one size and sample count, for
/// [`Pass::render_to`](crate::Pass::render_to).
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::glam::vec4;
/// use goldraster::{
///     Attachments, DepthStencilAttachment, Device, Format, Load, Pass, State, TextureDescriptor,
///     TextureStorage, TextureView,
/// };
///
/// // Depth alone, into the second of three cascades.
/// let mut cascades = TextureStorage::new(TextureDescriptor::new(Format::Depth32f, 8, 8).layers(3))?;
/// let corners = [vec4(-1.0, -1.0, 0.25, 1.0), vec4(3.0, -1.0, 0.25, 1.0), vec4(-1.0, 3.0, 0.25, 1.0)];
/// let mut pass = Pass::new();
/// pass.draw(&corners, State::new(), |&at| (at, ()), |_| ());
/// let depth = DepthStencilAttachment::new(cascades.view_mut(0, 1)?).depth_load(Load::Clear(1.0));
/// pass.render_to(&Device::current(), Attachments::new().depth_stencil(depth))?;
/// assert_eq!(TextureView::from(&cascades).to_image(0, 1)?.pixel(4, 4).unwrap().x, 0.25);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Attachments<'a> {
    /// One for each of a closure's colours. A colour that has none goes nowhere.
    pub colors: Vec<Option<ColorAttachment<'a>>>,
    /// Depth and stencil.
    pub depth_stencil: Option<DepthStencilAttachment<'a>>,
}

impl<'a> Attachments<'a> {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the attachment of the next colour.
    #[must_use]
    pub fn color(mut self, attachment: impl Into<Option<ColorAttachment<'a>>>) -> Self {
        self.colors.push(attachment.into());
        self
    }

    setters! { depth_stencil: DepthStencilAttachment<'a> }

    pub(super) fn surfaces(self) -> Result<Surfaces<'a>> {
        let (size, samples) = self.shape()?;
        let mut surfaces = Surfaces { size, samples, ..Surfaces::default() };
        let origin = UVec2::ZERO;
        let surface = |format, bytes: &'a mut [u8], clear, store, resolve: Option<&'a mut [u8]>| {
            let bytes =
                if store == Store::Keep { Access::Write(bytes) } else { Access::Read(bytes) };
            let resolve = resolve.map(|bytes| Rows { bytes, size, origin });
            Surface { format, rows: Rows { bytes, size, origin }, clear, resolve }
        };
        for (slot, color) in surfaces.colors.iter_mut().zip(self.colors) {
            *slot = color.map(|ColorAttachment { view, load, store, resolve }| {
                surface(view.format, view.bytes, load.value(), store, resolve.map(|it| it.bytes))
            });
        }
        if let Some(attachment) = self.depth_stencil {
            let format = attachment.view.format;
            let [depth, stencil] = planes(attachment.view);
            let [resolved_depth, resolved_stencil] =
                attachment.resolve.map(planes).unwrap_or_default();
            surfaces.depth = format.depth().zip(depth).map(|(format, bytes)| {
                let clear = attachment.depth_load.value().map(math::saturate).map(Vec4::splat);
                surface(format, bytes, clear, attachment.depth_store, resolved_depth)
            });
            surfaces.stencil = format.stencil().zip(stencil).map(|(format, bytes)| {
                let clear = attachment.stencil_load.value();
                let clear = clear.map(|value| Vec4::splat(f32::from_bits(value.into())));
                surface(format, bytes, clear, attachment.stencil_store, resolved_stencil)
            });
        }
        Ok(surfaces)
    }

    /// The size and the samples that all of them must have.
    fn shape(&self) -> Result<(UVec2, u32)> {
        check_count(self.colors.len().max(1))?;
        let colors = self.colors.iter().flatten().map(|it| (&it.view, &it.resolve, true));
        let mut shape = None;
        for (view, resolve, is_color) in
            colors.chain(self.depth_stencil.iter().map(|it| (&it.view, &it.resolve, false)))
        {
            let ViewMut { format, size, samples, .. } = *view;
            let fits = if is_color {
                format.is_color_target()
            } else {
                format.depth().or(format.stencil()).is_some()
            };
            if !fits {
                let role = if is_color { "colour" } else { "depth-stencil" };
                return Err(Error::new(format!(
                    "{format} cannot be the format of a {role} attachment"
                )));
            }
            if *shape.get_or_insert((size, samples)) != (size, samples) {
                return Err(
                    Error::new(format!("{view:?} differs from the first attachment")).help(ALIKE)
                );
            }
            if let Some(resolve) =
                resolve.as_ref().filter(|it| (it.format, it.size, it.samples) != (format, size, 1))
            {
                return Err(Error::new(format!("{view:?} cannot be resolved into {resolve:?}"))
                    .help("that must have the same format and size, and one sample"));
            }
        }
        shape.ok_or_else(|| {
            Error::new("the pass has no attachments").help("give it a colour or a depth")
        })
    }
}

pub(super) const ALIKE: &str = "they may differ in format, but not in size or samples";

pub(super) fn check_count(targets: usize) -> Result<()> {
    if (1..=COLOR_TARGETS).contains(&targets) {
        return Ok(());
    }
    Err(Error::new(format!("a pass cannot draw into {targets} targets"))
        .help(format!("give it 1 to {COLOR_TARGETS}")))
}

impl<T> Load<T> {
    fn value(self) -> Option<T> {
        if let Self::Clear(value) = self { Some(value) } else { None }
    }
}

/// The bytes of a view's depth, and of its stencil.
fn planes(view: ViewMut<'_>) -> [Option<&mut [u8]>; 2] {
    if view.format.depth().is_some() {
        [Some(view.bytes), view.stencil]
    } else {
        [None, Some(view.bytes)]
    }
}
