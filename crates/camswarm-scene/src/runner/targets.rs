//! The scene's targets in the engine: who is present, and where.

use std::collections::{BTreeMap, BTreeSet};

use camswarm::limits::MAX_METRES;
use camswarm::{Engine, Error, Member, TargetId};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::samples::{Sample, Samples};
use crate::scene::{Members, Scene};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LiveTargets {
    /// By target number; `None` while absent.
    handles: Vec<Option<TargetId>>,
    /// The numbers of those present, in order.
    present: Vec<u32>,
    /// The sum of each warped target's warps.
    shifts: BTreeMap<usize, [f64; 3]>,
    removed: BTreeSet<usize>,
    /// The groups, which are numbered after the others and are always present.
    groups: Vec<TargetId>,
    /// Absent ones too, which join when they arrive.
    members: Members,
    /// Kept for the targets that come back.
    scores: BTreeMap<usize, f32>,
}

/// The targets that have just come and gone, each in order of number.
#[derive(Default)]
pub(super) struct Turnover {
    pub arrived: Vec<usize>,
    pub left: Vec<usize>,
}

impl LiveTargets {
    /// With the groups in the engine, and nobody else yet.
    pub fn new(scene: &Scene, engine: &mut Engine) -> Result<Self, Error> {
        let groups = scene.groups.settings.iter().map(|group| engine.add_group([0.0; 3], *group));
        let targets = Self {
            handles: vec![None; scene.roster.len()],
            present: Vec::new(),
            shifts: BTreeMap::new(),
            removed: BTreeSet::new(),
            scores: BTreeMap::new(),
            groups: groups.collect::<Result<_, _>>()?,
            members: scene.groups.members.clone(),
        };
        targets.groups().try_for_each(|(group, handle)| targets.introduce(scene, engine, group, handle))?;
        Ok(targets)
    }

    /// Whether a loaded one is sound, beside a `known` one of the same run.
    pub fn fits(&self, known: &Self) -> bool {
        let present = (0..).zip(&self.handles).filter_map(|(target, handle)| handle.map(|_| target));
        let groups = self.handles.len()..self.handles.len() + self.groups.len();
        (self.handles.len(), &self.groups) == (known.handles.len(), &known.groups)
            && present.eq(self.present.iter().copied())
            && self.shifts.values().flatten().all(|metres| metres.is_finite())
            && self.members.keys().all(|(_, group)| groups.contains(group))
    }

    /// Each group's number and handle.
    pub fn groups(&self) -> impl Iterator<Item = (usize, TargetId)> {
        (self.handles.len()..).zip(self.groups.iter().copied())
    }

    /// Gives a target that has just been added its box, its role, its score and its parts in groups.
    fn introduce(&self, scene: &Scene, engine: &mut Engine, target: usize, handle: TargetId) -> Result<(), Error> {
        engine.set_target_box(handle, scene.target_box(target))?;
        if let Some(role) = scene.roles.get(&target) {
            engine.bind_shared_role(role, handle)?;
        }
        self.scores.get(&target).map_or(Ok(()), |score| engine.set_target_score(handle, *score))?;
        self.members.range((target, 0)..(target + 1, 0)).try_for_each(|(&(_, group), member)| {
            engine.set_member(self.groups[group - self.handles.len()], handle, *member)
        })
    }

    /// Gives a target a part in a group, or with `None` takes it away.
    pub fn set_member(&mut self, engine: &mut Engine, pair: (usize, usize), part: Option<Member>) -> Result<(), Error> {
        self.members.remove(&pair);
        self.members.extend(part.map(|member| (pair, member)));
        match (self.handle(pair.0).zip(self.handle(pair.1)), part) {
            (Some((target, group)), Some(member)) => engine.set_member(group, target, member),
            (Some((target, group)), None) => engine.remove_member(group, target),
            (None, _) => Ok(()),
        }
    }

    pub fn handle(&self, target: usize) -> Option<TargetId> {
        self.handles.get(target).copied().unwrap_or_else(|| self.groups.get(target - self.handles.len()).copied())
    }

    pub fn present(&self) -> &[u32] {
        &self.present
    }

    pub fn sample(&self, scene: &Scene, target: usize, time: f64) -> Sample {
        let placement = scene.roster.placement(target, time).filter(|_| !self.is_removed(target))?;
        Some((self.shifted(target, placement.position), placement.rotation))
    }

    /// A position of the target's, after its warps so far.
    pub fn shifted(&self, target: usize, position: DVec3) -> [f32; 3] {
        within_the_world(position + DVec3::from(self.shifts.get(&target).copied().unwrap_or_default()))
    }

    /// Adds and removes the engine's targets to match `samples`.
    pub fn turn_over(&mut self, scene: &Scene, engine: &mut Engine, samples: &Samples) -> Result<Turnover, Error> {
        let mut turnover = Turnover::default();
        for (target, sample) in samples.iter() {
            match (self.handles[target], sample) {
                (None, Some((position, _))) => {
                    let added = engine.add_target(position)?;
                    self.introduce(scene, engine, target, added)?;
                    self.handles[target] = Some(added);
                    turnover.arrived.push(target);
                }
                (Some(gone), None) => {
                    engine.remove_target(gone)?;
                    self.handles[target] = None;
                    turnover.left.push(target);
                }
                _ => {}
            }
        }
        if !turnover.is_empty() {
            self.present.clear();
            self.present.extend(samples.listed.iter().filter_map(|&(target, sample)| sample.map(|_| target)));
        }
        Ok(turnover)
    }

    /// From now on the target is absent.
    pub fn remove(&mut self, engine: &mut Engine, target: usize) -> Result<Turnover, Error> {
        self.removed.insert(target);
        let Some(gone) = self.handles[target].take() else { return Ok(Turnover::default()) };
        engine.remove_target(gone)?;
        if let Ok(place) = self.present.binary_search(&(target as u32)) {
            self.present.remove(place);
        }
        Ok(Turnover { left: vec![target], ..Turnover::default() })
    }

    pub fn is_removed(&self, target: usize) -> bool {
        self.removed.contains(&target)
    }

    pub fn warp(&mut self, engine: &mut Engine, target: usize, by: DVec3) -> Result<(), Error> {
        let shift = self.shifts.entry(target).or_default();
        *shift = (DVec3::from(*shift) + by).into();
        self.handle(target).map_or(Ok(()), |handle| engine.warp_target(handle, within_the_world(by)))
    }

    pub fn score(&mut self, engine: &mut Engine, target: usize, score: f32) -> Result<(), Error> {
        self.scores.insert(target, score);
        self.handle(target).map_or(Ok(()), |handle| engine.set_target_score(handle, score))
    }

    pub fn send(&self, engine: &mut Engine, samples: &Samples) -> Result<(), Error> {
        let poses = samples.iter().filter_map(|(target, sample)| {
            let (position, rotation) = sample?;
            Some((self.handles[target]?, position, rotation))
        });
        super::all_applied(engine.set_targets(poses))
    }
}

impl Turnover {
    pub fn is_empty(&self) -> bool {
        self.arrived.is_empty() && self.left.is_empty()
    }
}

fn within_the_world(position: DVec3) -> [f32; 3] {
    position.to_array().map(|metres| (metres as f32).clamp(-MAX_METRES, MAX_METRES))
}
