//! A random scene, and what happens in it. Its targets move by a formula, so that any step can be taken again in parts.

use super::cameras;
use crate::support::*;
use crate::walls::{Solid, rounds_among};

pub const TICKS: usize = 240;

/// What all of a scene's cameras have in common, so that a promise applies to it throughout.
#[derive(Clone, Copy, Default)]
pub struct Common {
    pub collision: bool,
    pub confiner: bool,
    /// They all keep one subject.
    pub subject: bool,
    /// They are rigid composers with no effects, so each has that subject right at its place.
    pub places: bool,
}

/// A smooth, bounded walk.
#[derive(Clone, Copy)]
struct Walk {
    reach: Vec3,
    rates: Vec3,
    phases: Vec3,
}

impl Walk {
    fn new(rng: &mut Rng) -> Self {
        let pace = pick(rng, &[0.0, 0.3, 0.3, 1.0, 3.0]);
        let reach = vec3(pick(rng, &[0.0, 6.0, 6.0]), 7.0, pick(rng, &[0.0, 0.5]));
        Self { reach, rates: scatter(rng, 1.5) * pace, phases: scatter(rng, 3.0) }
    }

    fn at(self, time: f64) -> (Vec3, [f32; 4]) {
        let angles = self.rates.as_dvec3() * time + self.phases.as_dvec3();
        (angles.map(f64::sin).as_vec3() * self.reach, heading_rotation(angles.x.to_degrees() as f32))
    }
}

/// What one view's collision asked in a step.
#[derive(Clone, Default)]
pub struct Probes {
    pub shoulder: Option<Probe>,
    pub way: Option<Probe>,
    /// Three if it was pulled out of its confiner.
    pub way_back: Vec<Probe>,
}

pub struct Script {
    pub scene: Scene,
    pub solids: Vec<Solid>,
    pub confiner: Confiner,
    /// The target that all aims watch, and their offset from it, if they have a subject in common.
    pub subject: (Option<TargetId>, Vec3),
    pub time: f64,
    pub probes: Probes,
    rng: Rng,
    common: Common,
    /// The hero and the foe, each with its walk and how far it has been warped.
    walkers: [(TargetId, Walk, Vec3); 2],
    group: TargetId,
    sequence: SequenceId,
    /// How its horizon sways, as an axis times an angle.
    sway: Vec3,
}

impl Script {
    pub fn new(seed: u64, common: Common) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (confiner, offset) = (cameras::confiner(&mut rng), scatter(&mut rng, 0.5) + 0.5 * Vec3::Z);
        let role = (rng.u8(..4) == 0).then_some("foe");
        let mut scene = Scene::unstarted([(); 3].map(|()| camera(&mut rng, common, confiner, (offset, role))));
        let (foe, engine) = (scene.cast("foe", Vec3::ZERO), &mut scene.engine);
        engine.set_simd(Simd::Scalar).unwrap();
        engine.set_aspect(scene.view, pick(&mut rng, &[16.0 / 9.0, 1.0, 0.6, 2.4])).unwrap();
        for &camera in &scene.cameras {
            let place = scatter(&mut rng, 8.0).with_z(4.0);
            // Only external cameras take it.
            let _ = engine.set_external_pose(scene.view, camera, place, Quat::from_scaled_axis(scatter(&mut rng, 1.5)));
        }
        let group = engine.add_group(Vec3::ZERO, Group::new()).unwrap();
        for member in [scene.hero, foe] {
            engine.set_member(group, member, Member::new()).unwrap();
        }
        for _ in 0..if common.places { 0 } else { rng.u8(..3) } {
            let mut tug = || Tug::new().point(scatter(&mut rng, 8.0).with_z(3.0)).strength(rng.f32());
            let zone = Zone::new().aim_tug(tug()).position_tug(tug());
            engine.add_zone(zone.centre(scatter(&mut rng, 6.0).with_z(0.0)).radius(3.0)).unwrap();
        }

