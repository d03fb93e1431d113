//! Targets that are fed by timestamped packets, and targets that replay another's motion.
//!
//! A packet goes into its target's ring (`ingest`, `table`, `buffer`). A step (`step`) moves each link's `clock`, and
//! then each table (`play`) fits the segments that have run out (`refit`, `fit`) and evaluates them all in lanes
//! (`playheads`, `segment`).
//! Registered modes are asked a row at a time (`user`), or once for all their rows (`batched`).

mod batched;
mod buffer;
mod clock;
mod delayed;
mod fit;
mod ingest;
mod interpolator;
mod modes;
mod play;
mod playheads;
mod refit;
mod report;
#[cfg(feature = "save")]
mod saved;
mod segment;
mod settings;
mod step;
mod table;
mod user;

use batched::Call;
pub use buffer::Keyframe;
use clock::Clock;
use delayed::CopyState;
use ingest::Held;
pub use interpolator::{BatchInterpolator, Interpolator, RawInterpolator, Reading, Sample};
pub use modes::{Mode, Modes};
pub use report::{LinkStatus, ReplicationEvent};
pub use settings::{DelayedCopy, Link, Replication};
use step::ReplicaPage;
use table::ReplicaTable;

use super::targets::Targets;
use crate::base::error::{Error, room_for_one};
use crate::base::handle::{NONE, Slots, TargetId, put};
use crate::base::limits::{MAX_LINKS, MAX_TARGETS};
use crate::base::reuse::reusing_clone;
use crate::base::settings::refuse;
use crate::simd::math::Vec3;

/// Target slots in a page. Rows live in their slot's page, so that tasks write to different targets.
const TARGETS_A_PAGE: usize = 4096;

#[inline]
fn locate(target: u32) -> (usize, u16) {
    (target as usize / TARGETS_A_PAGE, (target as usize % TARGETS_A_PAGE) as u16)
}

/// What moves a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Feed {
    #[default]
    Host,
    Packets {
        table: u16,
        row: u16,
    },
    Copy(u32),
}

reusing_clone! {
    #[derive(Debug, Default)]
    pub struct Replicas {
        pub links: Slots,
        clocks: Vec<Clock>,
        /// By target slot. The list ends with the last target that the host does not move.
        feeds: Vec<Feed>,
        pages: Vec<ReplicaPage>,
        /// The rows of all pages.
        replicated: usize,
        held: Vec<Held>,
        copies: Vec<CopyState>,
        position_call: Call<[f32; 3]>,
        rotation_call: Call<[f32; 4]>,
        pub events: Vec<ReplicationEvent>,
    }
}

impl Replicas {
    pub fn add_link(&mut self, link: &Link, time: f64) -> Result<u32, Error> {
        refuse(link.problems())?;
        room_for_one("links", self.links.count(), MAX_LINKS)?;
        let slot = self.links.take();
        put(&mut self.clocks, slot, Clock::new(link.delay, time));
        Ok(slot)
    }

    pub fn remove_link(&mut self, link: u32) {
        for target in 0..self.feeds.len() as u32 {
            if self.clocks[link as usize].targets == 0 {
                break;
            }
            if self.link_of(target) == Some(link) {
                self.stop(target);
            }
        }
        self.links.release(link);
    }

    pub fn status(&self, link: u32) -> LinkStatus {
        self.clocks[link as usize].status
    }

    #[inline]
    fn feed(&self, target: u32) -> Feed {
        self.feeds.get(target as usize).copied().unwrap_or_default()
    }

    fn set_feed(&mut self, target: u32, feed: Feed) {
        self.feeds.resize(self.feeds.len().max(target as usize + 1), Feed::Host);
        self.feeds[target as usize] = feed;
    }

    #[inline(always)]
    fn row(&self, target: u32) -> Option<(&ReplicaTable, usize)> {
        let Feed::Packets { table, row } = self.feed(target) else { return None };
        Some((&self.pages[locate(target).0].tables[usize::from(table)], row.into()))
    }

    fn row_mut(&mut self, target: u32) -> Option<(&mut ReplicaTable, usize)> {
        let Feed::Packets { table, row } = self.feed(target) else { return None };
        Some((&mut self.pages[locate(target).0].tables[usize::from(table)], row.into()))
    }

    fn copy_mut(&mut self, target: u32) -> Option<&mut CopyState> {
        let Feed::Copy(index) = self.feed(target) else { return None };
        Some(&mut self.copies[index as usize])
    }

    pub fn link_of(&self, target: u32) -> Option<u32> {
        self.row(target).map(|(table, row)| table.inboxes[row].link)
    }

    /// The newest packet and its scale.
    pub fn newest(&self, target: u32) -> Option<(Keyframe, [f32; 3])> {
        let (table, row) = self.row(target).filter(|&(table, row)| table.playheads.has_started(row))?;
        Some((*table.packets(row).newest(), table.inboxes[row].scale))
    }

