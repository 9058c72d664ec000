//! `goldraster run --capture`: from the journals that the devices kept to captures.

use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Capture, Error};
use goldraster_base::files::write_whole;
use goldraster_capture::{RecordedPicture, Recording, starts_as_capture};

use crate::force::Force;
use crate::report::{Result, note, warn};

const HEADING: &str = "Capturing a frame";

#[derive(Args)]
pub struct Capturing {
    /// Save all that the last picture depends on, the program's shaders and textures included.
    /// Further devices or pictures go to FILE-2.grc and so on
    #[arg(long, value_name = "FILE.grc", help_heading = HEADING)]
    capture: Option<PathBuf>,
    /// Capture this picture of each device, in place of its last: a number from 1, or `all`
    #[arg(long, value_name = "N", value_parser = choice, requires = "capture", help_heading = HEADING)]
    picture: Option<Choice>,
    /// List the pictures that the program reads back or presents
    #[arg(long, help_heading = HEADING)]
    list_pictures: bool,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy)]
enum Choice {
    All,
    Number(usize),
}

fn choice(text: &str) -> std::result::Result<Choice, &'static str> {
    match text.parse() {
        Ok(number @ 1..) => Ok(Choice::Number(number)),
        _ if text == "all" => Ok(Choice::All),
        _ => Err("give a number from 1, as --list-pictures prints it, or `all`"),
    }
}

impl Capturing {
    pub fn is_wanted(&self) -> bool {
        self.capture.is_some() || self.list_pictures
    }

    /// Refuses a bad name before the program runs.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.capture else { return Ok(()) };
        if !Capture::is_capture(path) {
            let error = Error::new("a capture's name ends in `.grc`").in_file(path);
            return Err(error.help("other commands know it by that").into());
        }
        Ok(self.force.guard().allow(path, starts_as_capture)?)
    }

    /// Reads the journals in `folder`. They are numbered from 1, as their devices were made.
    pub fn finish(&self, folder: &Path) -> Result<()> {
        let journals =
            (1..).map(|number: u32| folder.join(number.to_string())).take_while(|it| it.exists());
        let mut most = 0;
        let mut written = 0;
        // The journals go when this ends, so one failure must not cost the other pictures.
        let mut failures = Vec::new();
        for (device, journal) in (1..).zip(journals) {
            let recording = match Recording::open(&journal) {
                Ok(recording) => recording,
                Err(error) => {
                    failures.push(format!("device {device}: {error}"));
                    continue;
                }
            };
            let pictures: Vec<_> = (1..).zip(recording.pictures()).collect();
            most = most.max(pictures.len());
            for (number, picture) in pictures.iter().filter(|_| self.list_pictures) {
                note(format_args!("device {device}, picture {number}: {picture}"));
            }
            let Some(first) = &self.capture else { continue };
            for (number, picture) in self.chosen(&pictures) {
                written += 1;
                let path = numbered(first, written);
                let which = format!("picture {number} of {} of device {device}", pictures.len());
                let allowed = self.force.guard().allow(&path, starts_as_capture);
                match allowed.and_then(|()| write_whole(&path, recording.capture(picture)?)) {
                    Ok(()) => note(format_args!("wrote {}: {which}, {picture}", path.display())),
                    Err(error) => failures.push(format!("{which}: {error}")),
                }
            }
        }
        match &self.capture {
            _ if !failures.is_empty() => Err(failures.join("\nerror: ").into()),
            _ if most == 0 => Err(Error::new("the program read back or presented no colour image")
                .help("have it copy its picture to a buffer, or show it in a window")
                .into()),
            Some(_) if written == 0 => Err(format!(
                "no device has more than {most} pictures\nhelp: --list-pictures lists them"
            )
            .into()),
            Some(first) if numbered(first, written + 1).exists() => {
                warn(format_args!(
                    "{} is not from this run",
                    numbered(first, written + 1).display()
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// By default it is the last that has no integers, which are for picking and not for the eye.
    fn chosen<'a>(
        &self,
        pictures: &'a [(usize, RecordedPicture)],
    ) -> &'a [(usize, RecordedPicture)] {
        let at = match self.picture {
            Some(Choice::All) => return pictures,
            Some(Choice::Number(number)) => number - 1,
            None => {
                let last = pictures.iter().rposition(|(_, picture)| !picture.format.is_integer());
                last.unwrap_or(pictures.len().saturating_sub(1))
            }
        };
        pictures.get(at..=at).unwrap_or_default()
    }
}

/// The name of the file with this number, from 1.
fn numbered(first: &Path, number: usize) -> PathBuf {
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}.grc"));
    if number == 1 { first.into() } else { first.with_file_name(name) }
}
