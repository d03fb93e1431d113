//! The ways in which a command ends early, and their exit codes.

use std::fmt::{self, Display};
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
        let code = match self {
            Self::Error(_) => 1,
            Self::Usage(_) => 2,
            Self::ClosedPipe => return 0,
            Self::Interrupted | Self::Suspended(_) => 130,
        };
        tell(self);
        code
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Error(message) => f.write_str(message),
            Self::Usage(message) => write!(f, "error: {message}"),
            Self::ClosedPipe => f.write_str("the output is no longer read"),
            Self::Interrupted => f.write_str("interrupted: output files are as they were"),
            Self::Suspended(time) => write!(f, "interrupted: saved at {time:.3} s; go on with --resume"),
        }
    }
}

/// Tells of a panic only if it ends the work: those of other crates' readers are caught, and become refusals.
pub fn without_panics<T>(work: impl FnOnce() -> Result<T, Failure> + UnwindSafe) -> Result<T, Failure> {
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
