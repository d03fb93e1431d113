//! The threads that work is shared with, in a forked child too.
//!
//! A fork copies rayon's global pool without its threads, and rayon can neither tell nor start it again. So only the
//! process that made the first engine uses that pool, and each of its descendants starts one of its own.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The id of the last process to ask for its generation, in the high half, and that generation. 0 until one has.
static LAST_ASKED: AtomicU64 = AtomicU64::new(0);

/// The pools of generations 1 and up; later ones work alone. A process touches only its own place, so it never waits
/// for a thread that a fork has left behind.
static FORKED: [OnceLock<Option<ThreadPool>>; 64] = [const { OnceLock::new() }; 64];

/// The size of the global pool, which the host may have chosen. 0 until it has been used.
static GLOBAL_THREADS: AtomicUsize = AtomicUsize::new(0);

/// A pool whose threads are alive: rayon's current one, or else a forked child's own.
#[derive(Clone, Copy)]
pub struct Pool(Option<&'static ThreadPool>);

impl Pool {
    /// Notes which process this is, unless an ancestor has. The host may start the global pool before any step does.
    pub fn note_process() {
        if LAST_ASKED.load(Relaxed) == 0 {
            generation();
        }
    }

    /// The pool for this thread, which is started if need be. `None` if a child can have no threads.
    pub fn get() -> Option<Self> {
        // Inside a host's `install`, its pool is the current one.
        if rayon::current_thread_index().is_some() {
            return Some(Self(None));
        }
        let Some(place) = generation().checked_sub(1) else {
            GLOBAL_THREADS.store(rayon::current_num_threads(), Relaxed);
            return Some(Self(None));
        };
        FORKED.get(place)?.get_or_init(start).as_ref().map(|own| Self(Some(own)))
    }

    pub fn threads(self) -> usize {
        self.0.map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    /// Runs `work`, whose parallel iterators then use this pool.
    pub fn run<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        match self.0 {
            Some(own) => own.install(work),
            None => work(),
        }
    }
}

/// How many of this process's ancestors asked the same before they forked.
fn generation() -> usize {
    // Only Unix forks, and WebAssembly has no process to name.
    if !cfg!(unix) {
        return 0;
    }
    let (process, last) = (u64::from(std::process::id()), LAST_ASKED.load(Relaxed));
    let generation = if last == 0 { 0 } else { last as u32 + u32::from(last >> 32 != process) };
    // Threads that race here all store the same number.
    LAST_ASKED.store(process << 32 | u64::from(generation), Relaxed);
    generation as usize
}

fn start() -> Option<ThreadPool> {
    // With 0, rayon reads the variable, by which one of many children can ask for fewer threads than its parent.
    let threads = if std::env::var_os("RAYON_NUM_THREADS").is_some() { 0 } else { GLOBAL_THREADS.load(Relaxed) };
    ThreadPoolBuilder::new().num_threads(threads).build().ok()
}
