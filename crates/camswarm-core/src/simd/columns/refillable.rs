//! A list that can grow again without being written.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::storage::{grow, trim};

/// A list that keeps what lay past its end. Clearing memory that has left the cache takes as long as filling it, so
/// new items are better left for a pass that can fetch them while it computes.
#[derive(Debug)]
pub struct Refillable<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Zeroable> Refillable<T> {
    /// Appends items that hold zeros or whatever was there before, and returns them.
    #[inline(always)]
    pub fn extend_unset(&mut self, more: usize) -> &mut [T] {
        self.len += more;
        if let Some(missing @ 1..) = self.len.checked_sub(self.items.len()) {
            grow(&mut self.items, missing, T::zeroed());
        }
        &mut self.items[self.len - more..self.len]
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn trim(&mut self) {
        self.items.truncate(self.len);
        trim(&mut self.items);
    }
}

impl<T> Default for Refillable<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

/// A copy has nothing past its end.
impl<T: Copy> Clone for Refillable<T> {
    fn clone(&self) -> Self {
        Self { items: self.to_vec(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        source[..].clone_into(&mut self.items);
        self.len = source.len;
    }
}

impl<T> Deref for Refillable<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Refillable<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
