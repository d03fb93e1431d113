//! The first four promises, which are about each pose that is shown.

use super::script::{Common, Probes, Script, TICKS};
use super::{for_each_seed, require};
use crate::support::*;

/// Runs a seed's script, with a check after each tick.
fn play<State: Default>(common: Common, check: impl Fn(&Script, &mut State) -> Result<(), String>) {
    for_each_seed(|seed| {
        let (mut script, mut state) = (Script::new(seed, common), State::default());
        (0..TICKS).try_for_each(|_| {
            check(&script, &mut state).map_err(|fault| format!("{fault} {}", script.describe()))?;
            script.act();
            script.step(TICK);
            Ok(())
        })
    });
}

#[test]
fn the_near_plane_is_clear() {
    play(Common { collision: true, ..Common::default() }, |script, (): &mut ()| {
        let Projection { pose, aspect, near, .. } = script.projection();
        let half_height = (pose.fov_deg / 2.0).to_radians().tan();
        let (corner, probe) =
            (near * vec3(half_height * aspect, 1.0, half_height).length(), script.probes.way.unwrap());
        // A subject that has no room itself leaves none for the camera.
        let is_excused =
            script.probes.shoulder.iter().chain([&probe]).any(|probe| script.room_at(probe.origin) < probe.radius);
        require(is_excused || script.room_at(pose.position) > corner - 1e-3, || format!("in a wall: {pose:?}"))
    });
}

#[test]
fn a_view_stays_in_the_confiner_that_its_cameras_share() {
    play(Common { confiner: true, ..Common::default() }, |script, walled_until: &mut f64| {
        // Walls come first: where one is between the subject and the confiner, and until the view has eased back.
        if matches!(&script.probes.way_back[..], [first, _, last] if script.is_blocked(first) && script.is_blocked(last))
        {
            *walled_until = script.time + 2.5;
        }
        let (position, Confiner { min, max, .. }) = (script.scene.pose().at(), script.confiner);
        let outside = position.distance(position.clamp(min.into(), max.into()));
        require(outside < 1e-3 || script.time < *walled_until, || format!("{outside} m out of bounds"))
    });
}

/// The changes of position, rotation, lens, planes and height, each over the least that is a jump.
fn changes(from: &Projection, to: &Projection) -> [f32; 6] {
    [
        from.pose.at().distance(to.pose.at()) / 0.01,
        turn_deg(from.pose.quat(), to.pose.quat()) / 0.3,
        (from.pose.fov_deg - to.pose.fov_deg).abs() / 0.1,
        (from.near - to.near).abs() / 1e-3,
        (from.far - to.far).abs() / 10.0,
        from.orthographic_height.zip(to.orthographic_height).map_or(0.0, |(from, to)| (from - to).abs() / 0.02),
    ]
}

/// Whether walls account for a jump: they pull a view in at once, and they outrank its confiner, which outranks
/// smoothness. `probes` are those of the steps that led to each pose.
fn is_for_a_wall(script: &Script, [from, to]: [Vec3; 2], probes: [&Probes; 2]) -> bool {
    // A pull that is fading in or out leaves the view beside its probe.
    let is_nearer = |probe: &Probe| {
        to.distance(probe.origin.into()) < from.distance(probe.origin.into()) - 1e-4
            || (from - to).dot(probe.direction.into()) > 0.99 * from.distance(to) + 1e-4
    };
    let is_pull_in = probes[1].way.as_ref().is_some_and(|probe| script.is_blocked(probe) && is_nearer(probe));
    let blocks_way_back = probes.iter().any(|probes| probes.way_back.iter().any(|probe| script.is_blocked(probe)));
    let pulls_out_of_bounds =
        !probes[1].way_back.is_empty() && probes[1].way.iter().any(|probe| script.is_blocked(probe));
    let tucks_shoulder = probes[1].shoulder.iter().any(|probe| script.is_blocked(probe));
    is_pull_in || (blocks_way_back || pulls_out_of_bounds || tucks_shoulder) && from.distance(to) > 1e-4
}

/// Takes a step in ever smaller parts, going on with the half that changes more. A jump keeps its size.
fn find_jump(script: &mut Script, part: usize, mut earlier: Probes) -> Result<(), String> {
    const HALVINGS: usize = 20;
    let (mut start, mut sizes, mut dt) = (Checkpoint::new(), Vec::new(), TICK);
    loop {
        let (time, before) = (script.time, script.projection());
        script.scene.engine.checkpoint(&mut start);
        dt /= 2.0;
        let (middle, middle_probes) = (script.step(dt), script.probes.clone());
        let after = script.step(dt);
        let (first, second) = (changes(&before, &middle)[part], changes(&middle, &after)[part]);
        sizes.push(first.max(second));
        if first.max(second) < 1.0 {
            return Ok(());
        }
        if sizes.len() == HALVINGS {
            let (from, to, probes) = if first > second {
                (before, middle, [&earlier, &middle_probes])
            } else {
                (middle, after, [&middle_probes, &script.probes])
            };
            // The circular easings start and end infinitely fast, and shrink only by the root of the step.
            let shrinks = first.max(second) < 0.4 * sizes[HALVINGS - 7];
            let is_excused = part < 3 && is_for_a_wall(script, [from.pose.at(), to.pose.at()], probes);
            return require(shrinks || is_excused, || {
                format!("a jump of {:?} {}", changes(&from, &to), script.describe())
            });
        }
        script.scene.engine.restore(&start);
        script.time = time;
        if second > first {
            script.step(dt);
            earlier = middle_probes;
        }
    }
}

