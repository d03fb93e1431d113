"""The settings classes. Each has the keys of its table in a scene, and is checked when it is used."""

# tools/generate_settings.py writes this file.

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias, TypedDict

from ._arrays import ArrayLike

Number: TypeAlias = float | ArrayLike
"""One number, or an array with one for each view."""
Vector: TypeAlias = ArrayLike | tuple[Number, ...]
"""One vector, an array with a row for each view, or a tuple of which some parts are arrays."""


__all__ = [
    "Aim",
    "Band",
    "Blend",
    "BlendKeys",
    "Body",
    "Camera",
    "ClampedLook",
    "Collision",
    "Composer",
    "Confiner",
    "DelayedCopy",
    "Director",
    "DynamicOrbit",
    "External",
    "ExternalAim",
    "Fixed",
    "FixedAim",
    "Follow",
    "Framing",
    "Impulse",
    "LeadingFollow",
    "Lens",
    "Link",
    "LookAt",
    "Match",
    "Noise",
    "Orbit",
    "OrbitShape",
    "Replication",
    "ShakeLimits",
    "Slide",
    "Steered",
    "ThirdPerson",
    "Track",
    "TrackKey",
    "Tug",
    "Zone",
]


@dataclass(frozen=True, kw_only=True)
class Follow:
    """A critically damped spring to the target point."""

    type: ClassVar[str] = "follow"
    axes: Literal["heading", "target", "world"] = "heading"
    """What sideways, depth and vertical mean."""
    depth_halflife: Number | None = None
    """In place of `halflife`, along the way that the target faces: seconds, 0 or more."""
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    level: bool = False
    """Whether a relative `offset` turns with the target's heading alone, as for a car that may roll over."""
    lock_x: Number | None = None
    """Holds the camera at this x in the world, in metres."""
    lock_y: Number | None = None
    """Holds the camera at this y in the world, in metres."""
    lock_z: Number | None = None
    """Holds the camera at this height in the world, in metres."""
    max_lag: Number | None = None
    """The metres that it may trail by, 0 or more. It lags freely up to half of that, and then ever less."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    sideways_halflife: Number | None = None
    """In place of `halflife`, across the way that the target faces: seconds, 0 or more."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""
    turn_halflife: Number | None = None
    """Has a relative `offset` swing round the target, half way in this many seconds, 0 or more. The other
    half-lives then damp only the target's travel."""
    vertical_halflife: Number | None = None
    """In place of `halflife`, up and down: seconds, 0 or more."""


@dataclass(frozen=True, kw_only=True)
class Orbit:
    """A fixed yaw, pitch and distance from the damped target point."""

    type: ClassVar[str] = "orbit"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    pitch_deg: Number = 20.0
    """Degrees above the horizon, taken within ±89."""
    radius: Number = 5.0
    """The distance from the pivot, in metres, 0 or more."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""
    yaw_deg: Number = -90.0
    """The direction from the pivot to the camera, in degrees from +X. -90 is behind a target of heading 0."""


@dataclass(frozen=True)
class Band:
    """A ring about the pivot."""

    height: Number
    """Above the pivot, in metres."""
    radius: Number
    """From the vertical through the pivot, in metres, 0 or more."""


@dataclass(frozen=True, kw_only=True)
class OrbitShape:
    """Three rings, and the profile through them along which pitch runs."""

    high: Band | Mapping[str, Any] = Band(height=3.0, radius=3.0)
    """The ring at pitch +90°."""
    low: Band | Mapping[str, Any] = Band(height=-2.0, radius=4.0)
    """The ring at pitch -90°."""
    mid: Band | Mapping[str, Any] = Band(height=0.0, radius=5.0)
    """The ring at pitch 0."""
    roundness: Number = 1.0
    """0 joins the rings with straight lines, 1 with quarter ellipses."""


@dataclass(frozen=True, kw_only=True)
class DynamicOrbit:
    """An orbit that the viewer steers."""

    type: ClassVar[str] = "dynamic_orbit"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    orbit_halflife: Number | None = None
    """The half-life of the angles, in seconds, 0 or more. The default is `halflife`."""
    pitch_deg: Number = 20.0
    """The first pitch, in degrees along the shape, taken within `pitch_range_deg`."""
    pitch_range_deg: Vector = (-90.0, 90.0)
    """The lowest and highest pitch, within ±90 degrees."""
    recenter_after: Number | None = None
    """Swings behind the target after this many seconds without input, 0 or more. The default is never."""
    recenter_halflife: Number = 0.5
    """Seconds to swing half of the way there, 0 or more."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    resume: bool = False
    """Whether it wakes up at the angles that it was left at."""
    shape: OrbitShape | Mapping[str, Any] = OrbitShape()
    """The surface that it moves on."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""
    yaw_deg: Number = -90.0
    """The first yaw, in degrees from +X. -90 is behind a target of heading 0."""


@dataclass(frozen=True, kw_only=True)
class LeadingFollow:
    """Stays put until the target comes too close or goes too far."""

    type: ClassVar[str] = "leading_follow"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    inner_radius: Number = 2.0
    """The band's near edge, in metres, 0 or more."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    outer_radius: Number = 5.0
    """The band's far edge, in metres, at least `inner_radius`."""
    recenter_after: Number | None = None
    """Swings behind a target that has been still for this many seconds, 0 or more. The default is never."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True)
class TrackKey:
    """Where a [`Track`] heads for at one moment. It goes steadily from key to key, and holds before and after
    them."""

    at: float
    """Seconds since the camera woke, 0 or more, and later than the key before."""
    progress: float
    """A share of the path's length, 0 to 1."""


