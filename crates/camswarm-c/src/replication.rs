//! Targets that are fed by packets, and delayed copies.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::engine::{Engine, change, read};
use crate::memory::{List, definition, each, store, write_sized};
use crate::status::Status;
use crate::types::{LinkId, Quat, TargetId, Vec3};

/// A target's pose at an instant of its sender's clock.
#[repr(C)]
pub struct Packet {
    target: TargetId,
    /// In seconds, unless `in_millis`.
    stamp: f64,
    position: Vec3,
    rotation: Quat,
    /// Carried for the host. No camera reads it.
    scale: Vec3,
    /// A count of milliseconds that may wrap, if `in_millis`.
    stamp_millis: u32,
    in_millis: bool,
    /// Whether the target jumped here.
    teleport: bool,
}

impl Packet {
    fn parts(self) -> (camswarm::TargetId, camswarm::Packet) {
        let packet = if self.in_millis {
            camswarm::Packet::from_millis(self.stamp_millis, self.position)
        } else {
            camswarm::Packet::new(self.stamp, self.position)
        };
        (self.target.into(), packet.rotation(self.rotation).scale(self.scale).teleport(self.teleport))
    }

    fn of(target: TargetId, packet: camswarm::Packet) -> Self {
        let (position, rotation, scale) = (packet.position.into(), packet.rotation.into(), packet.scale.into());
        let camswarm::Packet { stamp, teleport, .. } = packet;
        Self { target, stamp, position, rotation, scale, stamp_millis: 0, in_millis: false, teleport }
    }
}

/// How a link is doing. The counts run from when it was added.
#[repr(C)]
pub struct LinkStatus {
    size: usize,
    /// The delay in use, in seconds, if `has_delay`.
    delay: f64,
    /// Packets taken in.
    received: u64,
    /// Packets whose stamp had already been played.
    late: u64,
    /// Packets that went unused.
    dropped: u64,
    /// Poses read.
    reads: u64,
    /// Reads past their target's newest packet.
    dry_reads: u64,
    has_delay: bool,
}

impl From<camswarm::LinkStatus> for LinkStatus {
    fn from(status: camswarm::LinkStatus) -> Self {
        let camswarm::LinkStatus { delay, received, late, dropped, reads, dry_reads, .. } = status;
        let (delay, has_delay) = (delay.unwrap_or_default(), delay.is_some());
        Self { size: size_of::<Self>(), delay, received, late, dropped, reads, dry_reads, has_delay }
    }
}

/// Something that happened in a step. Pass over one whose handles are both 0.
#[repr(C)]
pub struct ReplicationEvent {
    /// A link whose automatic delay jumped, or 0.
    delay_jumped: LinkId,
    /// A target whose interpolator gave a value that is not finite, or 0.
    fault: TargetId,
}

impl From<&camswarm::ReplicationEvent> for ReplicationEvent {
    fn from(event: &camswarm::ReplicationEvent) -> Self {
        let (delay_jumped, fault) = match *event {
            camswarm::ReplicationEvent::DelayJumped { link, .. } => (link.into(), 0),
            camswarm::ReplicationEvent::Fault { target, .. } => (0, target.into()),
            _ => (0, 0),
        };
        Self { delay_jumped, fault }
    }
}

/// Adds a source of packets with one clock: "" for an automatic delay, or such as `delay = 0.1`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_link(
    engine: Option<&mut Engine>,
    link: *const c_char,
    out: Option<&mut MaybeUninit<LinkId>>,
) -> Status {
    change(engine, |engine| {
        let link = unsafe { definition("link", link) }?;
        store(out, || engine.add_link(link))
    })
}

/// Removes a link. Its targets stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_remove_link(engine: Option<&mut Engine>, link: LinkId) -> Status {
    change(engine, |engine| Ok(engine.remove_link(link.into())?))
}

/// A link's delay and counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_link_status(engine: Option<&Engine>, link: LinkId, out: *mut LinkStatus) -> Status {
    read(engine, |engine| unsafe { write_sized(out, engine.link_status(link.into())?.into()) })
}

/// Lets packets move a target, by a definition such as `position_interpolation = "linear"`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_replicate(
    engine: Option<&mut Engine>,
    target: TargetId,
    link: LinkId,
    replication: *const c_char,
) -> Status {
    change(engine, |engine| {
        Ok(engine.replicate(target.into(), link.into(), &unsafe { definition("replication", replication) }?)?)
    })
}

/// Hands a target back to `camswarm_set_target`, where it is now.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_stop_replicating(engine: Option<&mut Engine>, target: TargetId) -> Status {
    change(engine, |engine| Ok(engine.stop_replicating(target.into())?))
}

/// Takes packets that have arrived by the end of the next step, in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_receive_many(
    engine: Option<&mut Engine>,
    items: *const Packet,
    count: usize,
    item_size: usize,
) -> Status {
    change(engine, |engine| Ok(engine.receive_many(unsafe { each(items, count, item_size) }?.map(Packet::parts))?))
}

/// Lists a target's packet with the latest stamp, in seconds: one, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_newest_packet(
    engine: Option<&Engine>,
    target: TargetId,
    out: *mut Packet,
    capacity: usize,
    item_size: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        let newest = engine.newest_packet(target.into())?;
        unsafe { List::new(out, capacity, count).spaced(item_size) }
            .fill(newest.map(|packet| Packet::of(target, packet)))
    })
}

/// Lists what happened to links and replicated targets in the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_replication_events(
    engine: Option<&Engine>,
    out: *mut ReplicationEvent,
    capacity: usize,
    item_size: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(engine, |engine| {
        unsafe { List::new(out, capacity, count).spaced(item_size) }.fill(engine.replication_events())
    })
}

/// Adds a target that repeats what `source` did a while ago, by a definition such as `delay = 3`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn camswarm_add_delayed_copy(
    engine: Option<&mut Engine>,
    source: TargetId,
    copy: *const c_char,
    out: Option<&mut MaybeUninit<TargetId>>,
) -> Status {
    change(engine, |engine| {
        let copy = unsafe { definition("copy", copy) }?;
        store(out, || engine.add_delayed_copy(source.into(), copy))
    })
}

/// Cuts a delayed copy to another delay, from 0 to its `max_delay` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_set_copy_delay(engine: Option<&mut Engine>, copy: TargetId, delay: f64) -> Status {
    change(engine, |engine| Ok(engine.set_copy_delay(copy.into(), delay)?))
}
