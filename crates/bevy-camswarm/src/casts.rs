//! The engine's probes, as a game's physics takes them.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
use camswarm::{Error, Probe, ProbeKind};

use crate::{Camswarm, from_engine};

/// A [`Probe`] in Bevy's axes and with entities: a sphere to move along a line until it touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cast {
    /// What it is for.
    pub kind: ProbeKind,
    /// Where the sphere's centre starts.
    pub origin: Vec3,
    /// Which way it moves.
    pub direction: Dir3,
    /// How far it moves, in metres, 0 or more.
    pub length: f32,
    /// In metres; 0 for a ray.
    pub radius: f32,
    /// The view that asks, unless that was added straight to the engine.
    pub view: Option<Entity>,
    /// The target that it starts in, whose own collider must not stop it.
    pub ignore: Option<Entity>,
}

impl Camswarm {
    /// Steps the engine with the game's collision. Call it in [`CamswarmSystems::Step`](crate::CamswarmSystems::Step),
    /// with the plugin added [`without_step`](crate::CamswarmPlugin::without_step).
    ///
    /// `answer` gives the metres that the sphere's centre moved before it touched something, or `None` if it touched
    /// nothing. One view may ask several times in a step: a shoulder has a cast of its own.
    ///
    /// # Errors
    /// [`Error::Invalid`] if `dt` is negative or not finite.
    pub fn step_with_casts(&mut self, dt: f64, mut answer: impl FnMut(&Cast) -> Option<f32>) -> Result<(), Error> {
        let Self { engine, targets, views, answered, .. } = self;
        engine.step_with_collision(dt, |kind, probe| {
            let cast = Cast {
                kind,
                origin: from_engine(probe.origin),
                direction: Dir3::new(from_engine(probe.direction)).unwrap_or(Dir3::Y),
                length: probe.length,
                radius: probe.radius,
                view: views.entity(probe.view()),
                ignore: probe.ignore().and_then(|target| targets.entity(target)),
            };
            let hit = answer(&cast).filter(|&hit| hit < cast.length).map(|hit| hit.max(0.0));
            if let Some(answered) = answered {
                answered.push((cast, hit));
            }
            hit.unwrap_or(Probe::CLEAR)
        })
    }
}
