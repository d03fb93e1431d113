//! The ninth layer: the whole engine, by slots. The facade checks handles and numbers before they get here.

mod events;
#[cfg(feature = "rayon")]
mod jobs;
mod rounds;
#[cfg(feature = "save")]
pub mod saved;
mod step;
mod sweep;
mod thrift;
mod workers;

pub use workers::Workers;

use std::collections::BTreeSet;

use self::events::Events;
use self::step::tick;
use crate::base::error::{Error, room_for_one};
use crate::base::handle::{CameraId, Slots, put};
use crate::base::limits::{MAX_VIEW_CAMERAS, MAX_VIEWS};
use crate::base::reuse::reusing_clone;
use crate::model::pose::{Output, Pose};
use crate::model::snapshot::SnapshotLanes;
use crate::page::Page;
use crate::page::views::PAGE;
use crate::shared::catalog::Catalog;
use crate::shared::execution::Execution;
use crate::shared::groups::Groups;
use crate::shared::impulses::Impulses;
use crate::shared::replication::Replicas;
use crate::shared::scores::Scores;
use crate::shared::targets::{NO_TARGET, Targets};
use crate::shared::zones::Zones;
use crate::simd::math::Vec3;
use crate::simd::prefetch::hint;
use crate::stages::camera::Camera;

reusing_clone! {
    /// All running state: a copy of it is a checkpoint.
    #[derive(Debug, Default)]
    pub struct World {
        pub targets: Targets,
        pub replicas: Replicas,
        pub groups: Groups,
        pub zones: Zones,
        pub catalog: Catalog,
        pub impulses: Impulses,
        pub scores: Scores,
        pub views: Slots,
        pub pages: Vec<Page>,
        output: Vec<Output>,
        events: Events,
        /// The sum of all steps, in seconds.
        pub time: f64,
        /// The removed things that the last sweep had to keep.
        waste_after_sweep: usize,
    }
}

/// A view's page, and its place in it.
#[inline]
fn locate(slot: u32) -> (usize, u16) {
    (slot as usize / PAGE, (slot as usize % PAGE) as u16)
}

#[inline]
fn first_repeated(cameras: &[u32]) -> Option<u32> {
    /// Up to here, comparing every pair is quicker than keeping a set.
    const SHORT: usize = 64;
    if cameras.is_sorted_by(|a, b| a < b) {
        None
    } else if cameras.len() <= SHORT {
        (0..cameras.len()).find(|&place| cameras[..place].contains(&cameras[place])).map(|place| cameras[place])
    } else {
        let mut seen = BTreeSet::new();
        cameras.iter().copied().find(|&camera| !seen.insert(camera))
    }
}

impl World {
    /// With no `target`, the view follows the origin.
    pub fn add_view(&mut self, cameras: &[u32], target: Option<u32>, execution: Execution) -> Result<u32, Error> {
        room_for_one("cameras in a view", cameras.len().saturating_sub(1), MAX_VIEW_CAMERAS)?;
        if let Some(repeated) = first_repeated(cameras) {
            let camera: CameraId = self.catalog.cameras.handle(repeated);
            return Err(Error::invalid("cameras", format!("lists {camera:?} twice")));
        }
        room_for_one("views", self.views.count(), MAX_VIEWS)?;
        if let Some(slot) = self.views.reused_after(0) {
            self.note_reuse(slot, execution);
        }
        // Newcomers tend to come in numbers, and the slots that they take are scattered.
        self.views.reused_after(8).inspect(|&later| self.prefetch_removal(later as usize));
        let slot = self.views.take();
        let (page, view) = locate(slot);
        if page == self.pages.len() {
            self.pages.push(Page { first_event: self.events.count(), ..Page::default() });
        }
        self.pages[page].add_view(view, self.catalog.lists.intern(cameras), target.unwrap_or(NO_TARGET));
        put(&mut self.output, slot, Output::default());
        Ok(slot)
    }

    pub fn remove_view(&mut self, slot: u32) {
        let (page, view) = locate(slot);
        self.pages[page].remove_view(view);
        self.output[slot as usize] = Output(Pose::HOLE);
        self.views.release(slot);
    }

