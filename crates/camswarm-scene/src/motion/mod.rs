//! Where a scene's targets truly are: scripted, recorded or generated, and always a pure function of time.

mod crowd;
mod script;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

pub(crate) use crowd::Crowd;
pub(crate) use script::{Script, rotation_of};

use crate::tracks::{Track, Tracks};

const WALKER_PREFIX: &str = "walker_";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// Metres from the scene's origin.
    pub position: DVec3,
    pub rotation: [f32; 4],
}

impl Placement {
    /// Level, and facing along `direction`.
    fn facing(position: DVec3, direction: DVec2) -> Self {
        // Two forms of the half angle, each exact where the other cancels.
        let length = direction.length();
        let half = if direction.y >= 0.0 {
            DVec2::new(-direction.x, length + direction.y)
        } else {
            DVec2::new(length - direction.y, -direction.x)
        };
        let half = half.normalize_or(DVec2::Y).as_vec2();
        Self { position, rotation: [0.0, 0.0, half.x, half.y] }
    }
}

/// All of a scene's targets, numbered in this order: `[[target]]`, `[tracks]`, `[crowd]`.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub scripts: Vec<Script>,
    pub tracks: Option<Arc<Tracks>>,
    pub crowd: Option<Crowd>,
    pub walkers: usize,
    /// The names of the `[[group]]` tables. Their numbers come after all others, and the engine moves them.
    pub groups: Vec<String>,
    /// What is taken off world positions, in 64 bits, before the engine sees them.
    pub origin: DVec3,
    /// The numbers of all but the walkers, whose names hold theirs.
    pub numbers: BTreeMap<String, usize>,
}

impl Roster {
    /// Groups left out.
    pub fn len(&self) -> usize {
        self.first_walker() + self.walkers
    }

    /// `None` while the target is absent.
    pub fn placement(&self, target: usize, time: f64) -> Option<Placement> {
        let world = if let Some(walker) = target.checked_sub(self.first_walker()) {
            self.crowd.as_ref()?.walker(walker, time)
        } else if let Some(track) = target.checked_sub(self.scripts.len()) {
            let tracks = self.tracks.as_ref()?;
            let pose = tracks.tracks()[track].pose_at(time)?;
            let position = Vec3::from(pose.position).as_dvec3() + DVec3::from(tracks.origin());
            Placement { position, rotation: pose.rotation }
        } else {
            self.scripts[target].placement(time)
        };
        Some(Placement { position: world.position - self.origin, ..world })
    }

    /// The recording of a target of `[tracks]`.
    pub fn track(&self, target: usize) -> Option<&Track> {
        self.tracks.as_ref()?.tracks().get(target.checked_sub(self.scripts.len())?)
    }

    /// Whether the target can be absent of its own accord.
    pub fn comes_and_goes(&self, target: usize) -> bool {
        (self.scripts.len()..self.first_walker()).contains(&target)
    }

    pub fn name(&self, target: usize) -> Cow<'_, str> {
        if let Some(group) = target.checked_sub(self.len()) {
            return self.groups[group].as_str().into();
        }
        match (target.checked_sub(self.first_walker()), target.checked_sub(self.scripts.len()), &self.tracks) {
            (Some(walker), ..) => format!("{WALKER_PREFIX}{walker}").into(),
            (_, Some(track), Some(tracks)) => tracks.tracks()[track].name().into(),
            _ => self.scripts[target].name.as_str().into(),
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied().or_else(|| {
            let walker: usize = name.strip_prefix(WALKER_PREFIX)?.parse().ok()?;
            (walker < self.walkers).then(|| self.first_walker() + walker).filter(|target| self.name(*target) == name)
        })
    }

    fn first_walker(&self) -> usize {
        self.scripts.len() + self.tracks.as_ref().map_or(0, |tracks| tracks.tracks().len())
    }
}
