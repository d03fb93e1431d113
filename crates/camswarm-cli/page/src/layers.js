import { pointOn } from "./figures.js";
import { drawSolid } from "./scenery.js";
import { UNTURNED, add, axesOf, between, clamp, ring, scaled } from "./vector.js";
import { figure } from "./words.js";
/** @import { Moment, Side } from "./comparison.js" */
/** @import { Sketch } from "./sketch.js" */

/**
 * Something that the reader can have drawn.
 * @typedef {object} Layer
 * @property {string} name
 * @property {(side: Side) => string} meaning
 * @property {(side: Side) => boolean} applies
 * @property {(sketch: Sketch, moment: Moment, reach: number) => void} [draw] In the world, which shows `reach` metres.
 */

/** More names than this would hide the world. */
const MOST_TAGS = 24;

/** @type {(side: Side) => CameraData[]} */
const camerasOf = ({ replay }) => Object.values(replay.data.cameras);

/** @satisfies {Record<string, Layer>} */
export const LAYERS = {
  guides: {
    name: "Guides",
    meaning: () => "In the picture: the subject moves freely within the dashed dead zone, and never leaves the red hard limit.",
    applies: (side) => camerasOf(side).some((camera) => camera.guides),
  },
  probes: {
    name: "Probes",
    meaning: () => "Collision’s spheres and a director’s sight lines, cast from the subject. They turn red where an obstacle stops them.",
    applies: ({ reel }) => reel.casts.length > 0,
    draw: drawProbes,
  },
  confiners: {
    name: "Confiner",
    meaning: () => "The box that the live camera, or the edge of its picture, must stay in.",
    applies: (side) => camerasOf(side).some((camera) => camera.confiner),
    draw: drawConfiner,
  },
  zones: {
    name: "Zones",
    meaning: () => "Volumes that raise a camera’s priority, or tug at it, while the target is inside.",
    applies: ({ replay }) => replay.data.zones.length > 0,
    draw: drawZones,
  },
  groups: {
    name: "Groups",
    meaning: () => "A group is one target that stands for its members. Its ring is as far as they reach.",
    applies: ({ replay }) => replay.targets.some((target) => target.radii.length > 0),
    draw: drawGroups,
  },
  heat: {
    name: "Heat map",
    meaning: ({ replay }) => `How long the run’s views saw each spot, sampled. Red is the most: ${figure(replay.data.heat.peak, 1)} s, summed over views.`,
    applies: ({ replay }) => replay.data.heat.peak > 0,
    draw: (sketch, { replay }) => (sketch.heat = replay),
  },
  glass: {
    name: "See-through",
    meaning: () => "Draws the world’s obstacles as glass. The pictures stay as they are.",
    applies: ({ replay }) => replay.data.obstacles.some((solid) => solid.type !== "ground"),
  },
};

/** @typedef {keyof typeof LAYERS} LayerName */

/** @type {(sketch: Sketch, moment: Moment) => void} */
function drawProbes(sketch, { reel, place }) {
  for (const { origin, direction, length, free, radius } of reel.castsAt(place.frame)) {
    const [stop, end] = [free, length].map((metres) => add(origin, direction, metres));
    const [colour, isBlocked] = [radius < 0 ? "director" : "probe", free < length];
    sketch.line([origin, stop], { colour, width: radius < 0 ? 1.2 : 2, isMarker: true });
    if (isBlocked) sketch.line([stop, end], { colour: "pop", width: 2, isMarker: true });
    if (radius > 0) sketch.ball(stop, radius, { colour: isBlocked ? "pop" : colour, alpha: 0.25 });
  }
}

/** @type {(sketch: Sketch, moment: Moment, reach: number) => void} */
function drawConfiner(sketch, { reel, shot }, reach) {
  const confiner = reel.cameras[shot.camera]?.confiner;
  if (!confiner) return;
  // A side that the scene leaves open is drawn only a way beyond what shows.
  const [low, high] = [confiner.min, confiner.max].map(
    (corner) => /** @type {Vec} */ (corner.map((part, axis) => (Math.abs(part) < 1e11 ? part : shot.position[axis] + clamp(part, -reach, reach)))),
  );
  const extent = axesOf(UNTURNED, scaled(add(high, low, -1), 0.5));
  sketch.boxEdges(between(low, high, 0.5), extent, { colour: "confiner", width: 2, isMarker: true });
}

/** @type {(sketch: Sketch, moment: Moment) => void} */
function drawZones(sketch, { replay }) {
  const edges = { colour: "zone", alpha: 0.6 };
  replay.data.zones.forEach(({ name, shape }, index) => {
    drawSolid(sketch, shape, { colour: "zone", alpha: 0.07 }, edges);
    if (shape.type === "sphere") sketch.line(ring(shape.centre, shape.radius, axesOf(UNTURNED)), edges);
    if (shape.type !== "ground" && index < MOST_TAGS) sketch.tag(name, shape.centre, "zone");
  });
}

/** @type {(sketch: Sketch, moment: Moment) => void} */
function drawGroups(sketch, { people, place, shot, subject }) {
  const ink = { colour: "group", width: 1.5, isMarker: true };
  for (const group of people.filter(({ radius }) => radius !== undefined)) {
    sketch.line(ring(group.position, group.radius ?? 0, axesOf(shot.horizon)), ink);
    const [, members = []] = group.data.members.findLast(([frame]) => frame <= place.frame) ?? [];
    for (const member of people.filter(({ index }) => members.includes(index))) {
      sketch.line([group.position, member.feet], { ...ink, alpha: 0.5 });
      if (sketch.tags.length < MOST_TAGS) sketch.tag(member.data.name, pointOn(member, [0, 0, member.height]), "group");
    }
    if (group !== subject && sketch.tags.length < MOST_TAGS) sketch.tag(group.data.name, group.position, "group");
  }
}
