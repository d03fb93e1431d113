//! Refusals, as exceptions that name the argument.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, PyResult};
use serde::de::DeserializeOwned;

pyo3::create_exception!(camswarm, Error, PyValueError, "A call was refused, and has changed nothing.");

pub fn error(message: impl Display) -> PyErr {
    Error::new_err(message.to_string())
}

/// Why the engine refused `argument`, without the Rust name that it has for that.
fn reason(argument: &str, refusal: &camswarm::Error) -> String {
    use camswarm::Error as Refusal;
    match refusal {
        Refusal::Invalid(problem) => format!("`{argument}` {}", problem.reason),
        Refusal::NoSuchView(_) | Refusal::NoSuchTarget(_) | Refusal::NoSuchCamera(_) => {
            format!("`{argument}` was removed")
        }
        Refusal::NoSuchZone(_) | Refusal::NoSuchSequence(_) | Refusal::NoSuchLink(_) => {
            format!("`{argument}` was removed")
        }
        Refusal::NotListed { .. } => format!("the view does not list `{argument}`"),
        other => format!("`{argument}`: {other}"),
    }
}

pub trait Blame<T> {
    /// For a call with one argument that it can refuse.
    fn blame(self, argument: &str) -> PyResult<T>;

    /// The same for one row of an array.
    fn blame_row(self, argument: &str, row: usize) -> PyResult<T>;

    /// For a definition, whose refusal names a key within `argument`.
    fn blame_key(self, argument: &str) -> PyResult<T>;
}

impl<T> Blame<T> for Result<T, camswarm::Error> {
    #[inline]
    fn blame(self, argument: &str) -> PyResult<T> {
        self.map_err(|refusal| error(reason(argument, &refusal)))
    }

    #[inline]
    fn blame_row(self, argument: &str, row: usize) -> PyResult<T> {
        self.map_err(|refusal| error(format_args!("row {row}: {}", reason(argument, &refusal))))
    }

    fn blame_key(self, argument: &str) -> PyResult<T> {
        match &self {
            Err(camswarm::Error::Invalid(problem)) => {
                let key = format!("{argument}.{}", problem.key);
                self.blame(key.trim_start_matches('.'))
            }
            Err(refusal) if argument.is_empty() => Err(error(refusal)),
            _ => self.blame(argument),
        }
    }
}

/// Reads settings, which Python has held against their schema.
pub fn parsed<T: DeserializeOwned>(argument: &str, json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|mistake| error(format_args!("`{argument}`: {mistake}")))
}
