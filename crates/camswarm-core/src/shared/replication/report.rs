//! What a host can learn about its links.

use crate::base::handle::{LinkId, TargetId};

/// How a link is doing. The counts run from when it was added.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkStatus {
    /// The delay in use, in seconds. An automatic one is `None` until the step after its first packet, and includes
    /// any offset between the sender's clock and the engine's.
    pub delay: Option<f64>,
    /// Packets taken in.
    pub received: u64,
    /// Packets whose stamp had already been played when they came, duplicates and each target's first aside.
    pub late: u64,
    /// Packets that went unused: duplicates, those older than one already played, those from the far future, and
    /// those thinned from a full buffer.
    pub dropped: u64,
    /// Poses read: one a step for each target that has had a packet.
    pub reads: u64,
    /// The reads that were past their target's newest packet.
    pub dry_reads: u64,
}

impl LinkStatus {
    /// The share of reads that ran dry, 0 to 1.
    pub fn dry_share(&self) -> f64 {
        self.dry_reads as f64 / self.reads.max(1) as f64
    }
}

/// Something that happened to a link or a replicated target in a step: links first, then targets, each by slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplicationEvent {
    /// An automatic delay was wrong by more than a second, and jumped. The views of the link's targets report a cut.
    #[non_exhaustive]
    DelayJumped {
        /// The link whose delay it is.
        link: LinkId,
    },
    /// A registered mode gave a value that is not finite, or a quaternion of no length. The target held its last
    /// pose, and the mode's state for it was zeroed.
    #[non_exhaustive]
    Fault {
        /// The target that it was read for.
        target: TargetId,
    },
}
