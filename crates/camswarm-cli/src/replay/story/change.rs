//! How a view changed in one tick, and what caused that. The engine gives no reasons, so they are worked out here from
//! what the runner asked of it, in the order in which the engine heeds them.

use camswarm::{
    Camera, CameraId, Error, Handoff, Outcome, Pose, SequenceId, TargetId, TargetPose, Transition, ViewStatus,
};
use camswarm_scene::{Cast, Deed, Obstacle, Runner, ViewLabel};
use glam::{Quat, Vec3};

use super::entry::{Blocker, Cause, Jump, Rival};
use crate::quality::turn_between;
use crate::replay::shortened;

/// Half of what a pop takes, in metres and radians: whatever moved this much in its tick is blamed for it.
const BLAMED_MOVE: f32 = 0.025;
const BLAMED_TURN: f32 = 1.0_f32.to_radians();

/// A view as a tick left it.
pub struct Standing {
    pose: Pose,
    pub status: ViewStatus,
    /// The numbers of the live camera's subject and of the view's target.
    pub subject: Option<usize>,
    pub target: Option<usize>,
    subject_pose: Option<TargetPose>,
    /// How far the subject moved and turned in that tick.
    subject_step: (Vec3, f32),
    /// The numbers of those that the view's target is in.
    pub zones: Vec<usize>,
    pub pull: Vec3,
}

impl Standing {
    pub fn of(runner: &Runner<'_>, view: ViewLabel<'_>, before: Option<&Self>) -> Result<Self, Error> {
        let (engine, status) = (runner.engine(), runner.engine().status(view.id)?);
        let known = before.into_iter().flat_map(|it| [(it.status.subject, it.subject), (it.status.target, it.target)]);
        let number = |target: TargetId| {
            let known = known.clone().find_map(|(handle, number)| number.filter(|_| handle == Some(target)));
            known.or_else(|| runner.target_number(target))
        };
        let subject_pose = status.subject.map(|subject| engine.target(subject)).transpose()?;
        let last_pose = before.filter(|it| it.status.subject == status.subject).and_then(|it| it.subject_pose);
        let step = |(from, to): (TargetPose, TargetPose)| {
            (Vec3::from(to.position) - Vec3::from(from.position), angle_between(from.rotation, to.rotation))
        };
        // The runner adds its zones in order to a fresh engine, and removes none.
        let zones = match status.target {
            Some(target) => engine.zones_around(target)?.map(|zone| zone.slot()).collect(),
            // A target that has vanished has left no zone, and its view keeps what they gave it.
            None => before.map(|before| before.zones.clone()).unwrap_or_default(),
        };
        Ok(Self {
            pose: engine.pose(view.id)?,
            status,
            subject: status.subject.and_then(number),
            target: status.target.and_then(number),
            subject_pose,
            subject_step: last_pose.zip(subject_pose).map(step).unwrap_or_default(),
            zones,
            pull: engine.pull_in(view.id)?.into(),
        })
    }
}

pub struct Change<'a> {
    pub runner: &'a Runner<'a>,
    pub view: ViewLabel<'a>,
    /// `None` in the first tick that is recorded.
    pub before: Option<&'a Standing>,
    pub now: &'a Standing,
}

