//! Targets that replay another's motion.

use std::collections::VecDeque;

use super::buffer::Keyframe;
use super::clock::SLACK;
use super::segment::slerp;
use super::settings::DelayedCopy;
use crate::base::handle::TargetId;
use crate::base::reuse::reusing_clone;
use crate::shared::targets::Targets;
use crate::simd::math::{Quat, Vec3, mix};

/// Keys may be a little closer than the sample rate says, so that steps at that rate are all kept in spite of rounding.
const SHORT_OF_A_SAMPLE: f64 = 0.99;

reusing_clone! {
    #[derive(Debug)]
    pub struct CopyState {
        /// Handles, because either may be removed and its slot used again.
        pub target: TargetId,
        source: TargetId,
        pub delay: f64,
        pub max_delay: f64,
        /// The least time between two keys that are kept.
        spacing: f64,
        /// The source's poses, oldest first. The newest is replaced until it is `spacing` past the one before.
        history: VecDeque<Keyframe>,
        most_keys: usize,
        last_read: f64,
        /// The sum of the warps of the copy itself.
        pub offset: Vec3<f32>,
        /// Whether its next move is a jump.
        pub leaps: bool,
    }
}

impl CopyState {
    pub fn new(target: TargetId, source: TargetId, settings: &DelayedCopy, first: Keyframe) -> Self {
        let spacing = SHORT_OF_A_SAMPLE / f64::from(settings.sample_rate);
        // The extra keys are for warps, which are kept however close together they come.
        let most_keys = (settings.max_delay / spacing) as usize + 16;
        let mut history = VecDeque::with_capacity(most_keys);
        history.push_back(first);
        let DelayedCopy { delay, max_delay, .. } = *settings;
        let (last_read, offset) = (first.stamp - delay, Vec3::default());
        Self { target, source, delay, max_delay, spacing, history, most_keys, last_read, offset, leaps: false }
    }

    pub fn settings(&self) -> DelayedCopy {
        let sample_rate = (SHORT_OF_A_SAMPLE / self.spacing) as f32;
        DelayedCopy { delay: self.delay, max_delay: self.max_delay, sample_rate }
    }

    pub fn step(&mut self, time: f64, targets: &mut Targets) {
        if let Some(source) = targets.slots.resolve(self.source) {
            let (position, rotation) = targets.pose(source);
            self.record(Keyframe {
                stamp: time,
                position,
                rotation: rotation.into(),
                teleport: targets.is_warped(source),
            });
        }
        let (position, rotation) = self.read(time - self.delay);
        let (slot, position) = (self.target.slot() as u32, (position + self.offset).bounded());
        if std::mem::take(&mut self.leaps) {
            targets.warp(slot, position - targets.committed(slot).0);
        }
        targets.set(slot, position, rotation);
    }

    fn record(&mut self, mut key: Keyframe) {
        let mut newest_first = self.history.iter().rev();
        let (last, before) = (newest_first.next().copied().unwrap_or(key), newest_first.next());
        let is_crowded = before.is_some_and(|before| last.stamp - before.stamp < self.spacing);
        if last.stamp == key.stamp {
            // Playback is at this stamp already, and would not see a warp there pass.
            self.leaps |= key.teleport && self.last_read + SLACK >= key.stamp;
            key.teleport |= last.teleport;
            self.history.pop_back();
        } else if is_crowded && !last.teleport && !key.teleport {
            self.history.pop_back();
        } else if self.history.len() == self.most_keys {
            self.history.pop_front();
        }
        self.history.push_back(key);
    }

    fn read(&mut self, now: f64) -> (Vec3<f32>, Quat<f32>) {
        let last_read = std::mem::replace(&mut self.last_read, now);
        let passed = self.history.partition_point(|key| key.stamp <= now + SLACK);
        let just_passed = self.history.range(..passed).rev().take_while(|key| key.stamp > last_read + SLACK);
        self.leaps |= just_passed.into_iter().any(|key| key.teleport);

        let from = self.history[passed.saturating_sub(1)];
        match self.history.get(passed).filter(|to| passed > 0 && !to.teleport) {
            Some(to) => {
                let progress = (((now - from.stamp) / (to.stamp - from.stamp)) as f32).max(0.0);
                (mix(from.position, to.position, progress), slerp(from.rotation.into(), to.rotation.into(), progress))
            }
            None => (from.position, from.rotation.into()),
        }
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        self.history.iter_mut().for_each(|key| key.position = (key.position + by).bounded());
    }
}

#[cfg(feature = "save")]
mod saved {
    use super::{CopyState, DelayedCopy, Keyframe, VecDeque};
    use crate::base::codec::{Loaded, Reader, Saved, Writer, fields};
    use crate::simd::saved::is_place;

    fields!(CopyState { target, source, delay, max_delay, spacing, most_keys, last_read, offset, leaps, history } if |copy| {
        DelayedCopy::new().max_delay(copy.max_delay).delay(copy.delay).problems().is_empty()
            && (0.99 / 1000.0..=0.99).contains(&copy.spacing)
            && copy.most_keys == (copy.max_delay / copy.spacing) as usize + 16
            && (1..=copy.most_keys).contains(&copy.history.len())
            && copy.history.iter().is_sorted_by(|a, b| a.stamp < b.stamp)
            && is_place(copy.offset)
    });

    /// Room for the whole history is not taken at once, since a few bytes could then ask for any amount.
    impl Saved for VecDeque<Keyframe> {
        fn save(&self, out: &mut Writer) {
            out.each(self, |out, key| out.put(key));
        }

        fn load(input: &mut Reader<'_>) -> Loaded<Self> {
            input.get::<Vec<Keyframe>>().map(Self::from)
        }
    }
}
