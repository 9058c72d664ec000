//! The executor's entry.

use goldraster_core::{Device, Error, Result};

use super::loans::lend;
use super::pass::OpenPass;
use super::probe::Probe;
use super::queries::{self, Queries};
use super::resources::{Resources, User};
use super::transfer;
use crate::model::{Command, Dispatch, Groups};

/// Runs lists of commands on one device, one after another.
#[derive(Debug)]
pub struct Queue {
    device: Device,
}

impl Queue {
    /// One that draws with `device`.
    pub fn new(device: Device) -> Self {
        Self { device }
    }

    /// Runs `commands` to their end, on the device's threads. The first error stops them.
    pub fn run(&mut self, commands: &[Command]) -> Result<()> {
        if commands.is_empty() { Ok(()) } else { self.run_each(commands.iter(), None) }
    }

    /// The same, with a `probe` on a pixel. Outside passes, a command is taken from the iterator only
    /// once those before it have ended.
    pub fn run_each<'c>(
        &mut self,
        commands: impl Iterator<Item = &'c Command> + Send,
        probe: Option<&Probe>,
    ) -> Result<()> {
        let device = &self.device;
        device.run(|| {
            let mut cursor = Cursor {
                device,
                probe,
                pass: None,
                queries: Queries::default(),
                labels: Vec::new(),
            };
            for command in commands {
                cursor.step(command).map_err(|error| cursor.placed(error))?;
            }
            cursor.pass.map_or(Ok(()), |_| Err(Error::new("the commands end in a render pass")))
        })
    }
}

/// A place in a list.
struct Cursor<'c> {
    device: &'c Device,
    probe: Option<&'c Probe>,
    pass: Option<OpenPass<'c>>,
    queries: Queries<'c>,
    labels: Vec<&'c str>,
}

impl<'c> Cursor<'c> {
    fn step(&mut self, command: &'c Command) -> Result<()> {
        let device = self.device;
        match (command, &mut self.pass) {
            (Command::BeginPass(begin), None) => {
                self.pass = Some(OpenPass::new(device, self.probe, begin)?)
            }
            (Command::NextSubpass, Some(pass)) => pass.next_subpass()?,
            (Command::EndPass, Some(pass)) => {
                pass.end_subpass()?;
                self.pass = None;
            }
            (Command::Draw(draw), Some(pass)) => pass.draw(draw, self.queries.active.clone()),
            (Command::ClearAttachment(clear, rect), Some(pass)) => pass.clear(*clear, rect)?,
            (Command::Barrier, Some(pass)) => pass.barrier()?,
            (Command::Dispatch(it), None) => dispatch(device, it)?,
            (Command::Transfer(transfer), None) => transfer::run(device, transfer)?,
            (Command::BeginQuery, _) => self.queries.begin(),
            (Command::EndQuery(pool, query), _) => self.queries.end(pool, *query),
            (Command::ResetQueries(pool, queries), None) => pool.reset(queries.clone()),
            (
                Command::CopyQueries { pool, queries, target, stride, is_wide, with_availability },
                None,
            ) => {
                let width = if *is_wide { 8 } else { 4 };
                queries::copy(pool, queries.clone(), target, *stride, width, *with_availability)?;
            }
            (Command::SetEvent(event, is_set), _) => event.set(*is_set),
            (Command::BeginLabel(label), _) => self.labels.push(label),
            (Command::EndLabel, _) => drop(self.labels.pop()),
            (Command::InsertLabel(_) | Command::Barrier, _) => {}
            (_, Some(_)) => return Err(Error::new("a render pass holds a command that it cannot")),
            (_, None) => return Err(Error::new("a command that needs a render pass is in none")),
        }
        if self.pass.is_none() {
            self.queries.publish();
        }
        Ok(())
    }

    /// Adds the program's names for where an error happened.
    fn placed(&self, error: Error) -> Error {
        match self.labels.is_empty() {
            true => error,
            false => Error::new(format!("in `{}`: {error}", self.labels.join(" / "))),
        }
    }
}

fn dispatch(device: &Device, Dispatch { pipeline, bindings, groups }: &Dispatch) -> Result<()> {
    let (base, count) = match groups {
        Groups::Direct { base, count } => (*base, *count),
        Groups::Indirect(buffer) => {
            let mut count = [0; 3];
            buffer.read(0, bytemuck::cast_slice_mut(&mut count))?;
            ([0; 3], count)
        }
    };
    let user = User { resources: pipeline.program().resources(), bindings };
    let mut claims = Vec::new();
    let resources = Resources::find([user].into_iter(), &mut claims)?;
    lend(&claims, |mut loans| {
        let resources = resources.with_storage(&mut loans);
        pipeline.program().dispatch(device, &resources.bound(user), base, count)
    })
}
