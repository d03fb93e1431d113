//! Plug-ins that work on one camera at a time, with glam's types.

use std::marker::PhantomData;

use glam::{Quat, Vec2, Vec3};

use super::callback::{Callback, CallbackCamera, CallbackKind};
use super::code::{Plugin, PluginKind};
use super::typed::Settings;
use crate::base::limits::MAX_DRIVER_FLOATS;
use crate::kernel::stage::StagePoint;
use crate::model::snapshot::Snapshot;

/// A body, an aim or a stage as one function over one camera. Register it with [`Plugin::driver`].
///
/// It needs no lanes, and takes over ten times as long as a kernel does: it is for tens or thousands of views. It may be
/// called on any of the step's threads. Runs stay repeatable as long as its result depends on its arguments alone.
pub trait Driver: Settings {
    /// For a body, whether it can start from another's pose. It is then told of it in [`Rig::snapshot`].
    const ADOPTS: bool = false;
    /// For a stage, where it runs.
    const AT: StagePoint = StagePoint::AfterAim;

    /// What each camera remembers: at most 16 floats.
    ///
    /// Keep positions relative to [`Rig::point`], since warps and origin shifts do not touch the state.
    type State: Floats;

    /// One step. A body sets the rig's `position`; an aim its `look_point` or its `rotation`; a stage whichever of
    /// `position`, `rotation` and `fov_deg` it corrects.
    ///
    /// A body that wakes is first called with a `dt` of 0 to set itself up, and a director may ask it so at any time.
    fn update(&self, state: &mut Self::State, rig: &mut Rig);
}

/// One camera, as a [`Driver`] sees it, in the world's axes. Unrotated things face +Y, with +Z up.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rig {
    /// The step's length in seconds, 0 or more.
    pub dt: f32,
    /// Whether the state is zeros and has to be set up: when the camera wakes, and after a fault.
    pub is_fresh: bool,
    /// For a fresh body that adopts, the pose to start from. `position` is then the snapshot's.
    pub snapshot: Option<Snapshot>,
    /// The target point, in metres: the target's position plus the `offset`. A stage gets the aim's.
    pub point: Vec3,
    /// How far `point` moved in this step, warps left out.
    pub moved: Vec3,
    /// The target's rotation.
    pub target_rotation: Quat,
    /// The yaw and the pitch by which the viewer's orbit input turns in this step, in radians.
    pub turn: Vec2,
    /// The factor on its distance that the viewer asks for, 1 by default.
    pub zoom: f32,
    /// The view's width over its height.
    pub aspect: f32,
    /// The view's up, of unit length: +Z unless the host has set another. An `offset` that is not relative goes by it.
    pub up: Vec3,
    /// In metres. A body finds where it last stood, carried along by any warp, or `point` if it is fresh.
    pub position: Vec3,
    /// An aim finds the last step's. It need not be left at unit length.
    pub rotation: Quat,
    /// The vertical field of view, in degrees.
    pub fov_deg: f32,
    /// An aim that sets this faces it with a level horizon, and its `rotation` is not read.
    pub look_point: Option<Vec3>,
}

/// A [`Driver`]'s state: `()`, `f32`, `Vec2`, `Vec3`, `Quat`, and arrays and tuples of these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a driver's state",
    note = "use `()`, `f32`, glam's `Vec2`, `Vec3` or `Quat`, or an array or a tuple of these"
)]
pub trait Floats: Sized {
    #[doc(hidden)]
    const COUNT: usize;
    #[doc(hidden)]
    fn read(floats: &mut impl Iterator<Item = f32>) -> Self;
    #[doc(hidden)]
    fn write(self, put: &mut impl FnMut(f32));
}

impl Floats for f32 {
    const COUNT: usize = 1;

    fn read(floats: &mut impl Iterator<Item = f32>) -> Self {
        floats.next().unwrap_or_default()
    }

    fn write(self, put: &mut impl FnMut(f32)) {
        put(self);
    }
}