    pub fn replicate(&mut self, target: u32, link: u32, settings: &Replication, modes: &Modes) -> Result<(), Error> {
        refuse(settings.problems())?;
        let position = modes.method(0, &settings.position_interpolation)?.clone();
        let methods = [position, modes.method(1, &settings.rotation_interpolation)?.clone()];
        if matches!(self.feed(target), Feed::Copy(_)) {
            return Err(Error::invalid("target", "is a delayed copy, which takes no packets"));
        }
        self.stop(target);

        let (page, place) = locate(target);
        self.pages.resize_with(self.pages.len().max(page + 1), ReplicaPage::default);
        let (tables, capacity) = (&mut self.pages[page].tables, settings.buffer.next_power_of_two());
        let alike = tables.iter().position(|table| table.methods == methods && table.buffers.capacity() == capacity);
        let table = alike.unwrap_or_else(|| {
            // Reusing empty tables keeps them fewer than a page's slots.
            let index = tables.iter().position(|table| table.rows() == 0).unwrap_or(tables.len());
            put(tables, index as u32, ReplicaTable::new(methods, capacity));
            index
        });
        let row = tables[table].push(place, link);
        self.set_feed(target, Feed::Packets { table: table as u16, row: row as u16 });
        self.clocks[link as usize].targets += 1;
        self.replicated += 1;
        Ok(())
    }

    /// Hands a replicated target back to the host.
    pub fn stop(&mut self, target: u32) {
        self.release_held(target);
        let feed = self.feed(target);
        let Some((table, row)) = self.row_mut(target) else { return };
        let link = table.inboxes[row].link;
        table.swap_remove(row);
        if row < table.rows() {
            let moved = usize::from(table.playheads.owners(row).0);
            self.feeds[locate(target).0 * TARGETS_A_PAGE + moved] = feed;
        }
        self.feeds[target as usize] = Feed::Host;
        self.clocks[link as usize].targets -= 1;
        self.replicated -= 1;
    }

    /// Forgets a target that is being removed. The next step drops a delayed copy's history.
    pub fn remove(&mut self, target: u32) {
        self.stop(target);
        if let Some(feed) = self.feeds.get_mut(target as usize) {
            *feed = Feed::Host;
        }
    }

    pub fn add_copy(
        &mut self,
        source: u32,
        settings: &DelayedCopy,
        time: f64,
        targets: &mut Targets,
    ) -> Result<TargetId, Error> {
        refuse(settings.problems())?;
        room_for_one("targets", targets.slots.count(), MAX_TARGETS)?;
        let (position, rotation) = targets.committed(source);
        let slot = targets.add(position);
        targets.set(slot, position, rotation);
        let (target, first) = (
            targets.slots.handle(slot),
            Keyframe { stamp: time, position, rotation: rotation.into(), teleport: false },
        );
        self.set_feed(slot, Feed::Copy(self.copies.len() as u32));
        self.copies.push(CopyState::new(target, targets.slots.handle(source), settings, first));
        Ok(target)
    }

    pub fn copy_settings(&self, target: u32) -> Option<DelayedCopy> {
        let Feed::Copy(index) = self.feed(target) else { return None };
        Some(self.copies[index as usize].settings())
    }

    pub fn set_copy_delay(&mut self, target: u32, delay: f64) -> Result<(), Error> {
        let copy = self.copy_mut(target).ok_or_else(|| Error::invalid("target", "is not a delayed copy"))?;
        refuse(DelayedCopy::new().delay(delay).max_delay(copy.max_delay).problems())?;
        copy.leaps |= delay != copy.delay;
        copy.delay = delay;
        Ok(())
    }

    /// Moves what is stored of a target that the host has warped.
    pub fn warp(&mut self, target: u32, by: Vec3<f32>) {
        if let Some((table, row)) = self.row_mut(target) {
            table.shift(row..row + 1, by);
            let held = table.inboxes[row].held;
            if held != NONE {
                let position = &mut self.held[held as usize].key.position;
                *position = (*position + by).bounded();
            }
        } else if let Some(copy) = self.copy_mut(target) {
            copy.offset = (copy.offset + by).bounded();
        }
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for table in self.pages.iter_mut().flat_map(|page| &mut page.tables) {
            table.shift(0..table.rows(), by);
        }
        self.held.iter_mut().for_each(|held| held.key.position = (held.key.position + by).bounded());
        self.copies.iter_mut().for_each(|copy| copy.shift(by));
    }

    /// Checks that feeds, rows, rings and held packets agree.
    pub fn validate(&self, targets: &Targets) -> Result<(), String> {
        let (mut rows, mut held) = (0, 0);
        for target in 0..self.feeds.len() as u32 {
            if self.feed(target) != Feed::Host && !targets.slots.in_use(target) {
                return Err(format!("removed target {target} is still fed"));
            }
            let Some((table, row)) = self.row(target) else { continue };
            let (playhead, inbox, packets) = (table.playheads.get(row), table.inboxes[row], table.packets(row));
            let is_sound = table.playheads.owners(row) == (locate(target).1, inbox.link)
                && self.links.in_use(inbox.link)
                && playhead.started == (inbox.ring.reached() < inbox.ring.len())
                && inbox.ring.len() <= table.buffers.capacity()
                && (1..inbox.ring.len()).all(|index| packets.at(index - 1).stamp < packets.at(index).stamp)
                && (!playhead.started || packets.newest().stamp == inbox.newest);
            if !is_sound {
                return Err(format!("target {target} has {playhead:?} and {inbox:?}"));
            }
            (rows, held) = (rows + 1, held + usize::from(inbox.held != NONE));
        }
        let in_tables: usize = self.pages.iter().flat_map(|page| &page.tables).map(ReplicaTable::rows).sum();
        if [in_tables, self.replicated, self.held.len()] == [rows, rows, held] {
            Ok(())
        } else {
            Err(format!("{rows} targets are replicated, in {in_tables} rows, and {held} hold a packet"))
        }
    }
}
