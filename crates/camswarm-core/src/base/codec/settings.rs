//! Authored values, which are saved as JSON in the shape of a scene file, and so can gain keys.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::{LoadError, Loaded};
use super::stream::{Reader, Writer};
use crate::base::error::Problem;
use crate::base::settings::refuse;

impl Writer {
    pub fn json(&mut self, value: &impl Serialize) {
        // By way of a `Value`, whose 64-bit digits read back as the same 32 bits. The shortest digits do not always.
        self.put(&serde_json::to_value(value).expect("settings are plain data").to_string());
    }
}

impl Reader<'_> {
    pub fn json<T: DeserializeOwned>(&mut self) -> Loaded<T> {
        let length = self.get()?;
        let parsed = serde_json::from_slice(self.bytes(length)?);
        // The message may quote the file.
        parsed.map_err(|error| LoadError::Damaged(format!("a definition is unreadable: {:?}", error.to_string())))
    }
}

/// Refuses what the engine would refuse from a host.
pub fn checked(problems: Vec<Problem>) -> Loaded {
    refuse(problems).map_err(LoadError::refused)
}

/// Saves types as JSON. `: problems` names the method that checks one.
macro_rules! as_text {
    ($($name:ty $(: $problems:ident)?),+) => {$(
        impl $crate::base::codec::Saved for $name {
            fn save(&self, out: &mut $crate::base::codec::Writer) {
                out.json(self);
            }

            fn load(input: &mut $crate::base::codec::Reader<'_>) -> $crate::base::codec::Loaded<Self> {
                let value: Self = input.json()?;
                $($crate::base::codec::checked(value.$problems())?;)?
                Ok(value)
            }
        }
    )+};
}
pub(crate) use as_text;
