//! A view's record: all that is the view's own, wherever the page keeps it.

use super::Page;
use super::table::{Header, RowId};
use super::views::overrides::{GivenPose, Override};
use super::views::view::{Recency, View};
use crate::base::codec::Occupied;
use crate::base::codec::{LoadError, Loaded, Reader, Saved, Writer, ensure};
use crate::base::handle::NONE;
use crate::base::limits::MAX_VIEW_CAMERAS;
use crate::kernel::marks::Mark;
use crate::model::head_start::HeadStart;
use crate::model::input::{Adjustments, Calm, Steering};
use crate::model::own::OwnNumber;
use crate::model::snapshot::SnapshotLanes;
use crate::shared::catalog::Catalog;
use crate::simd::columns::{Batch, CHUNK, Chain, Chains};
use crate::simd::lanes::to_floats;
use crate::simd::math::Quat;
use crate::simd::saved::{is_place, is_rotation, records};

records!(SnapshotLanes<f32>, Steering<f32>, Adjustments<f32>, Calm<f32>);

/// The marks that came with version 2.
const LATER_MARKS: [Mark; 2] = [Mark::Swinging, Mark::Steered];

/// Each of a view's items is compared with those before it, so their number is bounded.
const MOST_ITEMS: usize = 16 * MAX_VIEW_CAMERAS;

/// What a view's record may refer to.
pub struct Known<'a> {
    pub catalog: &'a Catalog,
    pub targets: Occupied,
    pub target_slots: usize,
    pub cameras: Occupied,
    pub versions: Occupied,
}

impl Page {
    pub(crate) fn save_view(&self, view: u16, out: &mut Writer) {
        let record = self.cameras.views[view];
        let requested = self.cameras.views.is_requested(view);
        out.put(&(record.list, record.target, record.recency.0));
        out.put(&(requested, record.snap_requested, record.has_shown));
        out.each(self.cameras.views.overrides.iter(record.overrides), |out, item| out.put(&item));
        out.each(self.cameras.views.given_poses.iter(record.given_poses), |out, item| out.put(&item));
        self.save_controls(view, out);
        // The rows of the slot's last view are only waiting to be dropped.
        if record.has_leftovers {
            out.put(&[false; 3]);
        } else {
            [record.row, record.source].into_iter().for_each(|id| out.maybe(id, |out, id| self.save_camera(id, out)));
            self.blends.save_view(view, out);
        }
        self.effects.save_view(view, out);
        self.directors.save_view(view, out);
        out.put(&self.controls.head_starts.by_view.get(view).copied());
        self.blends.save_hold(view, out);
        out.put(&self.playback.by_view.get(view).copied());
    }

    pub(crate) fn load_view(&mut self, view: u16, input: &mut Reader<'_>, known: &Known<'_>) -> Loaded {
        let ((list, target, recency), (requested, snap_requested, has_shown)) = input.get()?;
        ensure(known.catalog.lists.has(list) && known.targets.has(target), "a view lacks its cameras or its target")?;
        let recency = Recency(recency);
        ensure(is_order_of(recency, known.catalog.lists.get(list).len()), "a view's order of cameras is unsound")?;
        let overrides = load_chain(&mut self.cameras.views.overrides, input, |about, item| known.allows(about, item))?;
        let given_poses = load_chain(&mut self.cameras.views.given_poses, input, |about, _| known.cameras.has(about))?;
        self.load_controls(view, input)?;
        self.load_preferences(view, input, known)?;
        let row = input.maybe(|input| self.load_camera(view, input, known))?;
        let source = input.maybe(|input| self.load_camera(view, input, known))?;
        let live = row.map_or(NONE, |row| self.cameras.definition_of(row, known.catalog).owner);
        let has_leftovers = false;
        self.cameras.views[view] = View {
            list,
            target,
            recency,
            live,
            overrides,
            given_poses,
            row,
            source,
            snap_requested,
            retargeted: requested,
            has_shown,
            has_leftovers,
        };
        self.cameras.views.set_target(view, target);
        self.blends.load_view(view, input)?;
        self.cameras.mark_ends(view, self.blends.has(view));
        if requested {
            self.cameras.views.request(view);
        }
        let camera = row.map(|row| &*self.cameras.definition_of(row, known.catalog).camera);
        self.effects.load_view(view, self.controls.key(view), camera, input, &known.targets)?;
        self.directors.load_view(view, input)?;
        if let Some(starts) = input.since::<Option<[Option<HeadStart>; 2]>>(2)? {
            let is_known = |start: &HeadStart| (start.target as usize) < known.target_slots;
            ensure(starts.iter().flatten().all(is_known), "a view's head start is for no target")?;
            self.controls.head_starts.by_view.ensure(view, starts);
        }
        self.blends.load_hold(view, input)?;
        if let Some(playing) = input.since(2)? {
            self.playback.by_view.ensure(view, playing);
        }
        let is_playing = self.playback.by_view.row(view).is_some();
        ensure(is_playing || self.cameras.views.forced(view).is_none(), "a view's camera is forced by no sequence")?;
        Ok(())
    }

