//! Numbers for picture quality. Nothing here runs, or takes memory, unless a flag asks for it.

mod meter;
mod pops;
#[cfg(test)]
mod tests;

use camswarm::{Aim, Body, Camera, Event, ViewId};
use camswarm_scene::Runner;
use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;
use serde::Serialize;

pub use meter::{Meter, Sighting, Tally, turn_between};

/// The memory that measuring takes.
pub const BYTES_A_VIEW: u64 = (size_of::<Meter>() + size_of::<Happened>()) as u64;
/// Fewer views than this are measured faster on one thread.
const VIEWS_A_TASK: usize = 2048;

/// The lag of a subject that is further off than this, or behind the camera.
const LAG_OF_LOST: f32 = 4.0;

/// A [`Tally`] as it is reported.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figures {
    pub blend_distance_m: f64,
    pub blend_angle_deg: f64,
    pub peak_speed_m_s: f32,
    pub peak_turn_rate_deg_s: f32,
    pub rms_jerk_m_s3: f64,
    /// `None` if there never was a subject.
    pub in_frame_share: Option<f64>,
    pub cuts: u64,
    pub pops: u64,
    /// `None` if no aim ever had a place for its subject.
    pub mean_lag: Option<f64>,
    pub worst_lag: Option<f32>,
    pub unseen_s: f64,
    pub in_obstacle_s: f64,
}

impl From<Tally> for Figures {
    fn from(tally: Tally) -> Self {
        let ratio = |sum: f64, seconds: f64| (seconds > 0.0).then(|| sum / seconds);
        Self {
            blend_distance_m: tally.blend_distance,
            blend_angle_deg: tally.blend_angle,
            peak_speed_m_s: tally.peak_speed,
            peak_turn_rate_deg_s: tally.peak_turn_rate,
            rms_jerk_m_s3: ratio(tally.jerk_squared_seconds, tally.jerk_seconds).map_or(0.0, f64::sqrt),
            in_frame_share: ratio(tally.in_frame_seconds, tally.subject_seconds),
            cuts: tally.cuts,
            pops: tally.pops,
            mean_lag: ratio(tally.lag_times_seconds, tally.lag_seconds),
            worst_lag: (tally.lag_seconds > 0.0).then_some(tally.worst_lag),
            unseen_s: tally.unseen_seconds,
            in_obstacle_s: tally.in_obstacle_seconds,
        }
    }
}

/// What a camera means to show.
#[derive(Clone, Copy, Default)]
struct AimPoint {
    offset: [f32; 3],
    relative: bool,
    /// Whether a blend keeps its subject in the picture.
    is_kept: bool,
    /// Where it means its subject to be in the picture, if anywhere.
    place: Option<[f32; 2]>,
    /// Whether it looks out of its subject's eyes, and so does not mean to show it.
    is_first_person: bool,
}

impl AimPoint {
    fn of(camera: &Camera) -> Self {
        let place = match (&camera.body, &camera.aim) {
            (Body::Slide(slide), _) => Some(slide.place),
            (_, Aim::Composer(composer)) => Some(composer.place),
            (_, Aim::Match(_) | Aim::External(_) | Aim::Steered(_) | Aim::Fixed(_)) => None,
            _ => Some([0.0; 2]),
        };
        let (offset, relative) = camera.subject_offset();
        let is_first_person = matches!(&camera.body, Body::ThirdPerson(third) if third.distance == 0.0);
        Self {
            offset,
            relative,
            is_first_person,
            is_kept: !matches!(camera.aim, Aim::Match(_) | Aim::External(_)),
            place,
        }
    }
}

/// A meter for every view of a run.
pub struct Quality {
    /// By slot.
    meters: Vec<Meter>,
    happened: Vec<Happened>,
    /// By camera number.
    aim_points: Vec<AimPoint>,
    last_time: Option<f64>,
}

/// A view's events in the latest tick.
#[derive(Clone, Copy, Default)]
struct Happened {
    cut: bool,
    blend_finished: bool,
}

impl Quality {
    pub fn new(runner: &Runner<'_>) -> Self {
        let slots = runner.engine().poses().len();
        Self {
            meters: vec![Meter::default(); slots],
            happened: vec![Happened::default(); slots],
            aim_points: runner.scene().cameras().iter().map(AimPoint::of).collect(),
            last_time: None,
        }
    }

