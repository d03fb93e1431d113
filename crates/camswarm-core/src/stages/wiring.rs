//! What a camera's settings come to: the kernels that its rows run, and what each is told of the others.

use super::aim::{Aim, AimVariant};
use super::body::Body;
use super::body::slide::Sliding;
use super::camera::Camera;
use super::correction::StageVariant;
use super::correction::confiner::{Bounds, LastWalls};
use super::correction::edges::Edges;
use super::correction::framing::{FramingMode, FramingSetup};
use super::correction::orthographic::Orthographic;
use super::correction::span::SpanSetup;
use super::effects::Amounts;
use super::effects::dutch::{Roll, rolled};
use super::effects::gentle::Gentleness;
use super::effects::guard::Promise;
use super::effects::noise::Loudness;
use crate::base::settings::Tracking;
use crate::kernel::body::BodyKernel;
use crate::kernel::layout::{Layout, Wiring};
use crate::kernel::stage::StagePoint;
use crate::kernel::tuning::{HeadingFrom, PackedParams, pack};
use crate::model::path::Path;
use crate::model::screen::ScreenPoint;
use crate::model::subject::TOP_DOWN;
use crate::simd::lanes::Both;
use crate::simd::math::{Vec3, half_sin_cos, point};

impl Camera {
    /// What its aim watches. One that gazes watches what its body does, and over a shoulder at that height.
    pub(crate) fn aim_tracking(&self) -> Tracking<'_> {
        let (mut own, body) = (self.aim.variant().tracking(), self.body.variant().tracking());
        match &self.body {
            _ if !self.aim.gazes() => {}
            Body::ThirdPerson(third) => {
                own = Tracking {
                    offset: (point(body.offset) + Vec3::new(0.0, 0.0, point(third.shoulder).z)).into(),
                    ..body
                }
            }
            // Its offset is where it stands.
            Body::Follow(_) | Body::LeadingFollow(_) => own.role = body.role,
            _ => own = body,
        }
        own
    }

    /// From its aim's target to the point that it means to show, in metres, and whether that turns with the target.
    pub fn subject_offset(&self) -> ([f32; 3], bool) {
        (self.aim_tracking().offset, self.aim_tracking().relative)
    }

    /// The box that the camera itself stays in.
    pub(crate) fn walls(&self) -> Option<Bounds<f32>> {
        self.confiner.filter(|confiner| !confiner.picture).map(|confiner| confiner.bounds())
    }

    pub(crate) fn confines_picture(&self) -> bool {
        self.confiner.is_some_and(|confiner| confiner.picture)
    }

    /// How far from the middle of the picture a still subject may be.
    fn rests_within(&self) -> [f32; 2] {
        match &self.body {
            Body::Slide(slide) => slide.composer().rests_within(),
            _ => self.aim.variant().rests_within(),
        }
    }

    fn span(&self, authored: f32, range: [f32; 2]) -> SpanSetup {
        let body_halflife = self.body.variant().tracking().halflife;
        SpanSetup { authored, range, framing: self.framing, rests_within: self.rests_within(), body_halflife }
    }

    fn orthographic_span(&self) -> Option<SpanSetup> {
        let range = self.framing.unwrap_or_default().height_range.map(|height| height / 2.0);
        self.lens.orthographic_height.map(|height| self.span(height / 2.0, range))
    }

    /// Its body's `Params` for a step of `dt` seconds.
    pub(crate) fn body_params(&self, dt: f64, path: Option<&Path>) -> PackedParams {
        let Body::Slide(slide) = &self.body else { return self.body.variant().packed(dt, path) };
        let by_distance = || self.span(slide.distance, self.framing.unwrap_or_default().distance_range);
        let (span, is_orthographic) = (self.orthographic_span(), self.lens.orthographic_height.is_some());
        pack(Sliding { slide, span: span.unwrap_or_else(by_distance), is_orthographic }.params(dt))
    }

    /// Its aim's `Params`. Those of a `fixed` one are followed by its rotation as it is shown, for slides and confiners.
    pub(crate) fn aim_params(&self, dt: f64) -> PackedParams {
        let Aim::Fixed(aim) = &self.aim else { return self.aim.variant().packed(dt) };
        let (sin, cos) = half_sin_cos(self.lens.dutch_deg.to_radians());
        pack(Both { inner: aim.rotation(), own: rolled(aim.rotation(), Roll { sin, cos }) })
    }

    /// The framing that has stages of its own. A slide and an orthographic lens frame by themselves.
    fn staged_framing(&self) -> Option<FramingSetup> {
        let (rests_within, body_halflife) = (self.rests_within(), self.body.variant().tracking().halflife);
        let framing =
            self.framing.filter(|_| self.lens.orthographic_height.is_none() && !matches!(self.body, Body::Slide(_)));
        framing.map(|framing| FramingSetup { framing, rests_within, body_halflife })
    }

    /// Calls `visit` with each stage besides its body and aim, in the order that they run.
    pub(crate) fn for_each_stage(&self, mut visit: impl FnMut(&dyn StageVariant)) {
        let plugins_at =
            |at| self.stages.iter().filter(move |stage| stage.plugin.stage().is_some_and(|code| code.at == at));
        let (setup, edges) = (self.staged_framing(), self.confiner.filter(|confiner| confiner.picture));
        let confiner = self.confiner.filter(|confiner| !confiner.picture);
        plugins_at(StagePoint::BeforeAim).for_each(|stage| visit(stage));
        setup.into_iter().for_each(|setup| setup.dolly(&self.aim, &mut visit));
        confiner.iter().for_each(|confiner| visit(confiner));
        // The lens comes last, so that it makes up for whatever kept the camera from backing off.
        setup.into_iter().for_each(|setup| setup.zoom(&self.aim, &mut visit));
        match self.orthographic_span() {
            Some(half_height) => {
                visit(&Orthographic { half_height, has_fixed_aim: matches!(self.aim, Aim::Fixed(_)), edges })
            }
            None => edges.into_iter().for_each(|confiner| visit(&Edges(confiner))),
        }
        plugins_at(StagePoint::AfterAim).for_each(|stage| visit(stage));
        let moves_again = plugins_at(StagePoint::AfterAim).next().is_some();
        confiner.filter(|_| moves_again).iter().for_each(|&confiner| visit(&LastWalls(confiner)));
    }

    /// The kernels that its rows run. Its plug-ins must be bound.
    pub(crate) fn layout(&self) -> Layout {
        let (body, aim, mut stages) = (self.body.variant(), self.aim.variant(), Vec::new());
        self.for_each_stage(|stage| stages.push(stage.code()));
        let wiring = Wiring {
            two_targets: body.tracking().role != self.aim_tracking().role,
            turns_offsets: body.tracking().relative || self.aim_tracking().relative,
            tuggable: self.tuggable,
            composes: matches!(self.aim, Aim::Composer(_)),
            is_look_at: matches!(self.aim, Aim::LookAt(_)),
            gazes: self.aim.gazes(),
            body_is_upright: body.is_upright(),
            body_stands_still: matches!(self.body, Body::Fixed(_)),
            aim_is_upright: !matches!(self.aim, Aim::External(_) | Aim::Plugin(_)),
            is_orthographic: self.lens.orthographic_height.is_some(),
        };
        Layout::new(body.code(), aim.code(), stages, wiring)
    }

    /// What gives it its heading if it is made to look straight down or up, and that heading in radians.
    pub(crate) fn top_down(&self) -> (HeadingFrom, f32) {
        let (body, aim) = (self.body.variant().tracking(), self.aim_tracking());
        let (offsets, none) = (point(body.offset) - point(aim.offset), (HeadingFrom::Sight, 0.0));
        if body.role != aim.role {
            return none;
        }
        if matches!(self.body, Body::DynamicOrbit(_)) && offsets.flat_length() == 0.0 {
            return (HeadingFrom::Viewer, 0.0);
        }
        let Some(own) = self.body.variant().rest_arm() else { return none };
        let arm = own + offsets;
        let turns = |of: Tracking<'_>| of.relative || point(of.offset).flat_length() == 0.0;
        match arm.flat_length() {
            flat if flat >= arm.z.abs() * TOP_DOWN => none,
            0.0 => (HeadingFrom::World, 0.0),
            _ if own.flat_length() == 0.0 && turns(body) && turns(aim) => (HeadingFrom::Target, (-arm).heading()),
            _ => (HeadingFrom::World, (-arm).heading()),
        }
    }

    /// How much of each effect it has; `None` if it has none.
    #[inline]
    pub(crate) fn effects(&self) -> Option<Amounts> {
        (self.lens.dutch_deg != 0.0 || self.noise.is_some() || self.collision.is_some()).then(|| Amounts {
            roll: self.lens.dutch_deg.to_radians(),
            noise: self.noise.map_or_else(Loudness::default, |noise| noise.loudness()),
            clearance: self.collision.map(|collision| collision.clearance(self.subject_height())),
            gentleness: self
                .collision
                .map_or_else(Gentleness::default, |collision| collision.gentleness(self.shoulder())),
        })
    }

    /// The height above its target that collision casts from, unless that says otherwise.
    fn subject_height(&self) -> f32 {
        match &self.body {
            // A target point that is not raised is taken to be on the ground, where no sphere has room.
            Body::ThirdPerson(third) if third.offset[2] <= 0.0 => point(third.offset).z + point(third.shoulder).z,
            Body::ThirdPerson(third) => point(third.offset).z,
            _ => self.aim_tracking().offset[2],
        }
    }

    /// From the point that its collision casts from to its shoulder: to the right, forwards and up.
    fn shoulder(&self) -> Vec3<f32> {
        let Body::ThirdPerson(third) = &self.body else { return Vec3::default() };
        let height = self.collision.and_then(|collision| collision.height).unwrap_or(self.subject_height());
        point(third.shoulder).with_z(point(third.offset).z + point(third.shoulder).z - height).bounded()
    }

    /// What its effects must keep of its picture.
    pub(crate) fn promise(&self) -> Promise<f32> {
        let (aim, point) = (self.aim.variant(), |[right, up]: [f32; 2]| ScreenPoint { right, up });
        let zooming =
            self.staged_framing().map(|setup| setup.framing).filter(|framing| framing.mode != FramingMode::Distance);
        let limit = match &self.body {
            // A confiner of the picture outranks the limit, and turning would show what is outside it.
            Body::Slide(slide) => {
                Some(slide.hard_limit).filter(|_| !self.confines_picture() || self.collision.is_some())
            }
            _ => aim.keeps_within(),
        };
        Promise {
            grip: f32::from(limit.is_some()),
            limit: point(limit.unwrap_or([1.0; 2])),
            room: point(aim.rests_within().map(|off| (1.0 - off) * zooming.map_or(1.0, |framing| framing.fill))),
            widest_deg: zooming.map_or(0.0, |framing| framing.fov_range_deg[1]),
        }
    }
}
