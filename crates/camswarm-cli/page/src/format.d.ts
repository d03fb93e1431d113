// The data that `camswarm run --report` puts in the page; `src/output/report/data.rs` writes it.
// Metres, seconds and the engine's axes (+Z up, facing +Y), with the scene's origin taken off.

type Vec = [number, number, number];
type Quat = [number, number, number, number];
/** Left, bottom, right and top, from -1 to 1 across the picture. */
type Rect = [number, number, number, number];
/** Little-endian 32-bit floats, in base64. */
type Packed = string;

interface ReplayData {
  scene: string;
  seed: string;
  /** These four are of the whole run. */
  view_count: number;
  target_count: number;
  duration: number;
  outcomes: Record<string, number>;
  /** What was recorded, in words; null if everything was. */
  sample: string | null;
  /** Whether any view has an up of its own. */
  sets_up: boolean;
  /** By number in the scene. */
  cameras: Record<number, CameraData>;
  targets: TargetData[];
  obstacles: Solid[];
  zones: { name: string; shape: Solid }[];
  /** As written; then, if any handoff asked to inherit, the same views without inheritance. */
  runs: RunData[];
}

interface CameraData {
  name: string;
  body: string;
  /** A track's path; empty for other bodies. */
  path: Vec[];
  guides: Guides | null;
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

/** A target over consecutive frames of the first run. One that leaves and comes back is listed again. */
interface TargetData {
  name: string;
  first_frame: number;
  /** For each frame: x, y, z and heading in radians. */
  frames: Packed;
  /** A group's radius in each frame; empty for any other target. */
  radii: Packed;
  /** Its quaternion in each frame; empty unless `sets_up`. */
  rotations: Packed;
}

interface RunData {
  /** Of each frame. */
  times: Packed;
  /** Over every view and tick, recorded or not. */
  totals: Figures;
  views: ViewData[];
}

interface ViewData {
  name: string;
  aspect: number;
  /**
   * For each frame: position, rotation, field of view, peak speed and turn rate since the frame before, blend progress,
   * the live camera's number and, in the first run, the subject's index in `targets`. -1 is none.
   * Last, the orthographic height, or 0 in perspective.
   */
  frames: Packed;
  /** Frames. */
  cuts: number[];
  /** Times. */
  pops: number[];
  handoffs: Handoff[];
  totals: Figures;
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
}
