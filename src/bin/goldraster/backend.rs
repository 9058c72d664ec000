//! `--backend`: what draws a scene.

use clap::ValueEnum;
use goldraster::{Image, Targets};

use crate::input::Input;
use crate::report::Result;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Backend {
    #[default]
    Cpu,
    Gl,
}

/// A back end that is ready to draw one scene, frame after frame.
pub struct Renderer<'a> {
    /// The OpenGL driver's name, if one draws.
    pub driver: Option<String>,
    pub draw: Box<dyn FnMut() -> goldraster::Result<Image> + 'a>,
}

impl Backend {
    pub fn open(self, input: &Input) -> Result<Renderer<'_>> {
        let scene = match input {
            Input::Scene(scene) => &**scene,
            Input::Capture(capture) if self == Self::Cpu => {
                return Ok(Renderer { driver: None, draw: Box::new(|| capture.render()) });
            }
            Input::Capture(_) => {
                let help = "run the program itself on the other driver, and save its picture";
                return Err(format!("only goldraster itself draws a capture\nhelp: {help}").into());
            }
        };
        match self {
            Self::Cpu => {
                let mut targets = Targets::new();
                Ok(Renderer { driver: None, draw: Box::new(move || scene.render_on(&mut targets)) })
            }
            #[cfg(feature = "gl")]
            Self::Gl => {
                let mut gl = goldraster::GlRenderer::new(scene)?;
                Ok(Renderer {
                    driver: Some(gl.driver().into()),
                    draw: Box::new(move || gl.render()),
                })
            }
            #[cfg(not(feature = "gl"))]
            Self::Gl => Err("this goldraster was built without OpenGL\n\
                help: build it with the cargo feature `gl`"
                .into()),
        }
    }

    /// Passes `--threads` on to llvmpipe, which reads it only from the environment.
    ///
    /// # Safety
    /// No other thread may be running.
    #[allow(unsafe_code)]
    pub unsafe fn limit_threads(self, threads: Option<usize>) {
        let helpers = match (self, threads) {
            (Self::Cpu, _) | (_, None | Some(0)) => return,
            // With no threads of its own, it draws on the caller's.
            (_, Some(1)) => 0,
            (_, Some(threads)) => threads,
        };
        // SAFETY: no other thread can be reading the environment.
        unsafe { std::env::set_var("LP_NUM_THREADS", helpers.to_string()) };
    }
}
