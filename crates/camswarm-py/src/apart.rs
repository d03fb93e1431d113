//! Long work, done without the GIL on threads of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use camswarm_cli::hosted::{Failure, start_pool};
use pyo3::prelude::*;

use crate::errors::error;

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);

pub fn refusal(failure: Failure) -> PyErr {
    match failure {
        Failure::Error(message) | Failure::Usage(message) => error(message.trim_start_matches("error: ")),
        _ => error("the run was cut short"),
    }
}

/// Does `work` in a new pool, which a forked child can do too. With 0 `threads` it has one for each core.
///
/// Meanwhile this thread runs Python's signal handlers and `check`. If one raises, the flag that `work` was given is
/// raised too, and the exception is passed on once `work` has ended.
pub fn apart<T: Send>(
    py: Python<'_>,
    threads: usize,
    check: Option<&Py<PyAny>>,
    work: impl FnOnce(&AtomicBool) -> Result<T, Failure> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (stop, (sender, outcome)) = (&AtomicBool::new(false), channel());
        start_pool(threads).map_err(refusal)?.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(stop))))));
            loop {
                match outcome.recv_timeout(BETWEEN_CHECKS) {
                    Ok(Ok(done)) => return done.map_err(refusal),
                    Err(RecvTimeoutError::Timeout) => {}
                    _ => return Err(error("this is a fault in camswarm, which is described on standard error")),
                }
                // There is nobody to ask while the interpreter shuts down.
                let checked = Python::try_attach(|py| {
                    py.check_signals()?;
                    check.map_or(Ok(()), |check| check.call0(py).map(drop))
                });
                checked.unwrap_or(Ok(())).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
            }
        })
    })
}
