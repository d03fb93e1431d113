// The data that the page is given; `src/replay/data.rs` and `src/watch/board.rs` write it.
// Metres, seconds and the engine's axes (+Z up, facing +Y), with the scene's origin taken off.

type Vec = [number, number, number];
type Quat = [number, number, number, number];
/** Left, bottom, right and top, from -1 to 1 across the picture. */
type Rect = [number, number, number, number];
/** Little-endian 32-bit floats, in base64. */
type Packed = string;
/** The same with 64 bits each. */
type PackedDoubles = string;

interface ReplayData {
  scene: string;
  seed: string;
  /** In all shards. */
  scene_views: number;
  /** These four are of the whole run. */
  view_count: number;
  target_count: number;
  duration: number;
  outcomes: Record<string, number>;
  /** What was recorded, in words; null if everything was. */
  sample: string | null;
  /** Whether any view has an up of its own. */
  sets_up: boolean;
  /** False under `--no-inheritance`. */
  inherits: boolean;
  /** By number in the scene. */
  cameras: Record<number, CameraData>;
  targets: TargetData[];
  obstacles: Solid[];
  zones: { name: string; shape: Solid }[];
  heat: HeatMap;
  /** As written; then, if any handoff asked to inherit, the same views without inheritance. */
  runs: RunData[];
}

interface CameraData {
  name: string;
  body: string;
  /** A track's path; empty for other bodies. */
  path: Vec[];
  guides: Guides | null;
  confiner: { min: Vec; max: Vec; picture: boolean } | null;
}

interface Guides {
  /** Where the subject belongs. */
  place: [number, number];
  dead_zone: Rect;
  hard_limit: Rect;
}

type Solid =
  | { type: "box"; centre: Vec; size: Vec; rotation: Quat }
  | { type: "sphere"; centre: Vec; radius: number }
  | { type: "ground"; height: number };

interface HeatMap {
  min: [number, number];
  cell: number;
  counts: [number, number];
  height: number;
  /** The view-seconds of the cell that was seen most. */
  peak: number;
  /** A byte for each cell, along x first, in base64. 255 is the peak. */
  shares: string;
}

/** A target over consecutive frames of the first run. One that leaves and comes back is listed again. */
interface TargetData {
  name: string;
  /** In the scene. */
  number: number;
  /** The middle and the size of its box. */
  bulk: [Vec, Vec] | null;
  first_frame: number;
  /** For each frame: x, y, z and heading in radians. */
  frames: Packed;
  /** A group's radius in each frame; empty for any other target. */
  radii: Packed;
  /** A group's members, as places in `targets`, from each frame at which they change. */
  members: [number, number[]][];
  /** Its quaternion in each frame; empty unless `sets_up`. */
  rotations: Packed;
}

interface RunData {
  /** Of each frame. */
  times: PackedDoubles;
  ticks: PackedDoubles;
  /** Over every view and tick, recorded or not. */
  totals: Figures;
  views: ViewData[];
}

interface ViewData {
  name: string;
  /** Among all of the scene's views. */
  number: number;
  /** The name of its `[[view]]`, and its place there. */
  table: string;
  index: number;
  aspect: number;
  /**
   * For each frame: position, rotation, field of view, orthographic height or 0, near and far plane, blend progress,
   * the numbers of the live camera and the subject, the peak speed, turn rate and lag since the frame before, and
   * how far collision has moved it. -1 is none.
   */
  frames: Packed;
  /** The quaternion that turns +Z to its up, in each frame; empty unless `sets_up`. */
  horizons: Packed;
  /** For each probe: its frame, origin, direction, length, how far it went, and its radius or -1 for a sight line. */
  casts: Packed;
  /** In order, each in a tick that has a frame. The second run has only its cuts and pops. */
  events: Entry[];
  handoffs: Handoff[];
  totals: Figures;
}

/** `src/replay/story/entry.rs` explains these. */
type Entry = { tick: number } & (
  | { kind: "resumed"; camera: number | null }
  | { kind: "zone"; zone: string; target: string | null; is_inside: boolean; boosts: [string, number][]; tugs: boolean }
  | { kind: "subject"; from: string | null; to: string; cause: Cause; is_aimed_at: boolean }
  | { kind: "role"; role: string; target: string | null; cause: Cause }
  | { kind: "no_camera"; cause: Cause }
  | { kind: "absent"; target: string | null; end: number }
  | { kind: "director"; chosen: Rival; left: Rival | null }
  | { kind: "handoff"; handoff: number; cause: Cause }
  | { kind: "cut"; handoff: number | null; cause: Cause | null; abrupt: Cause; jump: Jump }
  | { kind: "pull_in"; obstacle: Blocker; metres: number; end: number }
  | { kind: "unseen"; is_out_of_frame: boolean; end: number }
  | { kind: "pop"; cause: Cause; jump: Jump }
);

type Cause =
  | { by: "event"; key: string; line: number | null }
  | { by: "shot"; sequence: string; shot: number }
  | { by: "hand_back"; sequence: string }
  | { by: "zone"; zone: string }
  | { by: "timer" | "director" | "ranking" | "camera" | "arrival" | "departure" | "blend_entry" | "default_blend" | "first_camera" }
  | { by: "packets" | "collision" | "subject_jumped" | "blend" | "unknown" };

interface Rival {
  camera: number | null;
  score: number | null;
  blocker: Blocker | null;
}

interface Blocker {
  number: number;
  shape: string;
}

interface Jump {
  distance_m: number;
  angle_deg: number;
}

interface Handoff {
  time: number;
  /** When its blend ended or was interrupted. */
  end: number;
  from: number | null;
  to: number | null;
  matched: boolean;
  inherit: boolean;
  outcome: string;
  distance_m: number;
  angle_deg: number;
}

interface Figures {
  blend_distance_m: number;
  blend_angle_deg: number;
  peak_speed_m_s: number;
  peak_turn_rate_deg_s: number;
  rms_jerk_m_s3: number;
  in_frame_share: number | null;
  cuts: number;
  pops: number;
  mean_lag: number | null;
  worst_lag: number | null;
  unseen_s: number;
  in_obstacle_s: number;
}

interface WatchStatus {
  /** Names the latest good run. */
  run: string | null;
  is_running: boolean;
  error: string | null;
  warnings: string[];
}

interface WatchRuns {
  run: string;
  /** The name of each `[[view]]` of the latest scene, and the numbers of its views. */
  tables: [string, { start: number; end: number }][];
  latest: ReplayData | null;
  before: ReplayData | null;
}
