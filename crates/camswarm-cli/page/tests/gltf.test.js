import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import validator from "gltf-validator";
import { AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fixture, scene, write } from "./camswarm.js";

const aim = { type: "look_at", halflife: 0 };
/** A blend at 1 s, and a cut at 3 s to a camera that stands still. */
const SHOOT = {
  run: { duration: 4, rate: 30 },
  target: [{ name: "hero", position: [1, 2, 3], velocity: [1, 0.5, 0] }],
  camera: [
    { name: "wide", body: { type: "orbit", yaw_deg: 30 }, aim, lens: { fov_deg: 70, near: 0.5, far: 200 } },
    { name: "chase", body: { type: "follow", offset: [0, -4, 2] }, aim, lens: { fov_deg: 40, near: 0.5, far: 200 } },
    { name: "tower", body: { type: "fixed", position: [20, 30, 10] }, aim, lens: { fov_deg: 20, near: 0.5, far: 200 } },
  ],
  blend: [{ to: "tower", duration: 0 }],
  view: [{ name: "main" }],
  event: [{ at: 1, activate: "chase" }, { at: 3, activate: "tower" }],
};

const MAP = { name: "tower", body: { type: "slide", place: [0.5, -0.25] }, aim: { type: "fixed", pitch_deg: -90 }, lens: { orthographic_height: 8 } };

const near = (found, wanted, within = 1e-3) => assert.ok(Math.abs(found - wanted) <= within, `${found} is not ${wanted}`);

async function load(...args) {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(write("--gltf", "glb", ...args))).buffer, "");
  const mixer = new AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations[0]).play();
  const seek = (time) => {
    mixer.setTime(time);
    gltf.scene.updateMatrixWorld();
  };
  return { gltf, seek };
}

for (const [name, args] of Object.entries({
  "blends, cuts and lenses": [scene(SHOOT)],
  "an orthographic zoom": [fixture("side_scroller.toml")],
  "both kinds of lens": [scene({ ...SHOOT, camera: [...SHOOT.camera.slice(0, 2), MAP] })],
  "a single tick": [scene(SHOOT), "--until", "0"],
  "steps of no length": [scene({ ...SHOOT, run: { duration: 4, steps: [0.1, 0, 0.03] } })],
  "a shard without views": [scene(SHOOT), "--shard", "0/2"],
  "a sample of a crowd": ["--views", "100", "--until", "3"],
  "people who come and go": ["--tracks", fixture("tracks/gaps.csv"), "--views", "3"],
})) {
  test(`the Khronos validator passes ${name}`, async () => {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(write("--gltf", "glb", ...args))));
    assert.deepEqual(issues.messages.filter((message) => message.severity <= 1), []);
  });
}

test("three.js finds the subject in the middle of an upright frame", async () => {
  const { gltf, seek } = await load(scene(SHOOT));
  const [camera, hero] = [gltf.cameras[0], gltf.scene.getObjectByName("hero")];
  for (let tick = 0; tick < 120; tick++) {
    const time = tick / 30;
    seek(Math.fround(time));
    near(hero.position.distanceTo(new Vector3(1 + time, 3, -2 - 0.5 * time)), 0);
    const place = hero.position.clone().project(camera);
    near(Math.hypot(place.x, place.y), 0);
    assert.ok(Math.abs(place.z) < 1, "the subject is between the clipping planes");
    assert.ok(hero.position.clone().add(new Vector3(0, 1, 0)).project(camera).y > 0.01, "up is up");
  }
});

test("a cut stays a cut between frames, at any output rate", async () => {
  for (const flags of [[], ["--output-rate", "4"]]) {
    const { gltf, seek } = await load(scene(SHOOT), ...flags);
    const fromTower = (time) => (seek(time), gltf.cameras[0].position.distanceTo(new Vector3(20, 10, -30)));
    near(fromTower(2.998), fromTower(2.97));
    assert.ok(fromTower(2.998) > 30);
    near(fromTower(3), 0);
    assert.deepEqual(gltf.cameras[0].userData.cuts, [3]);
  }
});

test("lenses are kept, and the field of view is animated", async () => {
  const { gltf } = await load(scene(SHOOT));
  const [camera] = gltf.cameras;
  near(camera.fov, 70);
  near(camera.aspect, 16 / 9);
  assert.deepEqual([camera.near, camera.far], [0.5, 200]);
  const { channels, samplers } = gltf.parser.json.animations[0];
  const zoom = channels.find((it) => it.target.extensions?.KHR_animation_pointer.pointer === "/cameras/0/perspective/yfov");
  const { array } = await gltf.parser.getDependency("accessor", samplers[zoom.sampler].output);
  [[0, 70], [44, 55], [80, 40], [-1, 20]].forEach(([key, degrees]) => near((array.at(key) * 180) / Math.PI, degrees));
});

test("three.js finds an orthographic subject at its place", async () => {
  const { gltf, seek } = await load(scene({ run: { duration: 1 }, target: [{ name: "hero", position: [1, 2, 3] }], camera: [MAP] }));
  seek(0.5);
  assert.ok(gltf.cameras[0].isOrthographicCamera);
  const place = gltf.scene.getObjectByName("hero").position.clone().project(gltf.cameras[0]);
  near(Math.hypot(place.x - 0.5, place.y + 0.25), 0);
});

test("a big run says what its sample is", async () => {
  const { gltf } = await load("--views", "100", "--until", "0.5");
  assert.equal(gltf.cameras.length, 32);
  assert.match(gltf.scene.userData.sample, /^32 of 100 views, 256 of 2,000 targets$/);
});
