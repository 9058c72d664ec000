//! `--backend`: what draws a scene.

use clap::ValueEnum;
use goldraster::{Image, Scene, Targets};

use crate::report::Result;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Backend {
    #[default]
    Cpu,
    Gl,
}

/// A back end that is ready to draw one scene, frame after frame.
pub struct Painter<'a> {
    /// The OpenGL driver's name, if one draws.
    pub driver: Option<String>,
    pub draw: Box<dyn FnMut() -> goldraster::Result<Image> + 'a>,
}

impl Backend {
    pub fn open(self, scene: &Scene) -> Result<Painter<'_>> {
        match self {
            Self::Cpu => {
                let mut targets = Targets::new();
                Ok(Painter { driver: None, draw: Box::new(move || scene.render_on(&mut targets)) })
            }
            #[cfg(feature = "gl")]
            Self::Gl => {
                let mut gl = goldraster::GlRenderer::new(scene)?;
                Ok(Painter {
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

    /// Passes `--threads` on to llvmpipe, which reads it only from the environment. A program with
    /// threads cannot safely change its own, so this starts the program again in its place.
    #[cfg(unix)]
    pub fn limit_threads(self, threads: Option<usize>) -> Result<()> {
        use std::env;
        use std::os::unix::process::CommandExt;

        const VARIABLE: &str = "LP_NUM_THREADS";
        let helpers = match (self, threads) {
            (Self::Cpu, _) | (_, None | Some(0)) => return Ok(()),
            // With no threads of its own, it draws on the caller's.
            (_, Some(1)) => "0".into(),
            (_, Some(threads)) => threads.to_string(),
        };
        if env::var(VARIABLE).is_ok_and(|set| set == helpers) {
            return Ok(());
        }
        let mut again = std::process::Command::new(env::current_exe()?);
        let failure = again.args(env::args_os().skip(1)).env(VARIABLE, &helpers).exec();
        Err(format!(
            "cannot pass --threads to the driver: {failure}\nhelp: set {VARIABLE}={helpers}"
        )
        .into())
    }
}
