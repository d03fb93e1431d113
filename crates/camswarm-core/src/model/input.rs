//! Values that viewers set. A page stores a kind of them only once one of its views has set it.

use super::head_start::HeadStarts;
use super::horizon::is_tilted;
use super::own::{OwnNumber, OwnNumbers};
use crate::base::reuse::reusing_clone;
use crate::simd::columns::{Batch, CHUNK};
use crate::simd::lanes::{Quad, Record, SimdLanes, from_floats, record, to_floats};
use crate::simd::math::Quat;
use crate::simd::prefetch::{Prefetcher, hint};

record! {
    /// A turn that a viewer asks for.
    pub struct Angles<F> {
        /// Counter-clockwise about the view's up, in radians.
        yaw: F,
        /// Upwards, in radians.
        pitch: F,
    }
}

record! {
    /// Orbit input.
    pub struct Steering<F> {
        /// The turn in this tick, as a mouse gives it.
        by: Angles<F>,
        /// The turn in each second, as a stick gives it.
        rate: Angles<F>,
    }
}

record! {
    pub struct Adjustments<F> {
        /// The factor on an orbit's distance.
        zoom: F,
        fov_offset_deg: F,
        /// Width over height.
        aspect: F,
        shake_gain: F,
    }
}

record! {
    /// What a view does to keep its shake gentle. Each is 0 where it does nothing.
    pub struct Calm<F> {
        /// One over the most that impulses together may move it, in metres.
        per_metre: F,
        /// One over the most that they may turn it, in radians.
        per_radian: F,
        /// One over the half height of the lens that its shake was made for.
        per_half_height: F,
    }
}

reusing_clone! {
    /// Four floats for each view, or none while all have the default.
    #[derive(Debug)]
    pub struct PerView {
        default: Quad,
        views: usize,
        values: Vec<Quad>,
    }
}

impl PerView {
    fn new(default: impl Record<Lanes = f32>) -> Self {
        Self { default: to_floats(default), views: 0, values: Vec::new() }
    }

    fn reset(&mut self, view: u16) {
        self.views = self.views.max(usize::from(view) + 1);
        if !self.values.is_empty() {
            self.values.resize(self.views, self.default);
            self.values[usize::from(view)] = self.default;
        }
    }

    /// Whether any view may differ from the default.
    #[inline]
    pub fn any(&self) -> bool {
        !self.values.is_empty()
    }

    #[inline]
    pub fn get<R: Record<Lanes = f32>>(&self, view: u16) -> R {
        from_floats(0.0, self.values.get(usize::from(view)).unwrap_or(&self.default))
    }

    #[inline]
    pub fn change<R: Record<Lanes = f32>>(&mut self, view: u16, change: impl FnOnce(R) -> R) {
        if self.values.is_empty() {
            self.values.resize(self.views, self.default);
        }
        let values = &mut self.values[usize::from(view)];
        *values = to_floats(change(from_floats(0.0, values)));
    }

    #[inline(always)]
    pub fn gather<R: Record<Lanes: SimdLanes>>(&self, batch: Batch<R::Lanes>, views: &[u16; CHUNK]) -> R {
        if self.values.is_empty() {
            return from_floats(batch.lanes, &self.default);
        }
        batch.gather(
            #[inline(always)]
            |row| std::slice::from_ref(&self.values[usize::from(views[row])]),
        )
    }
}

reusing_clone! {
    #[derive(Debug)]
    pub struct Controls {
        /// Each view's turn in this step, or none until one has had any. A spare at the end lets each be read as a quad.
        turns: Vec<[f32; 2]>,
        /// Each view's turn in a second, as [`Angles`].
        pub rates: PerView,
        pub adjustments: PerView,
        /// Each view's [`Calm`].
        pub calms: PerView,
        /// The rotation that takes +Z to each view's up.
        pub horizons: PerView,
        pub own: OwnNumbers,
        pub head_starts: HeadStarts,
        /// Each view's key. The list ends with the last view whose key is not 0.
        keys: Vec<u64>,
        /// The seconds since each view was reset, or minus infinity. The list ends with the last view that has been.
        ages: Vec<f64>,
        /// Whether any view has a turn to clear when the step ends.
        displaced: bool,
    }
}

impl Default for Controls {
    fn default() -> Self {
        let unadjusted = Adjustments { zoom: 1.0, fov_offset_deg: 0.0, aspect: 16.0 / 9.0, shake_gain: 1.0 };
        Self {
            turns: Vec::new(),
            rates: PerView::new(Angles::default()),
            adjustments: PerView::new(unadjusted),
            calms: PerView::new(Calm::default()),
            horizons: PerView::new(Quat::IDENTITY),
            own: OwnNumbers::default(),
            head_starts: HeadStarts::default(),
            keys: Vec::new(),
            ages: Vec::new(),
            displaced: false,
        }
    }
}

