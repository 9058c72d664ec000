//! From the journal that a device kept to a capture of one of its pictures.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use goldraster_base::{Error, Result, printable};
use goldraster_core::{Device, Format};
use goldraster_driver::journal::{Entry, HEADER, Objects, Record, Step, Table};
use goldraster_driver::model::Transfer;

use crate::file;
use crate::frame::{Frame, Plan};
use crate::slicing::{GUESSES, Kept, slice};

/// All that one device did in a run.
#[derive(Debug)]
pub struct Recording {
    store: Store,
    entries: Vec<Entry>,
    /// Where each entry's step or picture is in the file.
    bodies: Vec<Range<u64>>,
}

/// A picture that a program read back or presented.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordedPicture {
    /// Its width and height.
    pub size: [u32; 2],
    /// Its image's format.
    pub format: Format,
    /// The program's name for that image.
    pub label: Option<String>,
    /// Whether it was presented, and not read back.
    pub is_presented: bool,
    entry: usize,
}

/// The journal's file, and where each object is in it.
#[derive(Debug)]
struct Store {
    file: File,
    objects: Vec<Range<u64>>,
}

impl Recording {
    /// Reads a journal as far as it is whole: a program may be killed while it writes.
    pub fn open(journal: &Path) -> Result<Self> {
        let file = File::open(journal).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        if length < HEADER.len() as u64 {
            return Err(Error::new("the driver gave up its journal, for the reason above")
                .help("set `TMPDIR` to a folder with more room, or draw fewer frames"));
        }
        let mut reader = BufReader::new(file.try_clone().map_err(unreadable)?);
        let store = Store { file, objects: Vec::new() };
        let mut recording = Self { store, entries: Vec::new(), bodies: Vec::new() };
        let mut place = 0..HEADER.len() as u64;
        let mut body = 0..0;
        reader.seek(SeekFrom::Start(place.end)).map_err(unreadable)?;
        let mut head = [0; 9];
        while place.end + head.len() as u64 <= length {
            reader.read_exact(&mut head).map_err(unreadable)?;
            let [kind, size @ ..] = head;
            let size = u64::from_le_bytes(size);
            let start = place.end + head.len() as u64;
            place = start..start.saturating_add(size);
            if place.end > length {
                break;
            }
            if kind == Record::Entry as u8 {
                let mut bytes = vec![0; size as usize];
                reader.read_exact(&mut bytes).map_err(unreadable)?;
                recording.entries.push(Objects::new(&recording.store).decode(&bytes)?);
                recording.bodies.push(body.clone());
                continue;
            }
            reader.seek_relative(size as i64).map_err(unreadable)?;
            if kind == Record::Object as u8 {
                recording.store.objects.push(place.clone());
            } else {
                body = place.clone();
            }
        }
        Ok(recording)
    }

    /// Its pictures, in order.
    pub fn pictures(&self) -> Vec<RecordedPicture> {
        let picture = |(entry, found): (usize, &Entry)| match *found {
            Entry::Picture { size, format, ref label, is_presented, .. } => Some(RecordedPicture {
                size: size.into(),
                format,
                label: label.clone(),
                is_presented,
                entry,
            }),
            Entry::Step { .. } => None,
        };
        self.entries.iter().enumerate().filter_map(picture).collect()
    }

    /// The file of a capture of one of its pictures. That is replayed on the current device first, and
    /// must give the bits that the program got.
    pub fn capture(&self, picture: &RecordedPicture) -> Result<Vec<u8>> {
        let Some(Entry::Picture { span, .. }) = self.entries.get(picture.entry) else {
            return Err(Error::new("the picture is of another recording"));
        };
        let device = Device::current();
        let mut tried = None;
        let mut outcome = Ok(Vec::new());
        for guesses in GUESSES {
            let kept = slice(&self.entries[..picture.entry], span, guesses);
            if tried.as_ref() != Some(&kept) {
                outcome = device.run(|| self.attempt(&device, &kept, picture.entry));
                tried = Some(kept);
            }
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn attempt(&self, device: &Device, kept: &[Kept], picture: usize) -> Result<Vec<u8>> {
        let body = |entry: usize| self.store.read(&self.bodies[entry]);
        let mut objects = Objects::new(&self.store);
        let mut steps = Vec::new();
        for Kept { entry, needed } in kept {
            steps.extend(trimmed(objects.decode(&body(*entry)?)?, needed));
        }
        let frame = Frame::new((steps, objects.decode(&body(picture)?)?))?;
        frame.replay(device, &Plan::default())?;
        if !frame.has_own_bits()? {
            return Err(Error::new("a replay of the capture does not give the program's picture")
                .help("does it write to a buffer while a submission that reads it runs? If not, please report this"));
        }
        file::pack(&(frame.steps, frame.picture))
    }
}

/// Of what the host wrote, only the `needed` bytes are kept.
fn trimmed(step: Step, needed: &[Range<u64>]) -> Vec<Step> {
    let Some(Transfer::UpdateBuffer { target, bytes }) = step.transfer() else { return vec![step] };
    let part = |range: &Range<u64>| {
        let [start, length] = [range.start - target.offset(), range.end - range.start];
        let bytes = bytes[start as usize..][..length as usize].into();
        let write = Transfer::UpdateBuffer { target: target.slice(start, length), bytes };
        Step { labels: step.labels.clone(), commands: vec![write.into()] }
    };
    needed.iter().map(part).collect()
}

impl Store {
    fn read(&self, place: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        let mut file = &self.file;
        file.seek(SeekFrom::Start(place.start))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(unreadable)?;
        Ok(bytes)
    }
}

impl Table for Store {
    fn get(&self, number: u64) -> Result<Option<Cow<'_, [u8]>>> {
        self.objects.get(number as usize).map(|place| self.read(place).map(Cow::from)).transpose()
    }
}

fn unreadable(cause: io::Error) -> Error {
    Error::io("read the driver's journal", cause)
}

impl fmt::Display for RecordedPicture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size: [width, height], format, label, is_presented, .. } = self;
        write!(f, "{width}x{height} {format}")?;
        label.iter().try_for_each(|label| write!(f, " `{}`", printable(label)))?;
        f.write_str(if *is_presented { ", presented" } else { ", read back" })
    }
}
