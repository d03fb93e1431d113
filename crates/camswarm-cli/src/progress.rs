//! A progress bar that shows only on a terminal, and only once a run has turned out to be long.

use std::io::{IsTerminal, stderr, stdout};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const SHOWN_AFTER: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    /// When to show the bar, while it is still to be shown.
    due: Option<Instant>,
}

impl Progress {
    /// `stdout_is_quiet` says that nothing is printed during the run, which would tear the bar.
    pub fn new(ticks: u64, stdout_is_quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        let wanted = stderr().is_terminal() && (stdout_is_quiet || !stdout().is_terminal());
        Self { bar, due: wanted.then(|| Instant::now() + SHOWN_AFTER) }
    }

    pub fn advance(&mut self) {
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(1);
    }
}
