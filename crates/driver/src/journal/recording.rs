//! Keeps one device's journal. All is on disk when a call returns, since a program may end in any way.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use goldraster_base::limits;
use goldraster_core::glam::UVec2;
use goldraster_core::{Error, Result};

use super::codec::{Output, Stored};
use super::entry::{Entry, HEADER, Record, Span};
use super::footprint::footprint;
use super::part::{Effect, Part, Slice, Touch};
use super::schema::{image_number, memory_number};
use super::shadows::Shadows;
use super::step::{Picture, Step};
use crate::execute::Queue;
use crate::model::{Buffer, Command, Image, Transfer};

/// One device's journal.
pub struct Journal {
    /// `None` once it has failed. The program goes on without it.
    file: Option<BufWriter<File>>,
    length: u64,
    output: Output,
    shadows: Shadows,
    labels: Vec<String>,
    /// The memory that the step which is running writes.
    written: Vec<Buffer>,
    /// The last picture, while further copies may add to it.
    picture: Option<Picture>,
}

impl Journal {
    /// A new one in `folder`, named by the first number that is free.
    pub fn create(folder: &Path) -> Result<Self> {
        let create = |number: u32| match File::create_new(folder.join(number.to_string())) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => None,
            made => Some(made),
        };
        let made = (1..).find_map(create).expect("a number is free");
        let file = made.and_then(|mut file| file.write_all(HEADER).map(|()| file));
        let file = file.map_err(|cause| Error::io("write a journal", cause).in_file(folder))?;
        Ok(Self {
            file: Some(BufWriter::new(file)),
            length: 0,
            output: Output::default(),
            shadows: Shadows::default(),
            labels: Vec::new(),
            written: Vec::new(),
            picture: None,
        })
    }

    /// Has `queue` run `commands`, and notes each step just before it runs.
    pub fn run(&mut self, queue: &mut Queue, commands: &[Command]) -> Result<()> {
        let noted = commands.iter().enumerate().map(|(at, command)| {
            self.note(&commands[at..]);
            command
        });
        let outcome = queue.run_each(noted, None);
        self.end_step();
        self.end_picture();
        self.attempt(|file| file.flush());
        outcome
    }

    /// Notes that the program shows `image`.
    pub fn present(&mut self, image: &Arc<Image>) {
        let slice = Slice { image: image.clone(), level: 0, layer: 0 };
        let size = slice.size();
        self.picture = Picture::new(slice, UVec2::ZERO, size, true);
        self.end_picture();
        self.attempt(|file| file.flush());
    }

    /// Notes that the program has made a buffer.
    pub fn renew(&mut self, buffer: &Buffer) {
        self.shadows.renew(buffer);
    }

    /// The first of `commands` is about to run.
    fn note(&mut self, commands: &[Command]) {
        let length = match &commands[0] {
            _ if self.file.is_none() => return,
            Command::BeginLabel(label) => return self.labels.push(label.clone()),
            Command::EndLabel => return drop(self.labels.pop()),
            Command::BeginPass(_) => commands
                .iter()
                .position(|it| matches!(it, Command::EndPass))
                .map_or(0, |end| end + 1),
            Command::Dispatch(_) | Command::Transfer(_) => 1,
            _ => return,
        };
        self.end_step();
        let commands = commands[..length].iter().filter(|it| is_stored(it)).cloned().collect();
        let step = Step { labels: self.labels.clone(), commands };
        self.note_picture(&step);
        let touches = footprint(&step, true);
        for Touch { effect, part } in &touches {
            let Part::Bytes(buffer) = part else { continue };
            if *effect != Effect::Overwrite {
                for write in self.shadows.catch_up(buffer) {
                    let upload = Step { labels: Vec::new(), commands: vec![write.into()] };
                    self.write_step(&upload, &footprint(&upload, false));
                }
            }
            self.written.extend((*effect != Effect::Read).then(|| buffer.clone()));
        }
        self.write_step(&step, &touches);
    }

    fn end_step(&mut self) {
        self.written.drain(..).for_each(|buffer| self.shadows.follow(&buffer));
    }

    fn note_picture(&mut self, step: &Step) {
        let Some(Transfer::ImageToBuffer(copy)) = step.transfer() else {
            return self.end_picture();
        };
        let Some(next) = Picture::of_copy(copy) else { return };
        let joined = self.picture.as_ref().and_then(|last| last.joined(&next));
        if joined.is_none() {
            self.end_picture();
        }
        self.picture = joined.or(Some(next));
    }

    fn end_picture(&mut self) {
        let Some(picture) = self.picture.take() else { return };
        let entry = Entry::Picture {
            span: self.span(&Touch { effect: Effect::Read, part: picture.slice.part() }),
            size: picture.size,
            format: picture.format(),
            label: picture.slice.image.label.get(),
            is_presented: picture.is_presented,
        };
        self.write(&picture, &entry);
    }

    fn span(&mut self, Touch { effect, part }: &Touch) -> Span {
        let resource = match part {
            Part::Bytes(buffer) => memory_number(buffer.memory(), &mut self.output),
            Part::Texels { image, .. } => image_number(image, &mut self.output),
        };
        Span { effect: *effect, resource, range: part.key().1 }
    }

    fn write_step(&mut self, step: &Step, touches: &[Touch]) {
        let spans = touches.iter().map(|touch| self.span(touch)).collect();
        self.write(step, &Entry::Step { spans });
    }

    fn write(&mut self, body: &impl Stored, entry: &Entry) {
        let last =
            [(Record::Body, self.output.encode(body)), (Record::Entry, self.output.encode(entry))];
        let objects = std::mem::take(&mut self.output.objects);
        for (kind, bytes) in objects.into_iter().map(|it| (Record::Object, it)).chain(last) {
            self.length += bytes.len() as u64;
            let fits = self.length <= limits::JOURNAL_BYTES;
            self.attempt(|file| {
                if !fits {
                    let most = limits::JOURNAL_BYTES >> 30;
                    return Err(io::Error::other(format!(
                        "it has passed {most} GiB; draw fewer frames"
                    )));
                }
                file.write_all(&[kind as u8])?;
                file.write_all(&(bytes.len() as u64).to_le_bytes())?;
                file.write_all(&bytes)
            });
        }
    }

    /// After a failure the file is emptied, so that no earlier picture is taken for the last.
    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Some(Err(cause)) = self.file.as_mut().map(write)
            && let Some(file) = self.file.take()
        {
            // Nothing more can be done if these fail too.
            _ = file.into_parts().0.set_len(0);
            _ = writeln!(
                io::stderr(),
                "goldraster: the journal of the capture is given up: {cause}"
            );
        }
    }
}

/// Queries and events reach a picture only through the host, or through a buffer's bytes.
fn is_stored(command: &Command) -> bool {
    use Command::*;
    !matches!(
        command,
        BeginQuery | EndQuery(..) | ResetQueries(..) | CopyQueries { .. } | SetEvent(..)
    )
}