@dataclass(frozen=True, kw_only=True)
class Track:
    """Rides a path."""

    type: ClassVar[str] = "track"
    adopt_within: Number = 5.0
    """Refuses a snapshot that is further than this from the path, in metres, 0 or more."""
    closed: bool = False
    """Whether the last point joins the first."""
    curve: Literal["smooth", "straight"] = "smooth"
    """How the points are joined."""
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    keys: Sequence[TrackKey | Mapping[str, Any]] = ()
    """In place of `start`, `speed` and following the target: where it heads for, by the time since it woke."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    points: ArrayLike = ()
    """The path's points, in metres: two or more that differ."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    resume: bool = False
    """Whether it wakes up where it was left."""
    speed: Number | None = None
    """Rides at this many metres a second, backwards if negative, in place of following the target."""
    start: Number = 0.0
    """Where it starts, as a share of the path's length, 0 to 1."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class Fixed:
    """Stands still."""

    type: ClassVar[str] = "fixed"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    position: Vector = (0.0, 0.0, 0.0)
    """Where it stands, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class External:
    """Placed by the host. Not for scene files."""

    type: ClassVar[str] = "external"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class ThirdPerson:
    """Over a shoulder, along angles that the viewer steers."""

    type: ClassVar[str] = "third_person"
    distance: Number = 4.0
    """From the shoulder back along the line of sight, in metres, 0 or more."""
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    heading_deg: Number = 0.0
    """The first heading, in degrees counter-clockwise from +Y."""
    lock_on: str | None = None
    """The role of a foe; in a scene, a target's name. While that is bound, it stays behind the line to the foe."""
    max_lag: Number | None = None
    """The metres that it may trail the target point by, 0 or more. The default is a quarter of `distance`."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    pitch_deg: Number = 0.0
    """The first pitch, in degrees, taken within `pitch_range_deg`. Positive looks up."""
    pitch_range_deg: Vector = (-80.0, 80.0)
    """The lowest and highest pitch, within ±89 degrees."""
    recenter_after: Number | None = None
    """Swings behind the target after this many seconds without input, 0 or more. The default is never."""
    recenter_halflife: Number = 0.25
    """Seconds to swing half of the way behind the target, or behind the line to a foe, 0 or more."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    resume: bool = False
    """Whether it wakes up at the angles that it was left at."""
    shoulder: Vector = (0.5, 0.0, 1.5)
    """From the target point to the shoulder: metres to the right, forwards and up, turned by the heading."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""
    turn_halflife: Number = 0.0
    """The half-life of the angles, in seconds, 0 or more. At 0 the crosshair answers at once."""


@dataclass(frozen=True, kw_only=True)
class Slide:
    """Keeps the target point at a place in the picture by moving across the line of sight."""

    type: ClassVar[str] = "slide"
    dead_zone: Vector = (0.1, 0.1)
    """How far the subject may stray from `place`, across and up or down, before the camera moves: 0 to 2."""
    distance: Number = 10.0
    """From the target point back along the line of sight, in metres, above 0."""
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    hard_limit: Vector = (0.8, 0.8)
    """How far from the middle of the picture the subject can ever be, across and up or down: 0 to 1."""
    look_ahead: Number = 0.0
    """Composes for where the subject will be in this many seconds, 0 to 10."""
    look_ahead_halflife: Number = 0.3
    """The half-life that smooths the velocity for `look_ahead`, 0.01 to 10 seconds."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    place: Vector = (0.0, 0.0)
    """Where the subject belongs, within `hard_limit`."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


Body: TypeAlias = Follow | Orbit | DynamicOrbit | LeadingFollow | Track | Fixed | External | ThirdPerson | Slide
"""What gives a camera its position."""


@dataclass(frozen=True, kw_only=True)
class LookAt:
    """Faces the damped target point, horizon level."""

    type: ClassVar[str] = "look_at"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class ClampedLook:
    """Faces the damped target point, within limits."""

    type: ClassVar[str] = "clamped_look"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    heading_deg: Number = 0.0
    """The level direction that the limits are about, in degrees counter-clockwise from +Y."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    pitch_limit_deg: Number = 45.0
    """How far it tilts up or down, 0 to 90 degrees."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""
    yaw_limit_deg: Number = 45.0
    """How far it turns to either side, 0 to 180 degrees."""


@dataclass(frozen=True, kw_only=True)
class Composer:
    """Keeps the target point at a place in the picture."""

    type: ClassVar[str] = "composer"
    dead_zone: Vector = (0.1, 0.1)
    """How far the subject may stray from `place`, across and up or down, before the camera turns: 0 to 2."""
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    hard_limit: Vector = (0.8, 0.8)
    """How far from the middle of the picture the subject can ever be, across and up or down: 0 to 1."""
    look_ahead: Number = 0.0
    """Composes for where the subject will be in this many seconds, 0 to 10."""
    look_ahead_halflife: Number = 0.3
    """The half-life that smooths the velocity for `look_ahead`, 0.01 to 10 seconds."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    place: Vector = (0.0, 0.0)
    """Where the subject belongs, within `hard_limit`. ±0.333 is on a third."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class Match:
    """Takes the target's own rotation, damped."""

    type: ClassVar[str] = "match"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class ExternalAim:
    """Turned by the host. Not for scene files."""

    type: ClassVar[str] = "external"
    halflife: Number = 0.1
    """Seconds to cover half of a step from rest, 0 or more. 0 is rigid."""
    offset: Vector = (0.0, 0.0, 0.0)
    """Added to the target's position to give the target point, in metres."""
    relative: bool = False
    """Whether `offset` turns with the target."""
    target: str | None = None
    """The role to watch in place of the view's target; in a scene, a target's name."""


