//! Random cameras and blends.

use crate::support::*;

pub fn halflife(rng: &mut Rng) -> f32 {
    if rng.u8(..4) == 0 { 0.0 } else { between(rng, 0.03, 0.6) }
}

/// A point above the ground, and now and then straight above the middle.
fn stand(rng: &mut Rng) -> Vec3 {
    let radius = if rng.u8(..5) == 0 { pick(rng, &[0.0, 0.01, 0.3]) } else { between(rng, 2.0, 12.0) };
    polar(between(rng, 0.0, 360.0), radius, between(rng, 2.0, 10.0))
}

/// An orbit that is never rigid, so that no flick or zoom of the viewer's own is a jump.
pub fn steered(rng: &mut Rng) -> DynamicOrbit {
    let body = DynamicOrbit::new().yaw_deg(between(rng, -180.0, 180.0)).pitch_deg(between(rng, -10.0, 90.0));
    let body = body.halflife(between(rng, 0.03, 0.5)).orbit_halflife(between(rng, 0.03, 0.3)).resume(rng.bool());
    if rng.bool() { body.shape(OrbitShape::sphere(between(rng, 2.0, 9.0))) } else { body }
}

/// Likewise never rigid.
pub fn third_person(rng: &mut Rng) -> ThirdPerson {
    let body = ThirdPerson::new().shoulder(scatter(rng, 0.7) + 0.7 * Vec3::Z).distance(between(rng, 1.5, 8.0));
    let body = body.heading_deg(between(rng, -180.0, 180.0)).pitch_deg(between(rng, -90.0, 10.0)).resume(rng.bool());
    let mut body = body.halflife(between(rng, 0.03, 0.5)).turn_halflife(between(rng, 0.03, 0.3));
    body.recenter_after = (rng.u8(..3) == 0).then(|| between(rng, 0.0, 1.0));
    body.lock_on = (rng.u8(..3) == 0).then(|| "foe".into());
    body.pitch_range_deg([-89.0, 30.0])
}

/// It keeps its subject, which is at this offset from the target in this role.
pub fn slide(rng: &mut Rng, offset: Vec3, role: Option<&str>) -> Camera {
    let Composer { place, dead_zone, hard_limit, look_ahead, .. } = composer(rng);
    let body = Slide::new().place(place).dead_zone(dead_zone).hard_limit(hard_limit).look_ahead(look_ahead);
    let mut body = body.distance(between(rng, 4.0, 15.0)).halflife(between(rng, 0.03, 0.5)).offset(offset);
    body.target = role.map(Into::into);
    Camera::new(body).aim(fixed_aim(rng))
}

fn fixed_aim(rng: &mut Rng) -> FixedAim {
    let (heading, pitch) = (between(rng, 0.0, 360.0), between(rng, -90.0, 0.0));
    FixedAim::new().heading_deg(pick(rng, &[0.0, heading])).pitch_deg(pick(rng, &[0.0, -90.0, pitch]))
}

/// Any body with any aim that it can have, and a lens.
pub fn any_rig(rng: &mut Rng) -> Camera {
    let camera = match rng.u8(..8) {
        0 => over_shoulder(third_person(rng)),
        1 => slide(rng, Vec3::Z, None),
        _ => Camera::new(body(rng)).aim(any_aim(rng)),
    };
    camera.lens(lens(rng)).wake(pick(rng, &[Wake::Still, Wake::Still, Wake::Moving]))
}

pub fn body(rng: &mut Rng) -> Body {
    let follow = Follow::new().offset(stand(rng)).relative(rng.bool()).halflife(halflife(rng));
    match rng.u8(..11) {
        0 => follow.into(),
        1 => {
            let mut chase = follow
                .sideways_halflife(halflife(rng))
                .axes(pick(rng, &[FollowAxes::Heading, FollowAxes::Target, FollowAxes::World]));
            chase.turn_halflife = Some(halflife(rng)).filter(|_| chase.relative && rng.bool());
            chase.max_lag = Some(between(rng, 0.0, 3.0)).filter(|_| rng.bool());
            chase.level = chase.relative && rng.bool();
            chase.into()
        }
        2 => follow.depth_halflife(halflife(rng)).lock_z(between(rng, 2.0, 9.0)).into(),
        3 => {
            let (yaw, pitch) = (between(rng, 0.0, 360.0), between(rng, -10.0, 110.0));
            orbit(yaw, pitch, between(rng, 2.0, 20.0)).halflife(between(rng, 0.03, 0.5)).into()
        }
        4 | 5 => steered(rng).into(),
        8 => third_person(rng).into(),
        9 => steered(rng).recenter_after(between(rng, 0.0, 1.0)).into(),
        6 => LeadingFollow::new().offset([0.0, 0.0, between(rng, 0.5, 4.0)]).halflife(between(rng, 0.05, 0.5)).into(),
        7 => {
            let track = Track::new().points([(); 4].map(|()| stand(rng).to_array())).closed(rng.bool());
            let track = track.halflife(between(rng, 0.1, 0.6)).start(rng.f32());
            match rng.u8(..3) {
                0 => track.speed(between(rng, 1.0, 6.0)),
                1 => track.keys([0.0, 2.0, 4.0].map(|at| TrackKey::new(at, rng.f32()))),
                _ => track,
            }
            .into()
        }
        _ if rng.u8(..4) == 0 => External::new().into(),
        _ => Fixed::new().position(stand(rng)).into(),
    }
}

