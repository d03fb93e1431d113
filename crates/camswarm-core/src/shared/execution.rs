//! How steps are run. None of it changes a result, so none of it is state.

#[cfg(feature = "rayon")]
use super::pool::Pool;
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
        #[cfg(feature = "rayon")]
        Pool::note_process();
        Self { level: Level::default(), single_threaded: false, shortcuts: true }
    }
}

impl Execution {
    /// The instruction set to run on. Vectors are a shortcut too.
    #[inline]
    pub fn effective_level(self) -> Level {
        if self.shortcuts { self.level } else { Level::Scalar }
    }

    /// The threads to share `count` items with, where fewer than `least` are not worth waking any.
    #[cfg(feature = "rayon")]
    #[inline]
    pub fn pool(self, count: usize, least: usize) -> Option<Pool> {
        let is_worth_it = self.shortcuts && !self.single_threaded && count >= least;
        is_worth_it.then(Pool::get)?.filter(|pool| pool.threads() > 1)
    }
}
