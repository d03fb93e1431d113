// camswarm, a virtual-camera engine. MIT OR Apache-2.0.
//
// A call is named after the method of the Rust `Engine` that it wraps, whose documentation says more. For all of them:
//
// - Units are metres and seconds, and an angle's unit is in its name. +Z is up, and things face their local +Y.
// - A call that fails returns a status other than OK, and has changed nothing. `camswarm_last_error` says why.
// - A null pointer is an error unless the call says otherwise. Any other must be valid for the length of the call.
// - A stale handle is an error. No handle is 0, which stands for none or any where a call says so.
// - Text is UTF-8 and ends in a zero. Definitions are TOML, or JSON if they start with `{`, with a scene file's keys.
// - Structs can grow. Set `size`, or pass `item_size` for an array, to the `sizeof` of the struct, and zero the rest.
// - A list is copied out as far as `capacity` allows, and `count` is set to its whole length. With a `capacity` of 0
//   the array may be null.
// - Any number of threads may read an engine at once, or one may change it.

#ifndef CAMSWARM_H
#define CAMSWARM_H

// Made by cbindgen. To make it again: UPDATE_HEADER=1 cargo test -p camswarm-c --test header

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went. Later versions may add to these.
typedef enum CamswarmStatus {
    // It did what it says.
    CAMSWARM_STATUS_OK = 0,
    // A pointer that must be given is null.
    CAMSWARM_STATUS_NULL_POINTER = 1,
    // A handle was removed, or never existed.
    CAMSWARM_STATUS_STALE_HANDLE = 2,
    // A value is not finite, out of range or unknown, or does not go with the others.
    CAMSWARM_STATUS_INVALID = 3,
    // Text is not UTF-8, or not a definition of the right kind.
    CAMSWARM_STATUS_BAD_TEXT = 4,
    // A `size` or an `item_size` is too small for its struct, or a count too large for memory.
    CAMSWARM_STATUS_BAD_SIZE = 5,
    // One of the engine's limits would be passed.
    CAMSWARM_STATUS_LIMIT = 6,
    // A bulk call refused some items and applied the others: see `camswarm_last_rejected`.
    CAMSWARM_STATUS_REJECTED = 7,
    // The call needs a split step to be open and none is, or the other way round.
    CAMSWARM_STATUS_WRONG_STATE = 8,
    // A fault in the library. An engine that it was changing can only be destroyed.
    CAMSWARM_STATUS_PANIC = 9,
    // Saved bytes are damaged, of a newer version, or need a mode or a plug-in that is not registered.
    CAMSWARM_STATUS_BAD_SAVE = 10,
} CamswarmStatus;

// What a probe is for.
typedef enum CamswarmProbeKind {
    // Something that this header has no name for.
    CAMSWARM_PROBE_KIND_OTHER = 0,
    // A ray from a subject to a camera that a director considers.
    CAMSWARM_PROBE_KIND_SIGHT_LINE = 1,
    // A sphere from a subject to a camera with collision.
    CAMSWARM_PROBE_KIND_CLEARANCE = 2,
} CamswarmProbeKind;

// What happened to a view. Pass over a kind that you do not know.
typedef enum CamswarmEventKind {
    // Something that this header has no name for.
    CAMSWARM_EVENT_KIND_OTHER = 0,
    // The live camera changed.
    CAMSWARM_EVENT_KIND_HANDOFF = 1,
    // A camera that was already live was given a snapshot.
    CAMSWARM_EVENT_KIND_ADOPTION = 2,
    // The picture jumped on purpose.
    CAMSWARM_EVENT_KIND_CUT = 3,
    // A blend ran to its end, on the camera `to`.
    CAMSWARM_EVENT_KIND_BLEND_FINISHED = 4,
    // A plug-in of the camera `to` gave a number that is not finite. It was not used.
    CAMSWARM_EVENT_KIND_FAULT = 5,
    // The sequence in `from` ran to its end, and the view goes back to its own cameras. One that is stopped does not.
    CAMSWARM_EVENT_KIND_SEQUENCE_FINISHED = 6,
} CamswarmEventKind;

// How a handoff or an adoption went.
typedef enum CamswarmOutcome {
    // The event has no outcome.
    CAMSWARM_OUTCOME_NONE = 0,
    // The view had no live camera.
    CAMSWARM_OUTCOME_FIRST = 1,
    // The view went back to the camera that its blend had left.
    CAMSWARM_OUTCOME_REVERSED = 2,
    // No blend entry matched.
    CAMSWARM_OUTCOME_NO_ENTRY = 3,
    // An entry matched, but its `inherit_state` is off.
    CAMSWARM_OUTCOME_NOT_REQUESTED = 4,
    // The outgoing body publishes nothing.
    CAMSWARM_OUTCOME_NO_SNAPSHOT = 5,
    // The incoming body does not adopt.
    CAMSWARM_OUTCOME_NOT_ADOPTABLE = 6,
    // The incoming body refused the snapshot, as a track does one far from its path.
    CAMSWARM_OUTCOME_TOO_FAR = 7,
    // A dynamic orbit or a third person took the snapshot's angles.
    CAMSWARM_OUTCOME_ANGULAR = 8,
    // A dynamic orbit, a slide or a plug-in took the snapshot's position.
    CAMSWARM_OUTCOME_POSITION = 9,
    // A leading follow or a third person took the snapshot's facing.
    CAMSWARM_OUTCOME_FACING = 10,
    // A track started at the snapshot's position.
    CAMSWARM_OUTCOME_PATH = 11,
} CamswarmOutcome;

// Another program's axes. All are right-handed.
typedef enum CamswarmConvention {
    // glTF, Godot and three.js: +Y up, and a camera faces -Z with +Y up.
    CAMSWARM_CONVENTION_GLTF = 1,
    // +Z up, and a camera faces -Z with +Y up.
    CAMSWARM_CONVENTION_BLENDER = 2,
    // +Z up, and a camera faces +Z with +Y down.
    CAMSWARM_CONVENTION_OPENCV = 3,
    // +Z up, and a camera faces +X with +Z up.
    CAMSWARM_CONVENTION_ROS = 4,
} CamswarmConvention;

// What a plug-in is.
typedef enum CamswarmPluginKind {
    // It sets `position`.
    CAMSWARM_PLUGIN_KIND_BODY = 1,
    // It sets `rotation`, or `look_point` and `has_look_point`.
    CAMSWARM_PLUGIN_KIND_AIM = 2,
    // It corrects `position` or `fov_deg`, after the body and before framing, the confiner and the aim.
    CAMSWARM_PLUGIN_KIND_STAGE_BEFORE_AIM = 3,
    // It corrects `position`, `rotation` or `fov_deg`, after the aim and before blends, collision and shake.
    CAMSWARM_PLUGIN_KIND_STAGE_AFTER_AIM = 4,
} CamswarmPluginKind;

// What one of a plug-in's settings is.
typedef enum CamswarmSettingKind {
    // One float.
    CAMSWARM_SETTING_KIND_NUMBER = 1,
    // True or false, as one float of 1 or 0.
    CAMSWARM_SETTING_KIND_FLAG = 2,
    // Three floats.
    CAMSWARM_SETTING_KIND_VECTOR = 3,
    // Three floats that are a position in the world, and so move with `camswarm_shift_origin`.
    CAMSWARM_SETTING_KIND_POINT = 4,
} CamswarmSettingKind;

