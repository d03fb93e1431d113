//! Saved state: the envelope around the records. `docs/saved-state.md` is the format.

mod records;
#[cfg(test)]
mod shapes;

use super::World;
use super::workers::Workers;
use crate::base::codec::{LoadError, Loaded, Reader, Writer, ensure};

const MAGIC: [u8; 8] = *b"CAMSWARM";
/// Any change to what a record holds or means needs a new one.
const VERSION: u32 = 2;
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
pub fn load<'a>(bytes: &'a [u8], workers: &Workers) -> Loaded<(World, &'a [u8])> {
    let mut input = unsealed(bytes)?;
    let length = input.get::<u64>()?;
    let attachment = input.bytes(usize::try_from(length).unwrap_or(usize::MAX))?;
    let world = World::load(&mut input, &workers.modes, &workers.plugins)?;
    ensure(input.is_empty(), "there are bytes after the last record")?;
    Ok((world, attachment))
}

/// What lies between the header and the checksum.
fn unsealed(bytes: &[u8]) -> Loaded<Reader<'_>> {
    let mut header = Reader::new(bytes.strip_prefix(&MAGIC).ok_or(LoadError::NotSavedState)?, VERSION);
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
    ensure(version > 0, "there is no version 0")?;
    Ok(Reader::new(&sealed[HEADER_BYTES..], version))
}
