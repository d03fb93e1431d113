import { drawFootmark, drawPeople } from "./figures.js";
import { drawFloor, drawObstacles } from "./scenery.js";
import { Sketch } from "./sketch.js";
/** @import { Moment } from "./comparison.js" */
/** @import { Surface } from "./surface.js" */

/**
 * The picture through a view's camera.
 * @type {(surface: Surface, moment: Moment, hasGuides: boolean) => void}
 */
export function drawPicture(surface, moment, hasGuides) {
  const { replay, subject, shot, reel } = moment;
  const sketch = new Sketch(surface, shot);
  if (moment.isOver) {
    surface.ink("muted");
    return surface.write(`This run ends at ${reel.clock.text(reel.clock.end)} s.`, surface.width / 2, surface.height / 2, "center");
  }
  drawFloor(sketch, replay, [shot.position[0], shot.position[1], replay.ground]);
  drawObstacles(sketch, replay);
  drawPeople(sketch, moment);
  if (subject && subject.radius === undefined) drawFootmark(sketch, subject);
  sketch.finish();
  const guides = reel.cameras[shot.camera]?.guides;
  if (guides && hasGuides) drawGuides(surface, guides);
}

/** @type {(surface: Surface, guides: Guides) => void} */
function drawGuides(surface, guides) {
  const { context, width, height } = surface;
  /** @type {(x: number, y: number) => [number, number]} */
  const pixel = (x, y) => [((1 + x) * width) / 2, ((1 - y) * height) / 2];
  /** @type {(rect: Rect) => Rect} */
  const box = ([left, bottom, right, top]) => [
    ...pixel(left, top),
    ((right - left) * width) / 2,
    ((top - bottom) * height) / 2,
  ];

  context.beginPath();
  context.rect(0, 0, width, height);
  context.rect(...box(guides.hard_limit));
  surface.ink("pop", 0.12).fill("evenodd");
  surface.ink("pop", 0.8).strokeRect(...box(guides.hard_limit));
  context.setLineDash([4, 4]);
  surface.ink("ink", 0.7).strokeRect(...box(guides.dead_zone));
  context.setLineDash([]);
  const [[left, top], [zoneLeft, , zoneRight, zoneTop]] = [box(guides.hard_limit), guides.dead_zone];
  const [zoneMiddle, zoneEdge] = pixel((zoneLeft + zoneRight) / 2, zoneTop);
  if (zoneEdge > top + 28) surface.write("dead zone", zoneMiddle, zoneEdge - 7, "center");
  surface.ink("pop");
  surface.write("hard limit", Math.max(left, 0) + 4, Math.max(top, 0) + 9);
  const [x, y] = pixel(...guides.place);
  surface.ink("ink", 0.9, 1.5);
  surface.trace([[x - 6, y], [x + 6, y]]).stroke();
  surface.trace([[x, y - 6], [x, y + 6]]).stroke();
}
