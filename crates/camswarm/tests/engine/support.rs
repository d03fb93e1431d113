//! A small scene to test in, and measures of poses.

pub use camswarm::*;
pub use fastrand::Rng;
pub use glam::{Quat, Vec3, vec3};

pub const TICK: f64 = 1.0 / 60.0;
pub const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// One view that follows one target through some cameras.
pub struct Scene {
    pub engine: Engine,
    pub hero: TargetId,
    pub view: ViewId,
    pub cameras: Vec<CameraId>,
    /// Steps move the hero by this, in metres a second.
    pub velocity: Vec3,
}

impl Scene {
    /// Before its first step.
    pub fn unstarted(cameras: impl IntoIterator<Item = Camera>) -> Self {
        Self::in_engine(Engine::new(), cameras)
    }

    /// In an engine that is empty but for its plug-ins, before its first step.
    pub fn in_engine(mut engine: Engine, cameras: impl IntoIterator<Item = Camera>) -> Self {
        let hero = engine.add_target(Vec3::ZERO).unwrap();
        let cameras: Vec<_> = cameras.into_iter().map(|camera| engine.add_camera(camera).unwrap()).collect();
        let view = engine.add_view(hero, &cameras).unwrap();
        Self { engine, hero, view, cameras, velocity: Vec3::ZERO }
    }

    /// On its first camera.
    pub fn new(cameras: impl IntoIterator<Item = Camera>) -> Self {
        let mut scene = Self::unstarted(cameras);
        scene.step(0.0);
        scene
    }

    pub fn of(body: impl Into<Body>) -> Self {
        Self::new([Camera::new(body)])
    }

    pub fn blending(mut self, blend: Blend) -> Self {
        self.engine.set_default_blend(blend).unwrap();
        self
    }

    pub fn step(&mut self, dt: f64) -> Pose {
        if self.velocity != Vec3::ZERO {
            self.put(self.hero_position() + self.velocity * dt as f32);
        }
        self.engine.step(dt).unwrap();
        self.engine.validate().unwrap();
        self.pose()
    }

    /// The pose before, and after each of the steps.
    pub fn film(&mut self, steps: usize, dt: f64) -> Vec<Pose> {
        [self.pose()].into_iter().chain((0..steps).map(|_| self.step(dt))).collect()
    }

    pub fn run(&mut self, steps: usize, dt: f64) -> Pose {
        self.film(steps, dt)[steps]
    }

    pub fn settle(&mut self) -> Pose {
        self.run(3, 100.0)
    }

    pub fn pose(&self) -> Pose {
        self.engine.pose(self.view).unwrap()
    }

    pub fn status(&self) -> ViewStatus {
        self.engine.status(self.view).unwrap()
    }

    pub fn projection(&self) -> Projection {
        self.engine.projection(self.view).unwrap()
    }

    /// Where the hero is in the picture, as x and y.
    pub fn place_of_hero(&self) -> Vec3 {
        let [right, up] = self.projection().screen_position(self.hero_position()).unwrap_or([f32::MAX; 2]);
        vec3(right, up, 0.0)
    }

    pub fn live(&self) -> Option<usize> {
        self.cameras.iter().position(|&camera| Some(camera) == self.status().live)
    }

    pub fn hero_position(&self) -> Vec3 {
        self.engine.target(self.hero).unwrap().position.into()
    }

    pub fn put(&mut self, position: impl Into<[f32; 3]>) {
        self.engine.set_target_position(self.hero, position).unwrap();
    }

    pub fn turn_to(&mut self, heading_deg: f32) {
        self.engine.set_target(self.hero, self.hero_position(), heading_rotation(heading_deg)).unwrap();
    }

    pub fn activate(&mut self, camera: usize) {
        self.engine.activate(self.view, self.cameras[camera]).unwrap();
    }

    pub fn disable(&mut self, camera: usize) {
        self.engine.disable(self.view, self.cameras[camera]).unwrap();
    }

    pub fn orbit(&mut self, yaw_deg: f32, pitch_deg: f32) {
        self.engine.orbit(self.view, yaw_deg, pitch_deg).unwrap();
    }

    pub fn entry(&mut self, from: usize, to: usize, blend: Blend) {
        self.engine.set_blend(self.cameras[from], self.cameras[to], blend).unwrap();
    }

    /// A new target that everyone has in this role.
    pub fn cast(&mut self, role: &str, position: impl Into<[f32; 3]>) -> TargetId {
        let target = self.engine.add_target(position).unwrap();
        self.engine.bind_shared_role(role, target).unwrap();
        target
    }

    pub fn publish(&self, camera: usize) -> Option<Snapshot> {
        self.engine.publish(self.view, self.cameras[camera]).unwrap()
    }

    #[track_caller]
    pub fn handoff(&self) -> Handoff {
        match self.engine.events() {
            [Event::Handoff(handoff), ..] => *handoff,
            events => panic!("no handoff in {events:?}"),
        }
    }

    /// What the view is doing, for a failure's message.
    pub fn describe(&self) -> String {
        let ViewStatus { live, blending_from, blend_progress, .. } = self.status();
        let kind = |camera: Option<CameraId>| {
            let camera = self.engine.camera(camera?).ok()?;
            let lens = camera.lens.orthographic_height.map_or("", |_| " orthographic");
            Some(format!("{} {}{lens}", camera.body.type_name(), camera.aim.type_name()))
        };
        format!("{blend_progress:.3} of the way from {:?} to {:?}", kind(blending_from), kind(live))
    }

