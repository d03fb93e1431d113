//! Angles have no agreed zero or sense, and bodies no agreed axes. But things mostly move forwards, and upright.

use glam::{DQuat, DVec3};

use super::axes::{Basis, BodyAxes, Direction};
use super::columns::Rotation;
use super::convert::Recording;
use super::facing::{face_motion, mend_rotations, next_stride};
use super::label::Angle;
use super::options::TrackOptions;
use super::report::Log;
use super::track::{Track, about_z};

/// Strides or samples that are looked at in a track, and that are enough to overrule what the file seems to say.
const MOST_PER_TRACK: usize = 200;
const ENOUGH: usize = 20;

/// How the rotations as first read become the right ones.
pub enum Correction {
    Sense { from: Angle, to: Angle },
    Turn(DQuat),
    Discard,
}

impl Correction {
    pub fn apply(&self, track: &mut Track) {
        if track.rotations.is_empty() {
            return;
        }
        let mut rotations: Vec<[f32; 4]> = match *self {
            Self::Sense { from, to } => {
                track.rotations.iter().map(|it| about_z(reread(widened(it), from, to) as f32)).collect()
            }
            Self::Turn(turn) => track.rotations.iter().map(|it| (widened(it) * turn).as_quat().to_array()).collect(),
            Self::Discard => {
                face_motion(&mut track.keys, track.max_gap);
                Vec::new()
            }
        };
        mend_rotations(&mut rotations);
        track.rotations = rotations.into();
    }
}

/// Warns of rotations that disagree with the motion, and returns a correction if the file leaves no doubt of one.
pub fn judge(tracks: &[Track], recording: &Recording, options: &TrackOptions, log: &mut Log) -> Option<Correction> {
    let mut rotations = recording.layout.groups.iter().filter_map(|group| group.rotation);
    match rotations.next()? {
        Rotation::Angle(column, angle)
            if rotations.all(|it| matches!(it, Rotation::Angle(_, same) if same == angle)) =>
        {
            judge_angle(&Strides::of(tracks), recording, column, angle, log)
        }
        Rotation::Quaternion(_) if options.body_axes.is_none() => judge_body(tracks, recording, log),
        _ => None,
    }
}

fn judge_angle(
    strides: &Strides,
    recording: &Recording,
    column: usize,
    from: Angle,
    log: &mut Log,
) -> Option<Correction> {
    let header = &recording.layout.header;
    let (label, name) = (&header.labels[column], header.describe(column));
    let fit = |to: Angle| strides.fit(|rotation| reread(rotation, from, to));
    let senses = [from, Angle::Heading, Angle::Yaw, Angle::Bearing, Angle::MirroredYaw];
    let better = strides.better(senses.map(|sense| (sense, fit(sense))));
    let is_told = label.is_given || recording.orientation.axes.is_some();
    let keep = header.flag(column, from.name().unwrap_or("yaw"));
    // A bare "heading" is the word that each program uses in its own sense, so a few strides settle it.
    let is_open = label.role == super::label::Role::Angle(Angle::Heading) && label.measure.is_none();
    match better {
        Some(to) if !is_told && (strides.are_enough() || is_open) => {
            let meaning = to.name().map_or_else(String::new, |meaning| format!(", as a {meaning}"));
            log.decide("facing", format!("{}, by the motion", to.sense()));
            log.warn(format!(
                "{name} is read {}{meaning}, since only so does it agree with the motion; {keep} reads it {}",
                to.sense(),
                from.sense()
            ));
            return Some(Correction::Sense { from, to });
        }
        Some(to) => {
            let flag =
                to.name().map_or_else(String::new, |meaning| format!("; if so, give {}", header.flag(column, meaning)));
            log.warn(format!("{name} would agree with the motion if it turned {}{flag}", to.sense()));
        }
        None if strides.mostly_disagree(|rotation| reread(rotation, from, from)) => {
            if !is_told {
                log.decide("facing", "the way targets move");
                log.warn(format!(
                    "{name} is not read, as it agrees with the motion in no sense; {keep} reads it regardless"
                ));
                return Some(Correction::Discard);
            }
            log.warn(format!(
                "by {name}, targets mostly face away from where they go; {} leaves it out",
                header.flag(column, "_")
            ));
        }
        None => {}
    }
    None
}

