//! The few things in which a view differs from its definitions. A view without any pays nothing.

use crate::model::snapshot::SnapshotLanes;
use crate::stages::blend::settings::Transition;

/// Each is about one camera, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Override {
    Priority(i32),
    Enabled(bool),
    /// What the camera was left at, and whether those are angles, since an edit may have changed its body.
    Resume([f32; 2], bool),
    /// About no camera: the near and far planes of the pose that the view last held.
    Clipping([f32; 2]),
    /// The camera was activated. The order of these stands in for `Recency` in a list too long for that.
    Activated,
    /// How this tick's switch to the camera is shown. With `NONE` for the camera, it is for a change of target.
    Transition(Transition),
    /// About no camera: the orthographic height of the pose that the view last held.
    Height(f32),
    /// The camera is live whatever the priorities say, since a sequence shows it. The view need not list it.
    Forced,
    /// A version of the camera that is this view's alone, and the seconds that its picture takes to ease to it.
    Own(u32, f32),
    /// About a role: the target that this view has in it.
    Role(u32),
}

/// A pose that the host gave to one of a view's cameras. These are larger than overrides, and so are kept apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GivenPose {
    /// Waits for the camera's next activation.
    Snapshot(SnapshotLanes<f32>),
    /// What the host last gave an external camera.
    Hosted { position: [f32; 3], rotation: [f32; 4] },
}