@dataclass(frozen=True, kw_only=True)
class Steered:
    """Faces along the angles of a `third_person` body."""

    type: ClassVar[str] = "steered"


@dataclass(frozen=True, kw_only=True)
class FixedAim:
    """Always faces one way."""

    type: ClassVar[str] = "fixed"
    heading_deg: Number = 0.0
    """In degrees counter-clockwise from +Y."""
    pitch_deg: Number = 0.0
    """From -90 degrees, which is straight down, to 90."""


Aim: TypeAlias = LookAt | ClampedLook | Composer | Match | ExternalAim | Steered | FixedAim
"""What gives a camera its rotation. An aim never inherits: it starts fresh from its body's position."""


@dataclass(frozen=True, kw_only=True)
class Collision:
    """Pulls the camera towards its body's target at once when something comes between them, and eases it back out.
    The host answers its probes, in a split step."""

    halflife: Number = 0.25
    """Seconds after that to get half way out, 0 or more."""
    height: Number | None = None
    """How far above the target the camera is pulled to, in metres. The default is the height of the aim's `offset`.
    For a `third_person` it is that of its own, or of its shoulder if `offset` does not raise it."""
    hold: Number = 0.2
    """Seconds that it stays in once the way is clear, 0 or more, so that it does not flicker at an edge."""
    ignore_for: Number = 0.0
    """Seconds for which something may be in the way before it pulls in, 0 or more, unless it would touch the
    camera."""
    margin: Number = 0.1
    """The room kept around the near plane, in metres, 0 or more. Shake moves the camera by at most this much."""
    min_distance: Number = 0.0
    """The nearest that it is pulled to the point that it casts from, in metres, 0 or more. That may be in a
    wall."""