fn judge_body(tracks: &[Track], recording: &Recording, log: &mut Log) -> Option<Correction> {
    let (basis, strides) = (recording.orientation.basis, Strides::of(tracks));
    let spread =
        tracks.iter().flat_map(|track| track.rotations.iter().step_by(1 + track.rotations.len() / MOST_PER_TRACK));
    let rotations: Vec<DQuat> = spread.map(widened).collect();
    // The rotations have been followed by this already, and the body's own axes are wanted.
    let undo = recording.orientation.body_turn.map_or(DQuat::IDENTITY, DQuat::conjugate);
    let read_as = if undo == DQuat::IDENTITY { basis.body() } else { BodyAxes::ROS };
    let own = |direction: Direction| undo * basis.vector(direction);

    let rises =
        |up: &Direction| rotations.iter().map(|it| (*it * own(*up)).z).sum::<f64>() > 0.75 * rotations.len() as f64;
    let up = Direction::ALL.into_iter().find(rises).filter(|_| rotations.len() > 1).unwrap_or(read_as.up);
    let forwards = [read_as.forward].into_iter().chain(Direction::ALL).filter(|forward| forward.axis != up.axis);
    let fits: Vec<_> = forwards.map(|forward| (forward, strides.fit(|it| heading_of(it * own(forward))))).collect();
    let (found, is_sure) = if up == BodyAxes::OPTICAL.up && up != read_as.up {
        // A camera is carried sideways as often as forwards, so only its up axis tells.
        (BodyAxes::OPTICAL, rotations.len() >= ENOUGH)
    } else {
        let better = strides.better(fits.iter().copied());
        (BodyAxes { forward: better.unwrap_or(fits[0].0), up }, better.is_some() && strides.are_enough())
    };

    let axes = format!("{} forward and {} up", found.forward, found.up);
    if found == read_as {
        let is_level = rotations.iter().all(|it| it.x == 0.0 && it.y == 0.0);
        if is_level && strides.mostly_disagree(|it| heading_of(it * DVec3::Y)) {
            log.warn(format!("targets mostly face away from where they go; if they should, give --body-axes={found}"));
        }
    } else if is_sure && recording.orientation.axes.is_none() {
        log.decide("facing", format!("a body has {axes}, by how it moves and stands"));
        log.warn(format!(
            "the quaternions are read for a body with {axes}, going by how it moves and stands; \
             --body-axes={found} (`body_axes` under [tracks]) confirms it, and --body-axes={read_as} reads them as they are"
        ));
        return Some(Correction::Turn(basis.turn_for(found)));
    } else {
        let world = if (found, basis) == (BodyAxes::ROS, Basis::NATIVE) { "--axes enu or " } else { "" };
        log.warn(format!(
            "the quaternions seem to be for a body with {axes}; if so, give {world}--body-axes={found} \
             (`body_axes` under [tracks]), and if not, --body-axes={read_as}"
        ));
    }
    None
}

/// The rotation at the end of each stride, and the stride's heading.
struct Strides(Vec<(DQuat, f64)>);

impl Strides {
    fn of(tracks: &[Track]) -> Self {
        let strides = tracks.iter().filter(|track| !track.rotations.is_empty()).flat_map(|track| {
            let ends = std::iter::successors(next_stride(&track.keys, 0), |(end, _)| next_stride(&track.keys, *end));
            ends.take(MOST_PER_TRACK).map(|(end, heading)| (widened(&track.rotations[end]), f64::from(heading)))
        });
        Self(strides.collect())
    }

    fn are_enough(&self) -> bool {
        self.0.len() >= ENOUGH
    }

    fn cosines(&self, heading: impl Fn(DQuat) -> f64) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |(rotation, direction)| libm::cos(heading(*rotation) - direction))
    }

    /// From -1 to 1: the mean cosine between where targets face and where they go.
    fn fit(&self, heading: impl Fn(DQuat) -> f64) -> f64 {
        self.cosines(heading).sum::<f64>() / self.0.len().max(1) as f64
    }

    fn mostly_disagree(&self, heading: impl Fn(DQuat) -> f64) -> bool {
        self.are_enough() && 2 * self.cosines(heading).filter(|cosine| *cosine > 0.5).count() < self.0.len()
    }

    /// The reading that fits clearly better than the first. Of equals the earlier wins, and few strides must fit closely.
    fn better<T: Copy>(&self, fits: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let mut fits = fits.into_iter();
        let first = fits.next()?;
        let (best, fit) = fits.fold(first, |best, next| if next.1 > best.1 + 1e-3 { next } else { best });
        let (least, lead) = if self.are_enough() { (0.6, 0.2) } else { (0.95, 0.5) };
        (self.0.len() >= 2 && fit >= least && fit - first.1 >= lead).then_some(best)
    }
}

fn widened(rotation: &[f32; 4]) -> DQuat {
    DQuat::from_array(rotation.map(f64::from))
}

fn heading_of(forward: DVec3) -> f64 {
    libm::atan2(-forward.x, forward.y)
}

/// The heading that a turn about Z would be, had its angle been read in another sense.
fn reread(rotation: DQuat, from: Angle, to: Angle) -> f64 {
    let ((factor, offset), (new_factor, new_offset)) = (from.to_heading(), to.to_heading());
    (2.0 * libm::atan2(rotation.z, rotation.w) - offset) * factor * new_factor + new_offset
}
