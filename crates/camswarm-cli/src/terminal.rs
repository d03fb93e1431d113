//! Standard output for results, standard error for the rest. Unlike `println!`, these never panic.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use serde::Serialize;

use crate::failure::Failure;

pub fn print(text: impl Display) -> Result<(), Failure> {
    writeln!(stdout().lock(), "{text}").map_err(|error| Failure::writing("standard output", &error))
}

pub fn tell(text: impl Display) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(stderr().lock(), "{text}");
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

pub fn json(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(Failure::input)
}
