//! Waits for a command, as a shell would.

use std::io;
use std::process::Command;

/// Gives its exit status, or 128 and the number of the signal that ended it.
///
/// This program outlives the signals that stop the command, and so can remove the driver's files.
#[cfg(unix)]
pub fn run(command: &mut Command) -> io::Result<i32> {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGTERM};

    let mut signals = super::signals::catch()?;
    signals.add_signal(SIGCHLD)?;
    let mut child = command.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0)));
        }
        for signal in signals.wait() {
            match signal {
                SIGHUP => kill_process(Pid::from_child(&child), Signal::HUP)?,
                SIGTERM => kill_process(Pid::from_child(&child), Signal::TERM)?,
                // A terminal sends its keys' signals to the command too.
                _ => {}
            }
        }
    }
}

/// Gives its exit status.
#[cfg(not(unix))]
pub fn run(command: &mut Command) -> io::Result<i32> {
    Ok(command.status()?.code().unwrap_or(1))
}
