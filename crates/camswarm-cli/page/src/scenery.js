import { axesOf, distance, roundUp, scaled } from "./vector.js";
/** @import { Replay } from "./replay.js" */
/** @import { Ink, Sketch } from "./sketch.js" */

/**
 * The floor, with a grid that suits its distance at `centre`.
 * @type {(sketch: Sketch, replay: Replay, centre: Vec) => void}
 */
export function drawFloor(sketch, { ground: height, hasFloor, hasGround }, centre) {
  const { position, flatHeight } = sketch.eye;
  const spacing = roundUp(Math.max((flatHeight || distance(position, centre)) / 20, 1));
  if (hasFloor) sketch.floor = { height, spacing, isSolid: hasGround };
}

/** @type {(sketch: Sketch, replay: Replay, alpha?: number) => void} */
export function drawObstacles(sketch, { data }, alpha = 1) {
  const edges = { colour: "shade", alpha: 0.3 };
  for (const solid of data.obstacles) drawSolid(sketch, solid, { colour: "obstacle", alpha, isRuled: true }, edges);
}

/**
 * A box or a sphere. The ground is drawn as the floor.
 * @type {(sketch: Sketch, solid: Solid, faces: Ink, edges: Ink) => void}
 */
export function drawSolid(sketch, solid, faces, edges) {
  if (solid.type === "sphere") sketch.ball(solid.centre, solid.radius, faces);
  if (solid.type !== "box") return;
  const extent = axesOf(solid.rotation, scaled(solid.size, 0.5));
  sketch.solid("box", solid.centre, extent, faces);
  sketch.boxEdges(solid.centre, extent, edges);
}
