//! The C interface of camswarm. Its rules and its calls are in `include/camswarm.h`, which is made from this crate.
//!
//! A pointer to one value is an `Option` of a reference, so that most calls need no `unsafe`. Text, arrays and structs
//! that carry their size are raw pointers, which only `memory` reads and writes.

#![allow(clippy::missing_safety_doc, reason = "every call has the one contract at the top of the header")]

mod engine;
mod memory;
mod status;
mod types;

mod cameras;
mod collision;
mod events;
mod horizon;
mod input;
mod interpolator;
mod output;
mod own;
mod plugins;
mod regions;
#[cfg(feature = "reload")]
mod reload;
mod replication;
mod rollback;
mod sequences;
mod sight;
mod sight_lists;
mod switching;
mod targets;
mod views;
