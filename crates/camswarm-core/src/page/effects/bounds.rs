//! Keeping effects within a view's confiner. Few views have both, so they are taken one at a time.
//!
//! Collision pulls along the line to the subject, which leaves the confiner if the subject is outside it. Such a view
//! is a *stray*. It goes back to the nearest point within, as far as a second round of probes finds the way clear.

use super::Effects;
use super::fade::Fader;
use super::table::{CollisionRow, Effect, GuardRow};
use crate::base::limits::MAX_METRES;
use crate::kernel::chunk::Inputs;
use crate::model::horizon::up_of;
use crate::model::input::{Adjustments, Controls};
use crate::model::pose::Output;
use crate::model::probe::{Cast, Hits, Probe, ProbeOwners};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::to_floats;
use crate::simd::math::{Vec3, mix};
use crate::stages::correction::confiner::Bounds;
use crate::stages::effects::collision::{Obstruction, PullIn, corner_reach};

/// From the subject to the nearest point within bounds, from there to where the view should be, and straight there.
pub const PROBES_A_STRAY: usize = 3;
/// The metres that shake is taken to need, when a blend lets go of a confiner or takes one on.
const ROOM_FOR_SHAKE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Confined {
    /// How far effects may move the view from its raw position.
    room: Bounds<f32>,
    /// The pull on its way back, if something is in that way.
    retreat: PullIn<f32>,
    /// Whether that way starts at the subject, since the nearest point within bounds cannot be reached.
    from_subject: bool,
}

#[cfg(feature = "save")]
crate::simd::saved::records!(Bounds<f32>, PullIn<f32>);
#[cfg(feature = "save")]
crate::base::codec::fields!(Confined { room, retreat, from_subject });

impl Confined {
    pub fn start_afresh(&mut self) {
        (self.retreat, self.from_subject) = Default::default();
    }

    /// For a raw position that has `moved`.
    pub fn hold_at(&mut self, moved: Vec3<f32>) {
        self.room = Bounds { min: self.room.min - moved, max: self.room.max - moved }.including(Vec3::default());
        self.start_afresh();
    }
}

/// Finds how far each view's effects may move it in this step.
#[inline]
pub fn measure_room(effects: &mut Effects, Fader { cameras, blends, controls, tick }: Fader<'_>) {
    if !tick.catalog.has_confiners && effects.confined.is_empty() {
        return;
    }
    for member in 0..effects.table.rows() {
        let (view, has) = (effects.table.members.views()[member], effects.table.chunks[member / CHUNK].has);
        let Some(row) = cameras.views[view].row else { continue };
        let (walls, timing) = (cameras.bounds_of(row, tick.catalog), blends.timing(view));
        let changing = timing.filter(|timing| !timing.plan.confined);
        let before = effects.confined.get(view).copied();
        let moves = has.has(member, Effect::Collision) || has.has(member, Effect::Shake);
        if !moves || walls.is_none() && before.is_none_or(|before| changing.is_none() && before.retreat.pull == 0.0) {
            effects.confined.remove(view);
            continue;
        }

        let (raw, Bounds { min, max }) = (effects.raw_position(view), walls.unwrap_or(Bounds::ENDLESS));
        let mut room = Bounds { min: min - raw, max: max - raw }.including(Vec3::default());
        if let Some(timing) = changing {
            let pull = effects.origin(view, controls, &tick.inputs).map_or(0.0, |origin| (origin - raw).length());
            let reach = Vec3::new(1.0, 1.0, 1.0) * (pull + ROOM_FOR_SHAKE);
            let any = Bounds { min: -reach, max: reach };
            let [from, to] = [before.map_or(any, |before| before.room), room]
                .map(|room| Bounds { min: any.hold(room.min), max: any.hold(room.max) });
            room = mix(from, to, timing.share_of_rest(tick.dt));
        }
        let row = effects.confined.ensure(view, Confined::default());
        effects.confined.rows[row].room = room;
    }
}

impl Effects {
    pub(super) fn raw_position(&self, view: u16) -> Vec3<f32> {
        self.table.raw[usize::from(view)].0.position.into()
    }

    pub(super) fn cast_target(&self, view: u16) -> Option<u32> {
        self.table.row(view, Effect::Collision).map(|row| self.table.chunks[row / CHUNK].subjects[row % CHUNK])
    }

    /// The point that a view's collision casts from.
    pub(super) fn origin(&self, view: u16, controls: &Controls, inputs: &Inputs<'_>) -> Option<Vec3<f32>> {
        let (target, own): (_, CollisionRow<f32>) = (self.cast_target(view)?, self.table.get(view, Effect::Collision)?);
        let ahead = controls.head_starts.get(view, target).map_or_else(Vec3::default, |start| start.lag.centre);
        let target = Vec3::from(inputs.motions.0[target as usize].position) - ahead;
        let upright = |horizon| target + up_of(horizon) * own.clearance.height;
        Some(controls.horizon(view).map_or_else(|| own.clearance.origin(target), upright))
    }

