// Positions reach the shaders with the eye's taken off, so that they keep their precision far from the origin.

const VERTEX = `#version 300 es
precision highp float;
uniform mat3 axes; // The eye's right, up and forward.
uniform vec2 reach; // Half the picture's width and height: at a depth of 1, or in metres if it is orthographic.
uniform vec2 clipping;
uniform bool isFlat;

vec4 clipped(vec3 seen) {
  float near = clipping.x, far = clipping.y;
  if (isFlat) return vec4(seen.xy / reach, (2.0 * seen.z - far - near) / (far - near), 1.0);
  return vec4(seen.xy / reach, (seen.z * (far + near) - 2.0 * far * near) / (far - near), seen.z);
}
`;

const FRAGMENT = `${VERTEX}
// A logarithm is as fine at 1 m as at 1 km, so that one small shift settles which of two flush surfaces shows.
float stored(float depth, float nearer) {
  float past = depth - nearer * (0.002 + 0.0005 * abs(depth)) - clipping.x;
  return log2(1.0 + max(past, 0.0)) / log2(1.0 + clipping.y - clipping.x);
}

// 1 on the lines at whole numbers, fading where those crowd together.
vec3 ruled(vec3 place) {
  vec3 pixel = fwidth(place);
  return max(1.0 - abs(fract(place + 0.5) - 0.5) / max(pixel, 1e-6), 0.0) * (1.0 - smoothstep(0.04, 0.3, pixel));
}
`;

const WHOLE_PICTURE = `${VERTEX}
out vec2 place;
void main() {
  place = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  gl_Position = vec4(place, 0.0, 1.0);
}`;

/** Where a pixel's line of sight meets a level plane. */
const ON_PLANE = `${FRAGMENT}
uniform float height;
in vec2 place;
out vec4 colour;
vec3 origin() { return isFlat ? axes * vec3(place * reach, 0.0) : vec3(0.0); }
vec3 sight() { return isFlat ? axes[2] : axes * vec3(place * reach, 1.0); }
float depthOfPlane() { return abs(sight().z) < 1e-6 ? -1.0 : (height - origin().z) / sight().z; }
`;

export const SHADERS = {
  solids: [
    `${VERTEX}
    layout(location = 0) in vec3 corner;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec3 centre;
    layout(location = 3) in mat3 extent;
    layout(location = 6) in vec4 paint;
    layout(location = 7) in float finish;
    centroid out vec3 point;
    out vec3 facing;
    flat out vec4 tint;
    flat out float isRuled;
    void main() {
      point = centre + extent * corner;
      vec3 squares = vec3(dot(extent[0], extent[0]), dot(extent[1], extent[1]), dot(extent[2], extent[2]));
      facing = extent * (normal / max(squares, 1e-12));
      tint = paint;
      isRuled = finish;
      gl_Position = clipped(point * axes);
    }`,
    `${FRAGMENT}
    uniform vec3 sun;
    uniform vec3 gridOffset;
    centroid in vec3 point;
    in vec3 facing;
    flat in vec4 tint;
    flat in float isRuled;
    out vec4 colour;
    void main() {
      vec3 normal = facing / max(length(facing), 1e-20);
      vec3 lines = ruled(point + gridOffset) * step(abs(normal), vec3(0.99));
      float light = tint.a < 1.0 ? 1.0 : 0.84 + 0.18 * dot(normal, sun);
      colour = vec4(tint.rgb * light * (1.0 - 0.16 * isRuled * max(lines.x, max(lines.y, lines.z))), tint.a);
      gl_FragDepth = stored(dot(point, axes[2]), tint.a < 1.0 ? 2.0 : 0.0);
    }`,
  ],
  lines: [
    `${VERTEX}
    uniform vec2 pixels;
    layout(location = 0) in vec3 from;
    layout(location = 1) in vec3 to;
    layout(location = 2) in vec4 paint;
    layout(location = 3) in float width;
    centroid out float depth;
    flat out vec4 tint;
    void main() {
      vec3 a = from * axes, b = to * axes;
      float near = clipping.x + 0.001 * abs(clipping.x);
      vec3 crossing = mix(a, b, clamp((near - a.z) / (b.z - a.z + 1e-20), 0.0, 1.0));
      vec4 first = clipped(a.z < near ? crossing : a), last = clipped(b.z < near ? crossing : b);
      vec2 along = (last.xy / last.w - first.xy / first.w) * pixels;
      vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-9) * width / pixels;
      vec3 end = gl_VertexID < 2 ? a : b;
      depth = end.z < near ? crossing.z : end.z;
      tint = paint;
      gl_Position = gl_VertexID < 2 ? first : last;
      gl_Position.xy += (gl_VertexID % 2 == 0 ? across : -across) * gl_Position.w;
    }`,
    `${FRAGMENT}
    uniform float opacity;
    centroid in float depth;
    flat in vec4 tint;
    out vec4 colour;
    void main() {
      colour = vec4(tint.rgb, tint.a * opacity);
      gl_FragDepth = stored(depth, 4.0);
    }`,
  ],
  floor: [
    WHOLE_PICTURE,
    `${ON_PLANE}
    uniform vec3 sky, ground, grid, gridOffset;
    uniform float spacing;
    uniform bool isSolid;
    void main() {
      float depth = depthOfPlane();
      vec3 lines = ruled((origin() + depth * sight() + gridOffset) / spacing);
      bool isAbove = origin().z > height;
      // Seen edge-on the floor is a line, so what lies below it is filled too.
      colour = vec4(depth > 0.0 ? mix(ground, grid, 0.5 * max(lines.x, lines.y)) : isFlat && !isAbove ? ground : sky, 1.0);
      gl_FragDepth = isSolid && isAbove && depth > 0.0 ? min(stored(depth, -1.0), 1.0) : 1.0;
    }`,
  ],
  heat: [
    WHOLE_PICTURE,
    `${ON_PLANE}
    uniform sampler2D shares;
    uniform vec4 area;
    uniform vec3 cool, hot;
    void main() {
      float depth = depthOfPlane();
      vec2 within = ((origin() + depth * sight()).xy - area.xy) / area.zw;
      float share = texture(shares, within).r;
      if (depth <= 0.0 || share == 0.0 || within != clamp(within, 0.0, 1.0)) discard;
      colour = vec4(mix(cool, hot, share), 0.15 + 0.65 * share);
      gl_FragDepth = stored(depth, 1.0);
    }`,
  ],
};
