//! The handoff queue: a tick's changes of camera, and the get and adopt requests that inheritance makes of them.
//!
//! A step fills the `queue`, and works it off by `adopt`, the masked passes in `gate`, and `start`.

mod adopt;
mod ease;
mod finish;
mod gate;
mod queue;
mod start;

pub use adopt::{adopt_snapshots, forget_signs, get_snapshots, take_shown_facings};
pub use finish::{finish_blends, report_warps};
pub use gate::{consume_adoptions, gate_and_snap};
pub use queue::HandoffQueue;
pub use start::start_blends;
