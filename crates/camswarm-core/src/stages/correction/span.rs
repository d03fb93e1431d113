//! How much of the world a camera that does not turn takes in: an orthographic half height, or a slide's distance.

use super::framing::kernel::Eased;
use super::framing::{FURTHEST_REST, Framing};
use crate::kernel::context::Context;
use crate::simd::lanes::{Lanes, record, select};
use crate::simd::math::{Decay, Vec3, metres};

record! {
    pub struct Span<F> {
        decay: Decay<F>,
        authored: F,
        /// One over the share of the picture that a group may fill beside its centre, and above it. 0 without framing.
        per_beside: F,
        per_above: F,
        least: F,
        most: F,
    }
}

/// A [`Span`] as its camera has it.
#[derive(Clone, Copy)]
pub struct SpanSetup {
    pub authored: f32,
    /// What framing may make of it.
    pub range: [f32; 2],
    pub framing: Option<Framing>,
    /// How far from the middle of the picture a still subject may be.
    pub rests_within: [f32; 2],
    pub body_halflife: f32,
}

impl SpanSetup {
    pub fn span(&self, dt: f64) -> Span<f32> {
        let per_share = |rest: f32| {
            self.framing.map_or(0.0, |framing| (rest.at_most(FURTHEST_REST).one_minus() * framing.fill).inverse())
        };
        let ([per_beside, per_above], [least, most]) = (self.rests_within.map(per_share), self.range.map(metres));
        let decay = Decay::new(self.framing.map_or(self.body_halflife, |framing| framing.halflife), dt);
        Span { decay, authored: metres(self.authored), per_beside, per_above, least, most }
    }
}

impl<F: Lanes> Span<F> {
    /// Eases towards what the view's zoom and its group ask for. `per_metre` gives the span for each metre of half height.
    #[inline(always)]
    pub fn follow(self, state: &mut Eased<F>, per_metre: impl FnOnce() -> F, cx: &impl Context<F>) -> F {
        let (mut wanted, is_framed) = (self.authored, self.per_above.above(0.0));
        if cx.any(is_framed) {
            let reach = cx.target_radius() + (untugged(cx) - cx.target_position()).length();
            let half_height = reach * (self.per_beside / cx.aspect()).greater(self.per_above);
            wanted = select(is_framed, (half_height * per_metre()).within(self.least, self.most), wanted);
        }
        state.follow(wanted * cx.any_zoom(), self.decay, cx)
    }
}

/// The target point itself, wherever zones draw the aim.
#[inline(always)]
pub fn untugged<F: Lanes>(cx: &impl Context<F>) -> Vec3<F> {
    let (tugged, tug) = cx.tug();
    select(tugged, cx.subject().point - tug, cx.subject().point)
}
