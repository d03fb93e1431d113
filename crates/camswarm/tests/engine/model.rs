//! A plain 64-bit model of the bodies and aims, as the oracle for the kernels.
//!
//! It shares no formula with them: it keeps positions where they keep lags, and integrates in small steps.

use std::f64::consts::LN_2;

use glam::{DVec3, dvec3};

use crate::support::*;

const SUBSTEPS: u32 = 16;

/// The height and radius of an orbit shape at a pitch.
pub fn profile(shape: OrbitShape, pitch_deg: f64) -> (f64, f64) {
    let (band, mid, angle) = (if pitch_deg < 0.0 { shape.low } else { shape.high }, shape.mid, pitch_deg.abs());
    let round = |straight: f64, curved: f64| straight + f64::from(shape.roundness) * (curved - straight);
    let (rise, spread) =
        (round(angle / 90.0, angle.to_radians().sin()), round(1.0 - angle / 90.0, angle.to_radians().cos()));
    (
        f64::from(mid.height) + rise * f64::from(band.height - mid.height),
        f64::from(band.radius) + spread * f64::from(mid.radius - band.radius),
    )
}

fn ring(yaw_deg: f64, (height, radius): (f64, f64)) -> DVec3 {
    dvec3(radius * yaw_deg.to_radians().cos(), radius * yaw_deg.to_radians().sin(), height)
}

fn damp(value: &mut DVec3, goal: DVec3, halflife: f32, dt: f64) {
    *value = goal + (*value - goal) * (-LN_2 * dt / f64::from(halflife)).exp();
}

/// The rate at which a critically damped spring covers half a step in `halflife`, by bisection.
fn spring_rate(halflife: f32) -> f64 {
    let (mut low, mut high) = (0.0, 10.0_f64);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        (low, high) = if (1.0 + middle) * (-middle).exp() > 0.5 { (middle, high) } else { (low, middle) };
    }
    low / f64::from(halflife)
}

#[derive(Clone, Copy)]
struct Target {
    position: DVec3,
    heading_deg: f64,
}

impl Target {
    fn point(self, offset: [f32; 3], relative: bool) -> DVec3 {
        let turn = glam::DQuat::from_rotation_z(if relative { self.heading_deg.to_radians() } else { 0.0 });
        self.position + turn * Vec3::from(offset).as_dvec3()
    }
}

/// Every model camera has these, so that the model need not read them from each kind of stage.
#[derive(Clone, Copy)]
struct Tuning {
    offset: [f32; 3],
    relative: bool,
    halflife: f32,
    aim_halflife: f32,
}

struct Model {
    camera: Camera,
    tuning: Tuning,
    spring_rate: f64,
    /// The body's damped point: its position, or an orbit's pivot.
    point: DVec3,
    velocity: DVec3,
    /// Yaw and pitch in degrees, then nothing.
    angles: DVec3,
    wanted_angles: DVec3,
    look_point: DVec3,
    /// The heading that `match` has got to, then nothing.
    heading: DVec3,
}

impl Model {
    fn snapped(camera: Camera, tuning: Tuning, target: Target) -> Self {
        let (mut point, mut angles) = (target.point(tuning.offset, tuning.relative), DVec3::ZERO);
        match &camera.body {
            Body::DynamicOrbit(body) => angles = vec3(body.yaw_deg, body.pitch_deg, 0.0).as_dvec3(),
            Body::LeadingFollow(body) => {
                let standoff = body.inner_radius + 0.6 * (body.outer_radius - body.inner_radius);
                point += ring(target.heading_deg - 90.0, (0.0, standoff.into()));
            }
            Body::Track(body) => point = Vec3::from(body.points[0]).as_dvec3(),
            _ => {}
        }
        let (velocity, spring_rate) = (DVec3::ZERO, spring_rate(tuning.halflife));
        let (look_point, heading) = (target.position, DVec3::X * target.heading_deg);
        Self { camera, tuning, spring_rate, point, velocity, angles, wanted_angles: angles, look_point, heading }
    }