@dataclass(frozen=True, kw_only=True)
class Confiner:
    """A box along the world's axes that a camera stays in."""

    max: Vector = (1000000000000.0, 1000000000000.0, 1000000000000.0)
    """Its highest corner, in metres."""
    min: Vector = (-1000000000000.0, -1000000000000.0, -1000000000000.0)
    """Its lowest corner, in metres."""
    picture: bool = False
    """Keeps the picture's edges within the box and not the camera, and centres on a box that is too small. The aim
    must be `fixed`."""
    softness: Number = 0.0
    """How far from a wall the camera starts to slow down, in metres, 0 or more. At 0 it stops dead."""


@dataclass(frozen=True, kw_only=True)
class Framing:
    """Keeps all of the group that a camera aims at in the picture."""

    distance_range: Vector = (2.0, 100.0)
    """The least and the most distance from the aim's target point, in metres, 0 or more."""
    fill: Number = 0.8
    """The share of the picture that the group's sphere fills, 0.01 to 2. Above 1 it may be cut off."""
    fov_range_deg: Vector = (10.0, 90.0)
    """The narrowest and the widest vertical field of view, 1 to 179 degrees."""
    halflife: Number = 0.3
    """Seconds to make half of a change, 0 or more. 0 is rigid."""
    height_range: Vector = (2.0, 100.0)
    """The least and the most height of an orthographic picture, in metres, above 0. That is all that it changes
    there."""
    mode: Literal["distance", "fov", "both"] = "distance"
    """What it may change."""


@dataclass(frozen=True, kw_only=True)
class Lens:
    """What a camera sees."""

    dutch_deg: Number = 0.0
    """The roll about the line of sight, -180 to 180 degrees. Positive leans the camera's top to the right."""
    far: Number = 1000.0
    """The far clipping plane, in metres, beyond `near`."""
    focal_length_mm: Number | None = None
    """In place of `fov_deg`: the focal length, in millimetres. It must give a field of view of 1 to 179 degrees."""
    fov_deg: Number = 60.0
    """The vertical field of view, 1 to 179 degrees."""
    near: Number = 0.1
    """The near clipping plane, in metres, above 0."""
    orthographic_height: Number | None = None
    """Makes it orthographic, with a picture this many metres high, above 0. Its field of view is then not read."""
    sensor_height_mm: Number = 24.0
    """The sensor's height for `focal_length_mm`, in millimetres, above 0. The view's aspect gives its width."""


@dataclass(frozen=True, kw_only=True)
class Noise:
    """Shake that never stops, and depends only on the time and on the view's key."""

    position: Number = 0.02
    """The most that it moves the camera along each axis, in metres, 0 or more."""
    preset: Literal["drift", "handheld", "walking", "rumble"] = "handheld"
    """Its character."""
    rotation_deg: Number = 0.5
    """The most that it turns the camera about each axis, 0 to 45 degrees."""