impl<T: Floats, const N: usize> Floats for [T; N] {
    const COUNT: usize = N * T::COUNT;

    fn read(floats: &mut impl Iterator<Item = f32>) -> Self {
        std::array::from_fn(|_| T::read(floats))
    }

    fn write(self, put: &mut impl FnMut(f32)) {
        self.into_iter().for_each(|part| part.write(put));
    }
}

macro_rules! glam_floats {
    ($($type:ty: $count:literal),+) => {$(
        impl Floats for $type {
            const COUNT: usize = $count;

            fn read(floats: &mut impl Iterator<Item = f32>) -> Self {
                Self::from_array(Floats::read(floats))
            }

            fn write(self, put: &mut impl FnMut(f32)) {
                self.to_array().write(put);
            }
        }
    )+};
}
glam_floats!(Vec2: 2, Vec3: 3, Quat: 4);

macro_rules! tuple_floats {
    ($(($($part:ident $index:tt),*)),+) => {$(
        impl<$($part: Floats),*> Floats for ($($part,)*) {
            const COUNT: usize = 0 $(+ $part::COUNT)*;

            #[allow(clippy::unused_unit, reason = "it is the tuple with no parts")]
            fn read(_floats: &mut impl Iterator<Item = f32>) -> Self {
                ($($part::read(_floats),)*)
            }

            fn write(self, _put: &mut impl FnMut(f32)) {
                $(self.$index.write(_put);)*
            }
        }
    )+};
}
tuple_floats!((), (A 0, B 1), (A 0, B 1, C 2), (A 0, B 1, C 2, D 3));

impl Plugin {
    /// The [`Driver`] whose settings are `D`, as whichever kind they declare.
    pub fn driver<D: Driver>() -> Self {
        const { assert!(D::State::COUNT <= MAX_DRIVER_FLOATS, "a driver's `State` may hold at most 16 floats") };
        let kind = match D::KIND {
            PluginKind::Body => CallbackKind::Body { adopts: D::ADOPTS },
            PluginKind::Aim => CallbackKind::Aim,
            PluginKind::Stage => CallbackKind::Stage(D::AT),
        };
        Self::checked_callback(D::NAME, kind, D::describe(), D::State::COUNT, Driven::<D>(PhantomData))
    }
}

struct Driven<D>(PhantomData<fn() -> D>);

impl<D: Driver> Callback for Driven<D> {
    fn update(&self, dt: f32, cameras: &mut [CallbackCamera]) {
        for camera in cameras {
            let (mut state, mut rig) = (D::State::read(&mut camera.state.into_iter()), Rig::of(camera, dt));
            D::from_floats(&camera.settings, camera.tracking).update(&mut state, &mut rig);
            let mut floats = camera.state.iter_mut();
            state.write(&mut |value| floats.next().into_iter().for_each(|float| *float = value));
            (camera.pose.position, camera.pose.rotation) =
                (rig.position.to_array().into(), rig.rotation.to_array().into());
            (camera.pose.fov_deg, camera.look_point) =
                (rig.fov_deg, rig.look_point.map(|point| point.to_array().into()));
        }
    }
}

impl Rig {
    fn of(camera: &CallbackCamera, dt: f32) -> Self {
        let &CallbackCamera { subject, turn, zoom, aspect, is_fresh, snapshot, pose, .. } = camera;
        Self {
            dt,
            is_fresh,
            snapshot,
            point: Vec3::from_array(subject.point.into()),
            moved: Vec3::from_array(subject.moved.into()),
            target_rotation: Quat::from_array(camera.target_rotation.into()),
            turn: Vec2::new(turn.yaw, turn.pitch),
            zoom,
            aspect,
            up: Vec3::from_array(camera.up.into()),
            position: Vec3::from_array(pose.position.into()),
            rotation: Quat::from_array(pose.rotation.into()),
            fov_deg: pose.fov_deg,
            look_point: None,
        }
    }
}
