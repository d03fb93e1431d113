// Shapes that reach 1 along each axis. Each is triangles, counter-clockwise from outside, of a position and a normal.

/** @typedef {"box" | "rod" | "ball" | "globe" | "disc"} Shape */

/**
 * A profile turned about +Z. Each of its points, from the bottom up, is a radius, a height, and those of the normal.
 * @type {(profile: number[][], sides: number) => number[]}
 */
function lathe(profile, sides) {
  /** @type {(point: number, side: number) => number[]} */
  const corner = (point, side) => {
    const [[radius, z, out, up], angle] = [profile[point], (2 * Math.PI * side) / sides];
    return [radius * Math.cos(angle), radius * Math.sin(angle), z, out * Math.cos(angle), out * Math.sin(angle), up];
  };
  const quad = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
  return profile.slice(1).flatMap((_, point) =>
    Array.from({ length: sides }, (_, side) => quad.flatMap(([up, round]) => corner(point + up, side + round))).flat(),
  );
}

/** @type {(bands: number) => number[]} */
function sphereMesh(bands) {
  const angles = Array.from({ length: bands + 1 }, (_, band) => Math.PI * (band / bands - 0.5));
  return lathe(angles.map((angle) => [Math.cos(angle), Math.sin(angle), Math.cos(angle), Math.sin(angle)]), 2 * bands);
}

function boxMesh() {
  const quad = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  /** @type {(parts: number[], axis: number) => number[]} */
  const along = (parts, axis) => [0, 1, 2].map((at) => parts[(at + 3 - axis) % 3]);
  return [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((side) => quad.flatMap(([u, v]) => [...along([side, u * side, v], axis), ...along([side, 0, 0], axis)])),
  );
}

/** @type {Record<Shape, () => number[]>} */
export const MESHES = {
  box: boxMesh,
  rod: () => lathe([[0, -1, 0, -1], [1, -0.8, 1, 0], [1, 0.8, 1, 0], [0, 1, 0, 1]], 8),
  ball: () => sphereMesh(6),
  globe: () => sphereMesh(36),
  disc: () => lathe([[1, 0, 0, 1], [0, 0, 0, 1]], 20),
};
