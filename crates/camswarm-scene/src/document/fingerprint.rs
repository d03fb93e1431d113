//! A hash of what a document says, whatever its comments, layout, order of keys and spelling of numbers.

use super::{Node, Value};
use crate::random::Key;

impl Node {
    /// Saved states hold it, so it must never change.
    pub fn fingerprint(&self) -> u64 {
        // The heat map's grid has no effect on the run, so it may change between saving and resuming.
        self.mixed_into(Key::new(0), "heatmap").bits()
    }

    fn mixed_into(&self, key: Key, left_out: &str) -> Key {
        match &self.value {
            Value::Null | Value::Date => key.with(0),
            Value::Bool(flag) => key.with(1).with(u64::from(*flag)),
            Value::Float(number) => key.with(2).with(number.to_bits()).with(0),
            Value::Integer(whole) => {
                // A seed has more digits than a float keeps.
                let rounded = *whole as f64;
                key.with(2).with(rounded.to_bits()).with(whole.wrapping_sub(rounded as i128) as u64)
            }
            Value::Text(text) => key.with(3).named(text),
            Value::Array(items) => {
                items.iter().fold(key.with(4).with(items.len() as u64), |key, item| item.mixed_into(key, "$schema"))
            }
            Value::Table(entries) => {
                let mut entries: Vec<_> =
                    entries.iter().filter(|entry| entry.key != "$schema" && entry.key != left_out).collect();
                entries.sort_by_key(|entry| &entry.key);
                let key = key.with(5).with(entries.len() as u64);
                entries.iter().fold(key, |key, entry| entry.node.mixed_into(key.named(&entry.key), "$schema"))
            }
        }
    }
}