typedef enum CamswarmOccluderKind {
    CAMSWARM_OCCLUDER_KIND_BOX = 1,
    CAMSWARM_OCCLUDER_KIND_SPHERE = 2,
    // Everything below a level plane.
    CAMSWARM_OCCLUDER_KIND_GROUND = 3,
} CamswarmOccluderKind;

// One of the lists that visible sets hold.
typedef enum CamswarmVisibleList {
    CAMSWARM_VISIBLE_LIST_SEEN = 0,
    // Seen now, and not at the query before.
    CAMSWARM_VISIBLE_LIST_ENTERED = 1,
    // Seen at the query before, and not now.
    CAMSWARM_VISIBLE_LIST_LEFT = 2,
} CamswarmVisibleList;

// A number that one view can have of its own for a camera.
typedef enum CamswarmOwnNumber {
    // In place of the lens's field of view, 1 to 179 degrees. The view's offset is still added.
    CAMSWARM_OWN_NUMBER_FOV_DEG = 1,
    // A factor on the camera's distance or orthographic height, 0.001 to 1000, on top of the view's zoom.
    CAMSWARM_OWN_NUMBER_ZOOM = 2,
    // Where a track heads for, as a share of its length, 0 to 1.
    CAMSWARM_OWN_NUMBER_TRACK_PROGRESS = 3,
} CamswarmOwnNumber;

// For each view, a box for each target that it sees. Each query reuses its memory.
typedef struct CamswarmBoxes CamswarmBoxes;

// The cameras, blends and sequences that one scene's text has put into one engine. A library that was built without
// its `reload` feature lacks the calls that take or give one.
typedef struct CamswarmCameraSet CamswarmCameraSet;

// A copy of all of an engine's state, in memory.
typedef struct CamswarmCheckpoint CamswarmCheckpoint;

// Targets, cameras and views, and the step that turns them into poses.
typedef struct CamswarmEngine CamswarmEngine;

// For each view, the slots of the targets that it sees. Each query reuses its memory.
typedef struct CamswarmVisibleSets CamswarmVisibleSets;

// A position or an offset in metres, or a direction. It will not grow.
typedef struct CamswarmVec3 {
    float x;
    float y;
    float z;
} CamswarmVec3;

// A rotation, as a unit quaternion. It will not grow.
typedef struct CamswarmQuat {
    float x;
    float y;
    float z;
    float w;
} CamswarmQuat;

// Names a camera definition.
typedef uint64_t CamswarmCameraId;

// Names a view. Its low 32 bits are its slot, the index of its pose.
typedef uint64_t CamswarmViewId;

// Names a target or a group.
typedef uint64_t CamswarmTargetId;

// A sphere to move along a line until it touches something.
typedef struct CamswarmProbe {
    // The view that asks.
    CamswarmViewId view;
    // The target that it starts in, whose own collider must not stop it, or 0.
    CamswarmTargetId ignore;
    struct CamswarmVec3 origin;
    // In metres; 0 for a ray.
    float radius;
    // Of unit length.
    struct CamswarmVec3 direction;
    // In metres, 0 or more.
    float length;
    enum CamswarmProbeKind kind;
} CamswarmProbe;

// Something that happened to a view in a step. What does not apply to its kind is 0.
typedef struct CamswarmEvent {
    CamswarmViewId view;
    CamswarmCameraId from;
    CamswarmCameraId to;
    enum CamswarmEventKind kind;
    enum CamswarmOutcome outcome;
    // Whether a blend entry, or the call's own transition, matched.
    bool matched;
    // Whether that entry asks for inheritance.
    bool inherit;
} CamswarmEvent;

// A view, and which way is up for it.
typedef struct CamswarmUp {
    CamswarmViewId view;
    struct CamswarmVec3 up;
} CamswarmUp;

// A view's turn, in degrees or in degrees a second.
typedef struct CamswarmTurn {
    CamswarmViewId view;
    float yaw_deg;
    float pitch_deg;
} CamswarmTurn;

// What an interpolator is told about one target in one step, besides its samples.
typedef struct CamswarmReading {
    size_t size;
    // The mode's own pointer.
    void *user;
    // The target's `state_size` bytes, aligned to 16. They start as zeros, and are saved and rolled back.
    void *state;
    // The stamp to show, in seconds.
    double now;
    // How far warps and origin shifts have moved the target since the last read. Add it to positions in the state.
    struct CamswarmVec3 shifted;
    // Whether the state has just been zeroed: at the first packet, at a teleport, and after a fault.
    bool restarted;
} CamswarmReading;

// One packet's position. It will not grow.
typedef struct CamswarmPositionSample {
    // In seconds, on the sender's clock.
    double stamp;
    struct CamswarmVec3 value;
} CamswarmPositionSample;

// One packet's rotation. It will not grow.
typedef struct CamswarmRotationSample {
    // In seconds, on the sender's clock.
    double stamp;
    struct CamswarmQuat value;
} CamswarmRotationSample;

// An interpolation mode, for position, rotation or both.
//
// Its functions get one or more samples, oldest first, and their own last output. They may run on several threads at
// once, for as long as the engine lives. They must not throw, or call the engine. For a language whose callbacks cannot
// return a struct, there is `CamswarmPointerMode`.
typedef struct CamswarmMode {
    size_t size;
    // What a definition calls it: 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`. It is copied.
    const char *name;
    // What a menu calls it. It is copied.
    const char *label;
    // Passed on, and never read.
    void *user;
    // The bytes that each function remembers for each target, 0 to 4096.
    size_t state_size;
    // Null if the mode is not for positions.
    struct CamswarmVec3 (*position)(const struct CamswarmReading *reading,
                                    const struct CamswarmPositionSample *samples,
                                    size_t count,
                                    const struct CamswarmPositionSample *previous);
    // Null if the mode is not for rotations.
    struct CamswarmQuat (*rotation)(const struct CamswarmReading *reading,
                                    const struct CamswarmRotationSample *samples,
                                    size_t count,
                                    const struct CamswarmRotationSample *previous);
} CamswarmMode;

// A `CamswarmMode` whose functions write their result to `out`. One that writes nothing has given a fault.
typedef struct CamswarmPointerMode {
    size_t size;
    const char *name;
    const char *label;
    void *user;
    size_t state_size;
    // Null if the mode is not for positions.
    void (*position)(const struct CamswarmReading *reading,
                     const struct CamswarmPositionSample *samples,
                     size_t count,
                     const struct CamswarmPositionSample *previous,
                     struct CamswarmVec3 *out);
    // Null if the mode is not for rotations.
    void (*rotation)(const struct CamswarmReading *reading,
                     const struct CamswarmRotationSample *samples,
                     size_t count,
                     const struct CamswarmRotationSample *previous,
                     struct CamswarmQuat *out);
} CamswarmPointerMode;

// A view's output, in 32 bytes. It will not grow.
typedef struct CamswarmPose {
    struct CamswarmVec3 position;
    // The vertical field of view, 1 to 179; 0 in a slot without a view. See `camswarm_orthographic_height` too.
    float fov_deg;
    struct CamswarmQuat rotation;
} CamswarmPose;

