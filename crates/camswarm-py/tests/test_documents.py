"""The manual's Python and the examples, run as a user would."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1]
PAGES = [PACKAGE / "README.md", PACKAGE.parents[1] / "README.md", PACKAGE.parents[1] / "docs" / "python.md"]


def run(arguments, directory):
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_the_code_of_a_page_runs_in_order(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert run(["-c", "\n".join(blocks)], tmp_path)


def test_cameras_follow_a_simulated_crowd_until_it_has_left(tmp_path):
    printed = run([PACKAGE / "examples" / "crowd_simulator.py"], tmp_path)
    emptied, *watched = map(float, re.findall(r"([\d.]+) s\b", printed))
    # The furthest has 21 m to walk at 1.2 m/s.
    assert emptied > 21 / 1.2 and len(watched) == 3 and all(0 < seconds <= emptied for seconds in watched)


def test_opencv_projects_a_dataset_to_the_same_pixels(tmp_path):
    printed = run([PACKAGE / "examples" / "vision_dataset.py", "."], tmp_path)
    assert float(re.search(r"within ([\d.]+) pixels", printed)[1]) < 0.02
    assert {path.name for path in tmp_path.iterdir()} == {"dataset.npz", "first_view.png"}
