//! How much an engine takes. A call that would pass a count is refused with `Error::Limit`.

/// Views at one time.
pub const MAX_VIEWS: usize = 1 << 27;
/// Targets at one time.
pub const MAX_TARGETS: usize = 1 << 24;
/// Camera definitions at one time.
pub const MAX_CAMERAS: usize = 1 << 20;
/// Definitions that single views have for themselves, with those that have been replaced and not yet freed.
pub const MAX_OWN_CAMERAS: usize = 1 << 23;
/// Cameras in one view's list.
pub const MAX_VIEW_CAMERAS: usize = 4096;
/// Points of one path.
pub const MAX_PATH_POINTS: usize = 100_000;
/// Members of one group.
pub const MAX_GROUP_MEMBERS: usize = 1 << 16;
/// Zones at one time.
pub const MAX_ZONES: usize = 1 << 16;
/// Sequences at one time.
pub const MAX_SEQUENCES: usize = 1 << 16;
/// Shots in one sequence.
pub const MAX_SHOTS: usize = 4096;
/// Keys of one track.
pub const MAX_TRACK_KEYS: usize = 100_000;
/// Distinct role names.
pub const MAX_ROLES: usize = 1 << 20;
/// Impulses that have not yet died out.
pub const MAX_IMPULSES: usize = 4096;
/// The largest coordinate or length, in metres. Larger ones are taken as this, so that poses stay finite.
pub const MAX_METRES: f32 = 1e12;
/// The longest step, in seconds (about 32 years). Longer ones are taken as this.
pub const MAX_STEP_SECONDS: f64 = 1e9;
/// Links at one time.
pub const MAX_LINKS: usize = 1 << 20;
/// Packets that one replicated target keeps.
pub const MAX_BUFFERED_PACKETS: usize = 1024;
/// The longest fixed delay of a link, and the longest history of a delayed copy, in seconds.
pub const MAX_DELAY_SECONDS: f64 = 3600.0;
/// The largest stamp of a packet, in seconds either side of 0. Larger ones are taken as this.
pub const MAX_STAMP_SECONDS: f64 = 1e15;
/// Interpolation modes, the built-in ones included.
pub const MAX_MODES: usize = 256;
/// Bytes that an interpolator keeps for one target.
pub const MAX_MODE_STATE_BYTES: usize = 4096;
/// Registered plug-ins.
pub const MAX_PLUGINS: usize = 256;
/// Plug-in stages of one camera.
pub const MAX_CAMERA_STAGES: usize = 8;
/// Floats in a kernel's `State`.
pub const MAX_STATE_FLOATS: usize = 20;
/// Floats in a kernel's `Params`.
pub const MAX_PARAM_FLOATS: usize = 20;
/// Floats in a plug-in's own settings, where a flag counts as one and a vector as three.
pub const MAX_SETTING_FLOATS: usize = 19;
/// Floats in the state of a plug-in that works on one camera at a time.
pub const MAX_DRIVER_FLOATS: usize = 16;
/// Different combinations of body, aim and stages that an engine's cameras have ever had.
pub const MAX_LAYOUTS: usize = 1 << 15;
/// Cells of a coverage grid.
pub const MAX_GRID_CELLS: usize = 1 << 24;
/// Cells along one side of a coverage grid.
pub const MAX_GRID_SIDE: usize = 1 << 16;
/// Targets in all the visible sets of one query.
pub const MAX_VISIBLE: usize = 1 << 28;
/// Boxes in one query.
pub const MAX_BOXES: usize = 1 << 26;