// What a view is doing. A handle is 0 where there is none.
typedef struct CamswarmViewStatus {
    size_t size;
    // The camera that it shows or is blending to.
    CamswarmCameraId live;
    CamswarmCameraId blending_from;
    // The target that it follows.
    CamswarmTargetId target;
    // The target that its live camera aims at.
    CamswarmTargetId subject;
    // Before easing, 0 to 1; 1 when there is no blend.
    float blend_progress;
} CamswarmViewStatus;

// Left, right, bottom, top, near and far. A point is inside where `a x + b y + c z + d >= 0`. It will not grow.
typedef struct CamswarmFrustum {
    float planes[6][4];
} CamswarmFrustum;

// A view's pose with its blended lens. Matrices are column-major. They and the frustum are orthographic if the lens is.
typedef struct CamswarmProjection {
    size_t size;
    struct CamswarmPose pose;
    // Width over height.
    float aspect;
    // In metres.
    float near_plane;
    // In metres.
    float far_plane;
    // From the world to a camera space with +X right, +Y up and -Z ahead.
    float view_matrix[4][4];
    // From there to clip space, with depth from 0 to 1.
    float projection_matrix[4][4];
    struct CamswarmFrustum frustum;
} CamswarmProjection;

// A view, and its value for a `CamswarmOwnNumber`.
typedef struct CamswarmOwnValue {
    CamswarmViewId view;
    float value;
    // Whether the view goes back to the camera's number. `value` is then not read.
    bool takes_back;
} CamswarmOwnValue;

// A camera's pose as its body publishes it.
typedef struct CamswarmSnapshot {
    size_t size;
    // The body's ideal position.
    struct CamswarmVec3 position;
    // Towards its pivot or target point, at any length.
    struct CamswarmVec3 forward;
    // The point that it moves about, if `has_pivot`.
    struct CamswarmVec3 pivot;
    // An orbit's angles, if `has_angles`.
    float yaw_deg;
    float pitch_deg;
    // The target that the pivot belongs to, or 0.
    CamswarmTargetId pivot_target;
    bool has_pivot;
    bool has_angles;
} CamswarmSnapshot;

// One camera in a call to a plug-in. It will not grow, and is valid only during the call.
typedef struct CamswarmRig {
    // The plug-in's settings for this camera, in the order that they were declared.
    const float *settings;
    // The camera's `state_floats`. They are saved and rolled back, and untouched by warps and origin shifts, so keep
    // positions relative to `point`.
    float *state;
    // For a fresh body that adopts, the pose to start from; else null.
    const struct CamswarmSnapshot *snapshot;
    // The target point: the target's position plus the `offset`. A stage gets the aim's.
    struct CamswarmVec3 point;
    // How far `point` moved in this step, warps left out.
    struct CamswarmVec3 moved;
    struct CamswarmQuat target_rotation;
    // A body's or an aim's `halflife`, in seconds.
    float halflife;
    // How far the viewer's orbit input turns in this step.
    float turn_yaw_deg;
    float turn_pitch_deg;
    // The factor on its distance that the viewer asks for.
    float zoom;
    // The view's width over its height.
    float aspect;
    // The view's up, of unit length. All else here is in the world's axes, whatever that is.
    struct CamswarmVec3 up;
    // A body finds where it last stood; if it is fresh, the snapshot's position or else `point`.
    struct CamswarmVec3 position;
    // An aim finds the last step's. It need not be left at unit length.
    struct CamswarmQuat rotation;
    float fov_deg;
    // With `has_look_point`, an aim faces this with a level horizon, and its `rotation` is not read.
    struct CamswarmVec3 look_point;
    bool has_look_point;
    // Whether the state is zeros and has to be set up: when the camera wakes, and after a fault.
    bool is_fresh;
} CamswarmRig;

// One setting that a plug-in takes.
typedef struct CamswarmSetting {
    // What a definition calls it. It is copied.
    const char *key;
    // A `CamswarmSettingKind`.
    uint32_t kind;
    // Its default, in as many floats as its kind has.
    float value[3];
    // What each of its numbers must be within. If both are 0, as a point's must be, any finite number will do.
    float least;
    float most;
} CamswarmSetting;

// A body, an aim or a stage of the host's own.
typedef struct CamswarmPlugin {
    size_t size;
    // What a definition calls it: 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`. It is copied.
    const char *name;
    // Advances a batch of one or more cameras by `dt` seconds. A body that wakes is first called with a `dt` of 0.
    //
    // It may run on several threads at once, for as long as the engine or one of its checkpoints is in use. It must
    // not throw, or call the engine. A number that it leaves not finite is reported as a fault, and not used.
    void (*update)(void *user, float dt, struct CamswarmRig *rigs, size_t count);
    // Passed on, and never read.
    void *user;
    // Its settings, with at most 19 floats in all, and the `sizeof` of one. With none they may be null and 0.
    const struct CamswarmSetting *settings;
    size_t setting_count;
    size_t setting_size;
    // The floats that it remembers for each camera, 0 to 16.
    size_t state_floats;
    // A `CamswarmPluginKind`.
    uint32_t kind;
    // For a body, whether it can start from another's pose.
    bool adopts;
} CamswarmPlugin;

// Names a zone.
typedef uint64_t CamswarmZoneId;

// Names a sequence of shots.
typedef uint64_t CamswarmSequenceId;

// Names a link, which packets come over.
typedef uint64_t CamswarmLinkId;

// How a link is doing. The counts run from when it was added.
typedef struct CamswarmLinkStatus {
    size_t size;
    // The delay in use, in seconds, if `has_delay`.
    double delay;
    // Packets taken in.
    uint64_t received;
    // Packets whose stamp had already been played.
    uint64_t late;
    // Packets that went unused.
    uint64_t dropped;
    // Poses read.
    uint64_t reads;
    // Reads past their target's newest packet.
    uint64_t dry_reads;
    bool has_delay;
} CamswarmLinkStatus;

// A target's pose at an instant of its sender's clock.
typedef struct CamswarmPacket {
    CamswarmTargetId target;
    // In seconds, unless `in_millis`.
    double stamp;
    struct CamswarmVec3 position;
    struct CamswarmQuat rotation;
    // Carried for the host. No camera reads it.
    struct CamswarmVec3 scale;
    // A count of milliseconds that may wrap, if `in_millis`.
    uint32_t stamp_millis;
    bool in_millis;
    // Whether the target jumped here.
    bool teleport;
} CamswarmPacket;

// Something that happened in a step. Pass over one whose handles are both 0.
typedef struct CamswarmReplicationEvent {
    // A link whose automatic delay jumped, or 0.
    CamswarmLinkId delay_jumped;
    // A target whose interpolator gave a value that is not finite, or 0.
    CamswarmTargetId fault;
} CamswarmReplicationEvent;

// One camera's turn in a sequence.
typedef struct CamswarmShot {
    // A view need not list it.
    CamswarmCameraId camera;
    // Seconds from its start to the next shot's, above 0.
    float duration;
    // How the view gets to it, as in `camswarm_activate`. It may be null.
    const char *how;
} CamswarmShot;

// How many views watch one target. It will not grow.
typedef struct CamswarmAudience {
    // The views that have it as their own target.
    uint32_t following;
    // The views that have it in their picture.
    uint32_t seeing;
} CamswarmAudience;