impl Controls {
    pub fn reset(&mut self, view: u16) {
        self.rates.reset(view);
        if self.displaced {
            self.turns.resize(self.rates.views + 1, [0.0; 2]);
            self.turns[usize::from(view)] = [0.0; 2];
        }
        self.adjustments.reset(view);
        self.calms.reset(view);
        self.horizons.reset(view);
        self.own.remove(view, |_| true);
        self.set_key(view, 0);
        self.set_age(view, None);
    }

    pub fn set_own(&mut self, view: u16, camera: u32, number: OwnNumber, value: Option<f32>) {
        if value.is_some() {
            // Passes look for a view's own numbers only where some are adjusted.
            self.adjustments.change(view, |same: Adjustments<f32>| same);
        }
        self.own.set(view, camera, number, value);
    }

    #[inline]
    pub fn set_horizon(&mut self, view: u16, horizon: Quat<f32>) {
        let is_own = is_tilted(horizon);
        if is_own || self.horizons.any() {
            self.horizons.change(view, |_| if is_own { horizon } else { Quat::IDENTITY });
        }
    }

    /// A view's horizon, unless it is the world's.
    #[inline]
    pub fn horizon(&self, view: u16) -> Option<Quat<f32>> {
        self.horizons.any().then(|| self.horizons.get(view)).filter(|&horizon| is_tilted(horizon))
    }

    /// A bit for each of the first `rows` of these views that has a horizon of its own.
    #[inline(always)]
    pub fn tilted(&self, views: &[u16; CHUNK], rows: usize) -> u64 {
        if self.horizons.any() { self.find_tilted(&views[..rows]) } else { 0 }
    }

    #[inline(never)]
    fn find_tilted(&self, views: &[u16]) -> u64 {
        views.iter().rfold(0, |rows, &view| rows * 2 + u64::from(is_tilted::<f32>(self.horizons.get(view))))
    }

    #[inline]
    pub fn key(&self, view: u16) -> u64 {
        self.keys.get(usize::from(view)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn prefetch_key(&self, view: u16) {
        self.keys.get(usize::from(view)).inspect(|&key| hint(key));
    }

    pub fn set_key(&mut self, view: u16, key: u64) {
        if key != self.key(view) {
            self.keys.resize(self.keys.len().max(usize::from(view) + 1), 0);
            self.keys[usize::from(view)] = key;
        }
    }

    #[inline]
    pub fn any_age(&self) -> bool {
        !self.ages.is_empty()
    }

    /// The seconds since a view was reset. They stand in for the engine's time, so that each episode is like the last.
    #[inline]
    pub fn age(&self, view: u16) -> Option<f64> {
        self.ages.get(usize::from(view)).copied().filter(|&age| age >= 0.0)
    }

    pub fn set_age(&mut self, view: u16, age: Option<f64>) {
        if age != self.age(view) {
            self.ages.resize(self.ages.len().max(usize::from(view) + 1), f64::NEG_INFINITY);
            self.ages[usize::from(view)] = age.unwrap_or(f64::NEG_INFINITY);
        }
    }

    #[inline]
    pub fn begin_step(&mut self, dt: f64) {
        self.ages.iter_mut().for_each(|age| *age += dt);
    }

    #[inline]
    pub fn displace(&mut self, view: u16, by: Angles<f32>) {
        if !self.displaced {
            self.begin_turns();
        }
        let [yaw, pitch] = &mut self.turns[usize::from(view)];
        (*yaw, *pitch) = (*yaw + by.yaw, *pitch + by.pitch);
    }

    #[cold]
    fn begin_turns(&mut self) {
        self.turns.resize(self.rates.views + 1, [0.0; 2]);
        self.displaced = true;
    }

    /// Whether any view may have orbit input.
    #[inline(always)]
    pub fn any_steering(&self) -> bool {
        self.displaced || self.rates.any()
    }

    #[inline(always)]
    pub fn steering<F: SimdLanes>(&self, batch: Batch<F>, views: &[u16; CHUNK]) -> Steering<F> {
        let mut steering = Steering { by: Angles::zeroed(batch.lanes), rate: self.rates.gather(batch, views) };
        if self.displaced {
            steering.by = batch.gather(
                #[inline(always)]
                |row| self.turns[usize::from(views[row])..][..2].as_flattened().as_chunks().0,
            );
        }
        steering
    }

    /// Lists what a step may read out of order.
    pub fn footprint(&self, prefetcher: &mut Prefetcher) {
        prefetcher.add(if self.displaced { &self.turns[..] } else { &[] });
        prefetcher.add(&self.rates.values);
        prefetcher.add(&self.adjustments.values);
        prefetcher.add(&self.horizons.values);
    }

    pub fn end_step(&mut self) {
        if std::mem::take(&mut self.displaced) {
            self.turns.fill([0.0; 2]);
        }
    }
}
