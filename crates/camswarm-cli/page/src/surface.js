/** In pixels. */
export const TAG_HEIGHT = 18;
const WIDEST_TAG = 120;

/** @type {Map<string, string>} */
const themeColours = new Map();

/** After a change of theme. */
export const forgetColours = () => themeColours.clear();

/**
 * A custom property of `theme.css`, named without its dashes, as `rgb(…)`.
 * @type {(name: string) => string}
 */
export function colourOf(name) {
  if (!themeColours.has(name)) {
    // A custom property reads back with `light-dark()` unresolved; a real one does not.
    document.head.style.color = `var(--${name})`;
    themeColours.set(name, getComputedStyle(document.head).color);
  }
  return themeColours.get(name) ?? "";
}

/** A canvas that is drawn on in CSS pixels, with the colours of the theme. */
export class Surface {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser cannot draw on a canvas");
    this.canvas = canvas;
    this.context = context;
    this.width = 0;
    this.height = 0;
  }

  /** Takes up the canvas's present size, and clears it. */
  begin() {
    const { canvas, context } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineCap = context.lineJoin = "round";
    context.textBaseline = "middle";
    context.font = `600 11px Inter, system-ui, "Segoe UI", sans-serif`;
  }

  /** Sets the colour, opacity and line width of what follows. @param {string} name */
  ink(name, alpha = 1, width = 1) {
    const { context } = this;
    context.fillStyle = context.strokeStyle = colourOf(name);
    context.globalAlpha = alpha;
    context.lineWidth = width;
    return context;
  }

  /** Starts a path through points. @param {number[][]} points */
  trace(points) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    return this.context;
  }

  /** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} [align] */
  write(text, x, y, align = "left") {
    this.context.textAlign = align;
    this.context.fillText(text, x, y);
  }

  /** Text cut to a width, or nothing if too little would be left. @param {string} text @param {number} width */
  fit(text, width) {
    const whole = this.context.measureText(text).width;
    const kept = Math.floor((text.length * width) / whole) - 2;
    if (whole <= width) return text;
    return kept > 1 ? `${text.slice(0, kept)}…` : "";
  }

  /** @param {string} text */
  tagWidth(text) {
    return this.context.measureText(this.fit(text, WIDEST_TAG)).width + 14;
  }

  /** A name on a pill, centred on a point. @param {string} text @param {number[]} point @param {string} colour */
  tag(text, [x, y], colour) {
    const width = this.tagWidth(text);
    const context = this.ink(colour);
    context.beginPath();
    context.roundRect(x - width / 2, y - TAG_HEIGHT / 2, width, TAG_HEIGHT, TAG_HEIGHT / 2);
    context.fill();
    this.ink("card");
    this.write(this.fit(text, WIDEST_TAG), x, y + 0.5, "center");
  }
}

/** The colour of the run, and of the one that it is compared with. */
export const SIDE_COLOURS = ["on", "off"];