    pub fn was_cut(&self) -> bool {
        self.engine.events().iter().any(|event| matches!(event, Event::Cut { .. }))
    }
}

/// A camera that is always at this offset from its target, and looks right at it.
pub fn rigid(x: f32, y: f32, z: f32) -> Camera {
    Camera::new(Follow::new().offset([x, y, z]).halflife(0.0)).aim(LookAt::new().halflife(0.0))
}

pub fn three_rigid() -> [Camera; 3] {
    [rigid(0.0, -10.0, 0.0), rigid(10.0, -10.0, 0.0), rigid(0.0, -10.0, 8.0)]
}

pub fn orbit(yaw_deg: f32, pitch_deg: f32, radius: f32) -> Orbit {
    Orbit::new().yaw_deg(yaw_deg).pitch_deg(pitch_deg).radius(radius)
}

/// A dynamic orbit at yaw 0 and pitch 0, and so at 5 m along +X.
pub fn free_orbit() -> DynamicOrbit {
    DynamicOrbit::new().yaw_deg(0.0).pitch_deg(0.0)
}

/// Half a metre to the right of the target and 4 m behind it, at a height of 1.5 m.
pub fn over_shoulder(body: ThirdPerson) -> Camera {
    Camera::new(body).aim(Steered::new())
}

/// It faces +Y, so the world's x runs to the right of its picture.
pub fn side_on(body: Slide) -> Camera {
    Camera::new(body).aim(FixedAim::new())
}

/// 40 m along +X, passing 8 m behind the origin.
pub fn rail() -> Track {
    Track::new().points([[-20.0, -8.0, 2.0], [20.0, -8.0, 2.0]]).curve(Curve::Straight)
}

pub fn linear(duration: f32) -> Blend {
    Blend::new().duration(duration).easing(Easing::Linear)
}

pub fn every_body() -> [Body; 7] {
    [
        Follow::new().offset([0.0, -5.0, 2.0]).into(),
        orbit(-70.0, 20.0, 6.0).into(),
        DynamicOrbit::new().into(),
        LeadingFollow::new().into(),
        rail().start(0.5).into(),
        Fixed::new().position([0.0, -6.0, 2.0]).into(),
        External::new().into(),
    ]
}

pub const SHAPES: [BlendShape; 3] = [BlendShape::Linear, BlendShape::Cylindrical, BlendShape::Spherical];
pub const PIVOTS: [BlendPivot; 3] = [BlendPivot::Shared, BlendPivot::Source, BlendPivot::Destination];

pub fn polar(yaw_deg: f32, radius: f32, height: f32) -> Vec3 {
    let (sin, cos) = yaw_deg.to_radians().sin_cos();
    vec3(radius * cos, radius * sin, height)
}

pub fn spherical(yaw_deg: f32, pitch_deg: f32, radius: f32) -> Vec3 {
    let (sin, cos) = pitch_deg.to_radians().sin_cos();
    polar(yaw_deg, radius * cos, radius * sin)
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn scatter(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| between(rng, -reach, reach)))
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub trait Measures {
    fn at(&self) -> Vec3;
    fn quat(&self) -> Quat;

    fn heading_deg(&self) -> f32 {
        let right = self.quat() * Vec3::X;
        right.y.atan2(right.x).to_degrees()
    }

    fn aim_error_deg(&self, point: impl Into<Vec3>) -> f32 {
        let (forward, sight) = (self.quat() * Vec3::Y, point.into() - self.at());
        forward.cross(sight).length().atan2(forward.dot(sight)).to_degrees()
    }

    /// The sine of the horizon's tilt.
    fn tilt(&self) -> f32 {
        (self.quat() * Vec3::X).z.abs()
    }
}

impl Measures for Pose {
    fn at(&self) -> Vec3 {
        self.position.into()
    }

    fn quat(&self) -> Quat {
        Quat::from_array(self.rotation)
    }
}

pub fn turn_deg(from: Quat, to: Quat) -> f32 {
    let turn = from.conjugate() * to;
    2.0 * turn.xyz().length().atan2(turn.w.abs()).to_degrees()
}

pub fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().inspect(|value| assert!(value.is_finite())).reduce(f32::max).expect("something to measure")
}

pub fn moves(film: &[Pose]) -> impl Iterator<Item = f32> {
    film.windows(2).map(|pair| pair[0].at().distance(pair[1].at()))
}

pub fn turns_deg(film: &[Pose]) -> impl Iterator<Item = f32> {
    film.windows(2).map(|pair| turn_deg(pair[0].quat(), pair[1].quat()))
}

/// Each change of velocity from one step to the next, in metres a second.
pub fn kicks(film: &[Pose], dt: f64) -> impl Iterator<Item = f32> {
    film.windows(3).map(move |poses| (poses[2].at() - 2.0 * poses[1].at() + poses[0].at()).length() / dt as f32)
}

pub fn bits(poses: &[Pose]) -> &[u32] {
    bytemuck::cast_slice(poses)
}

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(pose: Pose, expected: impl Into<Vec3>) {
    assert_near(pose.position, expected, 1e-3);
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_below(actual: f32, limit: f32) {
    assert!(actual <= limit, "{actual} is above {limit}");
}

/// The key that an [`Error::Invalid`] names.
#[track_caller]
pub fn invalid_key<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::Invalid(problem)) => problem.key,
        other => panic!("{other:?} is not an invalid value"),
    }
}
