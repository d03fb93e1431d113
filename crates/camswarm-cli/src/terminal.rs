//! Standard output for results, standard error for the rest. Unlike `println!`, these never panic, and
//! pass on no character that could command a terminal.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use serde::Serialize;

use crate::failure::Failure;

pub fn print(text: impl Display) -> Result<(), Failure> {
    writeln!(stdout().lock(), "{}", printable(&text.to_string()))
        .map_err(|error| Failure::writing("standard output", &error))
}

pub fn tell(text: impl Display) {
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(stderr().lock(), "{}", printable(&text.to_string()));
}

pub fn warn(text: impl Display) {
    tell(format_args!("warning: {text}"));
}

pub fn json(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(Failure::input)
}

/// Text with its line breaks and tabs, and with its other control characters spelled out.
pub fn printable(text: &str) -> String {
    escaped(text, &['\n', '\t'])
}

/// A name or a path, on one line.
pub fn shown(name: impl Display) -> String {
    escaped(&name.to_string(), &[])
}

/// Whether it commands a terminal, or reorders the text around it.
fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The escapes are JSON's, so that JSON keeps its meaning.
fn escaped(text: &str, kept: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_command(character) && !kept.contains(&character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}
