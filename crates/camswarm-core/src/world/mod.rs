//! The whole engine, by slots. The facade checks handles and numbers before they get here.

mod events;
mod rounds;
#[cfg(feature = "save")]
mod saved;
mod step;
mod sweep;

pub use step::Workers;

use crate::Event;
use crate::catalog::Catalog;
use crate::director::Scores;
use crate::effects::Impulses;
use crate::error::{Error, room_for_one};
use crate::group::Groups;
use crate::handle::{Slots, put};
use crate::limits::MAX_VIEWS;
use crate::math::Vec3;
use crate::page::{PAGE, Page};
use crate::plain::plain_state;
use crate::pose::{Output, Pose};
use crate::replication::Replicas;
use crate::table::Inputs;
use crate::targets::Targets;
use crate::zone::Zones;

plain_state! {
    /// All running state, as plain data: a copy of it is a checkpoint.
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
        pub events: Vec<Event>,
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

impl World {
    pub fn add_view(&mut self, cameras: &[u32], target: u32) -> Result<u32, Error> {
        room_for_one("views", self.views.count(), MAX_VIEWS)?;
        let slot = self.views.take();
        let (page, view) = locate(slot);
        if page == self.pages.len() {
            self.pages.push(Page::default());
        }
        self.pages[page].add_view(view, self.catalog.lists.intern(cameras), target);
        put(&mut self.output, slot, Output::default());
        Ok(slot)
    }

    pub fn remove_view(&mut self, slot: u32) {
        let (page, view) = locate(slot);
        self.pages[page].remove_view(view);
        self.output[slot as usize] = Output(Pose::HOLE);
        self.views.release(slot);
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
        self.views.prefetch(slot);
        if let Some(page) = self.pages.get(slot / PAGE) {
            page.prefetch_request(slot % PAGE);
        }
    }

    pub fn poses(&self) -> &[Pose] {
        bytemuck::cast_slice(&self.output)
    }

    /// For reading rows between steps.
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs { targets: &self.targets, catalog: &self.catalog, zones: &self.zones, dt: 0.0 }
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