// A level grid of square cells. Its counts run along x first, from the corner with the least x and y.
typedef struct CamswarmGrid {
    size_t size;
    // That corner, at the grid's height.
    struct CamswarmVec3 corner;
    // The side of a cell, at least 0.001.
    float cell;
    // The cells along x.
    size_t columns;
    // The cells along y.
    size_t rows;
} CamswarmGrid;

// Something that is no target, and hides what is behind it.
typedef struct CamswarmOccluder {
    // A `CamswarmOccluderKind`.
    uint32_t kind;
    // For the ground, only z counts.
    struct CamswarmVec3 centre;
    // For a box: the whole length of each side.
    struct CamswarmVec3 sides;
    // For a box.
    struct CamswarmQuat rotation;
    // For a sphere.
    float radius;
} CamswarmOccluder;

// One target in one picture. Its rectangle runs from 0 to 1, from the top left. It will not grow.
typedef struct CamswarmPictureBox {
    // The target's slot.
    uint32_t target;
    float left;
    float top;
    float right;
    float bottom;
    // How far the box's centre is ahead of the view.
    float depth;
    // The share of its silhouette within the picture that nothing nearer hides.
    float visible;
} CamswarmPictureBox;

// A view, and one of its cameras.
typedef struct CamswarmSwitch {
    CamswarmViewId view;
    CamswarmCameraId camera;
} CamswarmSwitch;

// Where a target is at the end of the next step.
typedef struct CamswarmTargetPose {
    CamswarmTargetId target;
    struct CamswarmVec3 position;
    struct CamswarmQuat rotation;
} CamswarmTargetPose;

// How much a target is worth watching, 0 to 1e30.
typedef struct CamswarmScore {
    CamswarmTargetId target;
    float score;
} CamswarmScore;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *camswarm_version(void);

// An empty engine, for `camswarm_destroy` to free.
struct CamswarmEngine *camswarm_create(void);

// Frees an engine in any state. It may be null.
void camswarm_destroy(struct CamswarmEngine *engine);

// Advances every view by `dt` seconds, 0 or more, in a world without obstacles.
enum CamswarmStatus camswarm_step(struct CamswarmEngine *engine, double dt);

// The sum of all steps so far, in seconds.
enum CamswarmStatus camswarm_time(const struct CamswarmEngine *engine, double *out);

// Takes `new_origin` off every stored position. No picture changes.
enum CamswarmStatus camswarm_shift_origin(struct CamswarmEngine *engine, struct CamswarmVec3 new_origin);

// Whether large steps use the library's threads, as they do at first. It has one for each core, or `RAYON_NUM_THREADS`.
enum CamswarmStatus camswarm_set_parallel(struct CamswarmEngine *engine, bool parallel);

// Chooses the instruction set: "auto", "scalar", "sse2", "avx2", "avx512" or "neon". It changes no result.
enum CamswarmStatus camswarm_set_simd(struct CamswarmEngine *engine, const char *name);

// Why this thread's latest failed call failed, or "". It is valid until the thread's next failure.
const char *camswarm_last_error(void);

// The indices, in order, of the items that this thread's latest failed call refused, and how many there are. They are
// valid until the thread's next failure.
enum CamswarmStatus camswarm_last_rejected(const size_t **indices, size_t *count);

// Converts from a `CamswarmConvention` to the engine's axes, in place. Either pointer may be null.
enum CamswarmStatus camswarm_to_native(uint32_t convention,
                                       struct CamswarmVec3 *position,
                                       struct CamswarmQuat *rotation);

// Converts from the engine's axes to a `CamswarmConvention`, in place. Either pointer may be null.
enum CamswarmStatus camswarm_from_native(uint32_t convention,
                                         struct CamswarmVec3 *position,
                                         struct CamswarmQuat *rotation);

// The rotation of something that faces `heading_deg`, counter-clockwise from +Y, with the same bits everywhere.
struct CamswarmQuat camswarm_heading_rotation(float heading_deg);

// Adds a definition, such as `body = { type = "orbit", radius = 8 }`.
enum CamswarmStatus camswarm_add_camera(struct CamswarmEngine *engine, const char *camera, CamswarmCameraId *out);

// A definition with all its keys, as a list of JSON's characters and a zero. Unless all of it fits, none is copied.
enum CamswarmStatus camswarm_camera(const struct CamswarmEngine *engine,
                                    CamswarmCameraId camera,
                                    char *out,
                                    size_t capacity,
                                    size_t *count);

// Replaces a definition. Its cameras keep their state if `how` is null, and else restart by it, as in
// `camswarm_activate`. With `ease = 0.5` they keep it, and the picture takes that many seconds to the new numbers.
enum CamswarmStatus camswarm_edit_camera(struct CamswarmEngine *engine,
                                         CamswarmCameraId camera,
                                         const char *source,
                                         const char *how);

// The length of the path of a camera whose body is a `track`, in metres.
enum CamswarmStatus camswarm_track_length(const struct CamswarmEngine *engine, CamswarmCameraId camera, float *out);

// Removes a camera from the engine and from every view.
enum CamswarmStatus camswarm_remove_camera(struct CamswarmEngine *engine, CamswarmCameraId camera);

// Sets the blend for switches that no entry matches, and for changes of target.
enum CamswarmStatus camswarm_set_default_blend(struct CamswarmEngine *engine, const char *blend);

// Sets the entry for a pair of cameras, where 0 is any, such as `{"duration": 0.5, "inherit_state": true}`.
enum CamswarmStatus camswarm_set_blend(struct CamswarmEngine *engine,
                                       CamswarmCameraId from,
                                       CamswarmCameraId to,
                                       const char *blend);

// Removes the entry for a pair of cameras, where 0 is any, if there is one.
enum CamswarmStatus camswarm_remove_blend(struct CamswarmEngine *engine, CamswarmCameraId from, CamswarmCameraId to);

// Starts a step of `dt` seconds. Answer `camswarm_probes` until there are none, then call `camswarm_finish_step`.
// Other calls on the engine are refused until then.
enum CamswarmStatus camswarm_begin_step(struct CamswarmEngine *engine, double dt);

// Lists this round's probes. There are none once the step is done.
enum CamswarmStatus camswarm_probes(const struct CamswarmEngine *engine,
                                    struct CamswarmProbe *out,
                                    size_t capacity,
                                    size_t item_size,
                                    size_t *count);

// Takes one hit for each probe, and goes on to the next round. A hit is the metres that the sphere's centre moved
// before it touched something, 0 or more; the probe's `length` or more says that it touched nothing.
enum CamswarmStatus camswarm_answer(struct CamswarmEngine *engine, const float *hits, size_t count);

// Ends a split step, with any probes that remain taken as clear.
enum CamswarmStatus camswarm_finish_step(struct CamswarmEngine *engine);

// Lists what happened in the last step, by the views' slots.
enum CamswarmStatus camswarm_events(const struct CamswarmEngine *engine,
                                    struct CamswarmEvent *out,
                                    size_t capacity,
                                    size_t item_size,
                                    size_t *count);

// Sets which way is up for a view, in the engine's axes and at any length above 0. At first it is +Z. Each call tips
// the horizon by the least turn.
enum CamswarmStatus camswarm_set_up(struct CamswarmEngine *engine, CamswarmViewId view, struct CamswarmVec3 up);

