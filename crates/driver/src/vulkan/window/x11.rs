//! Pictures in an X11 window, through the libxcb that the program has. It is found at run time.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

use ash::vk;
use goldraster_core::{Error, Result};
use libloading::{Library, Symbol};

use crate::vulkan::ffi::Given;

type Connection = *mut c_void;

/// The number of a request, which is all that an xcb cookie holds.
#[repr(C)]
struct Cookie(u32);

/// `xcb_get_geometry_reply_t`
#[derive(Clone, Copy)]
#[repr(C)]
struct Geometry {
    _response: u8,
    depth: u8,
    _sequence_length_and_root: [u16; 5],
    _place: [i16; 2],
    width: u16,
    height: u16,
}

const Z_PIXMAP: u8 = 2;

/// The most bytes of pixels in one request, which every server takes without an extension.
const REQUEST_BYTES: usize = (1 << 18) - 1024;

unsafe extern "C" {
    fn free(block: *mut c_void);
}

/// A window of the program's, on its own connection.
pub struct Window {
    xcb: Library,
    connection: Connection,
    id: u32,
}

// SAFETY: an xcb connection may be used from any thread.
unsafe impl Send for Window {}
// SAFETY: and from several at once.
unsafe impl Sync for Window {}

fn open(name: &str, package: &str) -> Result<Library> {
    // SAFETY: these libraries do nothing as they load.
    let library = unsafe { Library::new(name) };
    library
        .map_err(|_| Error::new(format!("cannot load {name}")).help(format!("install {package}")))
}

/// # Safety
/// `F` must be the function's type.
unsafe fn function<'a, F>(library: &'a Library, name: &str) -> Result<Symbol<'a, F>> {
    // SAFETY: the caller's promise.
    let function = unsafe { library.get(name.as_bytes()) };
    function.map_err(|_| Error::new(format!("the X11 library has no {name}")))
}

/// Calls the function of this name, whose prototype follows from the arguments' types.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $kind:ty),*) -> $result:ty) => {
        function::<unsafe extern "C" fn($($kind),*) -> $result>(&$library, stringify!($name))?($($argument),*)
    };
}

impl Window {
    pub fn of_xcb(info: &Given<vk::XcbSurfaceCreateInfoKHR>) -> Result<Self> {
        Self::new(info.connection, info.window)
    }

    pub fn of_xlib(info: &Given<vk::XlibSurfaceCreateInfoKHR>) -> Result<Self> {
        let bridge = open("libX11-xcb.so.1", "libx11-xcb1")?;
        // SAFETY: the prototype is that of Xlib-xcb.h, and the display is the program's.
        let connection =
            unsafe { call!(bridge, XGetXCBConnection(info.dpy => *mut vk::Display) -> Connection) };
        #[allow(clippy::unnecessary_cast, reason = "its width is that of C's long")]
        Self::new(connection, info.window as u32)
    }

    fn new(connection: Connection, id: u32) -> Result<Self> {
        Ok(Self { xcb: open("libxcb.so.1", "libxcb1")?, connection, id })
    }

    fn geometry(&self) -> Result<Geometry> {
        let Self { xcb, connection, id } = self;
        let mut error = ptr::null_mut::<c_void>();
        // SAFETY: the prototypes are those of xproto.h, and the connection outlives its surface.
        // The reply and the error are each null or ours to free.
        let geometry = unsafe {
            let cookie =
                call!(xcb, xcb_get_geometry(*connection => Connection, *id => u32) -> Cookie);
            let reply = call!(xcb, xcb_get_geometry_reply(
                *connection => Connection, cookie => Cookie, &mut error => *mut *mut c_void
            ) -> *mut Geometry);
            let geometry = NonNull::new(reply).map(|reply| reply.read());
            free(reply.cast());
            free(error);
            geometry
        };
        geometry.ok_or_else(|| Error::new("the X11 window is gone"))
    }

    pub fn size(&self) -> Result<vk::Extent2D> {
        let Geometry { width, height, .. } = self.geometry()?;
        Ok(vk::Extent2D { width: width.into(), height: height.into() })
    }

    /// Shows rows of `width` pixels: blue, green, red and alpha.
    pub fn show(&self, width: u32, pixels: &[u8]) -> Result<()> {
        let depth = self.geometry()?.depth;
        if depth < 24 {
            let error = Error::new(format!("an X11 window of {depth} bits cannot be drawn in"));
            return Err(error.help("use a depth of 24, as in `Xvfb -screen 0 1280x1024x24`"));
        }
        let Self { ref xcb, connection, id } = *self;
        let row_bytes = 4 * width as usize;
        let band_rows = REQUEST_BYTES / row_bytes;
        // SAFETY: as in `geometry`; and each band has the bytes that its request says.
        unsafe {
            let context = call!(xcb, xcb_generate_id(connection => Connection) -> u32);
            call!(xcb, xcb_create_gc(
                connection => Connection, context => u32, id => u32, 0 => u32, ptr::null() => *const u32
            ) -> Cookie);
            for (number, band) in pixels.chunks(band_rows * row_bytes).enumerate() {
                call!(xcb, xcb_put_image(
                    connection => Connection, Z_PIXMAP => u8, id => u32, context => u32,
                    width as u16 => u16, (band.len() / row_bytes) as u16 => u16,
                    0 => i16, (number * band_rows) as i16 => i16, 0 => u8, depth => u8,
                    band.len() as u32 => u32, band.as_ptr() => *const u8
                ) -> Cookie);
            }
            call!(xcb, xcb_free_gc(connection => Connection, context => u32) -> Cookie);
            call!(xcb, xcb_flush(connection => Connection) -> c_int);
        }
        Ok(())
    }
}
