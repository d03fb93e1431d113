"""From tracking data in a data frame to who was seen, and where. It needs pandas.

python tracking_audience.py OUTPUT_DIRECTORY
"""

import argparse
from pathlib import Path

import camswarm as cs
import numpy as np
import pandas as pd

SECONDS, FPS = 30, 25
PITCH = np.array([105.0, 68.0])


def tracking_data() -> pd.DataFrame:
    """A ball that swings from end to end, and two teams that are drawn towards it, as a tracker would give them."""
    seconds = np.arange(SECONDS * FPS + 1) / FPS
    ball = np.stack([40 * np.sin(seconds / 4), 22 * np.sin(seconds / 2.3)], axis=-1)[:, np.newaxis]
    posts = np.random.default_rng(1).uniform(-0.5, 0.5, (22, 2)) * PITCH
    places = np.concatenate([ball, 0.7 * posts + 0.3 * ball], axis=1)
    names = ["ball", *(f"{team}_{shirt}" for team in ("home", "away") for shirt in range(1, 12))]
    return pd.DataFrame(
        {
            "timestamp": (pd.Timestamp("2026-05-30 20:00") + pd.to_timedelta(seconds, "s")).repeat(len(names)),
            "player": np.tile(names, len(seconds)),
            "x": places[..., 0].ravel(),
            "y": places[..., 1].ravel(),
        }
    )


SCENE = {
    "run": {"rate": FPS},
    "camera": [
        cs.Camera(cs.Fixed(position=(0, -60, 30)), lens=cs.Lens(fov_deg=15), name="stand"),
        cs.Camera(cs.Orbit(radius=20, pitch_deg=50), name="above"),
    ],
    "view": [
        {"name": "on_the_ball", "count": 700, "target": "ball", "switch_every": [4, 10]},
        {"name": "on_a_player", "count": 300, "cameras": ["above"]},
    ],
    "heatmap": {"min": -PITCH / 2, "max": PITCH / 2, "cell": 1},
}


def main(directory: Path) -> None:
    tracks = cs.read_tracks(tracking_data())
    result = cs.run(SCENE, tracks=tracks, target_size=(0.5, 0.5, 1.8), output_rate=5, tables=["audience", "heatmap"])

    directory.mkdir(parents=True, exist_ok=True)
    audience = result.audience.to_pandas()
    audience.to_csv(directory / "audience.csv", index=False)
    result.heatmap_picture.save(directory / "heatmap.png")

    print(f"Of {result.summary['views']:,} spectators, on average so many had each in the picture:")
    print(audience.groupby("target", observed=True)["seeing"].mean().nlargest(5).round().to_string(header=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes audience.csv and heatmap.png for a generated match.")
    parser.add_argument("directory", type=Path)
    main(parser.parse_args().directory)
