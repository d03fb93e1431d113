//! Scoring the cameras of many views at once.

use bytemuck::Zeroable;

use super::stand::{RivalHeaders, Stands};
use super::{Candidate, Director, Directors};
use crate::base::handle::NONE;
use crate::base::instruction_set::Level;
use crate::kernel::chunk::{Chunk, Inputs};
use crate::model::input::{Adjustments, Controls};
use crate::model::probe::Cast;
use crate::model::screen::ScreenPoint;
use crate::page::cameras::Cameras;
use crate::page::table::RowId;
use crate::page::views::view::View;
use crate::shared::tick::Tick;
use crate::simd::columns::{Batch, CHUNK, Column, batches, bit_range, columns, rows_where};
use crate::simd::lanes::{Quad, SimdLanes, broadcast, select, set_bits, with_lanes};
use crate::simd::math::{SOUND_BELOW, Vec3};
use crate::stages::camera::Camera;
use crate::stages::correction::confiner::Bounds;

/// The score of a live camera that does not show its subject: less than any other can have.
const LOST: f32 = -10.0;
/// Fewer views than this are quicker one at a time.
const LEAST_FOR_LANES: usize = 3;

/// Views whose directors look together. They list the same cameras, with the same priorities and definitions.
pub struct Panel {
    pub rows: usize,
    pub views: [u16; CHUNK],
    pub targets: [u32; CHUNK],
    live: [u32; CHUNK],
    /// The live camera's row, if that is as it would be if it woke now.
    pub awake: [Option<RowId>; CHUNK],
    /// The views that have one.
    pub awake_rows: u64,
    margins: [Column; 1],
    ideal_distances: [Column; 1],
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            rows: 0,
            views: [0; CHUNK],
            targets: [0; CHUNK],
            live: [NONE; CHUNK],
            awake: [None; CHUNK],
            awake_rows: 0,
            margins: [Column::zeroed()],
            ideal_distances: [Column::zeroed()],
        }
    }
}

columns! {
    /// What is made of one camera in each view.
    struct Verdicts {
        /// From the camera to its subject, in the axes of the view's horizon.
        line: Vec3<F>,
        /// 1 at the ideal distance for its lens, and less by the factor that it is off.
        closeness: F,
        /// Of the sight line.
        length: F,
    }
}

/// The room for scoring a panel.
pub struct Scorer {
    headers: RivalHeaders,
    stands: Stands,
    verdicts: Verdicts,
    /// How many cameras each view of the last panel had.
    pub rivals: usize,
}

impl Default for Scorer {
    fn default() -> Self {
        let (stands, verdicts) = (Stands::zeroed(), Verdicts::zeroed());
        Self { headers: RivalHeaders::default(), stands, verdicts, rivals: 2 }
    }
}

impl Panel {
    /// There must be room.
    #[inline(always)]
    pub fn add(&mut self, view: u16, record: &View, awake: Option<RowId>, director: &Director) {
        let row = self.rows % CHUNK;
        (self.views[row], self.targets[row], self.live[row], self.awake[row]) =
            (view, record.target, record.live, awake);
        (self.margins[0].0[row], self.ideal_distances[0].0[row]) = (director.margin, director.ideal_distance);
        self.awake_rows |= u64::from(awake.is_some()) << row;
        self.rows += 1;
    }

    /// The rows whose live camera this is.
    #[inline(always)]
    pub fn showing(&self, camera: u32) -> u64 {
        rows_where(|row| self.live[row] == camera) & bit_range(0, self.rows)
    }
}

