//! The values that saved state is made of. Each part of the engine writes and checks its own records with them, in a
//! `saved.rs` beside it.

mod error;
mod handles;
mod settings;
mod stream;
mod values;

pub use error::{LoadError, Loaded, ensure};
pub use handles::Occupied;
pub(crate) use settings::as_text;
pub use settings::checked;
pub use stream::{Reader, Writer};
pub(crate) use values::fields;
pub use values::{Endless, Saved};
