//! A page's views: what each lists and follows, what it overrides, and which have had a request.

pub mod overrides;
mod ranking;
mod requests;
pub mod view;
mod waiting;

use self::overrides::{GivenPose, Override};
use self::view::View;
use self::waiting::{Activation, SoleList};
use super::table::Header;
use crate::base::handle::NONE;
use crate::base::reuse::reusing_clone;
use crate::model::snapshot::SnapshotLanes;
use crate::shared::catalog::{Catalog, Definition};
use crate::simd::columns::{Chains, bit_range};
use crate::simd::lanes::set_bits;
use crate::simd::prefetch::{hint, hint_ends};
use crate::stages::blend::settings::Transition;

/// Views in a page.
pub const PAGE: usize = 8192;

reusing_clone! {
    #[derive(Debug)]
    pub struct Views {
        records: Vec<View>,
        /// A copy of each view's target, since zones have all of them read in most steps.
        followed: Vec<u32>,
        /// A bit for each view that has had a request since the last step.
        requested: [u64; PAGE / 64],
        any_requested: bool,
        waiting: Vec<Activation>,
        sole_list: SoleList,
        pub overrides: Chains<Override>,
        pub given_poses: Chains<GivenPose>,
    }
}

impl Default for Views {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            followed: Vec::new(),
            requested: [0; PAGE / 64],
            any_requested: false,
            waiting: Vec::new(),
            sole_list: SoleList::Unknown,
            overrides: Chains::default(),
            given_poses: Chains::default(),
        }
    }
}

impl std::ops::Index<u16> for Views {
    type Output = View;

    #[inline(always)]
    fn index(&self, view: u16) -> &View {
        &self.records[usize::from(view)]
    }
}

impl std::ops::IndexMut<u16> for Views {
    #[inline(always)]
    fn index_mut(&mut self, view: u16) -> &mut View {
        &mut self.records[usize::from(view)]
    }
}

