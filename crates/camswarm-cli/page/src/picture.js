import { drawFootmark, drawNameTag, queuePeople } from "./figures.js";
import { Painter } from "./painter.js";
import { drawGround, queueScenery } from "./scenery.js";
/** @import { Moment, Shot } from "./replay.js" */
/** @import { Surface } from "./surface.js" */

/**
 * The picture through a view's camera.
 * @type {(surface: Surface, moment: Moment, shot: Shot) => void}
 */
export function drawPicture(surface, moment, shot) {
  const { replay, subject } = moment;
  surface.begin();
  const painter = new Painter(surface, shot);
  // An orthographic camera may stand far from all that it shows.
  const [x, y] = shot.flatHeight && subject ? subject.position : shot.position;
  drawGround(painter, replay, [x, y, replay.ground]);
  if (subject) drawFootmark(painter, subject);
  queueScenery(painter, replay);
  queuePeople(painter, moment);
  painter.flush();
  if (subject) drawNameTag(painter, subject);
  const guides = replay.data.cameras[shot.camera]?.guides;
  if (guides) drawGuides(surface, guides);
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
  const [x, y] = pixel(...guides.place);
  surface.ink("ink", 0.9, 1.5);
  surface.trace([[x - 6, y], [x + 6, y]]).stroke();
  surface.trace([[x, y - 6], [x, y + 6]]).stroke();
}
