//! What is done to a view's pose after its blend: collision, then the Dutch angle, then shake.
//!
//! The output is also each camera's last rotation and what a held view shows. So the raw pose is kept and put back
//! before the next step, and no effect ever reaches a camera.

mod apply;
mod collision;
mod dutch;
mod fade;
mod impulse;
mod noise;
mod probes;
#[cfg(feature = "save")]
mod saved;
mod shake;
mod table;

pub use collision::Collision;
pub use fade::Amounts;
pub use impulse::{Impulse, Impulses};
pub use noise::{Noise, NoisePreset};
#[cfg(all(test, feature = "save"))]
pub use {collision::Clearance, collision::State as PullState, noise::Loudness};

use self::fade::Fade;
use self::table::{Effect, EffectTable};
use crate::lanes::set_bits;
use crate::math::{Quat, Vec3};
use crate::page::{Page, Roster};
use crate::plain::plain_state;
use crate::pose::{Output, Pose};
use crate::prefetch::Prefetcher;

plain_state! {
    #[derive(Debug, Default)]
    pub struct Effects {
        /// Every view that has an effect, or had one since its last blend or step began.
        table: EffectTable,
        fades: Roster<Fade>,
        /// For each row, the place of its probe among the page's. It is empty if that is the row itself.
        places: Vec<u16>,
        /// Whether the step waits for the host's hits.
        waiting: bool,
    }
}

impl Effects {
    #[inline]
    pub fn remove(&mut self, view: u16) {
        if !self.is_empty() && self.table.remove(view) {
            self.fades.remove(view);
        }
    }

    /// A view without a camera stays where collision left it, and keeps its other amounts.
    pub fn hold(&mut self, view: u16) {
        let moved = self.moved(view);
        if let Some(Output(raw)) = self.table.raw.get_mut(view) {
            raw.position = (Vec3::from(raw.position) + moved).into();
            self.table.take(view, Effect::Collision);
            self.fades.remove(view);
        }
    }

    /// What a view that `shows` a pose would show without shake.
    pub fn unshaken(&self, view: u16, shows: Pose) -> Pose {
        let Some(Output(raw)) = self.table.row(view, Effect::Shake).map(|row| self.table.raw.rows[row]) else {
            return shows;
        };
        let (rotation, roll) = (Quat::from(raw.rotation), self.table.get(view, Effect::Roll, 0));
        let rotation =
            roll.map_or(rotation, |angle: f32| dutch::rolled(rotation, angle)).aligned(shows.rotation.into());
        Pose { position: (Vec3::from(raw.position) + self.moved(view)).into(), rotation: rotation.into(), ..raw }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.raw.is_empty()
    }

    /// The targets that collision casts from.
    pub fn subjects(&self) -> impl Iterator<Item = u32> {
        self.table.heads.iter().flat_map(|head| set_bits(head.has[Effect::Collision]).map(|at| head.subjects[at]))
    }

    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        self.table.footprint(prefetcher);
    }

    pub fn shift(&mut self, by: Vec3<f32>) {
        for Output(pose) in &mut self.table.raw.rows {
            pose.position = (Vec3::from(pose.position) + by).bounded().into();
        }
    }

    #[inline]
    fn acts_on(&self, view: u16) -> bool {
        Effect::ALL.into_iter().any(|effect| self.table.row(view, effect).is_some())
    }
}

impl Page {
    pub(crate) fn validate_effects(&self) -> Result<(), String> {
        let Effects { table, fades, .. } = &self.effects;
        let has_a_camera = |view| table.row(view, Effect::Collision).is_none() || self.view(view).row.is_some();
        let sound = table.is_sound(|view| self.has_view(view) && has_a_camera(view))
            && fades.is_sound(|view| table.raw.row(view).is_some() && self.blends.has(view));
        if sound { Ok(()) } else { Err("the effects' tables disagree with the views, or are not finite".into()) }
    }
}
