//! A host's physics, small enough to be exact: planes and balls.

use crate::support::*;

#[derive(Clone, Copy, Debug)]
pub enum Solid {
    /// Everything beyond this many metres along a unit direction.
    Beyond(Vec3, f32),
    Ball(Vec3, f32),
}

impl Solid {
    /// Negative inside.
    pub fn distance(self, point: Vec3) -> f32 {
        match self {
            Self::Beyond(direction, metres) => metres - point.dot(direction),
            Self::Ball(centre, radius) => point.distance(centre) - radius,
        }
    }

    pub fn cast(self, probe: &Probe) -> f32 {
        let (origin, direction) = (Vec3::from(probe.origin), Vec3::from(probe.direction));
        let gap = self.distance(origin) - probe.radius;
        match self {
            _ if gap <= 0.0 => 0.0,
            Self::Beyond(normal, _) if direction.dot(normal) > 0.0 => gap / direction.dot(normal),
            Self::Beyond(..) => Probe::CLEAR,
            Self::Ball(centre, radius) => {
                let along = (centre - origin).dot(direction);
                let depth = (radius + probe.radius).powi(2) - (centre - origin - direction * along).length_squared();
                if along > 0.0 && depth > 0.0 { (along - depth.sqrt()).max(0.0) } else { Probe::CLEAR }
            }
        }
    }
}

/// Steps among these solids, and returns each round's probes.
pub fn rounds_among(engine: &mut Engine, dt: f64, solids: &[Solid]) -> Vec<(ProbeKind, Vec<Probe>)> {
    let (mut step, mut rounds) = (engine.begin_step(dt).unwrap(), Vec::new());
    while let Some(kind) = step.round() {
        let nearest = |probe| solids.iter().map(|solid| solid.cast(probe)).fold(Probe::CLEAR, f32::min);
        let hits: Vec<f32> = step.probes().iter().map(nearest).collect();
        rounds.push((kind, step.probes().to_vec()));
        step.answer(&hits).unwrap();
    }
    step.finish().validate().unwrap();
    rounds
}

/// The same, with all rounds' probes in one list.
pub fn step_among(engine: &mut Engine, dt: f64, solids: &[Solid]) -> Vec<(ProbeKind, Probe)> {
    let rounds = rounds_among(engine, dt, solids).into_iter();
    rounds.flat_map(|(kind, probes)| probes.into_iter().map(move |probe| (kind, probe))).collect()
}

impl Scene {
    pub fn step_among(&mut self, dt: f64, solids: &[Solid]) -> Pose {
        step_among(&mut self.engine, dt, solids);
        self.pose()
    }
}

/// A wall this many metres behind the origin.
pub fn wall_behind(metres: f32) -> [Solid; 1] {
    [Solid::Beyond(Vec3::NEG_Y, metres)]
}