// `camswarm_set_up` for each item.
enum CamswarmStatus camswarm_set_ups(struct CamswarmEngine *engine,
                                     const struct CamswarmUp *items,
                                     size_t count,
                                     size_t item_size);

// Sets a view's up and the direction that its headings count from: where `rotation` turns +Z and +Y to.
//
// It has a model's axes and not a camera's. So pass one from glTF or ROS through `camswarm_to_native`, and one from
// Blender or OpenCV as it is.
enum CamswarmStatus camswarm_set_horizon(struct CamswarmEngine *engine,
                                         CamswarmViewId view,
                                         struct CamswarmQuat rotation);

// The rotation that turns +Z to a view's up, and +Y to its heading of 0.
enum CamswarmStatus camswarm_horizon(const struct CamswarmEngine *engine,
                                     CamswarmViewId view,
                                     struct CamswarmQuat *out);

// Turns the view's live dynamic orbit or third person by this many degrees, as a mouse does.
enum CamswarmStatus camswarm_orbit(struct CamswarmEngine *engine, CamswarmViewId view, float yaw_deg, float pitch_deg);

// `camswarm_orbit` for each item.
enum CamswarmStatus camswarm_orbit_many(struct CamswarmEngine *engine,
                                        const struct CamswarmTurn *items,
                                        size_t count,
                                        size_t item_size);

// Turns whichever steered camera is live by this many degrees a second, as a stick does.
enum CamswarmStatus camswarm_set_orbit_rate(struct CamswarmEngine *engine,
                                            CamswarmViewId view,
                                            float yaw_deg,
                                            float pitch_deg);

// `camswarm_set_orbit_rate` for each item.
enum CamswarmStatus camswarm_set_orbit_rates(struct CamswarmEngine *engine,
                                             const struct CamswarmTurn *items,
                                             size_t count,
                                             size_t item_size);

// Multiplies the distance of the view's orbits, third persons and slides, or their orthographic height, by
// 0.001 to 1000.
enum CamswarmStatus camswarm_set_zoom(struct CamswarmEngine *engine, CamswarmViewId view, float distance_factor);

// Adds -178 to 178 degrees to the field of view of all the view's cameras.
enum CamswarmStatus camswarm_set_fov_offset_deg(struct CamswarmEngine *engine, CamswarmViewId view, float offset_deg);

// Sets the view's width over its height, 0.01 to 100.
enum CamswarmStatus camswarm_set_aspect(struct CamswarmEngine *engine, CamswarmViewId view, float aspect);

// Multiplies the view's noise and impulses by 0 to 10.
enum CamswarmStatus camswarm_set_shake_gain(struct CamswarmEngine *engine, CamswarmViewId view, float gain);

// Caps the sum of the impulses that a view feels, and scales its shake to its lens, by a definition such as
// `{"position": 0.2, "rotation_deg": 3, "for_fov_deg": 60}`. An empty one lifts the limits.
enum CamswarmStatus camswarm_set_shake_limits(struct CamswarmEngine *engine, CamswarmViewId view, const char *limits);

// Shakes the views near a place, by a definition such as `{"position": [0, 5, 0], "radius": 20}`.
enum CamswarmStatus camswarm_add_impulse(struct CamswarmEngine *engine, const char *impulse);

// Places one view's camera: an `external` body takes the position, and an `external` aim the rotation.
enum CamswarmStatus camswarm_set_external_pose(struct CamswarmEngine *engine,
                                               CamswarmViewId view,
                                               CamswarmCameraId camera,
                                               struct CamswarmVec3 position,
                                               struct CamswarmQuat rotation);

// Adds an interpolation mode, which `camswarm_replicate` can then name.
enum CamswarmStatus camswarm_register_mode(struct CamswarmEngine *engine, const struct CamswarmMode *mode);

// `camswarm_register_mode` for functions that write through a pointer.
enum CamswarmStatus camswarm_register_pointer_mode(struct CamswarmEngine *engine,
                                                   const struct CamswarmPointerMode *mode);

// Every mode's `name`, `label`, and whether it has `position` and `rotation`, as JSON that is copied as by
// `camswarm_camera`.
enum CamswarmStatus camswarm_modes(const struct CamswarmEngine *engine, char *out, size_t capacity, size_t *count);

// Every view's pose by its slot, without a copy. The pointer is valid until the engine is next changed.
enum CamswarmStatus camswarm_poses(const struct CamswarmEngine *engine, const struct CamswarmPose **out, size_t *count);

// One view's pose.
enum CamswarmStatus camswarm_pose(const struct CamswarmEngine *engine, CamswarmViewId view, struct CamswarmPose *out);

// The height of a view's picture in metres if that is orthographic, and else 0. The pose's field of view then shows as
// much at the subject.
enum CamswarmStatus camswarm_orthographic_height(const struct CamswarmEngine *engine, CamswarmViewId view, float *out);

// Lists `camswarm_orthographic_height` for every view by its slot, with 0 in a slot without a view.
enum CamswarmStatus camswarm_orthographic_heights(const struct CamswarmEngine *engine,
                                                  float *out,
                                                  size_t capacity,
                                                  size_t *count);

// A view's pose without its shake, for aiming and other gameplay.
enum CamswarmStatus camswarm_unshaken_pose(const struct CamswarmEngine *engine,
                                           CamswarmViewId view,
                                           struct CamswarmPose *out);

// What a view is doing.
enum CamswarmStatus camswarm_view_status(const struct CamswarmEngine *engine,
                                         CamswarmViewId view,
                                         struct CamswarmViewStatus *out);

// A view's lens, matrices and frustum.
enum CamswarmStatus camswarm_projection(const struct CamswarmEngine *engine,
                                        CamswarmViewId view,
                                        struct CamswarmProjection *out);

// Lists every view's frustum by its slot. Nothing is inside that of a slot without a view.
enum CamswarmStatus camswarm_frustums(const struct CamswarmEngine *engine,
                                      struct CamswarmFrustum *out,
                                      size_t capacity,
                                      size_t *count);

// Gives one view its own value of a `CamswarmOwnNumber` for one camera. Null takes it back.
enum CamswarmStatus camswarm_set_own(struct CamswarmEngine *engine,
                                     CamswarmViewId view,
                                     CamswarmCameraId camera,
                                     uint32_t number,
                                     const float *value);

// `camswarm_set_own` for each item.
enum CamswarmStatus camswarm_set_own_many(struct CamswarmEngine *engine,
                                          CamswarmCameraId camera,
                                          uint32_t number,
                                          const struct CamswarmOwnValue *items,
                                          size_t count,
                                          size_t item_size);

// A view's own value of a `CamswarmOwnNumber` for a camera. If it has none, `found` is false and `out` is 0.
enum CamswarmStatus camswarm_own(const struct CamswarmEngine *engine,
                                 CamswarmViewId view,
                                 CamswarmCameraId camera,
                                 uint32_t number,
                                 float *out,
                                 bool *found);

// Adds a plug-in, which a definition can then name: `body = { type = "plugin", name = "boom", settings = { reach = 8 } }`,
// likewise for `aim`, or `stages = [{ name = "floor" }]`.
enum CamswarmStatus camswarm_register_plugin(struct CamswarmEngine *engine,
                                             const struct CamswarmPlugin *plugin);

