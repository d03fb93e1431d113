//! What a user's own mode implements.

use bytemuck::Pod;

use crate::base::handle::TargetId;

/// One packet's position or rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Sample<V> {
    /// In seconds, on the sender's clock.
    pub stamp: f64,
    /// A position in metres, or a unit quaternion of either sign.
    pub value: V,
}

/// What a mode is given for one target in one step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reading<'a, V> {
    /// The stamp to show, in seconds: the engine's time less the link's delay.
    pub now: f64,
    /// The target's packets, oldest first, with no two stamps alike and no teleport between them. There is at least
    /// one, and the last two at or before `now` are kept.
    pub samples: &'a [Sample<V>],
    /// The last output and the `now` that it was for. When `restarted`, the packet reached and this `now`.
    pub previous: Sample<V>,
    /// Whether the state has just been zeroed: at the first packet, at a teleport, and after a fault.
    pub restarted: bool,
    /// How far warps and origin shifts have moved the target since the last read, in metres. Add it to any position
    /// in the state; `samples` and `previous` have it already.
    pub shifted: [f32; 3],
}

/// A way to turn packets into a position (`V` is `[f32; 3]`) or a rotation (`[f32; 4]`). Register it as a [`Mode`].
///
/// It may be called on any of the step's threads. Runs stay repeatable as long as its result depends on its
/// arguments alone.
///
/// [`Mode`]: super::Mode
pub trait Interpolator<V>: Send + Sync + 'static {
    /// What it remembers for each target, at most 4096 bytes; `()` for nothing. The engine owns it, and it starts as zeros.
    type State: Pod;

    /// The value to show. A quaternion need not be of unit length.
    fn read(&self, state: &mut Self::State, reading: &Reading<'_, V>) -> V;
}

/// An [`Interpolator`] whose state's size is known only at run time, such as one from another language.
pub trait RawInterpolator<V>: Send + Sync + 'static {
    /// The bytes that it remembers for each target, 0 to 4096. It is asked once.
    fn state_size(&self) -> usize;

    /// The value to show. The state has that size, is aligned to 16 bytes, and starts as zeros.
    fn read(&self, state: &mut [u8], reading: &Reading<'_, V>) -> V;
}

/// An [`Interpolator`] that takes all its targets in one call, for a language in which a call is dear. It has no state.
pub trait BatchInterpolator<V>: Send + Sync + 'static {
    /// Fills in the value to show for each reading. One that it leaves as it is counts as a fault.
    ///
    /// It is called once a step, on the thread that steps, with the targets that use it and have had a packet, in
    /// the order of their slots. If there is none, it is not called.
    fn read(&self, readings: &mut dyn ExactSizeIterator<Item = (TargetId, Reading<'_, V>)>, values: &mut [V]);
}

pub(super) struct Typed<I>(pub I);

impl<V, I: Interpolator<V>> RawInterpolator<V> for Typed<I> {
    fn state_size(&self) -> usize {
        size_of::<I::State>()
    }

    fn read(&self, bytes: &mut [u8], reading: &Reading<'_, V>) -> V {
        // A copy, because the type may ask for any alignment.
        let mut state: I::State = bytemuck::pod_read_unaligned(bytes);
        let value = self.0.read(&mut state, reading);
        bytes.copy_from_slice(bytemuck::bytes_of(&state));
        value
    }
}