    fn save_controls(&self, view: u16, out: &mut Writer) {
        let steering = self.controls.steering(Batch::single(0), &[view; CHUNK]);
        let adjustments: Adjustments<f32> = self.controls.adjustments.get(view);
        out.put(&(self.controls.key(view), steering, adjustments));
        let calm = Some(self.controls.calms.get::<Calm<f32>>(view)).filter(|&calm| calm != Calm::default());
        out.put(&(calm, self.controls.horizon(view).map(<[f32; 4]>::from)));
        out.put(&self.controls.age(view));
        out.each(self.controls.own.of(view), |out, (camera, number, value)| out.put(&(camera, number as u8, value)));
    }

    /// A view's limits on shake, its horizon, its age and its own numbers.
    fn load_preferences(&mut self, view: u16, input: &mut Reader<'_>, known: &Known<'_>) -> Loaded {
        let (calm, horizon): (Option<Calm<f32>>, Option<[f32; 4]>) = input.since(2)?;
        if let Some(calm) = calm {
            ensure(
                to_floats::<_, 3>(calm).iter().all(|part| (0.0..=2e9).contains(part)),
                "a view's limits on shake are out of range",
            )?;
            self.controls.calms.change(view, |_| calm);
        }
        if let Some(horizon) = horizon {
            ensure(is_rotation(horizon), "a view's horizon is not of unit length")?;
            self.controls.horizons.change(view, |_| Quat::from(horizon));
        }
        if let Some(age) = input.since::<Option<f64>>(2)? {
            ensure(age >= 0.0 && age.is_finite(), "a view's age is out of range")?;
            self.controls.set_age(view, Some(age));
        }
        let newest_first: Vec<(u32, u8, f32)> = input.since(2)?;
        ensure(newest_first.len() <= MOST_ITEMS, "a view has too many numbers of its own")?;
        for (camera, number, value) in newest_first.into_iter().rev() {
            let number = OwnNumber::ALL.get(usize::from(number)).filter(|number| number.range().contains(&value));
            ensure(number.is_some() && known.cameras.has(camera), "a view's own number is out of range")?;
            number.into_iter().for_each(|&number| self.controls.set_own(view, camera, number, Some(value)));
        }
        Ok(())
    }

    /// Only what differs from the default is set, so that a page without any still pays nothing.
    fn load_controls(&mut self, view: u16, input: &mut Reader<'_>) -> Loaded {
        let (key, steering, adjustments): (u64, Steering<f32>, Adjustments<f32>) = input.get()?;
        let sound = (1e-3..=1e3).contains(&adjustments.zoom)
            && adjustments.fov_offset_deg.abs() <= 178.0
            && (0.01..=100.0).contains(&adjustments.aspect)
            && (0.0..=10.0).contains(&adjustments.shake_gain)
            && steering.rate.yaw.abs().max(steering.rate.pitch.abs()) <= 1e9;
        ensure(sound, "a view's adjustments are out of range")?;
        self.controls.set_key(view, key);
        if steering != Steering::default() {
            self.controls.rates.change(view, |_| steering.rate);
            self.controls.displace(view, steering.by);
        }
        if adjustments != self.controls.adjustments.get(view) {
            self.controls.adjustments.change(view, |_| adjustments);
        }
        Ok(())
    }

    /// An awake camera: its header, and its state in its layout's order.
    fn save_camera(&self, id: RowId, out: &mut Writer) {
        let ((table, row), header) = (self.cameras.tables.find(id), self.cameras.tables.header(id));
        out.put(&(header.definition, header.body_target, header.aim_target, table.is(row, Mark::Turning)));
        out.put(&LATER_MARKS.map(|mark| table.is(row, mark)));
        table.state.save_row(row, 0..table.layout.traits.fields, out);
    }

