//! Saved state: the envelope, and the plain values that records are made of. `docs/saved-state.md` is the format.
//!
//! Each part of the engine writes and checks its own records, in a `saved.rs` beside it. Start at `world/saved.rs`.

mod error;
mod settings;
#[cfg(test)]
mod shapes;
mod stream;
mod values;

pub use error::LoadError;
pub(crate) use error::{Loaded, ensure};
pub(crate) use settings::{as_text, checked};
pub(crate) use stream::{Reader, Writer};
pub(crate) use values::{Endless, Saved, fields, is_place, is_rotation, records};

use crate::World;
use crate::replication::Modes;

const MAGIC: [u8; 8] = *b"CAMSWARM";
/// Any change to what a record holds or means needs a new one.
const VERSION: u32 = 1;
/// The magic, the version, and the length of the whole.
const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 4;

pub fn save(world: &World, attachment: &[u8]) -> Vec<u8> {
    let mut out = Writer::default();
    out.bytes(&MAGIC);
    out.put(&(VERSION, 0_u64));
    out.put(&(attachment.len() as u64));
    out.bytes(attachment);
    world.save(&mut out);

    let mut bytes = out.finish();
    let length = (bytes.len() + CHECKSUM_BYTES) as u64;
    bytes[HEADER_BYTES - 8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The world, and the host's attachment.
pub fn load<'a>(bytes: &'a [u8], modes: &Modes) -> Loaded<(World, &'a [u8])> {
    let mut input = Reader::new(unsealed(bytes)?);
    let length = input.get::<u64>()?;
    let attachment = input.bytes(usize::try_from(length).unwrap_or(usize::MAX))?;
    let world = World::load(&mut input, modes)?;
    ensure(input.is_empty(), "there are bytes after the last record")?;
    Ok((world, attachment))
}

/// What lies between the header and the checksum.
fn unsealed(bytes: &[u8]) -> Loaded<&[u8]> {
    let mut header = Reader::new(bytes.strip_prefix(&MAGIC).ok_or(LoadError::NotSavedState)?);
    let (version, length): (u32, u64) = header.get()?;
    if length != bytes.len() as u64 {
        return Err(LoadError::Damaged(format!("it has {} bytes, and should have {length}", bytes.len())));
    }
    ensure(bytes.len() >= HEADER_BYTES + CHECKSUM_BYTES, "it has no checksum")?;
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    ensure(crc32fast::hash(sealed).to_le_bytes() == checksum, "its checksum does not match")?;
    // After the checksum, so that a flipped bit is not taken for a newer version.
    if version > VERSION {
        return Err(LoadError::Newer { version, known: VERSION });
    }
    ensure(version == VERSION, "there is no version 0")?;
    Ok(&sealed[HEADER_BYTES..])
}