impl Change<'_> {
    pub fn jump(&self) -> Jump {
        let jump = |before: &Standing| Jump {
            distance_m: Vec3::from(before.pose.position).distance(self.now.pose.position.into()),
            angle_deg: angle_between(before.pose.rotation, self.now.pose.rotation).to_degrees(),
        };
        self.before.map(jump).unwrap_or_default()
    }

    /// The zones that the view's target has entered or left.
    pub fn crossed(&self) -> impl Iterator<Item = usize> {
        let (before, now) = (self.before.map_or(&[][..], |before| &before.zones), &self.now.zones);
        let left = before.iter().filter(|zone| now.binary_search(zone).is_err());
        left.chain(now.iter().filter(|zone| before.binary_search(zone).is_err())).copied()
    }

    /// How the view's director judged a camera, if it looked at that one in this tick.
    pub fn rival(&self, camera: CameraId) -> Option<Rival> {
        self.runner.casts(self.view.id).find_map(|cast| {
            let (_, score) = cast.candidate.filter(|(candidate, _)| *candidate == camera)?;
            let camera = self.runner.camera_number(camera);
            Some(Rival { camera, score: (score >= 0.0).then_some(score), blocker: self.blocker(cast) })
        })
    }

    /// The obstacle that cut the most off one of the view's collision probes.
    pub fn obstruction(&self) -> Option<Blocker> {
        let blocked = self.runner.casts(self.view.id).filter(|it| it.candidate.is_none() && it.obstacle.is_some());
        self.blocker(blocked.max_by(|a, b| (a.probe.length - a.free).total_cmp(&(b.probe.length - b.free)))?)
    }

    fn blocker(&self, cast: &Cast) -> Option<Blocker> {
        let number = cast.obstacle?;
        let shape = match self.runner.scene().obstacles()[number] {
            Obstacle::Sphere { .. } => "sphere",
            Obstacle::Ground { .. } => "ground",
            _ => "box",
        };
        Some(Blocker { number, shape })
    }

    /// Who asked for a handoff.
    pub fn asker(&self, handoff: &Handoff) -> Cause {
        let cameras @ [from, to] = [handoff.from, Some(handoff.to)].map(|camera| self.runner.camera_number(camera?));
        let boosts =
            |zone: &usize| self.runner.scene().zone_boosts(*zone).iter().any(|it| cameras.contains(&Some(it.0)));
        // What outranks the rest comes first, and last comes what is often asked of a camera that has it already.
        (self.sequence_moved_on())
            .or_else(|| self.rival(handoff.to).map(|_| Cause::Director))
            .or_else(|| self.event(|deed| Some(deed) == from.map(Deed::Withdraws)))
            .or_else(|| self.event(|deed| matches!(deed, Deed::Ranks(camera) if cameras.contains(&Some(camera)))))
            .or_else(|| self.crossed().find(boosts).map(|zone| Cause::Zone { zone: self.zone_name(zone) }))
            .or_else(|| self.event(|deed| Some(deed) == to.map(Deed::Activates)))
            .or_else(|| self.runner.was_switched(self.view.id).then_some(Cause::Timer))
            .or_else(|| self.event(|deed| Some(deed) == to.map(Deed::Enables)))
            .or_else(|| self.event(|deed| deed == Deed::Restarts))
            .unwrap_or(Cause::Ranking)
    }

    /// Why a cut was no blend.
    pub fn abruptness(&self, handoff: Option<&Handoff>) -> Cause {
        let watched = [self.now.subject, self.now.target];
        let is_retargeted = self.before.is_some_and(|before| [before.subject, before.target] != watched);
        let blend = || match handoff {
            _ if self.now.status.blend_progress < 1.0 => None,
            Some(handoff) if handoff.outcome == Outcome::First && !handoff.matched => Some(Cause::FirstCamera),
            Some(_) if self.sequence_has_own_blend() => self.sequence_moved_on(),
            Some(handoff) => Some(if handoff.matched { Cause::BlendEntry } else { Cause::DefaultBlend }),
            None if is_retargeted || self.event(|deed| matches!(deed, Deed::Casts(..))).is_some() => {
                Some(Cause::DefaultBlend)
            }
            None => self.sequence_moved_on(),
        };
        let is_replicated =
            |target: TargetId| self.runner.engine().target_link(target).is_ok_and(|link| link.is_some());
        let has_packets = self.now.status.subject.into_iter().chain(self.now.status.target).any(is_replicated);
        (self.event(|deed| deed == Deed::Restarts))
            .or_else(blend)
            .or_else(|| self.event(|deed| matches!(deed, Deed::Warps(target) if watched.contains(&Some(target)))))
            // A group's members, and a target that only a body names, leap too.
            .or_else(|| self.event(|deed| matches!(deed, Deed::Warps(_))))
            .unwrap_or(if has_packets { Cause::Packets } else { Cause::Unknown })
    }

    /// Why the view has turned from `left`, which was its subject or its target.
    pub fn retargeter(&self, before: &Standing, left: Option<TargetId>) -> Cause {
        let is_there = left.is_some_and(|target| self.runner.engine().target(target).is_ok());
        let unasked = if is_there || left.is_none() { Cause::Arrival } else { Cause::Departure };
        if self.now.status.target != before.status.target {
            let has_looked = self.runner.casts(self.view.id).any(|cast| cast.candidate.is_some());
            let unasked = if is_there && has_looked { Cause::Director } else { unasked };
            self.event(|deed| deed == Deed::Retargets).unwrap_or(unasked)
        } else if self.now.status.live != before.status.live {
            Cause::Camera
        } else {
            self.event(|deed| matches!(deed, Deed::Casts(..))).unwrap_or(unasked)
        }
    }

    /// What to blame, should this tick turn out to be a pop.
    pub fn culprit(&self, is_new_blend: bool) -> Cause {
        let Some(before) = self.before else { return Cause::Unknown };
        let ((step, turn), (last_step, last_turn)) = (self.now.subject_step, before.subject_step);
        let has_jumped = step.distance(last_step) > BLAMED_MOVE || (turn - last_turn).abs() > BLAMED_TURN;
        let is_blending = before.status.blend_progress.min(self.now.status.blend_progress) < 1.0;
        ((self.now.pull.length() > before.pull.length() + BLAMED_MOVE).then_some(Cause::Collision))
            .or_else(|| self.event(|deed| deed == Deed::Jolts))
            .or_else(|| is_new_blend.then_some(Cause::Blend))
            .or_else(|| has_jumped.then_some(Cause::SubjectJumped))
            .or_else(|| self.crossed().find(|zone| self.tugs(*zone)).map(|it| Cause::Zone { zone: self.zone_name(it) }))
            .or_else(|| (self.now.pull.distance(before.pull) > BLAMED_MOVE).then_some(Cause::Collision))
            .or_else(|| self.event(|deed| deed == Deed::MayJolt))
            .unwrap_or(if is_blending { Cause::Blend } else { Cause::Unknown })
    }

    pub fn live_camera(&self) -> Option<&Camera> {
        Some(&self.runner.scene().cameras()[self.runner.camera_number(self.now.status.live?)?])
    }

    /// Whether a zone tugs at the live camera.
    pub fn tugs(&self, zone: usize) -> bool {
        let zone = self.runner.scene().zones().nth(zone);
        zone.is_some_and(|(_, zone)| zone.aim_tug.or(zone.position_tug).is_some())
            && self.live_camera().is_some_and(|camera| camera.tuggable)
    }

    /// Whether the shot that begins, or the hand-back, has a blend or a cut of its own.
    fn sequence_has_own_blend(&self) -> bool {
        let sequence = |id: SequenceId| self.runner.engine().sequence(id).ok();
        match (self.before.and_then(|before| before.status.shot), self.now.status.shot) {
            (before, now) if before == now => false,
            (_, Some((id, shot))) => sequence(id).is_some_and(|it| it.shots[shot].transition != Transition::Profile),
            (before, None) => before.and_then(|(id, _)| sequence(id)).is_some_and(|it| it.hand_back.is_some()),
        }
    }

    /// The last of this tick's events that could have done it.
    pub fn event(&self, could: impl Fn(Deed) -> bool) -> Option<Cause> {
        let event = self.runner.cued(self.view).filter(|event| could(event.deed)).last()?;
        Some(Cause::Event { key: event.key, line: self.runner.line_of(event) })
    }

    fn sequence_moved_on(&self) -> Option<Cause> {
        let name = |sequence: SequenceId| {
            let name =
                self.runner.sequence_number(sequence).and_then(|it| self.runner.scene().sequence_names().nth(it));
            shortened(name.unwrap_or_default())
        };
        match (self.before.and_then(|before| before.status.shot), self.now.status.shot) {
            (before, now) if before == now => None,
            (_, Some((sequence, shot))) => Some(Cause::Shot { sequence: name(sequence), shot }),
            (before, None) => before.map(|(sequence, _)| Cause::HandBack { sequence: name(sequence) }),
        }
    }

    pub fn zone_name(&self, zone: usize) -> String {
        shortened(self.runner.scene().zones().nth(zone).map_or("", |(name, _)| name))
    }

    pub fn target_name(&self, target: usize) -> String {
        shortened(&self.runner.scene().target_name(target).unwrap_or_default())
    }
}

/// In radians.
fn angle_between(from: [f32; 4], to: [f32; 4]) -> f32 {
    turn_between(Quat::from_array(from), Quat::from_array(to)).1.abs()
}