// Adds a target that stands for its members, by a definition such as `halflife = 0.4`.
enum CamswarmStatus camswarm_add_group(struct CamswarmEngine *engine,
                                       struct CamswarmVec3 position,
                                       const char *group,
                                       CamswarmTargetId *out);

// Has a target join a group, or changes its part there, by a definition such as `weight = 2`.
enum CamswarmStatus camswarm_set_member(struct CamswarmEngine *engine,
                                        CamswarmTargetId group,
                                        CamswarmTargetId target,
                                        const char *member);

// Has a target leave a group, if it is a member.
enum CamswarmStatus camswarm_remove_member(struct CamswarmEngine *engine,
                                           CamswarmTargetId group,
                                           CamswarmTargetId target);

// Lists a group's members.
enum CamswarmStatus camswarm_members(const struct CamswarmEngine *engine,
                                     CamswarmTargetId group,
                                     CamswarmTargetId *out,
                                     size_t capacity,
                                     size_t *count);

// How far a group reached from its position in the last step, in metres.
enum CamswarmStatus camswarm_group_radius(const struct CamswarmEngine *engine, CamswarmTargetId group, float *out);

// Adds a zone, such as `{"centre": [0, 5, 0], "radius": 3}`.
enum CamswarmStatus camswarm_add_zone(struct CamswarmEngine *engine, const char *zone, CamswarmZoneId *out);

// Replaces a zone's definition.
enum CamswarmStatus camswarm_edit_zone(struct CamswarmEngine *engine, CamswarmZoneId zone, const char *source);

// Removes a zone, as if every target had left it.
enum CamswarmStatus camswarm_remove_zone(struct CamswarmEngine *engine, CamswarmZoneId zone);

// Adds `boost` to a camera's priority for each view whose target is in the zone.
enum CamswarmStatus camswarm_set_zone_boost(struct CamswarmEngine *engine,
                                            CamswarmZoneId zone,
                                            CamswarmCameraId camera,
                                            int32_t boost);

// Lists the zones that the last step found a target in.
enum CamswarmStatus camswarm_zones_around(const struct CamswarmEngine *engine,
                                          CamswarmTargetId target,
                                          CamswarmZoneId *out,
                                          size_t capacity,
                                          size_t *count);

// A set that has loaded nothing, for `camswarm_destroy_camera_set` to free.
struct CamswarmCameraSet *camswarm_create_camera_set(void);

// Frees a set, and leaves its cameras in the engine. It may be null.
void camswarm_destroy_camera_set(struct CamswarmCameraSet *set);

// Makes `set` a copy of `source`. A set holds handles, so copy it with each checkpoint, and back with each restore.
enum CamswarmStatus camswarm_camera_set_copy(struct CamswarmCameraSet *set, const struct CamswarmCameraSet *source);

// Brings the engine up to date with the `[[camera]]`, `[default_blend]`, `[[blend]]` and `[[sequence]]` of a scene's
// text. What keeps its name keeps its handle, and views ease to the new numbers. No view lists a new camera until you
// add it there. A mistake is `BAD_TEXT`, whose message has its line, with `name` for the file's.
enum CamswarmStatus camswarm_camera_set_load(struct CamswarmCameraSet *set,
                                             struct CamswarmEngine *engine,
                                             const char *name,
                                             const char *source);

// What the last load that succeeded did, for a log, as a list of characters and a zero. Unless all of it fits, none is
// copied.
enum CamswarmStatus camswarm_camera_set_report(const struct CamswarmCameraSet *set,
                                               char *out,
                                               size_t capacity,
                                               size_t *count);

// Lists the set's cameras in the order of its text, as `camswarm_add_view` takes them.
enum CamswarmStatus camswarm_camera_set_cameras(const struct CamswarmCameraSet *set,
                                                CamswarmCameraId *out,
                                                size_t capacity,
                                                size_t *count);

// The set's camera of that name. An unknown name is `INVALID`.
enum CamswarmStatus camswarm_camera_set_camera(const struct CamswarmCameraSet *set,
                                               const char *name,
                                               CamswarmCameraId *out);

// The set's sequence of that name. An unknown name is `INVALID`.
enum CamswarmStatus camswarm_camera_set_sequence(const struct CamswarmCameraSet *set,
                                                 const char *name,
                                                 CamswarmSequenceId *out);

// Sets the seconds that a picture takes to ease to an edited camera's numbers. At first it is 0.5.
enum CamswarmStatus camswarm_camera_set_ease(struct CamswarmCameraSet *set, float seconds);

// Says where the engine's origin lies in the text's coordinates: the sum of every `camswarm_shift_origin` so far.
enum CamswarmStatus camswarm_camera_set_origin(struct CamswarmCameraSet *set, double x, double y, double z);

// Adds a source of packets with one clock: "" for an automatic delay, or such as `delay = 0.1`.
enum CamswarmStatus camswarm_add_link(struct CamswarmEngine *engine, const char *link, CamswarmLinkId *out);

// Removes a link. Its targets stay where they are.
enum CamswarmStatus camswarm_remove_link(struct CamswarmEngine *engine, CamswarmLinkId link);

// A link's delay and counts.
enum CamswarmStatus camswarm_link_status(const struct CamswarmEngine *engine,
                                         CamswarmLinkId link,
                                         struct CamswarmLinkStatus *out);

// Lets packets move a target, by a definition such as `position_interpolation = "linear"`.
enum CamswarmStatus camswarm_replicate(struct CamswarmEngine *engine,
                                       CamswarmTargetId target,
                                       CamswarmLinkId link,
                                       const char *replication);

// Hands a target back to `camswarm_set_target`, where it is now.
enum CamswarmStatus camswarm_stop_replicating(struct CamswarmEngine *engine, CamswarmTargetId target);

// Takes packets that have arrived by the end of the next step, in any order.
enum CamswarmStatus camswarm_receive_many(struct CamswarmEngine *engine,
                                          const struct CamswarmPacket *items,
                                          size_t count,
                                          size_t item_size);

// Lists a target's packet with the latest stamp, in seconds: one, or none.
enum CamswarmStatus camswarm_newest_packet(const struct CamswarmEngine *engine,
                                           CamswarmTargetId target,
                                           struct CamswarmPacket *out,
                                           size_t capacity,
                                           size_t item_size,
                                           size_t *count);

// Lists what happened to links and replicated targets in the last step.
enum CamswarmStatus camswarm_replication_events(const struct CamswarmEngine *engine,
                                                struct CamswarmReplicationEvent *out,
                                                size_t capacity,
                                                size_t item_size,
                                                size_t *count);

// Adds a target that repeats what `source` did a while ago, by a definition such as `delay = 3`.
enum CamswarmStatus camswarm_add_delayed_copy(struct CamswarmEngine *engine,
                                              CamswarmTargetId source,
                                              const char *copy,
                                              CamswarmTargetId *out);

// Cuts a delayed copy to another delay, from 0 to its `max_delay` seconds.
enum CamswarmStatus camswarm_set_copy_delay(struct CamswarmEngine *engine, CamswarmTargetId copy, double delay);

