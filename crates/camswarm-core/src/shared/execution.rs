//! How steps are run. None of it changes a result, so none of it is state.

use crate::base::instruction_set::Level;

#[derive(Clone, Copy, Debug)]
pub struct Execution {
    pub level: Level,
    pub single_threaded: bool,
    /// Whether fast paths may be taken. Tests turn them off, to show that they change no result.
    pub shortcuts: bool,
}

impl Default for Execution {
    fn default() -> Self {
        Self { level: Level::default(), single_threaded: false, shortcuts: true }
    }
}

impl Execution {
    /// The instruction set to run on. Vectors are a shortcut too.
    #[inline]
    pub fn effective_level(self) -> Level {
        if self.shortcuts { self.level } else { Level::Scalar }
    }

    /// Whether to wake other threads for `count` items, where fewer than `least` are not worth it.
    #[cfg(feature = "rayon")]
    pub fn shares(self, count: usize, least: usize) -> bool {
        self.shortcuts && !self.single_threaded && count >= least && rayon::current_num_threads() > 1
    }
}