pub fn composer(rng: &mut Rng) -> Composer {
    let limit = [(); 2].map(|()| between(rng, 0.2, 0.95));
    let aim = Composer::new().hard_limit(limit).place(limit.map(|limit| between(rng, -limit, limit)));
    let aim = aim.dead_zone([(); 2].map(|()| pick(rng, &[0.0, 0.1, 0.4]))).halflife(halflife(rng));
    if rng.u8(..3) == 0 { aim.look_ahead(between(rng, 0.1, 1.0)) } else { aim }
}

/// An aim that promises to keep its subject, which is at this offset from the target in this role.
pub fn keeping_aim(rng: &mut Rng, offset: Vec3, role: Option<&str>) -> Aim {
    let (mut look_at, mut composer) =
        (LookAt::new().halflife(halflife(rng)).offset(offset), composer(rng).offset(offset));
    (look_at.target, composer.target) = (role.map(Into::into), role.map(Into::into));
    if rng.bool() { look_at.into() } else { composer.into() }
}

pub fn any_aim(rng: &mut Rng) -> Aim {
    let clamped = ClampedLook::new().heading_deg(between(rng, 0.0, 360.0)).halflife(halflife(rng));
    match rng.u8(..10) {
        0 => clamped.yaw_limit_deg(pick(rng, &[40.0, 120.0, 180.0])).pitch_limit_deg(pick(rng, &[30.0, 90.0])).into(),
        1 => Match::new().halflife(halflife(rng)).into(),
        2 if rng.bool() => ExternalAim::new().into(),
        4 => fixed_aim(rng).into(),
        kind => {
            let offset = scatter(rng, 0.5) + 0.5 * Vec3::Z;
            keeping_aim(rng, offset, (kind == 3).then_some("foe"))
        }
    }
}

pub fn lens(rng: &mut Rng) -> Lens {
    let lens = Lens::new().near(between(rng, 0.05, 0.2)).far(between(rng, 200.0, 2000.0));
    let lens = lens.fov_deg(between(rng, 15.0, 100.0));
    if rng.u8(..6) == 0 { lens.orthographic_height(between(rng, 3.0, 12.0)) } else { lens }
}

pub fn confiner(rng: &mut Rng) -> Confiner {
    let (low, high) = (scatter(rng, 8.0).abs() + 3.0, scatter(rng, 8.0).abs() + 3.0);
    let floor = between(rng, -1.0, 3.0);
    Confiner::new().min((-low).with_z(floor)).max(high.with_z(floor + high.z)).softness(pick(rng, &[0.0, 1.0]))
}

pub fn framing(rng: &mut Rng) -> Framing {
    Framing::new()
        .mode(pick(rng, &[FramingMode::Distance, FramingMode::Fov, FramingMode::Both]))
        .halflife(halflife(rng))
}

pub fn collision(rng: &mut Rng) -> Collision {
    let collision = Collision::new().margin(between(rng, 0.0, 0.2)).hold(pick(rng, &[0.0, 0.2]));
    collision.halflife(between(rng, 0.03, 0.3)).height(between(rng, 0.0, 1.0)).ignore_for(pick(rng, &[0.0, 0.0, 0.2]))
}

pub fn blend(rng: &mut Rng) -> Blend {
    let easing = if rng.bool() { Easing::Smoothstep } else { pick(rng, Easing::ALL) };
    let mut blend = Blend::new().duration(between(rng, 0.2, 1.5)).easing(easing);
    blend.curve = (rng.u8(..6) == 0)
        .then(|| [(0.1, 0.9), (-0.3, 1.0), (0.1, 0.9), (0.0, 1.3)].map(|(low, high)| between(rng, low, high)));
    blend.lens = pick(rng, &[BlendLens::Fov, BlendLens::Fov, BlendLens::Size]);
    blend.shape(pick(rng, &SHAPES)).pivot(pick(rng, &PIVOTS)).inherit_state(rng.bool())
}
