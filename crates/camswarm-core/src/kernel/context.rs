//! What a kernel can ask about the cameras in its lanes.

use super::marks::Mark;
use crate::model::input::{Angles, Steering};
use crate::model::motion::Rotations;
use crate::model::path::{PathPoint, Piece};
use crate::model::subject::{Foe, Subject, TopDown};
use crate::simd::lanes::{Lanes, Record};
use crate::simd::math::{Quat, Vec3};

/// What a kernel knows about the cameras in its lanes. Whatever it does not ask for costs nothing.
///
/// A body is told of the target that it watches. An aim and a stage are told of the aim's.
pub trait Context<F: Lanes>: BuiltInContext<F> {
    /// The step's length in seconds, 0 or more.
    fn dt(&self) -> F;

    /// The target point, and how it moved.
    fn subject(&self) -> Subject<F>;

    /// The target's own position, without the `offset`.
    fn target_position(&self) -> Vec3<F>;

    /// The target's rotation.
    fn target_rotation(&self) -> Quat<F>;

    /// How far the target reaches from its position if it is a group, in metres; else 0.
    fn target_radius(&self) -> F;

    /// How far the viewer's orbit input turns in this step. A camera that a blend is leaving gets none,
    /// unless the blend inherits and leads to another that takes input.
    fn turn(&self) -> Angles<F>;

    /// The factor on its distance that the viewer asks for, 1 by default. An orthographic lens takes that itself, and leaves 1.
    fn zoom(&self) -> F;

    /// The view's width over its height.
    fn aspect(&self) -> F;

    /// The view's up, of unit length. An `offset` that is not relative already goes by it.
    fn up(&self) -> Vec3<F>;

    /// The cameras that woke in this step, and for an aim or a stage those whose state a fault has zeroed.
    fn is_fresh(&self) -> F::Mask;

    /// Whether any camera is in the mask.
    ///
    /// It may be true when none is, so use it only to skip work whose result `select` would throw away.
    fn any(&self, mask: F::Mask) -> bool;

    /// A mask with every lane set.
    #[inline(always)]
    fn all(&self) -> F::Mask {
        self.dt().zero().below(1.0)
    }

    /// `value` in every lane.
    #[inline(always)]
    fn splat(&self, value: f32) -> F {
        self.dt().splat(value)
    }

    /// A record of zeros.
    #[inline(always)]
    fn zero<R: Record<Lanes = F>>(&self) -> R {
        R::zeroed(self.dt())
    }

    /// The target point at the start of the step, which is when a snapshot was taken.
    #[inline(always)]
    fn previous_point(&self) -> Vec3<F> {
        self.subject().point - self.subject().moved
    }
}

/// The part of a [`Context`] that is no promise. The facade does not export it, so users cannot implement either.
#[doc(hidden)]
pub trait BuiltInContext<F: Lanes> {
    fn marked(&self, mark: Mark) -> F::Mask;

    /// The cameras that the gate lets through to their snap.
    fn is_snapping(&self) -> F::Mask;

    fn target_rotations(&self) -> Rotations<F>;

    /// Whether any camera may have orbit input. Like [`Context::any`], it is only for skipping work.
    fn any_steering(&self) -> bool;

    fn steering(&self) -> Steering<F>;

    /// For an aim: whether its body stands straight above or below the subject.
    fn top_down(&self) -> TopDown<F>;

    /// For an aim: the cameras whose target point zones have moved, and by how much.
    fn tug(&self) -> (F::Mask, Vec3<F>);

    /// For a composer: the cameras that their viewer has turned in this step, and where they would stand otherwise.
    fn unturned(&self) -> (F::Mask, Vec3<F>);

    /// The rotation that takes +Z to [`Context::up`].
    fn horizon(&self) -> Quat<F>;

    /// For an aim: the rotation that its body's angles give, if that [gazes](super::body::BodyKernel::GAZES).
    fn gaze(&self) -> Quat<F>;

    /// For a body or a stage whose camera's aim is `fixed`: that aim's rotation with the lens's roll, in the axes of
    /// the view's horizon.
    fn fixed_rotation(&self) -> Quat<F>;

    /// The factor on its distance or its orthographic height that the viewer asks for.
    fn any_zoom(&self) -> F;

    /// For an aim: the cameras that wake moving on a body that stands still, so that their subject passes by.
    fn wakes_beside(&self) -> F::Mask;

    /// Half the height of the view's picture at a depth of one metre, before any stage.
    fn half_height(&self) -> F;

    /// For a body that [locks on](super::body::BodyKernel::LOCKS_ON): the cameras that have a foe, and where that is.
    fn foe(&self) -> (F::Mask, Foe<F>);

    /// The tracks whose view says where they head for, and that share of their length.
    fn own_progress(&self) -> (F::Mask, F);

    /// The share of its length that a keyed track heads for, this long after it woke.
    fn keyed_progress(&self, seconds: F) -> F;

    /// The piece of each camera's path that has this index.
    fn path_piece(&self, index: F) -> Piece<F>;

    /// The piece of each camera's path that holds this distance from its start.
    fn path_piece_at(&self, along: F, stretches_per_metre: F) -> Piece<F>;

    /// For the masked cameras, the place on the path that is nearest to a point measured from its start.
    fn path_nearest(&self, mask: F::Mask, point: Vec3<F>) -> PathPoint<F>;

    /// How far the search before this step moved the goal along the path, in metres.
    fn goal_moved(&self) -> F;
}