    /// Takes in the tick that has just run.
    pub fn observe(&mut self, runner: &Runner<'_>) {
        self.happened.fill(Happened::default());
        for event in runner.engine().events() {
            let happened = &mut self.happened[event.view().slot()];
            happened.cut |= matches!(event, Event::Cut { .. });
            happened.blend_finished |= matches!(event, Event::BlendFinished { .. });
        }
        let (tick, time) = (runner.tick(), runner.time());
        let seconds = self.last_time.replace(time).map_or(0.0, |last| (time - last) as f32);
        self.meters.par_iter_mut().enumerate().with_min_len(VIEWS_A_TASK).for_each(|(slot, meter)| {
            if let Some(seen) = sight(runner, slot, self.happened[slot], &self.aim_points) {
                meter.observe(tick, seconds, &seen);
            }
        });
    }

    pub fn meter(&self, view: ViewId) -> &Meter {
        &self.meters[view.slot()]
    }

    /// Each view's, in order.
    pub fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.meters.iter().map(|meter| &meter.tally)
    }

    /// Over all views, added up in order so that the thread count does not show.
    pub fn total(&self) -> Figures {
        self.tallies().fold(Tally::default(), Tally::plus).into()
    }
}

fn sight(runner: &Runner<'_>, slot: usize, happened: Happened, aim_points: &[AimPoint]) -> Option<Sighting> {
    let engine = runner.engine();
    let view = engine.view_at(slot)?;
    let (status, projection) = (engine.status(view).ok()?, engine.projection(view).ok()?);
    let aim_of = |camera: Option<_>| runner.camera_number(camera?).map(|number| aim_points[number]);
    let (aim, pose) = (aim_of(status.live).unwrap_or_default(), projection.pose);
    let blending = status.blend_progress < 1.0 || happened.blend_finished;
    let in_obstacle = runner.is_in_obstacle(pose.position);
    let horizon = Quat::from_array(engine.horizon(view).ok()?);
    let seen = Sighting {
        pose,
        up: horizon * Vec3::Z,
        cut: happened.cut,
        blending,
        in_frame: None,
        unseen: false,
        lag: None,
        in_obstacle,
    };
    let Some(subject) = status.subject.filter(|_| !aim.is_first_person).and_then(|subject| engine.target(subject).ok())
    else {
        return Some(seen);
    };

    let turn = if aim.relative { Quat::from_array(subject.rotation) } else { horizon };
    let point = (Vec3::from(subject.position) + turn * Vec3::from(aim.offset)).to_array();
    let is_inside = |place: Option<[f32; 2]>| place.is_some_and(|place| place.iter().all(|part| part.abs() <= 1.0));
    let in_frame = Some(is_inside(projection.screen_position(point)));

    // A blend between two looks is judged by the point that it keeps, and one from anything else has no place for it.
    let from = if status.blend_progress < 1.0 { aim_of(status.blending_from).unwrap_or_default() } else { aim };
    let places = from.place.zip(aim.place);
    let kept = (from.is_kept && aim.is_kept).then(|| engine.blend_subject(view).ok()?).flatten().unwrap_or(point);
    let (place, forward) = (projection.screen_position(kept), Vec3::from(pose.forward()));
    let depth = (Vec3::from(kept) - Vec3::from(pose.position)).dot(forward);
    // An orthographic picture's lines of sight are parallel.
    let eye = projection.orthographic_height.map_or(pose.position, |_| (Vec3::from(kept) - forward * depth).into());
    Some(Sighting {
        in_frame,
        unseen: !is_inside(place) || depth > projection.far || runner.is_hidden(kept, eye),
        lag: places.map(|(from, to)| place.map_or(LAG_OF_LOST, |place| lag(place, from, to))),
        ..seen
    })
}

/// In a blend, the subject is meant to be anywhere between the places of its two cameras.
fn lag(place: [f32; 2], from: [f32; 2], to: [f32; 2]) -> f32 {
    let [place, from, to] = [place, from, to].map(Vec2::from);
    place.distance(place.clamp(from.min(to), from.max(to))).min(LAG_OF_LOST)
}