    fn load_camera(&mut self, view: u16, input: &mut Reader<'_>, known: &Known<'_>) -> Loaded<RowId> {
        let (definition, body_target, aim_target, turning) = input.get()?;
        let later_marks: [bool; 2] = input.since(2)?;
        let sound = known.versions.has(definition) && known.targets.has(body_target) && known.targets.has(aim_target);
        ensure(sound, "an awake camera lacks its definition or its target")?;
        let index = known.catalog.definition(definition).table;
        self.cameras.tables.cover(known.catalog);
        let table = &mut self.cameras.tables[usize::from(index)];
        ensure(
            table.layout.traits.two_targets || body_target == aim_target,
            "a camera has two targets, and should have one",
        )?;
        let (row, marks) = table.push(Header { view, definition, body_target, aim_target });
        marks.set(row, Mark::Turning, turning || later_marks[0]);
        LATER_MARKS.into_iter().zip(later_marks).for_each(|(mark, is)| marks.set(row, mark, is));
        table.state.load_row(row, 0..table.layout.traits.fields, input)?;
        if table.layout.aim.hosted {
            let rotation: Quat<f32> = table.state.get(row, table.layout.aim_field());
            ensure(is_rotation(rotation.into()), "an external camera's rotation is not of unit length")?;
        }
        Ok(RowId::new(index, row))
    }
}

/// Whether it holds each of its places once, those of the list first.
fn is_order_of(recency: Recency, cameras: usize) -> bool {
    recency.iter().fold(0_u16, |seen, place| seen | 1 << place) == u16::MAX
        && recency.iter().take(cameras).all(|place| place < cameras)
}

fn load_chain<T: Saved + Copy>(
    overrides: &mut Chains<T>,
    input: &mut Reader<'_>,
    is_allowed: impl Fn(u32, T) -> bool,
) -> Loaded<Chain> {
    let (newest_first, mut chain): (Vec<(u32, T)>, _) = (input.get()?, Chain::EMPTY);
    ensure(newest_first.len() <= MOST_ITEMS, "a view has too many overrides")?;
    for (about, item) in newest_first.into_iter().rev() {
        ensure(is_allowed(about, item), "a view's override is about nothing")?;
        overrides.set(&mut chain, about, item);
    }
    Ok(chain)
}

impl Known<'_> {
    fn allows(&self, about: u32, item: Override) -> bool {
        match item {
            Override::Role(target) => (about as usize) < self.catalog.roles.shared.len() && self.targets.has(target),
            Override::Clipping([near, far]) => about == NONE && 0.0 < near && near < far,
            Override::Height(height) => about == NONE && height >= 0.0,
            Override::Own(version, seconds) => {
                self.versions.has(version)
                    && self.catalog.definition(version).owner == about
                    && seconds >= 0.0
                    && seconds.is_finite()
            }
            Override::Transition(_) => about == NONE || self.cameras.has(about),
            Override::Priority(_)
            | Override::Enabled(_)
            | Override::Resume(..)
            | Override::Activated
            | Override::Forced => self.cameras.has(about),
        }
    }
}

fn unknown_item() -> LoadError {
    LoadError::Damaged("a view's override is of no known kind".into())
}

impl Saved for Override {
    fn save(&self, out: &mut Writer) {
        match *self {
            Self::Priority(priority) => out.put(&(0_u8, priority)),
            Self::Enabled(enabled) => out.put(&(1_u8, enabled)),
            Self::Resume(kept, are_angles) => out.put(&(2_u8, kept, are_angles)),
            Self::Clipping(planes) => out.put(&(3_u8, planes)),
            Self::Activated => out.put(&4_u8),
            Self::Transition(transition) => out.put(&(5_u8, transition)),
            Self::Role(target) => out.put(&(6_u8, target)),
            Self::Forced => out.put(&7_u8),
            Self::Height(height) => out.put(&(8_u8, height)),
            Self::Own(version, seconds) => out.put(&(9_u8, version, seconds)),
        }
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        Ok(match input.get::<u8>()? {
            0 => Self::Priority(input.get()?),
            1 => Self::Enabled(input.get()?),
            2 => Self::Resume(input.get()?, input.get()?),
            3 => Self::Clipping(input.get()?),
            4 => Self::Activated,
            5 => Self::Transition(input.get()?),
            6 => Self::Role(input.get()?),
            7 => Self::Forced,
            8 => Self::Height(input.get()?),
            9 => Self::Own(input.get()?, input.get()?),
            _ => return Err(unknown_item()),
        })
    }
}

impl Saved for GivenPose {
    fn save(&self, out: &mut Writer) {
        match *self {
            Self::Snapshot(snapshot) => out.put(&(0_u8, snapshot)),
            Self::Hosted { position, rotation } => out.put(&(1_u8, position, rotation)),
        }
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let item = match input.get::<u8>()? {
            0 => Self::Snapshot(input.get()?),
            1 => Self::Hosted { position: input.get()?, rotation: input.get()? },
            _ => return Err(unknown_item()),
        };
        let sound = match item {
            Self::Snapshot(snapshot) => {
                is_place(snapshot.position) && is_place(snapshot.pivot) && snapshot.forward.length() < 1.001
            }
            Self::Hosted { position, rotation } => is_place(position) && is_rotation(rotation),
        };
        ensure(sound, "a pose that the host gave is out of range").map(|()| item)
    }
}
