//! Where the targets are in the coming tick.
//!
//! A recorded target that is absent is set aside until its next sample, so a long recording costs what its present
//! targets do. None of this is state: with every target listed, one tick sets the absent ones aside again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::targets::LiveTargets;
use crate::clock::SLACK;
use crate::scene::Scene;

/// Fewer targets than this are sampled faster on one thread.
pub(super) const PARALLEL_FROM: usize = 2048;

/// A target's position and rotation, or `None` if it is absent.
pub(super) type Sample = Option<([f32; 3], [f32; 4])>;

pub(super) struct Samples {
    /// In order of number: every target that is in the engine or may have to be.
    pub listed: Vec<(u32, Sample)>,
    /// The others that will be back, by the bits of that time, which are in the order of the times.
    awaited: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Samples {
    pub fn new(scene: &Scene) -> Self {
        Self {
            listed: (0..scene.roster.len() as u32).map(|target| (target, None)).collect(),
            awaited: BinaryHeap::new(),
        }
    }

    /// Samples the targets at a time, which must be no earlier than the last.
    pub fn take(&mut self, scene: &Scene, targets: &LiveTargets, time: f64) {
        let known = self.listed.len();
        while let Some(&Reverse((due, target))) = self.awaited.peek()
            && f64::from_bits(due) <= time + 2.0 * SLACK
        {
            self.awaited.pop();
            self.listed.push((target, None));
        }
        if self.listed.len() > known {
            self.listed.sort_by_key(|(target, _)| *target);
        }
        let sample_one = |(target, sample): &mut (u32, Sample)| *sample = targets.sample(scene, *target as usize, time);
        if self.listed.len() < 2 * PARALLEL_FROM {
            self.listed.iter_mut().for_each(sample_one);
        } else {
            self.listed.par_iter_mut().with_min_len(PARALLEL_FROM).for_each(sample_one);
        }
        if scene.roster.tracks.is_some() {
            self.set_aside(scene, targets, time);
        }
    }

    fn set_aside(&mut self, scene: &Scene, targets: &LiveTargets, time: f64) {
        self.listed.retain(|&(target, sample)| {
            let is_out = sample.is_none() && targets.handle(target as usize).is_none();
            let Some(track) = is_out.then(|| scene.roster.track(target as usize)).flatten() else { return true };
            self.awaited.extend(track.next_sample_after(time).map(|due| Reverse((due.to_bits(), target))));
            false
        });
    }

    /// Samples one target again, after an event has warped or removed it.
    pub fn retake(&mut self, scene: &Scene, targets: &LiveTargets, target: usize, time: f64) {
        if let Ok(place) = self.listed.binary_search_by_key(&target, |(listed, _)| *listed as usize) {
            self.listed[place].1 = targets.sample(scene, target, time);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Sample)> {
        self.listed.iter().map(|&(target, sample)| (target as usize, sample))
    }
}