// A checkpoint of an empty engine, for `camswarm_destroy_checkpoint` to free.
struct CamswarmCheckpoint *camswarm_create_checkpoint(void);

// Frees a checkpoint. It may be null.
void camswarm_destroy_checkpoint(struct CamswarmCheckpoint *checkpoint);

// Copies all state into a checkpoint, whose memory is reused.
enum CamswarmStatus camswarm_checkpoint(const struct CamswarmEngine *engine, struct CamswarmCheckpoint *checkpoint);

// Goes back to a checkpoint. The same calls then give the same bits. Forget the handles made since.
enum CamswarmStatus camswarm_restore(struct CamswarmEngine *engine, const struct CamswarmCheckpoint *checkpoint);

// All state as `count` bytes with a version and a checksum, for `camswarm_free_saved` to free. The attachment is the
// host's own, such as its handles, and may be null if its size is 0.
enum CamswarmStatus camswarm_save(const struct CamswarmEngine *engine,
                                  const uint8_t *attachment,
                                  size_t attachment_size,
                                  uint8_t **out,
                                  size_t *count);

// Frees what `camswarm_save` gave, with the `count` that it gave.
enum CamswarmStatus camswarm_free_saved(uint8_t *bytes, size_t count);

// Replaces all state with what `camswarm_save` gave, whose handles are then valid. Register your own modes first.
// `attachment` is set to point into `bytes`.
enum CamswarmStatus camswarm_load(struct CamswarmEngine *engine,
                                  const uint8_t *bytes,
                                  size_t count,
                                  const uint8_t **attachment,
                                  size_t *attachment_size);

// Adds a sequence of one or more shots, which any number of views can play. `hand_back` is the blend back to a view's
// own cameras, or null for the profile's with inheritance.
enum CamswarmStatus camswarm_add_sequence(struct CamswarmEngine *engine,
                                          const struct CamswarmShot *items,
                                          size_t count,
                                          size_t item_size,
                                          const char *hand_back,
                                          CamswarmSequenceId *out);

// A sequence's definition as JSON, in the way of `camswarm_camera`.
enum CamswarmStatus camswarm_sequence(const struct CamswarmEngine *engine,
                                      CamswarmSequenceId sequence,
                                      char *out,
                                      size_t capacity,
                                      size_t *count);

// Replaces a sequence. The views that play it go on from the time that they have reached.
enum CamswarmStatus camswarm_edit_sequence(struct CamswarmEngine *engine,
                                           CamswarmSequenceId sequence,
                                           const struct CamswarmShot *items,
                                           size_t count,
                                           size_t item_size,
                                           const char *hand_back);

// Removes a sequence. The views that play it go back to their own cameras.
enum CamswarmStatus camswarm_remove_sequence(struct CamswarmEngine *engine, CamswarmSequenceId sequence);

// Has a view show a sequence from its start, whatever its priorities say, in place of any that it plays.
enum CamswarmStatus camswarm_play(struct CamswarmEngine *engine, CamswarmViewId view, CamswarmSequenceId sequence);

// Ends a view's sequence early, if it plays one. It hands back as it would at its end.
enum CamswarmStatus camswarm_stop(struct CamswarmEngine *engine, CamswarmViewId view);

// The sequence that a view showed in the last step, and the place of its shot from 0. Without one, both are 0.
enum CamswarmStatus camswarm_view_shot(const struct CamswarmEngine *engine,
                                       CamswarmViewId view,
                                       CamswarmSequenceId *sequence,
                                       size_t *place);

// Gives a target a box for sight queries, which turns with it. A null `centre` stands it on the target's position, and
// a null `size` makes the target a point again.
enum CamswarmStatus camswarm_set_target_box(struct CamswarmEngine *engine,
                                            CamswarmTargetId target,
                                            const struct CamswarmVec3 *size,
                                            const struct CamswarmVec3 *centre);

// How many slots targets have, those without one included. A handle's slot is its low 32 bits.
enum CamswarmStatus camswarm_target_slots(const struct CamswarmEngine *engine, size_t *out);

// The target in a slot, or 0.
enum CamswarmStatus camswarm_target_at(const struct CamswarmEngine *engine, size_t slot, CamswarmTargetId *out);

// How many views follow and see each target, by its slot. `count` must be that of `camswarm_target_slots`.
// `margin_deg`, 0 to 90, moves each side of every frustum out.
enum CamswarmStatus camswarm_audience(const struct CamswarmEngine *engine,
                                      float margin_deg,
                                      struct CamswarmAudience *out,
                                      size_t count);

// How many views see each of `count` points.
enum CamswarmStatus camswarm_audience_of_points(const struct CamswarmEngine *engine,
                                                float margin_deg,
                                                const struct CamswarmVec3 *points,
                                                uint32_t *out,
                                                size_t count);

// How many views see the centre of each cell. `count` must be the number of cells.
enum CamswarmStatus camswarm_coverage(const struct CamswarmEngine *engine,
                                      float margin_deg,
                                      const struct CamswarmGrid *grid,
                                      uint32_t *out,
                                      size_t count);

// Each view's camera matrix for a picture of this many pixels: 9 floats, row by row. `count` must be that of
// `camswarm_poses`, and slots without a view get zeros. An orthographic view's is in pixels for each metre, and its
// last row is zeros.
enum CamswarmStatus camswarm_intrinsics(const struct CamswarmEngine *engine,
                                        uint32_t width,
                                        uint32_t height,
                                        float *out,
                                        size_t count);

// Each view's matrix from the world to its camera: 16 floats, row by row. `convention` is a `CamswarmConvention`, or 0
// for the engine's axes. `count` must be that of `camswarm_poses`, and slots without a view get zeros.
enum CamswarmStatus camswarm_world_to_camera(const struct CamswarmEngine *engine,
                                             uint32_t convention,
                                             float *out,
                                             size_t count);

// The inverse of each matrix of `camswarm_world_to_camera`.
enum CamswarmStatus camswarm_camera_to_world(const struct CamswarmEngine *engine,
                                             uint32_t convention,
                                             float *out,
                                             size_t count);

// Empty sets, for `camswarm_destroy_visible_sets` to free. They list the `nearest` so many for each view, or all with
// 0. With `changes` they also list what entered and left.
struct CamswarmVisibleSets *camswarm_create_visible_sets(size_t nearest, bool changes);

// Frees visible sets. They may be null.
void camswarm_destroy_visible_sets(struct CamswarmVisibleSets *sets);

// Finds which targets each view sees. `margin_deg`, 0 to 90, moves each side of every frustum out.
enum CamswarmStatus camswarm_visible_sets(const struct CamswarmEngine *engine,
                                          float margin_deg,
                                          struct CamswarmVisibleSets *sets);

// Lends a `CamswarmVisibleList` until the sets are next queried. The view in slot `s`, below `views`, has the targets'
// slots from `indices[offsets[s]]` to before `indices[offsets[s + 1]]`, in rising order.
enum CamswarmStatus camswarm_visible_list(const struct CamswarmVisibleSets *sets,
                                          uint32_t list,
                                          const uint32_t **offsets,
                                          const uint32_t **indices,
                                          size_t *views);

// No boxes yet, for `camswarm_destroy_boxes` to free.
struct CamswarmBoxes *camswarm_create_boxes(void);

