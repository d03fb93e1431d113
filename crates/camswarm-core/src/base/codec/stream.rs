//! Bytes out and bytes in.

use super::error::{Loaded, ensure};
use super::values::Saved;

#[derive(Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    pub fn finish(self) -> Vec<u8> {
        self.0
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    #[inline]
    pub fn put(&mut self, value: &impl Saved) {
        value.save(self);
    }

    /// A count, then each item.
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let (start, mut count) = (self.0.len(), 0_u32);
        self.put(&count);
        for item in items {
            write(self, item);
            count += 1;
        }
        self.0[start..][..4].copy_from_slice(&count.to_le_bytes());
    }

    /// A flag, then the item if there is one.
    pub fn maybe<T>(&mut self, item: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.put(&item.is_some());
        if let Some(item) = item {
            write(self, item);
        }
    }
}

pub struct Reader<'a> {
    rest: &'a [u8],
    /// The format that the bytes are in.
    pub version: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], version: u32) -> Self {
        Self { rest: bytes, version }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn bytes(&mut self, count: usize) -> Loaded<&'a [u8]> {
        ensure(count <= self.rest.len(), "it ends in the middle of a record")?;
        let bytes;
        (bytes, self.rest) = self.rest.split_at(count);
        Ok(bytes)
    }

    #[inline]
    pub fn get<T: Saved>(&mut self) -> Loaded<T> {
        T::load(self)
    }

    /// A value that came with a version of the format. Older ones give its default.
    pub fn since<T: Saved + Default>(&mut self, version: u32) -> Loaded<T> {
        if self.version >= version { self.get() } else { Ok(T::default()) }
    }

    /// Memory is taken item by item, so a false count runs into the end of the bytes first.
    pub fn each(&mut self, mut read: impl FnMut(&mut Self) -> Loaded) -> Loaded {
        (0..self.get::<u32>()?).try_for_each(|_| read(self))
    }

    pub fn maybe<T>(&mut self, read: impl FnOnce(&mut Self) -> Loaded<T>) -> Loaded<Option<T>> {
        if self.get()? { read(self).map(Some) } else { Ok(None) }
    }
}
