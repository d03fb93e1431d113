//! The binary glTF container: accessors over one buffer, and one animation's channels.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::keys::{Key, spaced};

const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;

#[derive(Default)]
pub struct Container {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
    /// The latest channel's times and their accessor, which the next one often shares.
    last_times: Option<(Vec<[f32; 1]>, usize)>,
}

impl Container {
    fn accessor<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend(items.as_flattened().iter().flat_map(|float| float.to_le_bytes()));
        self.views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": self.bytes.len() - offset }));
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<Option<f32>> {
            (0..N).map(|part| items.iter().map(|item| item[part]).reduce(pick)).collect()
        };
        self.accessors.push(json!({
            "bufferView": self.views.len() - 1,
            "componentType": FLOAT,
            "count": items.len(),
            "type": if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") },
            "min": bound(f32::min),
            "max": bound(f32::max),
        }));
        self.accessors.len() - 1
    }

    pub fn vertices(&mut self, positions: &[[f32; 3]]) -> usize {
        let accessor = self.accessor(positions);
        self.views[accessor]["target"] = ARRAY_BUFFER.into();
        accessor
    }

    pub fn animate<const N: usize>(&mut self, target: Value, keys: impl Iterator<Item = Key<N>>) {
        let (times, values) = spaced(keys);
        let shared = self.last_times.take().filter(|(last, _)| *last == times).map(|(_, input)| input);
        let input = shared.unwrap_or_else(|| self.accessor(&times));
        self.last_times = Some((times, input));
        let output = self.accessor(&values);
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
    }

    /// Completes `document` with the buffer and the animation, and writes the file.
    pub fn write(self, mut document: Value, out: &mut impl Write) -> io::Result<()> {
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        document["bufferViews"] = self.views.into();
        document["accessors"] = self.accessors.into();
        document["animations"] = json!([{ "name": "run", "samplers": self.samplers, "channels": [] }]);
        document["animations"][0]["channels"] = self.channels.into();
        if let Some(members) = document.as_object_mut() {
            // glTF allows no empty list.
            members.retain(|name, member| match name.as_str() {
                "animations" => member[0]["channels"] != json!([]),
                _ => *member != json!([]),
            });
        }
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| u32::try_from(number).map(u32::to_le_bytes).map_err(io::Error::other);
        out.write_all([*b"glTF", word(2)?, word(28 + text.len() + self.bytes.len())?].as_flattened())?;
        for (kind, chunk) in [(*b"JSON", &text), (*b"BIN\0", &self.bytes)] {
            out.write_all([word(chunk.len())?, kind].as_flattened())?;
            out.write_all(chunk)?;
        }
        Ok(())
    }
}
