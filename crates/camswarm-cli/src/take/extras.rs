//! The targets of a take: those that its views watch, and as many around them as there is room for.

use std::collections::BTreeMap;

use camswarm::{TargetId, TargetPose};
use camswarm_scene::Runner;
use glam::Vec3;

/// Beyond this many appearances only subjects are added, since each costs a name as well as its frames.
const MOST_APPEARANCES: usize = 4000;
/// Of one group at one time.
const MOST_MEMBERS: usize = 64;
/// Groups' changes are no longer noted once they have listed this many members in all.
const MOST_LISTED: usize = 30_000;

/// A target over consecutive frames.
pub struct Appearance {
    /// Its number in the scene.
    pub target: usize,
    pub first_frame: usize,
    pub poses: Vec<TargetPose>,
    /// A group's, in metres; empty for any other target.
    pub radii: Vec<f32>,
    /// A group's recorded members, as places among the appearances, from each frame at which they change.
    pub members: Vec<(usize, Vec<usize>)>,
    /// The frames at which a view that watches it cut, as it does when the target is warped.
    pub cuts: Vec<usize>,
}

#[derive(Default)]
pub struct Extras {
    pub appearances: Vec<Appearance>,
    /// The appearances that go on.
    open: BTreeMap<TargetId, usize>,
    listed: usize,
}

impl Extras {
    /// Adds a frame with at most `room` targets, `subjects` among them.
    pub fn record(&mut self, runner: &Runner<'_>, frame: usize, subjects: &[TargetId], room: usize) {
        let engine = runner.engine();
        self.open.retain(|target, _| engine.target(*target).is_ok());
        let has_room = self.open.len() < room.min(engine.target_count()) && self.appearances.len() < MOST_APPEARANCES;
        if has_room || subjects.iter().any(|subject| !self.open.contains_key(subject)) {
            self.admit(runner, frame, subjects, room);
        }
        for (target, appearance) in &self.open {
            let appearance = &mut self.appearances[*appearance];
            appearance.poses.extend(engine.target(*target));
            let Ok(members) = engine.members(*target) else { continue };
            appearance.radii.extend(engine.group_radius(*target));
            let recorded = members.filter_map(|(member, _)| self.open.get(&member).copied());
            let recorded: Vec<usize> = recorded.take(MOST_MEMBERS).collect();
            if self.listed < MOST_LISTED && appearance.members.last().is_none_or(|(_, last)| *last != recorded) {
                self.listed += recorded.len() + 1;
                appearance.members.push((frame, recorded));
            }
        }
    }

    pub fn appearance_of(&self, target: TargetId) -> Option<usize> {
        self.open.get(&target).copied()
    }

    fn admit(&mut self, runner: &Runner<'_>, frame: usize, subjects: &[TargetId], room: usize) {
        let place = |target: TargetId| runner.engine().target(target).map_or(Vec3::ZERO, |pose| pose.position.into());
        let centres: Vec<Vec3> = subjects.iter().copied().map(place).collect();
        let remoteness = |target: TargetId| {
            let distances = centres.iter().map(|centre| centre.distance_squared(place(target)));
            if subjects.contains(&target) { -1.0 } else { distances.fold(f32::MAX, f32::min) }
        };
        let waiting = runner.targets().filter(|(_, target)| !self.open.contains_key(target));
        let mut waiting: Vec<_> = waiting.map(|(number, target)| (remoteness(target), number, target)).collect();
        waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, number, target) in waiting {
            let is_full = self.open.len() >= room;
            if !subjects.contains(&target) && (is_full || self.appearances.len() >= MOST_APPEARANCES) {
                break;
            }
            if is_full {
                let furthest = self.open.keys().copied().max_by(|a, b| remoteness(*a).total_cmp(&remoteness(*b)));
                self.open.retain(|open, _| Some(*open) != furthest);
            }
            self.open.insert(target, self.appearances.len());
            self.appearances.push(Appearance {
                target: number,
                first_frame: frame,
                poses: vec![],
                radii: vec![],
                members: vec![],
                cuts: vec![],
            });
        }
    }
}
