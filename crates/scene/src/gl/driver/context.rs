//! Finds a driver through EGL, with no display, and opens a context on it.

use std::ffi::c_void;
use std::ops::Deref;
use std::sync::LazyLock;
use std::{mem, ptr};

use glow::HasContext;
use goldraster_core::{Error, Result};
use khronos_egl as egl;

type Egl = egl::DynamicInstance<egl::EGL1_5>;
type QueryDevices = unsafe extern "system" fn(i32, *mut *mut c_void, *mut i32) -> u32;
type ClipControl = unsafe extern "system" fn(u32, u32);

const PLATFORM_SURFACELESS: egl::Enum = 0x31DD;
const PLATFORM_DEVICE: egl::Enum = 0x313F;

const INSTALL: &str = if cfg!(any(windows, target_os = "macos")) {
    "this back end needs Linux; `verify SCENE SHOT` judges a screenshot from any system"
} else {
    "install your GPU's driver, or Mesa: \
    on Debian and Ubuntu, `apt install libegl1 libegl-mesa0 libgl1-mesa-dri`"
};

/// Never unloaded, because drivers leave threads running.
static EGL: LazyLock<Option<Egl>> = LazyLock::new(|| {
    // SAFETY: a library by this name implements EGL.
    unsafe { Egl::load_required() }.ok()
});

/// An OpenGL 3.3 core context with Direct3D's depth range.
pub struct Context {
    handle: Handle,
    functions: glow::Context,
    name: String,
}

/// OpenGL's functions, while their context is current.
pub struct Gl<'a> {
    context: &'a Context,
    _current: Current,
}

impl Context {
    pub fn open() -> Result<Self> {
        let no_driver = |why| Error::new(format!("there is no OpenGL driver: {why}")).help(INSTALL);
        let egl = EGL.as_ref().ok_or_else(|| no_driver("libEGL 1.5 cannot be loaded"))?;
        let handle = displays(egl).find_map(|display| Handle::new(egl, display));
        let handle = handle.ok_or_else(|| no_driver("EGL offers no OpenGL 3.3 core context"))?;
        let _current = handle.make_current()?;
        let address = |name: &str| egl.get_proc_address(name).map_or(ptr::null(), |at| at as _);
        // SAFETY: the context is current, and EGL gives each function's own address.
        let (functions, renderer, version) = unsafe {
            let gl = glow::Context::from_loader_function(address);
            let [renderer, version] =
                [glow::RENDERER, glow::VERSION].map(|name| gl.get_parameter_string(name));
            (gl, renderer, version)
        };
        let context = Self { handle, functions, name: format!("{renderer}, OpenGL {version}") };
        context.enter()?.follow_direct3d()?;
        Ok(context)
    }

    /// The driver's name and version.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Makes the context current until the result is dropped.
    pub fn enter(&self) -> Result<Gl<'_>> {
        Ok(Gl { context: self, _current: self.handle.make_current()? })
    }
}

