//! Where every target is, and where it was a step ago.

#[cfg(feature = "save")]
mod saved;
mod size;
mod window;

pub use size::TargetBox;
pub use window::Window;

use crate::base::handle::{Slots, put};
use crate::base::reuse::reusing_clone;
use crate::model::motion::{Motion, MotionTable};
use crate::simd::lanes::Quad;
use crate::simd::math::{Quat, Vec3};

/// The slot of a target that stands at the origin for good, for views that have none.
pub const NO_TARGET: u32 = 0;

reusing_clone! {
    #[derive(Debug)]
    pub struct Targets {
        pub slots: Slots,
        motions: Vec<Motion>,
        /// The rotation and the previous one. Few cameras read them, so they are kept apart.
        turns: Vec<[Quad; 2]>,
        /// It ends with the last target that has had a box.
        boxes: Vec<Option<TargetBox>>,
        is_warped: Vec<bool>,
        warped: Vec<u32>,
        tick: u32,
        set_this_tick: usize,
        set_last_tick: usize,
    }
}

impl Default for Targets {
    fn default() -> Self {
        let mut targets = Self {
            slots: Slots::default(),
            motions: Vec::new(),
            turns: Vec::new(),
            boxes: Vec::new(),
            is_warped: Vec::new(),
            warped: Vec::new(),
            tick: 0,
            set_this_tick: 0,
            set_last_tick: 0,
        };
        targets.add(Vec3::default());
        // Retired, so that no handle names it; sweeps always count it as referenced.
        targets.slots.retire(NO_TARGET);
        targets
    }
}

impl Targets {
    pub fn add(&mut self, position: Vec3<f32>) -> u32 {
        let slot = self.slots.take();
        let (position, stamp) = (position.into(), self.tick.wrapping_sub(1));
        put(&mut self.motions, slot, Motion { position, radius: 0.0, previous: position, stamp });
        put(&mut self.turns, slot, [Quat::IDENTITY.into(); 2]);
        put(&mut self.is_warped, slot, false);
        self.set_box(slot, None);
        slot
    }

    pub fn set_box(&mut self, slot: u32, size: Option<TargetBox>) {
        if size.is_some() || (slot as usize) < self.boxes.len() {
            self.boxes.resize(self.boxes.len().max(slot as usize + 1), None);
            self.boxes[slot as usize] = size;
        }
    }

    #[inline]
    pub fn box_of(&self, slot: u32) -> Option<TargetBox> {
        *self.boxes.get(slot as usize)?
    }

    #[inline]
    pub fn set(&mut self, slot: u32, position: Vec3<f32>, rotation: Quat<f32>) {
        let mut all = Window::new(&mut self.motions, &mut self.turns, self.tick);
        all.set(slot as usize, position, rotation);
        self.set_this_tick += all.newly_set;
    }

    pub fn set_radius(&mut self, slot: u32, radius: f32) {
        self.motions[slot as usize].radius = radius;
    }

    #[inline]
    pub fn radius(&self, slot: u32) -> f32 {
        self.motions[slot as usize].radius
    }

    /// Moves a target without its cameras seeing motion.
    pub fn carry(&mut self, slot: u32, by: Vec3<f32>) {
        self.motions[slot as usize].shift(by);
    }

    /// Moves a target without its cameras seeing motion, and has its views report a cut.
    pub fn warp(&mut self, slot: u32, by: Vec3<f32>) {
        self.carry(slot, by);
        if !std::mem::replace(&mut self.is_warped[slot as usize], true) {
            self.warped.push(slot);
        }
    }

    pub fn shift_all(&mut self, by: Vec3<f32>) {
        self.motions.iter_mut().for_each(|motion| motion.shift(by));
    }

    /// Brings to rest the targets that moved in the last step and were not set for this one.
    pub fn begin_step(&mut self, shortcuts: bool) {
        let all_were_set = self.set_this_tick + 1 >= self.motions.len();
        if shortcuts && (self.set_last_tick == 0 || all_were_set) {
            return;
        }
        let last_tick = self.tick.wrapping_sub(1);
        for (motion, turn) in self.motions.iter_mut().zip(&mut self.turns) {
            if motion.stamp == last_tick {
                (motion.previous, turn[1]) = (motion.position, turn[0]);
            }
        }
    }

    pub fn end_step(&mut self) {
        self.tick = self.tick.wrapping_add(1);
        self.set_last_tick = std::mem::take(&mut self.set_this_tick);
        for slot in self.warped.drain(..) {
            self.is_warped[slot as usize] = false;
        }
    }

    #[inline(always)]
    pub fn position(&self, slot: u32) -> Vec3<f32> {
        self.motions[slot as usize].position.into()
    }

    #[inline]
    pub fn pose(&self, slot: u32) -> (Vec3<f32>, Quat<f32>) {
        (self.motions[slot as usize].position.into(), self.turns[slot as usize][0].into())
    }

    /// The pose that the last step saw, warps since then included.
    pub fn committed(&self, slot: u32) -> (Vec3<f32>, Quat<f32>) {
        window::committed(&self.motions[slot as usize], &self.turns[slot as usize], self.tick)
    }

    #[inline(always)]
    pub fn motions(&self) -> MotionTable<'_> {
        MotionTable(&self.motions)
    }

    /// By slot, each target's `Rotations`.
    #[inline(always)]
    pub fn rotations(&self) -> &[[Quad; 2]] {
        &self.turns
    }

    /// The number of steps so far, wrapping.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn any_warped(&self) -> bool {
        !self.warped.is_empty()
    }

    pub fn is_warped(&self, slot: u32) -> bool {
        self.is_warped[slot as usize]
    }
}
