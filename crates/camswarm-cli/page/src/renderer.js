import { MESHES } from "./meshes.js";
import { SHADERS } from "./shaders.js";
import { colourOf } from "./surface.js";
import { rotate } from "./vector.js";
/** @import { Shape } from "./meshes.js" */
/** @import { Replay } from "./replay.js" */
/** @import { Sketch } from "./sketch.js" */

/** The floats of each of an instance's attributes, as `Sketch` lists them. */
const SOLID_ATTRIBUTES = [3, 3, 3, 3, 4, 1];
const LINE_ATTRIBUTES = [3, 3, 4, 1];
/** @type {Vec} */
const SUN = [0.36, -0.48, 0.8];
/** How much of a marker shows through what hides it. */
const HIDDEN_OPACITY = 0.25;

/** @type {(name: string) => number[]} */
export const rgbOf = (name) => (colourOf(name).match(/[\d.]+/g) ?? []).slice(0, 3).map((part) => Number(part) / 255);

/** Draws sketches with a depth buffer. One context serves every picture, which is then copied to its own canvas. */
export class Renderer {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.programs = Object.fromEntries(Object.entries(SHADERS).map(([name, sources]) => [name, this.link(sources)]));
    this.program = this.programs.floor;
    this.instances = gl.createBuffer();
    /** @type {Map<Shape, { array: WebGLVertexArrayObject, corners: number }>} */
    this.meshes = new Map();
    this.lines = gl.createVertexArray();
    gl.bindVertexArray(this.lines);
    this.layOut(this.instances, LINE_ATTRIBUTES, 0, 1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.SCISSOR_TEST]) gl.enable(feature);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {string[]} sources */
  link(sources) {
    const { gl } = this;
    const program = gl.createProgram();
    const logs = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, sources[stage]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error([...logs, gl.getProgramInfoLog(program)].join("\n"));
    return program;
  }

  /** @param {WebGLBuffer} buffer @param {number[]} sizes @param {number} first @param {number} divisor */
  layOut(buffer, sizes, first, divisor) {
    const { gl } = this;
    /** @type {(count: number) => number} */
    const bytes = (count) => 4 * sizes.slice(0, count).reduce((sum, size) => sum + size, 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    sizes.forEach((size, index) => {
      gl.enableVertexAttribArray(first + index);
      gl.vertexAttribPointer(first + index, size, gl.FLOAT, false, bytes(sizes.length), bytes(index));
      gl.vertexAttribDivisor(first + index, divisor);
    });
  }

  /** @param {Shape} shape */
  mesh(shape) {
    const { gl } = this;
    let mesh = this.meshes.get(shape);
    if (!mesh) {
      const floats = new Float32Array(MESHES[shape]());
      mesh = { array: gl.createVertexArray(), corners: floats.length / 6 };
      gl.bindVertexArray(mesh.array);
      this.layOut(gl.createBuffer(), [3, 3], 0, 0);
      gl.bufferData(gl.ARRAY_BUFFER, floats, gl.STATIC_DRAW);
      this.layOut(this.instances, SOLID_ATTRIBUTES, 2, 1);
      this.meshes.set(shape, mesh);
    }
    return mesh;
  }

  /** @param {Record<string, boolean | number | number[]>} uniforms */
  set(uniforms) {
    const { gl } = this;
    for (const [name, value] of Object.entries(uniforms)) {
      const [place, parts] = [gl.getUniformLocation(this.program, name), [value].flat().map(Number)];
      if (parts.length === 9) gl.uniformMatrix3fv(place, false, parts);
      else [gl.uniform1fv, gl.uniform2fv, gl.uniform3fv, gl.uniform4fv][parts.length - 1].call(gl, place, parts);
    }
  }

  /** @param {keyof typeof SHADERS} name @param {Sketch} sketch */
  use(name, { eye, right, up, forward, reach }) {
    this.program = this.programs[name];
    this.gl.useProgram(this.program);
    this.set({ axes: [...right, ...up, ...forward], reach, clipping: [eye.near, eye.far], isFlat: eye.flatHeight > 0 });
  }

  /** Returns how many there are. @param {number[]} floats @param {number[]} sizes */
  upload(floats, sizes) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(floats), gl.STREAM_DRAW);
    return floats.length / sizes.reduce((sum, size) => sum + size);
  }

  /** @param {Sketch} sketch */
  draw(sketch) {
    const { gl } = this;
    const { canvas, context } = sketch.surface;
    const { width, height } = canvas;
    if (gl.canvas.width < width) gl.canvas.width = width;
    if (gl.canvas.height < height) gl.canvas.height = height;
    gl.viewport(0, 0, width, height);
    gl.scissor(0, 0, width, height);
    gl.depthMask(true);
    gl.depthFunc(gl.LEQUAL);
    gl.clearColor(.../** @type {Vec} */ (rgbOf("sky")), 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    if (sketch.floor) this.drawFloor(sketch, sketch.floor);
    gl.enable(gl.CULL_FACE);
    this.drawSolids(sketch, sketch.opaque);
    gl.disable(gl.CULL_FACE);
    gl.depthMask(false);
    if (sketch.heat) this.drawHeat(sketch, sketch.heat);
    this.drawSolids(sketch, sketch.clear);
    this.drawLines(sketch, [...sketch.lines, ...sketch.markers], 1);
    gl.depthFunc(gl.GREATER);
    this.drawLines(sketch, sketch.markers, HIDDEN_OPACITY);
    context.drawImage(gl.canvas, 0, gl.drawingBufferHeight - height, width, height, 0, 0, sketch.surface.width, sketch.surface.height);
  }

  /** @param {Sketch} sketch @param {{ height: number, spacing: number, isSolid: boolean }} floor */
  drawFloor(sketch, { height, spacing, isSolid }) {
    const { position } = sketch.eye;
    this.use("floor", sketch);
    this.set({ height: height - position[2], spacing, isSolid, gridOffset: position.map((part) => part % spacing) });
    this.set({ sky: rgbOf("sky"), ground: rgbOf("ground"), grid: rgbOf("grid") });
    this.coverPicture();
  }

  /** @param {Sketch} sketch @param {Replay} replay */
  drawHeat(sketch, { heat, data }) {
    const [{ gl }, { min, cell, counts, height }, [x, y, z]] = [this, data.heat, sketch.eye.position];
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, ...counts, 0, gl.RED, gl.UNSIGNED_BYTE, heat);
    this.use("heat", sketch);
    this.set({ height: height - z, area: [min[0] - x, min[1] - y, cell * counts[0], cell * counts[1]] });
    this.set({ cool: rgbOf("cool"), hot: rgbOf("hot") });
    this.coverPicture();
  }

  coverPicture() {
    this.gl.bindVertexArray(null);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 3);
  }

  /** @param {Sketch} sketch @param {Map<Shape, number[]>} solids */
  drawSolids(sketch, solids) {
    const { gl } = this;
    this.use("solids", sketch);
    this.set({ sun: rotate(sketch.eye.horizon, SUN), gridOffset: sketch.eye.position.map((part) => part % 1) });
    for (const [shape, floats] of solids) {
      const { array, corners } = this.mesh(shape);
      gl.bindVertexArray(array);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, corners, this.upload(floats, SOLID_ATTRIBUTES));
    }
  }

  /** @param {Sketch} sketch @param {number[]} floats @param {number} opacity */
  drawLines(sketch, floats, opacity) {
    const { gl } = this;
    this.use("lines", sketch);
    this.set({ opacity, pixels: [sketch.surface.width, sketch.surface.height] });
    gl.bindVertexArray(this.lines);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.upload(floats, LINE_ATTRIBUTES));
  }
}

/** @type {Renderer | null | undefined} */
let sharedRenderer;

/**
 * Draws a sketch on its surface, or says there why it cannot.
 * @type {(sketch: Sketch) => void}
 */
export function render(sketch) {
  const { surface } = sketch;
  if (surface.canvas.width === 0 || surface.canvas.height === 0) return;
  if (sharedRenderer === undefined || sharedRenderer?.gl.isContextLost()) {
    const gl = document.createElement("canvas").getContext("webgl2", { alpha: false });
    sharedRenderer = gl && new Renderer(gl);
  }
  if (sharedRenderer) return sharedRenderer.draw(sketch);
  surface.ink("muted");
  surface.write("This picture needs WebGL 2.", surface.width / 2, surface.height / 2, "center");
}
