//! Where an output goes: to a path, or into the memory of a program that hosts the run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::table::KeptColumn;

#[derive(Clone)]
pub enum Place {
    Path(PathBuf),
    /// Only for tables.
    Memory(Shelf),
}

impl Place {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }
}

/// Where a recorder leaves its result, for whoever has a clone.
#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<Kept>>);

#[derive(Default)]
pub struct Kept {
    pub columns: Vec<KeptColumn>,
    /// A heat map leaves its whole sums in place of columns, since only those add up exactly over shards.
    pub heat: Vec<u128>,
}

impl Shelf {
    pub fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Kept {
        std::mem::take(&mut self.lock())
    }
}