    pub fn reset_view(&mut self, slot: u32) {
        let (page, view) = locate(slot);
        self.pages[page].reset_view(view, &mut self.output[slot as usize].0, self.time, &self.catalog);
    }

    pub fn add_camera(&mut self, camera: Camera, workers: &Workers) -> Result<u32, Error> {
        if self.catalog.cameras.reused_after(0).is_some() {
            // Reports name slots, so the events are listed while this one still stands for the camera that had it.
            self.events(workers.execution);
        }
        self.catalog.add(camera, &workers.plugins)
    }

    pub fn remove_camera(&mut self, camera: u32) {
        self.catalog.remove(camera);
        self.zones.forget_camera(camera);
    }

    pub fn set_zone_boost(&mut self, zone: u32, camera: u32, boost: i32) {
        self.zones.set_boost(zone, camera, boost);
        self.catalog.review_all = true;
    }

    pub fn warp_target(&mut self, target: u32, by: Vec3<f32>) {
        self.targets.warp(target, by);
        self.replicas.warp(target, by);
    }

    pub fn remove_target(&mut self, target: u32) {
        self.replicas.remove(target);
        self.targets.slots.retire(target);
    }

    #[inline]
    pub fn page(&self, slot: u32) -> (&Page, u16) {
        let (page, view) = locate(slot);
        (&self.pages[page], view)
    }

    #[inline]
    pub fn page_mut(&mut self, slot: u32) -> (&mut Page, u16, &mut Catalog) {
        let (page, view) = locate(slot);
        (&mut self.pages[page], view, &mut self.catalog)
    }

    /// Asks for what a request to the view in a slot will touch. Any slot will do.
    #[inline(always)]
    pub fn prefetch_view(&self, slot: usize) {
        hint(self.views.generations().as_ptr().wrapping_add(slot));
        if let Some(page) = self.pages.get(slot / PAGE) {
            page.cameras.views.prefetch_request(slot % PAGE);
        }
    }

    /// Asks for what one view's leaving the slot and another's taking it will touch. Any slot will do.
    #[inline(always)]
    pub fn prefetch_removal(&self, slot: usize) {
        hint(self.views.generations().as_ptr().wrapping_add(slot));
        hint(self.output.as_ptr().wrapping_add(slot));
        if let Some(page) = self.pages.get(slot / PAGE) {
            page.cameras.views.prefetch_removal(slot % PAGE);
        }
    }

    pub fn poses(&self) -> &[Pose] {
        bytemuck::cast_slice(&self.output)
    }

    /// The snapshot of one of a view's cameras, with its body's target. `None` if it is asleep or publishes nothing.
    pub fn publish(&self, slot: u32, camera: u32, execution: Execution) -> Option<(SnapshotLanes<f32>, u32)> {
        let (Page { cameras, controls, .. }, view) = self.page(slot);
        let [live, source] = cameras.rows_of(view, camera, &self.catalog);
        let (row, tick) = (live.or(source)?, tick!(self, 0.0, execution, None));
        Some((cameras.tables.publish(row, controls, &tick)?, cameras.tables.header(row).body_target))
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        self.targets.shift_all(by);
        self.replicas.shift(by);
        self.catalog.shift(by);
        self.zones.shift(by);
        self.impulses.shift(by);
        self.pages.iter_mut().for_each(|page| page.shift(by));
        for Output(pose) in self.output.iter_mut().filter(|output| !output.0.is_hole()) {
            pose.position = (Vec3::from(pose.position) + by).bounded().into();
        }
    }

    /// Checks the tables' bookkeeping, and that every pose is well formed.
    pub fn validate(&self) -> Result<(), String> {
        for (slot, pose) in self.poses().iter().enumerate() {
            let norm: f32 = pose.rotation.iter().map(|part| part * part).sum();
            let sound =
                pose.position.iter().all(|part| part.is_finite()) && (norm - 1.0).abs() < 1e-4 && pose.fov_deg <= 179.0;
            if !sound || pose.is_hole() == self.views.in_use(slot as u32) {
                return Err(format!("slot {slot} holds {pose:?}"));
            }
        }
        self.replicas.validate(&self.targets)?;
        self.groups.validate()?;
        self.zones.validate()?;
        self.pages.iter().try_for_each(|page| page.validate(&self.catalog))
    }
}
