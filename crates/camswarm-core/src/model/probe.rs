//! What a step asks the host's physics.

use bytemuck::{Pod, Zeroable};

use crate::base::handle::{Slots, TargetId, ViewId, bits};
use crate::simd::columns::CHUNK;
use crate::simd::lanes::{Lanes, Quad, record};
use crate::simd::math::Vec3;
use crate::simd::prefetch::{hint, hint_all};

/// What the probes of a round are for. A host may let a sight line pass through glass, say, and a camera through leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProbeKind {
    /// A ray from a subject to a camera that a `Director` considers.
    SightLine,
    /// A sphere from a subject to a view whose camera has `Collision`.
    Clearance,
}

/// A sphere to move along a line until it touches something: 48 bytes of plain data.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    /// Where the sphere's centre starts, in metres.
    pub origin: [f32; 3],
    /// In metres; 0 for a ray.
    pub radius: f32,
    /// The unit direction that it moves in.
    pub direction: [f32; 3],
    /// How far it moves, in metres, 0 or more.
    pub length: f32,
    view: u64,
    /// 0 for none.
    ignore: u64,
}

impl Probe {
    /// The answer for a probe that touches nothing.
    pub const CLEAR: f32 = f32::INFINITY;

    /// The view that asks.
    pub fn view(&self) -> ViewId {
        self.view.into()
    }

    /// The target that it starts in, whose own collider must not stop it. `None` if that was removed.
    pub fn ignore(&self) -> Option<TargetId> {
        (self.ignore != 0).then(|| self.ignore.into())
    }
}

record! {
    /// The geometry of a [`Probe`].
    pub struct Cast<F> { origin: Vec3<F>, radius: F, direction: Vec3<F>, length: F }
}

impl<F: Lanes> Cast<F> {
    #[inline(always)]
    pub fn between(origin: Vec3<F>, end: Vec3<F>, radius: F) -> Self {
        let (line, up) = (end - origin, Vec3::new(radius.zero(), radius.zero(), radius.splat(1.0)));
        Self { origin, radius, direction: line.direction_or(1e-9, up), length: line.length() }
    }

    /// Its fields, as a probe has them.
    #[inline(always)]
    pub fn quads(self) -> [[F; 4]; 2] {
        let Self { origin, radius, direction, length } = self;
        [[origin.x, origin.y, origin.z, radius], [direction.x, direction.y, direction.z, length]]
    }
}

/// Turns one page's slots into handles.
#[derive(Clone, Copy)]
pub struct ProbeOwners<'a> {
    first_slot: u32,
    /// The generations of the page's views.
    views: &'a [u32],
    /// The generations of all targets.
    targets: &'a [u32],
}

impl<'a> ProbeOwners<'a> {
    pub fn new(first_slot: usize, views: &'a Slots, targets: &'a Slots) -> Self {
        Self {
            first_slot: first_slot as u32,
            views: &views.generations()[first_slot..],
            targets: targets.generations(),
        }
    }

    /// Asks for the generations of a chunk's worth of views, a chunk after this one.
    #[inline]
    pub fn prefetch_after(self, view: u16) {
        hint_all(self.views.as_ptr().wrapping_add(usize::from(view) + 1 + CHUNK).cast::<[u32; CHUNK]>());
    }

    #[inline(always)]
    pub fn prefetch(self, view: u16) {
        hint(self.views.as_ptr().wrapping_add(view.into()));
    }

    /// `cast` is a [`Cast`].
    #[inline(always)]
    pub fn fill(self, probe: &mut Probe, cast: &[Quad; 2], view: u16, ignore: u32) {
        bytemuck::cast_mut::<Probe, [Quad; 3]>(probe)[..2].copy_from_slice(cast);
        probe.view = bits(self.first_slot + u32::from(view), self.views[usize::from(view)]);
        let generation = self.targets[ignore as usize];
        probe.ignore = if generation & 1 == 1 { bits(ignore, generation) } else { 0 };
    }
}

/// One round's answers: how far each probe went. With none, all are clear.
#[derive(Clone, Copy, Default)]
pub struct Hits<'a>(pub &'a [f32]);

impl Hits<'_> {
    /// The hits from this probe on.
    #[inline]
    pub fn starting_at(self, first: usize) -> Self {
        Self(self.0.get(first..).unwrap_or_default())
    }

    /// Copies out the hits of the rows from `first` on. `places` has each row's probe, or is empty if they are in order.
    #[inline]
    pub fn fill(self, hits: &mut [f32], first: usize, places: &[u16]) {
        if let Some(in_order) = self.0.get(first..first + hits.len()).filter(|_| places.is_empty()) {
            hits.copy_from_slice(in_order);
            hint_all(in_order.as_ptr_range().end.wrapping_add(CHUNK).cast::<[f32; CHUNK]>());
        } else if !self.0.is_empty() {
            hits.iter_mut().zip(&places[first..]).for_each(|(hit, &place)| *hit = self.get(usize::from(place)));
        }
    }

    #[inline]
    pub fn get(self, probe: usize) -> f32 {
        self.0.get(probe).copied().unwrap_or(Probe::CLEAR)
    }
}
