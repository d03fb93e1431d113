//! Who sees what, against a plain model in 64 bits.

mod boxes;
mod counts;
mod matrices;
mod model;
mod orthographic;
mod refusals;
mod sets;

use crate::support::*;

/// Targets of all sizes, some removed, and views of all lenses, some removed and some in mid-blend.
struct Crowd {
    engine: Engine,
    views: Vec<ViewId>,
    targets: Vec<TargetId>,
}

fn any_rotation(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(scatter(rng, 3.0))
}

impl Crowd {
    fn new(rng: &mut Rng, views: usize, targets: usize) -> Self {
        let orthographic = pick(rng, &[0, 0, 2, 4]);
        Self::with_orthographic(rng, views, targets, orthographic)
    }

    fn mixed(rng: &mut Rng, views: usize, targets: usize) -> Self {
        Self::with_orthographic(rng, views, targets, 2)
    }

    /// So many of its four cameras are orthographic.
    fn with_orthographic(rng: &mut Rng, views: usize, targets: usize, orthographic: usize) -> Self {
        let (mut engine, reach, height) = (Engine::new(), pick(rng, &[4.0, 30.0]), pick(rng, &[0.0, 1.0]));
        let mut target = |rng: &mut Rng| {
            let position = scatter(rng, reach) * vec3(1.0, 1.0, height);
            let target = engine.add_target(position).unwrap();
            engine.set_target(target, position, any_rotation(rng)).unwrap();
            let size = TargetBox::new(scatter(rng, 2.0).abs());
            engine.set_target_box(target, pick(rng, &[None, Some(size), Some(size.centre(Vec3::X))])).unwrap();
            target
        };
        let mut targets: Vec<_> = (0..targets).map(|_| target(rng)).collect();
        let cameras = [0, 1, 2, 3].map(|place| {
            let mut lens = Lens::new()
                .fov_deg(between(rng, 10.0, 150.0))
                .near(pick(rng, &[0.1, 2.0]))
                .far(pick(rng, &[20.0, 1e3]));
            lens.orthographic_height = (place < orthographic).then(|| between(rng, 2.0, 30.0));
            let (yaw, pitch) = (between(rng, 0.0, 360.0), between(rng, -20.0, 90.0));
            let body = orbit(pick(rng, &[yaw, -90.0]), pick(rng, &[pitch, 0.0]), between(rng, 2.0, 25.0));
            engine.add_camera(Camera::new(body).lens(lens.dutch_deg(pick(rng, &[0.0, 25.0])))).unwrap()
        });
        let mut views: Vec<_> = (0..views).map(|_| engine.add_view(pick(rng, &targets), &cameras).unwrap()).collect();
        for _ in 0..3 {
            for &view in &views {
                match rng.u8(..8) {
                    0 => engine.set_aspect(view, between(rng, 0.5, 3.0)).unwrap(),
                    1 | 2 => engine.activate(view, pick(rng, &cameras)).unwrap(),
                    3 => engine.set_zoom(view, between(rng, 0.5, 2.0)).unwrap(),
                    _ => {}
                }
            }
            engine.step(0.6).unwrap();
        }
        for _ in 0..views.len() / 8 {
            engine.remove_view(views.swap_remove(rng.usize(..views.len()))).unwrap();
        }
        for _ in 0..targets.len() / 8 {
            engine.remove_target(targets.swap_remove(rng.usize(..targets.len()))).unwrap();
        }
        views.push(engine.add_view(None, &cameras).unwrap());
        targets.sort();
        Self { engine, views, targets }
    }

    /// Asks on every instruction set and without shortcuts, and returns the answer that they all give.
    fn agreed<T: PartialEq>(&mut self, ask: impl Fn(&Engine) -> T) -> T {
        self.engine.set_shortcuts(false);
        let plain = ask(&self.engine);
        self.engine.set_shortcuts(true);
        for simd in Simd::available() {
            self.engine.set_simd(simd).unwrap();
            assert!(ask(&self.engine) == plain, "{simd} disagrees");
        }
        plain
    }
}

/// `PROPTEST_CASES` lengthens it.
fn for_each_seed(usual: u64, check: impl Fn(&mut Rng)) {
    for seed in 0..std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap()) {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

fn audience(engine: &Engine, margin_deg: f32) -> Vec<Audience> {
    let mut audience = vec![Audience { following: 7, seeing: 7 }; engine.target_slots()];
    engine.sight().margin_deg(margin_deg).audience(&mut audience).unwrap();
    audience
}

fn coverage(engine: &Engine, grid: &Grid, margin_deg: f32) -> Vec<u32> {
    let mut seeing = vec![7; grid.cells().unwrap()];
    engine.sight().margin_deg(margin_deg).coverage(grid, &mut seeing).unwrap();
    seeing
}

/// At the origin, facing +Y through a square picture of 90°.
fn square_view() -> Scene {
    square_view_through(Lens::new().fov_deg(90.0))
}

fn square_view_through(lens: Lens) -> Scene {
    let camera = Camera::new(Fixed::new()).aim(ExternalAim::new()).lens(lens.near(1.0).far(100.0));
    let mut scene = Scene::unstarted([camera]);
    scene.engine.set_aspect(scene.view, 1.0).unwrap();
    scene.step(TICK);
    scene
}

#[test]
fn any_number_of_threads_gives_the_same_answers() {
    let [engine, few, sparse] = [[9000, 12], [400, 250], [150, 12]]
        .map(|[views, targets]| Crowd::mixed(&mut Rng::with_seed(1), views, targets).engine);
    let ask = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (mut sets, mut boxes) = (VisibleSets::new().nearest(5), Boxes::new());
            let mut matrices = vec![[[0.0; 4]; 4]; engine.poses().len()];
            few.sight().visible_sets(&mut sets).unwrap();
            sparse.sight().boxes(&[], &mut boxes).unwrap();
            engine.sight().world_to_camera(Convention::Ros, &mut matrices).unwrap();
            let counts = (
                audience(&engine, 0.0),
                audience(&few, 0.0),
                coverage(&engine, &Grid::new([-9.0; 2], 2.0, [9, 9]), 0.0),
            );
            (counts, matrices, format!("{:?}", (sets.all(), boxes.all())))
        })
    };
    assert!(ask(1) == ask(3));
}
