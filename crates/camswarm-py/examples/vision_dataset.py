"""A dataset of boxes and camera matrices from randomised cameras, which OpenCV checks by projecting it again.

pip install opencv-python-headless
python vision_dataset.py OUTPUT_DIRECTORY
"""

import itertools
import sys
from pathlib import Path

import camswarm as cs
import cv2
import numpy as np

VIEWS, PEOPLE, SIZE = 500, 30, np.array([0.5, 0.5, 1.8])
WIDTH, HEIGHT = 1280, 960
directory = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
directory.mkdir(parents=True, exist_ok=True)

random = np.random.default_rng(1)
engine = cs.Engine()
xyz = random.uniform([-6, -6, 0], [6, 6, 0], (PEOPLE, 3))
people = engine.add_targets(xyz, size=SIZE)
body = cs.Orbit(
    radius=random.uniform(20, 30, VIEWS), yaw_deg=random.uniform(0, 360, VIEWS), pitch_deg=random.uniform(5, 45, VIEWS)
)
lens = cs.Lens(fov_deg=random.uniform(20, 50, VIEWS), dutch_deg=random.uniform(-10, 10, VIEWS))
camera = engine.add_camera(cs.Camera(body, lens=lens))
views = engine.add_views(VIEWS, camera, people[random.integers(PEOPLE, size=VIEWS)])
views.set_aspect(WIDTH / HEIGHT)
engine.step(0)

intrinsics, extrinsics, boxes = views.intrinsics(WIDTH, HEIGHT), views.world_to_camera("opencv"), views.boxes(people)
pixels = np.column_stack([boxes[edge] for edge in ("left", "top", "right", "bottom")]) * [WIDTH, HEIGHT, WIDTH, HEIGHT]
labels = {name: boxes[name] for name in ("view", "target", "visible")}
np.savez(directory / "dataset.npz", allow_pickle=False, K=intrinsics, extrinsics=extrinsics, boxes=pixels, **labels)

# Only boxes that the picture's edges do not cut have their corners' extent.
corners = xyz[:, np.newaxis] + SIZE * np.array(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0, 1))))
is_whole = (pixels[:, :2] > 0).all(axis=1) & (pixels[:, 2:] < [WIDTH, HEIGHT]).all(axis=1)
picture, errors = np.full((HEIGHT, WIDTH, 3), 255, np.uint8), []
for view, (matrix, pose) in enumerate(zip(intrinsics.astype(float), extrinsics.astype(float), strict=True)):
    points = cv2.projectPoints(
        corners.reshape(-1, 3), cv2.Rodrigues(pose[:3, :3])[0], pose[:3, 3], matrix, np.zeros(5)
    )[0]
    rows = is_whole & (boxes["view"] == view)
    seen = points.reshape(PEOPLE, 8, 2)[boxes["target"][rows]]
    errors.append(np.abs(np.hstack([seen.min(axis=1), seen.max(axis=1)]) - pixels[rows]))
    if view == 0:
        for (left, top, right, bottom), visible in zip(pixels[rows].astype(int), boxes["visible"][rows], strict=True):
            cv2.rectangle(picture, (left, top), (right, bottom), (0, 140 * float(visible), 220 * float(1 - visible)), 2)
        for x, y in seen.reshape(-1, 2).astype(int):
            cv2.circle(picture, (x, y), 3, (120, 40, 0), -1)
cv2.imwrite(str(directory / "first_view.png"), picture)

worst = np.vstack(errors).max()
print(
    f"{len(boxes):,} boxes in {VIEWS} views. OpenCV puts the {is_whole.sum():,} whole ones within {worst:.4f} pixels."
)
sys.exit(int(worst > 0.02))