        let walkers = [scene.hero, foe].map(|target| (target, Walk::new(&mut rng), Vec3::ZERO));
        let mut solids =
            vec![Solid::Beyond(Vec3::NEG_Z, 1.6), Solid::Beyond(polar(between(&mut rng, 0.0, 360.0), 1.0, 0.0), 11.0)];
        solids.extend((0..10).map(|_| {
            Solid::Ball(scatter(&mut rng, 10.0).with_z(between(&mut rng, 0.0, 6.0)), between(&mut rng, 0.3, 2.0))
        }));
        let on_the_way = |solid: &Solid, (_, walk, _): (_, Walk, _)| {
            (0..TICKS).any(|tick| solid.distance(walk.at(tick as f64 * TICK).0) < 1.5)
        };
        solids.retain(|solid| {
            matches!(solid, Solid::Beyond(..)) || !walkers.iter().any(|&walker| on_the_way(solid, walker))
        });
        let subject = (role.map(|_| foe), offset);
        let sequence =
            Sequence::new([1, 2].map(|camera| Shot::new(scene.cameras[camera], between(&mut rng, 0.2, 1.0))));
        let sequence = scene.engine.add_sequence(sequence).unwrap();
        let sway = if rng.u8(..4) == 0 { scatter(&mut rng, 0.3) } else { Vec3::ZERO };
        let mut script = Self {
            scene,
            solids,
            confiner,
            subject,
            time: 0.0,
            probes: Probes::default(),
            rng,
            common,
            walkers,
            group,
            sequence,
            sway,
        };
        script.step(0.0);
        script
    }

    /// Makes this tick's requests.
    pub fn act(&mut self) {
        let (Scene { engine, view, cameras, hero, .. }, rng) = (&mut self.scene, &mut self.rng);
        let (view, camera, foe) = (*view, pick(rng, cameras), self.walkers[1].0);
        let blend = cameras::blend(rng);
        engine.set_default_blend(blend.inherit_state(false)).unwrap();
        engine.set_blend(None, None, blend).unwrap();
        match rng.u16(..500) {
            0..16 => engine.activate(view, camera),
            // A blend between two targets has no one subject.
            16..18 if !self.common.subject => engine.follow(view, pick(rng, &[*hero, foe, self.group])),
            18 if !self.common.subject && !self.common.confiner && !self.common.collision => {
                engine.disable(view, camera)
            }
            19 => engine.snap(view),
            20 => {
                let (walker, by) = (&mut self.walkers[rng.usize(..2)], scatter(rng, 2.0).with_z(0.0));
                walker.2 += by;
                engine.warp_target(walker.0, by)
            }
            21..25 => engine.orbit(view, between(rng, -90.0, 90.0), between(rng, -40.0, 60.0)),
            25..28 => engine.set_orbit_rate(view, between(rng, -200.0, 200.0), between(rng, -40.0, 60.0)),
            28..30 => engine.set_zoom(view, between(rng, 0.5, 2.0)),
            30 if !self.common.places => engine.add_impulse(Impulse::new().kick(scatter(rng, 1.0))),
            31 => engine.remove_member(self.group, foe),
            32 => engine.set_member(self.group, foe, Member::new().weight(2.0)),
            33..35 => engine.play(view, self.sequence),
            35 => engine.stop(view),
            36 => engine.reset(view),
            37 => engine.set_own(view, camera, OwnNumber::Zoom, between(rng, 0.7, 1.5)),
            38 => {
                let mut edited = engine.camera(camera).unwrap().clone();
                edited.lens.fov_deg = between(rng, 15.0, 100.0);
                engine.edit_camera_with(camera, edited, Transition::Ease(0.5))
            }
            _ => Ok(()),
        }
        .unwrap();
    }

    pub fn step(&mut self, dt: f64) -> Projection {
        self.time += dt;
        for (target, walk, warped) in self.walkers {
            let (position, rotation) = walk.at(self.time);
            self.scene.engine.set_target(target, position + warped, rotation).unwrap();
        }
        self.scene
            .engine
            .set_up(self.scene.view, Quat::from_scaled_axis(self.sway * self.time.cos() as f32) * Vec3::Z)
            .unwrap();
        let mut rounds: Vec<_> =
            rounds_among(&mut self.scene.engine, dt, &self.solids).into_iter().map(|round| round.1).collect();
        let way_back = rounds.pop_if(|round| round.len() == 3).unwrap_or_default();
        let [way, shoulder] = [(); 2].map(|()| rounds.pop().map(|round| round[0]));
        self.probes = Probes { shoulder, way, way_back };
        self.projection()
    }

    pub fn projection(&self) -> Projection {
        self.scene.engine.projection(self.scene.view).unwrap()
    }

    /// The metres from a point to the nearest solid.
    pub fn room_at(&self, point: impl Into<Vec3> + Copy) -> f32 {
        self.solids.iter().map(|solid| solid.distance(point.into())).fold(f32::INFINITY, f32::min)
    }

    pub fn is_blocked(&self, probe: &Probe) -> bool {
        self.solids.iter().any(|solid| solid.cast(probe) < probe.length)
    }

    pub fn describe(&self) -> String {
        format!("at {:.4} s, {}", self.time, self.scene.describe())
    }
}

fn camera(rng: &mut Rng, common: Common, confiner: Confiner, (offset, role): (Vec3, Option<&str>)) -> Camera {
    let mut camera = cameras::any_rig(rng);
    // A confiner outranks a slide's hard limit, since it cannot turn.
    if common.subject && !common.places && rng.u8(..6) == 0 {
        return cameras::slide(rng, offset, role).lens(cameras::lens(rng));
    } else if common.subject {
        (camera.body, camera.aim) = (cameras::body(rng), cameras::keeping_aim(rng, offset, role));
    }
    camera.confiner = match rng.u8(..6) {
        kind if kind == 0 || common.confiner => Some(confiner),
        1 => Some(cameras::confiner(rng)),
        _ => None,
    };
    camera.framing = (rng.u8(..5) == 0).then(|| cameras::framing(rng));
    // A zoom of the viewer's own must not be a jump.
    if matches!(&camera.body, Body::Follow(follow) if follow.halflife == 0.0) {
        camera.lens.orthographic_height = None;
    }
    if camera.lens.orthographic_height.is_some() || matches!(camera.body, Body::Slide(_)) {
        camera.framing = camera.framing.map(|framing| framing.halflife(framing.halflife + 0.03));
    }
    if let Body::Slide(_) = camera.body {
        camera.framing = camera.framing.map(|framing| framing.mode(FramingMode::Distance));
        camera.confiner = camera.confiner.map(|confiner| confiner.picture(!common.confiner));
    }
    if common.places {
        let mut aim = cameras::composer(rng).dead_zone([0.0; 2]).halflife(0.0).look_ahead(0.0).offset(offset);
        aim.target = role.map(Into::into);
        // An orthographic composer puts its subject only near its place.
        camera.lens.orthographic_height = None;
        return camera.aim(aim);
    }
    camera.lens.dutch_deg = if rng.u8(..4) == 0 { between(rng, -60.0, 60.0) } else { 0.0 };
    camera.collision = (common.collision || rng.bool()).then(|| cameras::collision(rng));
    camera.lens.orthographic_height = camera.lens.orthographic_height.filter(|_| camera.collision.is_none());
    camera.noise((rng.u8(..5) == 0).then(|| Noise::new().position(0.2).rotation_deg(2.0)))
}