impl Views {
    /// How many places it has, holes included.
    #[inline]
    pub fn span(&self) -> usize {
        self.records.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &View> {
        self.records.iter()
    }

    /// Whether a place is a view's, and not a hole.
    pub fn has(&self, view: u16) -> bool {
        self.records.get(usize::from(view)).is_some_and(|record| record.list != NONE)
    }

    pub fn add_hole(&mut self) {
        self.records.push(View::HOLE);
        self.followed.push(View::HOLE.target);
    }

    pub fn set_target(&mut self, view: u16, target: u32) {
        (self[view].target, self.followed[usize::from(view)]) = (target, target);
    }

    /// The view, which the next step will look at again.
    #[inline]
    pub fn request(&mut self, view: u16) -> &mut View {
        self.requested[usize::from(view) / 64] |= 1 << (view % 64);
        self.any_requested = true;
        &mut self[view]
    }

    /// Each place's target. A hole has the one at the origin.
    pub fn followed(&self) -> &[u32] {
        &self.followed
    }

    pub fn is_requested(&self, view: u16) -> bool {
        self.requested[usize::from(view) / 64] >> (view % 64) & 1 == 1
    }

    #[inline]
    pub fn any_requested(&self) -> bool {
        self.any_requested
    }

    /// Requests every view, holes included.
    pub fn request_all(&mut self) {
        for (requested, records) in self.requested.iter_mut().zip(self.records.chunks(64)) {
            *requested = bit_range(0, records.len());
        }
        self.any_requested = true;
    }

    /// Requests the views whose target has `crossed` into or out of a zone.
    pub fn request_crossers(&mut self, crossed: &[bool]) {
        for (requested, targets) in self.requested.iter_mut().zip(self.followed.chunks(64)) {
            *requested |= targets.iter().rfold(0, |bits, &target| bits * 2 + u64::from(crossed[target as usize]));
            self.any_requested |= *requested != 0;
        }
        self.prefetch_requested();
    }

    /// The views that have had a request, in order. It forgets them.
    #[inline(always)]
    pub fn take_requested(&mut self) -> impl Iterator<Item = u16> + use<> {
        self.any_requested = false;
        let words = std::mem::replace(&mut self.requested, [0; PAGE / 64]).into_iter().take(self.span().div_ceil(64));
        words.enumerate().flat_map(|(word, bits)| set_bits(bits).map(move |bit| (word * 64 + bit) as u16))
    }

    pub fn prefetch_requested(&self) {
        self.prefetch_waiting();
        for (word, &bits) in self.requested.iter().enumerate().filter(|_| self.any_requested) {
            // Where many views have requests, the processor sees the pattern by itself.
            set_bits(bits).take(4).for_each(|bit| hint_ends(&self.records[word * 64 + bit]));
        }
    }

    /// Asks for what activating a view's camera will touch. Any place will do.
    #[inline(always)]
    pub fn prefetch_request(&self, view: usize) {
        if matches!(self.sole_list, SoleList::Is(_)) && self.overrides.count() == 0 {
            hint(self.waiting.as_ptr_range().end);
        } else {
            self.prefetch_record(view);
        }
    }

    #[inline(always)]
    pub fn prefetch_removal(&self, view: usize) {
        self.prefetch_record(view);
        hint(self.followed.as_ptr().wrapping_add(view));
    }

    #[inline(always)]
    fn prefetch_record(&self, view: usize) {
        hint_ends(self.records.as_ptr().wrapping_add(view));
        hint(self.requested.as_ptr().wrapping_add(view / 64));
    }

    /// The version of a camera that this view has, and how it gets there from the one before.
    #[inline(always)]
    pub fn version(&self, view: u16, camera: u32, catalog: &Catalog) -> (u32, Transition) {
        match self.overrides.get(self[view].overrides, camera, Override::Own(NONE, 0.0)) {
            Some(Override::Own(version, seconds)) => (version, Transition::Ease(seconds)),
            _ => (catalog.entry(camera).definition, catalog.entry(camera).refresh),
        }
    }

    #[inline]
    pub fn definition<'a>(&self, view: u16, camera: u32, catalog: &'a Catalog) -> &'a Definition {
        catalog.definition(self.version(view, camera, catalog).0)
    }

    /// The header that a camera of this view would get if it woke now.
    #[inline(always)]
    pub fn fresh_header(&self, view: u16, camera: u32, catalog: &Catalog) -> Header {
        let (record, definition) = (&self[view], self.version(view, camera, catalog).0);
        let [body_target, aim_target] = match catalog.definition(definition).roles {
            [NONE, NONE] => [record.target; 2],
            roles => self.targets_in(record, roles, catalog),
        };
        Header { view, definition, body_target, aim_target }
    }

    /// The view's own target in each role, else the shared one, else the one that it follows.
    fn targets_in(&self, view: &View, roles: [u32; 2], catalog: &Catalog) -> [u32; 2] {
        roles.map(|role| self.bound_to(view, role, catalog).unwrap_or(view.target))
    }

    /// The view's own target in a role, else the shared one.
    #[inline]
    pub fn bound_to(&self, view: &View, role: u32, catalog: &Catalog) -> Option<u32> {
        match self.overrides.get(view.overrides, role, Override::Role(NONE)) {
            Some(Override::Role(target)) => Some(target),
            _ => catalog.roles.shared.get(role as usize).copied().filter(|&target| target != NONE),
        }
    }

    /// What a sleeping camera would resume from.
    #[inline(always)]
    pub fn left_at(&self, view: u16, camera: u32, catalog: &Catalog) -> Option<[f32; 2]> {
        let definition = Some(self.definition(view, camera, catalog)).filter(|definition| definition.resumes)?;
        let steered = catalog.layout(definition).body.steered;
        match self.overrides.get(self[view].overrides, camera, Override::Resume([0.0; 2], steered))? {
            Override::Resume(values, angles) if angles == steered => Some(values),
            _ => None,
        }
    }

    /// The position and rotation that the host last gave an external camera.
    pub fn hosted_pose(&self, view: u16, camera: u32) -> Option<([f32; 3], [f32; 4])> {
        let hosted = GivenPose::Hosted { position: [0.0; 3], rotation: [0.0; 4] };
        match self.given_poses.get(self[view].given_poses, camera, hosted)? {
            GivenPose::Hosted { position, rotation } => Some((position, rotation)),
            GivenPose::Snapshot(_) => None,
        }
    }

    pub fn set_override(&mut self, view: u16, about: u32, item: Override) {
        self.overrides.set(&mut self.records[usize::from(view)].overrides, about, item);
    }

    pub fn give_pose(&mut self, view: u16, camera: u32, pose: GivenPose) {
        self.given_poses.set(&mut self.records[usize::from(view)].given_poses, camera, pose);
    }

    /// The last transition given for the switch to `camera` or for a change of target. They all last one tick.
    #[inline]
    pub fn take_transition(&mut self, view: u16, camera: Option<u32>) -> Option<Transition> {
        let mut latest = None;
        self.overrides.remove(&mut self.records[usize::from(view)].overrides, |about, item| {
            let Override::Transition(transition) = item else { return false };
            latest = latest.or((about == NONE || Some(about) == camera).then_some(transition));
            true
        });
        latest
    }

    #[inline]
    pub fn take_snapshot(&mut self, view: u16, camera: u32) -> Option<SnapshotLanes<f32>> {
        let mut taken = None;
        self.given_poses.remove(&mut self.records[usize::from(view)].given_poses, |about, given| match given {
            GivenPose::Snapshot(snapshot) if about == camera => {
                taken = Some(snapshot);
                true
            }
            _ => false,
        });
        taken
    }
}
