//! The same calls give the same bits, whatever runs them and whoever else is there.

use crate::support::*;

/// Viewers who each act on their own seed, among cameras of every kind.
struct Crowd {
    engine: Engine,
    targets: Vec<TargetId>,
    cameras: Vec<CameraId>,
    viewers: Vec<(ViewId, Rng)>,
    motion: Rng,
}

impl Crowd {
    fn new() -> Self {
        let (mut engine, mut motion) = (Engine::new(), Rng::with_seed(6));
        let mut targets: Vec<_> = (0..5).map(|_| engine.add_target(scatter(&mut motion, 5.0)).unwrap()).collect();
        let group = engine.add_group(Vec3::ZERO, Group::new()).unwrap();
        targets[..3].iter().for_each(|&target| engine.set_member(group, target, Member::new()).unwrap());
        targets.push(group);
        let bend =
            Track::new().points([[-9.0, 0.0, 2.0], [0.0, -7.0, 3.0], [8.0, 1.0, 1.0], [0.0, 6.0, 2.0]]).closed(true);
        let more: [Body; 4] = [
            bend.into(),
            LeadingFollow::new().recenter_after(0.1).into(),
            Follow::new().offset(Vec3::Z).relative(true).into(),
            Follow::new().offset(Vec3::ONE).depth_halflife(0.5).lock_z(2.0).into(),
        ];
        let composer = Composer::new().place([0.3, 0.2]).look_ahead(0.2).into();
        let aims: [Aim; 5] = [Aim::default(), ClampedLook::new().into(), Aim::default(), Match::new().into(), composer];
        let mut cameras = Vec::new();
        for (index, body) in every_body().into_iter().chain(more).enumerate() {
            let mut camera = Camera::new(body).aim(aims[index % 5].clone());
            if index % 3 == 1 {
                let confiner = Confiner::new().max([4.0; 3]).softness(1.0);
                camera = camera.framing(Framing::new().mode(FramingMode::Both)).confiner(confiner);
            }
            let camera = engine.add_camera(camera).unwrap();
            let blend =
                Blend::new().duration(0.4).easing(Easing::ALL[index * 3 % Easing::ALL.len()]).shape(SHAPES[index % 3]);
            engine.set_blend(None, camera, blend.inherit_state(index != 4)).unwrap();
            cameras.push(camera);
        }
        let zone = Zone::new().radius(4.0).aim_tug(Tug::new()).position_tug(Tug::new().point(Vec3::Z));
        let zone = engine.add_zone(zone).unwrap();
        engine.set_zone_boost(zone, cameras[2], -1).unwrap();
        Self { engine, targets, cameras, viewers: Vec::new(), motion }
    }

    fn join(&mut self, key: u64) -> ViewId {
        let mut rng = Rng::with_seed(key);
        let view = self.engine.add_view(pick(&mut rng, &self.targets), &self.cameras).unwrap();
        self.engine.set_view_key(view, key).unwrap();
        self.viewers.push((view, rng));
        view
    }

    fn step(&mut self) {
        let engine = &mut self.engine;
        for &target in &self.targets[1..] {
            let position = Vec3::from(engine.target(target).unwrap().position) + scatter(&mut self.motion, 0.4);
            engine.set_target(target, position, heading_rotation(between(&mut self.motion, 0.0, 90.0))).unwrap();
        }
        for (view, rng) in &mut self.viewers {
            match rng.u8(..16) {
                0..4 => engine.activate(*view, pick(rng, &self.cameras)),
                4 => engine.follow(*view, pick(rng, &self.targets)),
                5 => engine.orbit(*view, between(rng, -90.0, 90.0), between(rng, -90.0, 90.0)),
                6 => engine.set_zoom(*view, between(rng, 0.5, 2.0)),
                _ => Ok(()),
            }
            .unwrap();
        }
        engine.step(f64::from(between(&mut self.motion, 0.01, 0.1))).unwrap();
    }

    /// Every pose and event of some steps.
    fn record(mut self, steps: usize) -> (Vec<u32>, Vec<Event>) {
        let (mut poses, mut events) = (Vec::new(), Vec::new());
        for _ in 0..steps {
            self.step();
            poses.extend(bits(self.engine.poses()));
            events.extend(self.engine.events());
        }
        self.engine.validate().unwrap();
        (poses, events)
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let record = |simd| {
        let mut crowd = Crowd::new();
        crowd.engine.set_simd(simd).unwrap();
        assert_eq!(crowd.engine.simd(), simd);
        (0..150).for_each(|key| _ = crowd.join(key));
        crowd.record(40)
    };
    let scalar = record(Simd::Scalar);
    for simd in Simd::available().filter(|&simd| simd != Simd::Scalar) {
        assert!(record(simd) == scalar, "{simd} differs from scalar");
    }
}

#[test]
fn an_instruction_set_that_the_processor_lacks_is_refused() {
    let lacking = if cfg!(target_arch = "x86_64") { Simd::Neon } else { Simd::Sse2 };
    assert_eq!(Engine::new().set_simd(lacking), Err(Error::UnsupportedSimd(lacking)));
}

#[test]
fn every_thread_count_gives_the_same_bits() {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let mut crowd = Crowd::new();
        // Enough slots to go parallel. Most have no camera, which keeps the test quick.
        for key in 0..17_000 {
            if key % 40 == 0 {
                crowd.join(key)
            } else {
                crowd.engine.add_view(None, &[]).unwrap()
            };
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| crowd.record(8))
    });
    assert!(one == two && one == five);
}

#[test]
fn a_views_poses_depend_neither_on_other_views_nor_on_its_slot() {
    let mut crowded = Crowd::new();
    let views: Vec<ViewId> = (0..100).rev().map(|key| crowded.join(key)).collect();
    let mut loners: Vec<Crowd> = (0..8).map(|_| Crowd::new()).collect();
    loners.iter_mut().zip(0..).for_each(|(crowd, key)| _ = crowd.join(key));
    for step in 0..60 {
        crowded.engine.remove_view(crowded.viewers.remove(0).0).unwrap();
        crowded.join(1000 + step);
        crowded.step();
        for (loner, &view) in loners.iter_mut().zip(views.iter().rev()) {
            loner.step();
            assert_eq!(bits(loner.engine.poses()), bits(&[crowded.engine.pose(view).unwrap()]), "step {step}");
        }
    }
}