impl Scorer {
    /// Lists the cameras of highest priority in each of a panel's views as candidates, and empties it.
    #[inline(never)]
    pub fn score(
        &mut self,
        panel: &mut Panel,
        directors: &mut Directors,
        cameras: &Cameras,
        controls: &Controls,
        tick: &Tick<'_>,
    ) {
        let (record, catalog) = (&cameras.views[panel.views[0]], tick.catalog);
        let priority = |camera: &u32| cameras.views.priority_of(record, *camera, tick);
        let list = catalog.lists.get(record.list);
        let top = list.iter().filter_map(priority).max();
        let rivals = list.iter().filter(|camera| top.is_some() && priority(camera) == top);
        let level = if panel.rows < LEAST_FOR_LANES { Level::Scalar } else { tick.inputs.level };
        let (inputs, first, each) =
            (Inputs { level, ..tick.inputs }, directors.candidates.len(), rivals.clone().count());
        let Directors { candidates, casts, .. } = directors;
        candidates.resize(first + panel.rows * each, Candidate::DROPPED);
        casts.extend_unset(panel.rows * each);

        let (all, mut any_dropped) = (bit_range(0, panel.rows), false);
        for (place, &camera) in (first..).zip(rivals) {
            let Self { headers, stands, verdicts, .. } = self;
            let chunk = headers.would_stand((panel, camera), cameras, (catalog, controls, &inputs), stands);
            let definition = catalog.definition(chunk.sole_definition);
            let (settings, half_height) =
                (&*definition.camera, *catalog.tuning(chunk.sole_definition).numbers.half_height());
            let judged = Judged { chunk: &chunk, panel, stands, camera: settings, half_height };
            let (mut shown, unsound) =
                with_lanes!(level, |lanes| judged.measure(lanes, verdicts, &mut casts[place..], each));
            if settings.aim.variant().has_blind_side() || !inputs.shortcuts {
                shown = set_bits(shown).fold(0, |rows, row| rows | u64::from(judged.can_show(row, verdicts)) << row);
            }
            let faulty = if catalog.layout(definition).body.identity.is_plugin { unsound } else { 0 };
            let listed = (shown | stands.live) & !stands.unknown & !faulty;
            any_dropped |= listed != all;
            for row in set_bits(listed).map(|row| row % CHUNK) {
                let (is_live, at) = (stands.live >> row & 1 == 1, place + row * each);
                let standing = if shown >> row & 1 == 0 {
                    LOST
                } else if is_live {
                    panel.margins[0].0[row]
                } else {
                    0.0
                };
                let (score, subject) = (standing + verdicts.closeness[0].0[row], chunk.aim_targets[row]);
                let (view, length) = (panel.views[row], verdicts.length[0].0[row]);
                candidates[at] = Candidate { view, is_live, camera, subject, length, score };
            }
        }
        if any_dropped {
            directors.close_gaps(first);
        }
        (panel.rows, panel.awake_rows, self.rivals) = (0, 0, each);
    }
}

/// One camera in each view of a panel.
struct Judged<'a> {
    chunk: &'a Chunk<'a>,
    panel: &'a Panel,
    stands: &'a Stands,
    camera: &'a Camera,
    half_height: f32,
}

impl Judged<'_> {
    /// Leaves a cast in every `stride`th place. Returns the rows whose subject is nearer than the far plane, and those that stand nowhere sound.
    #[inline(always)]
    fn measure<F: SimdLanes>(
        &self,
        lanes: F,
        verdicts: &mut Verdicts,
        casts: &mut [[Quad; 2]],
        stride: usize,
    ) -> (u64, u64) {
        const TAN_30_DEG: f32 = 0.577_350_26;
        let (Self { chunk, panel, stands, camera, half_height }, mut near, mut unsound) = (self, 0, 0);
        let (walls, far) = (camera.walls(), lanes.splat(camera.lens.far * camera.lens.far));
        for batch in batches(lanes, chunk.rows) {
            let (subject, mut at_rest): (Vec3<F>, Vec3<F>) =
                (batch.load(&stands.subject), batch.load(&stands.previews.at_rest));
            let mut position = select(batch.mask(stands.own), batch.load(&stands.seen_from), at_rest);
            unsound |= batch.rows(!(at_rest.length() + position.length()).below(SOUND_BELOW));
            if let Some(walls) = walls {
                let walls: Bounds<F> = broadcast(lanes, walls);
                (at_rest, position) = (walls.hold(at_rest), walls.hold(position));
            }
            let mut line = subject - position;
            if batch.any_of(chunk.tilted) {
                line = chunk.to_world(batch, chunk.tilted, position).inverse().vector(line);
            }
            near |= batch.rows(!far.less_than(line.dot(line)));
            batch.store(&mut verdicts.line, line);
            let seeming = (subject - at_rest).length() * *half_height * (1.0 / TAN_30_DEG);
            let ideal: F = batch.load(&panel.ideal_distances);
            batch.store(&mut verdicts.closeness, seeming.lesser(ideal) / seeming.greater(ideal));
            let cast = Cast::between(subject, position, lanes.zero());
            batch.store(&mut verdicts.length, cast.length);
            F::scatter_two(
                cast.quads(),
                #[inline(always)]
                // Lanes past the last row have no place.
                |lane, quads| casts.get_mut(batch.row(lane) * stride).into_iter().for_each(|cast| *cast = quads),
            );
        }
        (near, unsound)
    }

    fn can_show(&self, row: usize, verdicts: &Verdicts) -> bool {
        let (&Self { chunk, camera, half_height, .. }, one) = (self, Batch::single(row));
        let (line, Adjustments { aspect, .. }): (Vec3<f32>, _) = (one.load(&verdicts.line), chunk.adjustments(one));
        let size = ScreenPoint { right: half_height * aspect, up: half_height };
        // An orthographic picture is as high at any depth.
        let flattened = |height: f32| size.times(height / (2.0 * half_height * line.length()).max(1e-9));
        camera.aim.variant().can_show(line, camera.lens.orthographic_height.map_or(size, flattened))
    }
}