// Frees boxes. They may be null.
void camswarm_destroy_boxes(struct CamswarmBoxes *boxes);

// Finds where each target is in each picture, and how much of it other targets and these occluders leave in sight.
enum CamswarmStatus camswarm_boxes(const struct CamswarmEngine *engine,
                                   const struct CamswarmOccluder *occluders,
                                   size_t count,
                                   size_t item_size,
                                   struct CamswarmBoxes *boxes);

// Lends the boxes until they are next queried, in the form of `camswarm_visible_list`.
enum CamswarmStatus camswarm_box_list(const struct CamswarmBoxes *boxes,
                                      const uint32_t **offsets,
                                      const struct CamswarmPictureBox **items,
                                      size_t *views);

// Enables a camera and makes it the latest of its priority. `how` is null to go by the blend profile, or `cut`, or a
// definition such as `blend = { duration = 2 }` or `cut_beyond = 50`.
enum CamswarmStatus camswarm_activate(struct CamswarmEngine *engine,
                                      CamswarmViewId view,
                                      CamswarmCameraId camera,
                                      const char *how);

// `camswarm_activate` by the blend profile for each item.
enum CamswarmStatus camswarm_activate_many(struct CamswarmEngine *engine,
                                           const struct CamswarmSwitch *items,
                                           size_t count,
                                           size_t item_size);

// Lets a camera be live in this view.
enum CamswarmStatus camswarm_enable(struct CamswarmEngine *engine, CamswarmViewId view, CamswarmCameraId camera);

// Keeps a camera from being live in this view.
enum CamswarmStatus camswarm_disable(struct CamswarmEngine *engine, CamswarmViewId view, CamswarmCameraId camera);

// Sets a camera's priority for this view alone.
enum CamswarmStatus camswarm_set_priority(struct CamswarmEngine *engine,
                                          CamswarmViewId view,
                                          CamswarmCameraId camera,
                                          int32_t priority);

// Lands the view's live camera on its authored pose, and ends any blend.
enum CamswarmStatus camswarm_snap(struct CamswarmEngine *engine, CamswarmViewId view);

// Starts a view afresh, as for a respawn: it forgets lags, steered angles, its blend, its sequence, collision and
// fading shake. It keeps what the host has set.
enum CamswarmStatus camswarm_reset(struct CamswarmEngine *engine, CamswarmViewId view);

// Holds at a weight from 0 to 1 the blend that the next step starts, or else the one that runs. With null it goes on
// from there.
enum CamswarmStatus camswarm_hold_blend(struct CamswarmEngine *engine, CamswarmViewId view, const float *weight);

// A camera's snapshot as of the last step. `found` is false if it is asleep or its body publishes nothing.
enum CamswarmStatus camswarm_publish(const struct CamswarmEngine *engine,
                                     CamswarmViewId view,
                                     CamswarmCameraId camera,
                                     struct CamswarmSnapshot *out,
                                     bool *found);

// Gives a camera a snapshot to start from: in the next step if it is live, and else when it wakes.
enum CamswarmStatus camswarm_adopt(struct CamswarmEngine *engine,
                                   CamswarmViewId view,
                                   CamswarmCameraId camera,
                                   const struct CamswarmSnapshot *snapshot);

// Adds something to watch, facing +Y.
enum CamswarmStatus camswarm_add_target(struct CamswarmEngine *engine,
                                        struct CamswarmVec3 position,
                                        CamswarmTargetId *out);

// Says where a target is at the end of the next step.
enum CamswarmStatus camswarm_set_target(struct CamswarmEngine *engine,
                                        CamswarmTargetId target,
                                        struct CamswarmVec3 position,
                                        struct CamswarmQuat rotation);

// `camswarm_set_target` for each item.
enum CamswarmStatus camswarm_set_targets(struct CamswarmEngine *engine,
                                         const struct CamswarmTargetPose *items,
                                         size_t count,
                                         size_t item_size);

// Teleports a target by an offset. What follows it moves as far, and its views report a cut.
enum CamswarmStatus camswarm_warp_target(struct CamswarmEngine *engine,
                                         CamswarmTargetId target,
                                         struct CamswarmVec3 by);

// Removes a target or a group. Its cameras settle on where it last was.
enum CamswarmStatus camswarm_remove_target(struct CamswarmEngine *engine, CamswarmTargetId target);

// Where a target was last put, by the host, by packets or by its members.
enum CamswarmStatus camswarm_target(const struct CamswarmEngine *engine,
                                    CamswarmTargetId target,
                                    struct CamswarmVec3 *position,
                                    struct CamswarmQuat *rotation);

// Says how much a target is worth watching, 0 to 1e30. Directors follow the highest above 0.
enum CamswarmStatus camswarm_set_target_score(struct CamswarmEngine *engine, CamswarmTargetId target, float score);

// `camswarm_set_target_score` for each item.
enum CamswarmStatus camswarm_set_target_scores(struct CamswarmEngine *engine,
                                               const struct CamswarmScore *items,
                                               size_t count,
                                               size_t item_size);

// Adds a viewer who follows `target` (with 0, the origin) through `count` cameras.
enum CamswarmStatus camswarm_add_view(struct CamswarmEngine *engine,
                                      CamswarmTargetId target,
                                      const CamswarmCameraId *cameras,
                                      size_t count,
                                      CamswarmViewId *out);

// Removes a view. Its slot is a hole until another view takes it.
enum CamswarmStatus camswarm_remove_view(struct CamswarmEngine *engine, CamswarmViewId view);

// Lists every view, by slot.
enum CamswarmStatus camswarm_views(const struct CamswarmEngine *engine,
                                   CamswarmViewId *out,
                                   size_t capacity,
                                   size_t *count);

// Gives a view a key of its own, such as a player's id, which seeds its noise.
enum CamswarmStatus camswarm_set_view_key(struct CamswarmEngine *engine, CamswarmViewId view, uint64_t key);

// Adds a camera to the end of a view's list, unless it is there.
enum CamswarmStatus camswarm_add_view_camera(struct CamswarmEngine *engine,
                                             CamswarmViewId view,
                                             CamswarmCameraId camera);

// Takes a camera off one view's list.
enum CamswarmStatus camswarm_remove_view_camera(struct CamswarmEngine *engine,
                                                CamswarmViewId view,
                                                CamswarmCameraId camera);

// Makes a view follow another target. `how` is as in `camswarm_activate`.
enum CamswarmStatus camswarm_follow(struct CamswarmEngine *engine,
                                    CamswarmViewId view,
                                    CamswarmTargetId target,
                                    const char *how);

// Says whom one view's cameras watch where a body or an aim names `role`. A target of 0 undoes it.
enum CamswarmStatus camswarm_bind_role(struct CamswarmEngine *engine,
                                       CamswarmViewId view,
                                       const char *role,
                                       CamswarmTargetId target);

// Binds a role for every view that has not bound it itself. A target of 0 undoes it.
enum CamswarmStatus camswarm_bind_shared_role(struct CamswarmEngine *engine, const char *role, CamswarmTargetId target);

// Lets a view choose its own camera and target, by a definition such as `min_shot = 3`. Null ends that.
enum CamswarmStatus camswarm_set_director(struct CamswarmEngine *engine, CamswarmViewId view, const char *director);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CAMSWARM_H */