    pub(super) fn probe_radius(&self, view: u16, controls: &Controls) -> f32 {
        let CollisionRow { clearance, near, .. } = self.table.get(view, Effect::Collision).unwrap_or_default();
        let GuardRow { promise, .. } = self.table.get::<GuardRow<f32>>(view, Effect::Guard).unwrap_or_default();
        let Adjustments { aspect, .. } = controls.adjustments.get(view);
        let fov_deg = self.table.raw[usize::from(view)].0.fov_deg.max(promise.widest_deg);
        f32::min(corner_reach(fov_deg, aspect) * near + clearance.margin, MAX_METRES)
    }

    pub(super) fn fill_probe(&self, probe: &mut Probe, view: u16, cast: Cast<f32>, owners: ProbeOwners<'_>) {
        owners.fill(probe, &bytemuck::cast(to_floats::<_, 8>(cast)), view, self.cast_target(view).unwrap_or_default());
    }

    /// Lists the views that are out of bounds after their pull, or are still easing back.
    pub(super) fn find_strays(&mut self) {
        let mut strays = std::mem::take(&mut self.strays);
        strays.clear();
        for row in self.confined.in_view_order() {
            let (view, Confined { room, retreat, .. }) = (self.confined.views()[row], self.confined.rows[row]);
            let pulled = self.table.row(view, Effect::Collision).map(|_| self.moved(view));
            strays.extend(pulled.filter(|&moved| room.hold(moved) != moved || retreat.pull > 0.0).map(|_| view));
        }
        self.strays = strays;
    }

    /// A stray's subject, the nearest point to that within bounds, and where it should be, from its raw position.
    fn way_back(&self, view: u16, controls: &Controls, inputs: &Inputs<'_>) -> [Vec3<f32>; 3] {
        let room = self.confined.get(view).map_or(Bounds::ENDLESS, |confined| confined.room);
        let shoulder = self.shoulder_of(view).detour.origin;
        let subject = self.origin(view, controls, inputs).unwrap_or_default() + shoulder - self.raw_position(view);
        [subject, room.hold(subject), room.hold(self.moved(view))]
    }

    pub(super) fn write_way_back(
        &self,
        controls: &Controls,
        inputs: &Inputs<'_>,
        owners: ProbeOwners<'_>,
        probes: &mut [Probe],
    ) {
        for (&view, probes) in self.strays.iter().zip(probes.chunks_mut(PROBES_A_STRAY)) {
            let radius = self.probe_radius(view, controls);
            let [subject, inside, goal] =
                self.way_back(view, controls, inputs).map(|point| point + self.raw_position(view));
            for (probe, (from, to)) in probes.iter_mut().zip([(subject, inside), (inside, goal), (subject, goal)]) {
                self.fill_probe(probe, view, Cast::between(from, to, radius), owners);
            }
        }
    }

    /// Moves the strays back, as far as these hits allow.
    pub(super) fn bring_back(&mut self, hits: Hits<'_>, controls: &Controls, inputs: &Inputs<'_>) {
        for (place, first) in (0..self.strays.len()).zip((0..).step_by(PROBES_A_STRAY)) {
            let view = self.strays[place];
            let [subject, inside, goal] = self.way_back(view, controls, inputs);
            let (Some(row), Some(confined)) = (self.table.row(view, Effect::Collision), self.confined.get_mut(view))
            else {
                continue;
            };
            let mut own: CollisionRow<f32> = self.table.columns[Effect::Collision as usize].get(row, 0);
            // A view that is easing out along one way stays on it.
            let from_subject =
                hits.get(first) < (inside - subject).length() || confined.from_subject && confined.retreat.pull > 0.0;
            if from_subject != confined.from_subject {
                *confined = Confined { room: confined.room, from_subject, ..Confined::default() };
            }
            let (start, free) =
                if from_subject { (subject, hits.get(first + 2)) } else { (inside, hits.get(first + 1)) };
            confined.retreat =
                confined.retreat.step(Obstruction::new(start - goal, free), own.clearance, inputs.dt, true);
            own.pull_in.moved = goal + confined.retreat.moved;
            self.table.set(row, Effect::Collision, own);
        }
        self.strays.clear();
    }

    /// Takes back what shake has moved the confined views out of bounds by.
    pub(super) fn confine_shake(&self, output: &mut [Output]) {
        for (&view, confined) in self.confined.views().iter().zip(&self.confined.rows) {
            let (raw, Output(shown)) = (self.raw_position(view), &mut output[usize::from(view)]);
            // A wall may have kept the view outside.
            let Bounds { min, max } = confined.room.including(self.moved(view));
            shown.position = Bounds { min: min + raw, max: max + raw }.hold(shown.position.into()).into();
        }
    }
}