impl Gl<'_> {
    fn follow_direct3d(&self) -> Result<()> {
        let offered = self.supported_extensions().contains("GL_ARB_clip_control");
        let function = self.context.handle.egl.get_proc_address("glClipControl");
        let Some(function) = function.filter(|_| offered) else {
            return Err(self.cannot("clip as Direct3D does (GL_ARB_clip_control)").help(INSTALL));
        };
        // SAFETY: that is the extension's signature, and no call takes memory.
        unsafe {
            let clip_control = mem::transmute::<extern "system" fn(), ClipControl>(function);
            clip_control(glow::LOWER_LEFT, glow::ZERO_TO_ONE);
            self.enable(glow::FRAMEBUFFER_SRGB);
            self.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
            self.disable(glow::DITHER);
        }
        Ok(())
    }

    /// An error that says what this driver cannot do.
    pub(super) fn cannot(&self, what: impl AsRef<str>) -> Error {
        Error::new(format!("the driver ({}) cannot {}", self.context.name, what.as_ref()))
    }

    /// One of the driver's limits; the first number, if it has two.
    pub(super) fn limit(&self, name: u32) -> u32 {
        let mut numbers = [0; 2];
        // SAFETY: no limit that is asked for has more than two numbers.
        unsafe { self.get_parameter_i32_slice(name, &mut numbers) };
        numbers[0] as u32
    }

    /// The object that a `create_` function made.
    pub(super) fn created<T>(&self, object: Result<T, String>) -> Result<T> {
        object.map_err(|why| self.cannot(format!("make an object: {why}")))
    }

    /// Fails if any call has since the last check.
    pub fn check(&self) -> Result<()> {
        // SAFETY: it takes no memory.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(self
                .cannot("find enough memory")
                .help("use smaller sizes, fewer samples or simpler meshes")),
            code => Err(self.cannot(format!("draw this scene: OpenGL error {code:#06x}"))),
        }
    }
}

impl Deref for Gl<'_> {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context.functions
    }
}

/// The displays that need no screen: the surfaceless one, then each device's.
fn displays(egl: &Egl) -> impl Iterator<Item = egl::Display> {
    let devices = std::iter::once_with(|| devices(egl)).flatten();
    let places = std::iter::once((PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY))
        .chain(devices.map(|device| (PLATFORM_DEVICE, device)));
    places.filter_map(|(platform, native)| {
        // SAFETY: the first platform takes the default display, and the second one of EGL's devices.
        unsafe { egl.get_platform_display(platform, native, &[egl::ATTRIB_NONE]) }.ok()
    })
}

fn devices(egl: &Egl) -> Vec<*mut c_void> {
    let mut devices = vec![ptr::null_mut(); 16];
    let mut count = 0;
    if let Some(function) = egl.get_proc_address("eglQueryDevicesEXT") {
        // SAFETY: that is the extension's signature, and it is told how much room there is.
        unsafe {
            let query = mem::transmute::<extern "system" fn(), QueryDevices>(function);
            query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
        }
    }
    devices.truncate(count as usize);
    devices
}

/// Owns an EGL context. Its display stays open, since the whole process shares it.
struct Handle {
    egl: &'static Egl,
    display: egl::Display,
    context: egl::Context,
}

impl Handle {
    fn new(egl: &'static Egl, display: egl::Display) -> Option<Self> {
        let wanted = [egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::SURFACE_TYPE, 0, egl::NONE];
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3, egl::NONE];
        egl.initialize(display).ok()?;
        let config = egl.choose_first_config(display, &wanted).ok()??;
        let api = egl.query_api();
        egl.bind_api(egl::OPENGL_API).ok()?;
        let context = egl.create_context(display, config, None, &version);
        let _ = egl.bind_api(api);
        Some(Self { egl, display, context: context.ok()? })
    }

    fn make_current(&self) -> Result<Current> {
        let egl = self.egl;
        let earlier = Current {
            egl,
            display: egl.get_current_display().unwrap_or(self.display),
            surfaces: [egl::DRAW, egl::READ].map(|side| egl.get_current_surface(side)),
            context: egl.get_current_context(),
        };
        egl.make_current(self.display, None, None, Some(self.context)).map_err(|why| {
            Error::new(format!("the OpenGL driver cannot draw without a window: {why}"))
                .help(INSTALL)
        })?;
        Ok(earlier)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let _ = self.egl.destroy_context(self.display, self.context);
    }
}

/// Gives the thread back to the context that had it, which may be the calling program's.
struct Current {
    egl: &'static Egl,
    display: egl::Display,
    surfaces: [Option<egl::Surface>; 2],
    context: Option<egl::Context>,
}

impl Drop for Current {
    fn drop(&mut self) {
        let [draw, read] = self.surfaces;
        let _ = self.egl.make_current(self.display, draw, read, self.context);
    }
}