    fn spring(&mut self, goal: DVec3, dt: f64) {
        let (rate, point, velocity) = (self.spring_rate, self.point, self.velocity);
        let pull = |point: DVec3, velocity: DVec3| (goal - point) * rate * rate - 2.0 * rate * velocity;
        let midway = velocity + pull(point, velocity) * dt / 2.0;
        (self.point, self.velocity) = (point + midway * dt, velocity + pull(point + velocity * dt / 2.0, midway) * dt);
    }

    fn step(&mut self, from: Target, to: Target, stick: DVec3, dt: f64) {
        let Tuning { offset, relative, halflife, aim_halflife } = self.tuning;
        let (start, end, angles_before) =
            (from.point(offset, relative), to.point(offset, relative), self.wanted_angles);
        self.wanted_angles += stick * dt;
        self.wanted_angles.y = self.wanted_angles.y.clamp(-90.0, 90.0);
        for substep in 0..SUBSTEPS {
            let (share, dt) = ((f64::from(substep) + 0.5) / f64::from(SUBSTEPS), dt / f64::from(SUBSTEPS));
            let goal = start.lerp(end, share);
            match &self.camera.body {
                Body::Follow(_) => self.spring(goal, dt),
                // The tracks here run along X.
                Body::Track(body) => self.spring(Vec3::from(body.points[0]).as_dvec3().with_x(goal.x), dt),
                Body::LeadingFollow(body) => {
                    let arm = (self.point - goal).with_z(0.0);
                    let edge = goal + arm.clamp_length(body.inner_radius.into(), body.outer_radius.into());
                    damp(&mut self.point, edge, halflife, dt);
                }
                _ => damp(&mut self.point, goal, halflife, dt),
            }
            damp(&mut self.angles, angles_before.lerp(self.wanted_angles, share), halflife, dt);
            damp(&mut self.look_point, from.position.lerp(to.position, share), aim_halflife, dt);
            let heading = from.heading_deg + (to.heading_deg - from.heading_deg) * share;
            damp(&mut self.heading, DVec3::X * heading, aim_halflife, dt);
        }
    }

    fn position(&self) -> Vec3 {
        match &self.camera.body {
            Body::Orbit(body) => self.point.as_vec3() + spherical(body.yaw_deg, body.pitch_deg, body.radius),
            Body::DynamicOrbit(body) => {
                (self.point + ring(self.angles.x, profile(body.shape, self.angles.y))).as_vec3()
            }
            Body::Fixed(body) => body.position.into(),
            _ => self.point.as_vec3(),
        }
    }

    /// `None` near the vertical and behind a clamped look, where the rate of turn is bounded.
    fn rotation(&self, position: Vec3) -> Option<Quat> {
        let sight = (self.look_point.as_vec3() - position).normalize();
        let (heading, pitch) = ((-sight.x).atan2(sight.y), sight.z.asin());
        let level = |heading, pitch| Quat::from_rotation_z(heading) * Quat::from_rotation_x(pitch);
        match &self.camera.aim {
            Aim::Match(_) => Some(level(self.heading.x.to_radians() as f32, 0.0)),
            _ if pitch.abs().to_degrees() > 75.0 => None,
            Aim::ClampedLook(aim) => (heading.abs() < 2.0).then(|| {
                let (yaw_limit, pitch_limit) = (aim.yaw_limit_deg.to_radians(), aim.pitch_limit_deg.to_radians());
                level(heading.clamp(-yaw_limit, yaw_limit), pitch.clamp(-pitch_limit, pitch_limit))
            }),
            _ => Some(level(heading, pitch)),
        }
    }
}