@dataclass(frozen=True)
class Camera:
    """A camera definition: a body, an aim and a lens, shared by any number of views."""

    body: Body | Mapping[str, Any]
    """What gives it its position."""
    aim: Aim | Mapping[str, Any] = LookAt()
    """What gives it its rotation."""
    collision: Collision | Mapping[str, Any] | None = None
    """What keeps it out of the host's walls, if anything."""
    confiner: Confiner | Mapping[str, Any] | None = None
    """The box that it stays in."""
    enabled: bool = True
    """Whether it can be live, unless a view says otherwise."""
    framing: Framing | Mapping[str, Any] | None = None
    """What keeps a whole group in its picture."""
    lens: Lens | Mapping[str, Any] = Lens()
    """What it sees."""
    name: str = ""
    """What scenes and reports call it. The engine does not read it."""
    noise: Noise | Mapping[str, Any] | None = None
    """Its hand-held shake, if any."""
    priority: int = 0
    """A view shows its enabled camera of highest priority."""
    tuggable: bool = True
    """Whether zones can tug at it."""
    wake: Literal["still", "moving"] = "still"
    """How it starts when it does not inherit."""


@dataclass(frozen=True, kw_only=True)
class Blend:
    """How a view gets from one camera to another."""

    curve: ArrayLike | None = None
    """In place of `easing`: a cubic Bézier as CSS has it, `[x1, y1, x2, y2]`. Each x is 0 to 1, and each y -4 to
    5."""
    duration: float = 1.0
    """In seconds, 0 or more. 0 is a cut."""
    easing: Literal[
        "linear",
        "smoothstep",
        "smootherstep",
        "ease_in_quad",
        "ease_out_quad",
        "ease_in_out_quad",
        "ease_in_cubic",
        "ease_out_cubic",
        "ease_in_out_cubic",
        "ease_in_quart",
        "ease_out_quart",
        "ease_in_out_quart",
        "ease_in_quint",
        "ease_out_quint",
        "ease_in_out_quint",
        "ease_in_sine",
        "ease_out_sine",
        "ease_in_out_sine",
        "ease_in_expo",
        "ease_out_expo",
        "ease_in_out_expo",
        "ease_in_circ",
        "ease_out_circ",
        "ease_in_out_circ",
        "ease_in_back",
        "ease_out_back",
        "ease_in_out_back",
        "ease_in_elastic",
        "ease_out_elastic",
        "ease_in_out_elastic",
        "ease_in_bounce",
        "ease_out_bounce",
        "ease_in_out_bounce",
    ] = "smoothstep"
    """How the weight follows the progress."""
    inherit_state: bool = False
    """Whether the incoming body starts from the outgoing one's pose. The default blend cannot."""
    lens: Literal["fov", "size"] = "fov"
    """What it mixes of the two lenses."""
    pivot: Literal["shared", "source", "destination"] = "shared"
    """What a curved shape goes round."""
    shape: Literal["linear", "cylindrical", "spherical"] = "linear"
    """The path that it takes."""


@dataclass(frozen=True, kw_only=True)
class Tug:
    """A pull towards a point of interest."""

    point: ArrayLike = (0.0, 0.0, 0.0)
    """The point, in metres."""
    strength: float = 0.5
    """The share of the way there, 0 to 1."""


@dataclass(frozen=True, kw_only=True)
class Zone:
    """A volume that acts on the cameras of the targets in it: a box if it has a `size`, a sphere if it has a
    `radius`."""

    aim_tug: Tug | Mapping[str, Any] | None = None
    """Draws the point that cameras aim at."""
    centre: ArrayLike = (0.0, 0.0, 0.0)
    """Its middle, in metres."""
    halflife: float = 0.4
    """Seconds for its tugs to come half way in or out, 0 or more."""
    heading_deg: float = 0.0
    """A box's turn about +Z, in degrees counter-clockwise."""
    hysteresis: float = 0.5
    """How far outside it a target must get before it has left, in metres, 0 or more."""
    position_tug: Tug | Mapping[str, Any] | None = None
    """Draws the cameras themselves."""
    radius: float | None = None
    """A sphere's radius, in metres, 0 or more."""
    size: ArrayLike | None = None
    """A box's length along x, y and z, in metres, each 0 or more."""


@dataclass(frozen=True, kw_only=True)
class Director:
    """Chooses among a view's enabled cameras of highest priority: one that sees its subject, from about the ideal
    distance."""

    follow_scores: bool = True
    """Whether the view follows the target with the highest score."""
    ideal_distance: float = 10.0
    """The best distance through a 60° lens, in metres, above 0. A longer lens is best further away."""
    interval: float = 0.25
    """Seconds between its looks at the cameras, 0.001 or more."""
    margin: float = 0.1
    """How much better another camera must be, 0 to 1. The ideal distance scores 1, and half or twice that 0.5."""
    min_shot: float = 2.0
    """Seconds that a shot lasts at least, 0 or more."""


