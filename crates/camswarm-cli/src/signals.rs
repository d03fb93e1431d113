//! Ctrl-C, SIGTERM and SIGHUP. They only raise a flag, so that a run can save and clear its unfinished files away.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn raised() -> &'static AtomicBool {
    &INTERRUPTED
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Signals are held off for as long as this lives, however many come.
pub struct Watch {
    over: Arc<AtomicBool>,
}

impl Watch {
    pub fn start() -> Self {
        let over = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            // Without a handler the signal simply ends the process, which is no reason to refuse the run.
            let _ = flag::register_conditional_shutdown(signal, 130, over.clone())
                .and_then(|_| flag::register(signal, INTERRUPTED.clone()));
        }
        Self { over }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.over.store(true, Ordering::SeqCst);
    }
}

/// SIGHUP, unless `nohup` has had it ignored, which a handler would undo. Only Linux tells that without `unsafe`.
fn hangup() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let ignored =
        u128::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()?;
    (ignored >> (SIGHUP - 1) & 1 == 0).then_some(SIGHUP)
}
