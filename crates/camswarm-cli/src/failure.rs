//! The ways in which a command ends early, and their exit codes.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::panic::{self, UnwindSafe};
use std::sync::Mutex;

use camswarm_scene::SceneError;
use camswarm_scene::tracks::TrackError;

use crate::signals;
use crate::terminal::tell;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a failed write, as it is to be shown.
    Error(String),
    /// Flags that do not go together.
    Usage(String),
    /// The reader has all that it wants, as with `| head`.
    ClosedPipe,
    Interrupted,
    /// Interrupted, with the files and the state written as far as this time, in seconds.
    Suspended(f64),
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Error(format!("error: {message}"))
    }

    pub fn writing(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe if signals::interrupted() => Self::Interrupted,
            ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::input(format_args!("cannot write {name}: {error}")),
        }
    }

    /// Tells of it, and returns the exit code.
    pub fn report(self) -> u8 {
        let (message, code) = match self {
            Self::Error(message) => (message, 1),
            Self::Usage(message) => (format!("error: {message}"), 2),
            Self::ClosedPipe => return 0,
            Self::Interrupted => ("interrupted: output files are as they were".to_owned(), 130),
            Self::Suspended(time) => (format!("interrupted: saved at {time:.3} s; go on with --resume"), 130),
        };
        tell(message);
        code
    }
}

/// Tells of a panic only if it ends the work: those of other crates' readers are caught, and become refusals.
pub fn without_panics(work: impl FnOnce() -> Result<(), Failure> + UnwindSafe) -> Result<(), Failure> {
    static LATEST: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| drop(LATEST.lock().map(|mut latest| *latest = info.to_string()))));
    panic::catch_unwind(work).unwrap_or_else(|_| {
        let latest = LATEST.lock().map(|latest| latest.clone()).unwrap_or_default();
        Err(Failure::input(format!("this is a fault in camswarm, which {latest}")))
    })
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::Error(error.to_string())
    }
}

impl From<TrackError> for Failure {
    fn from(error: TrackError) -> Self {
        Self::input(error)
    }
}