#[test]
fn nothing_jumps_but_a_cut_or_a_pull_in() {
    for_each_seed(|seed| {
        let (mut script, mut start, mut usual) = (Script::new(seed, Common::default()), Checkpoint::new(), [0.0; 6]);
        for _ in 0..TICKS {
            script.act();
            let (time, before, probes) = (script.time, script.projection(), script.probes.clone());
            script.scene.engine.checkpoint(&mut start);
            let changed = changes(&before, &script.step(TICK));
            let is_cut = script.scene.was_cut();
            // A jump stands out from the step before it.
            for part in (0..6).filter(|&part| !is_cut && changed[part] > 1.15 * usual[part] + 1.0) {
                script.scene.engine.restore(&start);
                script.time = time;
                find_jump(&mut script, part, probes.clone())?;
                script.scene.engine.restore(&start);
                script.time = time;
                script.step(TICK);
            }
            usual = if is_cut { [0.0; 6] } else { changed };
        }
        Ok(())
    });
}

/// What the checks of the subject remember.
#[derive(Default)]
struct Watch {
    /// The cameras that have had a part in the picture since a blend last ended.
    mixed: Vec<CameraId>,
    last_rotation: Quat,
    close_until: f64,
    /// Whether one of those cameras has itself passed close by the subject, and so may not have shown it.
    an_end_was_close: bool,
}

impl Watch {
    /// The subject's place in the picture; `None` while keeping it would take a jump, since it has passed close by and
    /// the view is turning as fast as it may.
    fn place(&mut self, script: &Script) -> Option<[f32; 2]> {
        let (Scene { engine, view, hero, .. }, status) = (&script.scene, script.scene.status());
        if status.blend_progress == 1.0 {
            self.mixed.clear();
            self.an_end_was_close = false;
        }
        self.mixed.extend(status.live);
        let mut projection = script.projection();
        projection.pose = engine.unshaken_pose(*view).unwrap();
        let offset = Quat::from_array(engine.horizon(*view).unwrap()) * script.subject.1;
        let point = Vec3::from(engine.target(script.subject.0.unwrap_or(*hero)).unwrap().position) + offset;
        let distance = projection.pose.at().distance(point);
        let ends = engine.blend_ends(*view).unwrap().map(|ends| ends.map(|end| end.at().distance(point)));
        // A damped look point, or the path between two ticks, can be this much closer than the subject is seen to be.
        const SLACK: f32 = 0.25;
        self.an_end_was_close |= ends.is_some_and(|[from, to]| from.min(to) < 0.5 + SLACK);
        if distance < ends.map_or(0.5, |[from, to]| (from.max(to) / 10.0).max(1.0)) + SLACK {
            self.close_until = script.time + 0.5;
        }
        let rate = turn_deg(std::mem::replace(&mut self.last_rotation, projection.pose.quat()), projection.pose.quat());
        let is_excused =
            script.time < self.close_until && rate > 400.0 * TICK as f32 || distance < 0.25 || self.an_end_was_close;
        (!is_excused).then(|| projection.screen_position(point.to_array()).unwrap_or([f32::INFINITY; 2]))
    }

    fn cameras<'a>(&'a self, script: &'a Script) -> impl Iterator<Item = &'a Camera> {
        self.mixed.iter().map(|&camera| script.scene.engine.camera(camera).unwrap())
    }
}

#[test]
fn the_subject_stays_in_the_picture_and_within_hard_limits() {
    play(Common { subject: true, ..Common::default() }, |script, watch: &mut Watch| {
        let Some(place) = watch.place(script) else { return Ok(()) };
        let limit = |camera: &Camera, axis: usize| match (&camera.body, &camera.aim) {
            (Body::Slide(Slide { hard_limit, .. }), _) | (_, Aim::Composer(Composer { hard_limit, .. })) => {
                hard_limit[axis]
            }
            _ => 1.0,
        };
        // After an interruption, an orthographic height and the field of view that stands for it differ a little.
        let slack = script.projection().orthographic_height.map_or(2e-3, |_| 2e-2);
        let is_within =
            |axis: usize| place[axis].abs() < largest(watch.cameras(script).map(|camera| limit(camera, axis))) + slack;
        require(is_within(0) && is_within(1), || format!("the subject is at {place:?}"))
    });
}

#[test]
fn a_blend_shows_its_subject_between_the_places_of_its_ends() {
    play(Common { subject: true, places: true, ..Common::default() }, |script, watch: &mut Watch| {
        let Some(place) = watch.place(script) else { return Ok(()) };
        let is_between = |axis: usize| {
            let places = || {
                watch.cameras(script).filter_map(|camera| {
                    if let Aim::Composer(aim) = &camera.aim { Some(aim.place[axis]) } else { None }
                })
            };
            places().any(|end| end < place[axis] + 2e-3) && places().any(|end| end > place[axis] - 2e-3)
        };
        require(is_between(0) && is_between(1), || format!("the subject is at {place:?}"))
    });
}