@dataclass(frozen=True, kw_only=True)
class Impulse:
    """A blow that shakes every view near it, and fades with time and distance."""

    duration: float = 0.6
    """Seconds until it has died out, above 0."""
    frequency_hz: float = 8.0
    """Swings a second, 0.01 to 1000."""
    kick: ArrayLike = (0.0, 0.0, -0.1)
    """The line that it swings cameras along, and the most that it moves them, in metres."""
    position: ArrayLike = (0.0, 0.0, 0.0)
    """Where it happens, in metres."""
    radius: float = 30.0
    """The distance at which it is no longer felt, in metres, above 0."""
    rotation_deg: float = 1.0
    """The most that it turns cameras about each of their axes, 0 to 45 degrees."""


@dataclass(frozen=True, kw_only=True)
class ShakeLimits:
    """What keeps one view's shake bearable. By default nothing does."""

    for_fov_deg: float | None = None
    """Has its noise and impulses turn the picture by as much through any lens as through this one, 1 to 179
    degrees."""
    position: float | None = None
    """The most that all impulses together move it, in metres, 0 or more. Up to half of that they are felt in
    full."""
    rotation_deg: float | None = None
    """The most that all impulses together turn it, in degrees, 0 or more. Likewise."""


@dataclass(frozen=True, kw_only=True)
class Link:
    """A source of packets with one clock. All its targets are shown at the same instant."""

    delay: float | None = None
    """How far in the past its targets are read, 0 to 3600 seconds, for stamps on the engine's own clock. `None`
    measures the link and follows it, and then stamps may be on any clock."""


@dataclass(frozen=True, kw_only=True)
class Replication:
    """How a target's packets become motion."""

    buffer: int = 16
    """The packets that it keeps, 8 to 1024, rounded up to a power of two. When more than that fall within the delay
    they are thinned evenly."""
    position_interpolation: str = "hermite"
    """The name of the mode for its position."""
    rotation_interpolation: str = "hermite"
    """The name of the mode for its rotation."""


@dataclass(frozen=True, kw_only=True)
class DelayedCopy:
    """How a delayed copy trails its source. Its history takes 40 bytes times `max_delay` times `sample_rate`."""

    delay: float = 0.0
    """How far behind it starts, from 0 to `max_delay` seconds."""
    max_delay: float = 10.0
    """How much history it keeps, 0 to 3600 seconds."""
    sample_rate: float = 120.0
    """The most poses that it records in a second, 1 to 1000. Steps at this rate or slower are all kept."""


class BlendKeys(TypedDict, total=False):
    """The keys of a `Blend`, as arguments."""

    curve: ArrayLike | None
    duration: float
    easing: Literal[
        "linear",
        "smoothstep",
        "smootherstep",
        "ease_in_quad",
        "ease_out_quad",
        "ease_in_out_quad",
        "ease_in_cubic",
        "ease_out_cubic",
        "ease_in_out_cubic",
        "ease_in_quart",
        "ease_out_quart",
        "ease_in_out_quart",
        "ease_in_quint",
        "ease_out_quint",
        "ease_in_out_quint",
        "ease_in_sine",
        "ease_out_sine",
        "ease_in_out_sine",
        "ease_in_expo",
        "ease_out_expo",
        "ease_in_out_expo",
        "ease_in_circ",
        "ease_out_circ",
        "ease_in_out_circ",
        "ease_in_back",
        "ease_out_back",
        "ease_in_out_back",
        "ease_in_elastic",
        "ease_out_elastic",
        "ease_in_out_elastic",
        "ease_in_bounce",
        "ease_out_bounce",
        "ease_in_out_bounce",
    ]
    inherit_state: bool
    lens: Literal["fov", "size"]
    pivot: Literal["shared", "source", "destination"]
    shape: Literal["linear", "cylindrical", "spherical"]