fn cameras(rng: &mut Rng) -> Vec<(Camera, Tuning)> {
    let mut cameras = Vec::new();
    for index in 0..18 {
        let (halflife, aim_halflife) = (between(rng, 0.1, 0.6), between(rng, 0.1, 0.6));
        let (offset, relative) = ((scatter(rng, 1.0) - Vec3::Y * 3.0).to_array(), rng.bool());
        macro_rules! tuned {
            ($body:expr) => {
                Body::from($body.offset(offset).relative(relative).halflife(halflife))
            };
        }
        let body = match index / 3 {
            0 => tuned!(Follow::new()),
            1 => tuned!(orbit(between(rng, -150.0, -30.0), between(rng, -40.0, 40.0), 7.0)),
            2 => tuned!(DynamicOrbit::new().shape(OrbitShape::new().roundness(rng.f32()))),
            3 => tuned!(LeadingFollow::new()),
            4 => tuned!(Track::new().points([[-60.0, -40.0, 3.0], [60.0, -40.0, 3.0]])),
            _ => tuned!(Fixed::new().position([5.0, -40.0, 9.0])),
        };
        let aim: Aim = match index % 3 {
            0 => LookAt::new().halflife(aim_halflife).into(),
            1 => ClampedLook::new().halflife(aim_halflife).yaw_limit_deg(25.0).pitch_limit_deg(15.0).into(),
            _ => Match::new().halflife(aim_halflife).into(),
        };
        // The lens is so wide that no lag needs to be bounded.
        cameras.push((
            Camera::new(body).aim(aim).lens(Lens::new().fov_deg(150.0)),
            Tuning { offset, relative, halflife, aim_halflife },
        ));
    }
    cameras
}

#[test]
fn the_kernels_agree_with_the_model_on_random_motion() {
    for seed in 0..3 {
        let (rng, mut engine) = (&mut Rng::with_seed(seed), Engine::new());
        let mut target = Target { position: DVec3::ZERO, heading_deg: 0.0 };
        let hero = engine.add_target(Vec3::ZERO).unwrap();
        let mut models: Vec<(ViewId, Model)> = Vec::new();
        for (camera, tuning) in cameras(rng) {
            let listed = [engine.add_camera(camera.clone()).unwrap()];
            models.push((engine.add_view(hero, &listed).unwrap(), Model::snapped(camera, tuning, target)));
        }
        engine.step(TICK).unwrap();
        let (mut velocity, mut stick, mut rotations_compared) = (Vec3::ZERO, Vec3::ZERO, 0);
        for step in 0..120 {
            if step % 20 == 0 {
                (velocity, stick) = (scatter(rng, 4.0).with_z(rng.f32() - 0.5), scatter(rng, 90.0));
            }
            let (before, dt) = (target, f64::from(between(rng, 0.002, 0.05)));
            target.position += velocity.as_dvec3() * dt;
            target.heading_deg += f64::from(stick.z) * dt;
            engine.set_target(hero, target.position.as_vec3(), heading_rotation(target.heading_deg as f32)).unwrap();
            engine.set_orbit_rates(models.iter().map(|(view, _)| (*view, stick.x, stick.y))).unwrap();
            engine.step(dt).unwrap();
            for (view, model) in &mut models {
                model.step(before, target, stick.as_dvec3(), dt);
                let pose = engine.pose(*view).unwrap();
                // A leash has no closed form when its target moves across it.
                let tolerance = if matches!(model.camera.body, Body::LeadingFollow(_)) { 0.05 } else { 2e-3 };
                let gap = pose.at().distance(model.position());
                let turn = model.rotation(pose.at()).map(|rotation| turn_deg(rotation, pose.quat()));
                rotations_compared += usize::from(turn.is_some());
                assert!(
                    gap < tolerance && turn.unwrap_or(0.0) < 0.02,
                    "seed {seed}, step {step}: off by {gap} m and {turn:?} degrees with {:?}",
                    model.camera
                );
            }
        }
        assert!(rotations_compared > 100 * models.len());
    }
}
