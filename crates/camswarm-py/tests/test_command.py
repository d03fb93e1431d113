import json
import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import camswarm as cs
import pytest
from scene_support import COMMAND, ENDLESS, command, files_in, wait_until, write_busy


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.json").write_text(json.dumps(ENDLESS))
    return tmp_path / "endless.json"


def test_the_installed_script_is_the_command():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    module, function = project["scripts"]["camswarm"].split(":")
    script = [sys.executable, "-c", f"from {module} import {function}; {function}()", "--version"]
    assert subprocess.check_output(script, text=True) == f"camswarm {cs.__version__}\n"


def test_exit_codes_tell_bad_input_from_bad_usage(tmp_path):
    missing, misused = command("check", tmp_path / "none.toml"), command("run", "--nonsense")
    assert (missing.returncode, misused.returncode, command("check", write_busy(tmp_path)).returncode) == (1, 2, 0)
    assert "cannot read the scene" in missing.stderr and "Usage: camswarm run" in misused.stderr


def test_a_closed_pipe_ends_it_quietly(endless):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "run", endless, "--poses", "-"], **pipes) as child:
        assert child.stdout.readline().startswith(b"tick,time,view")
        child.stdout.close()
        assert (child.wait(120), child.stderr.read()) == (0, b"")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_files_as_they_were(tmp_path, endless, sent):
    (tmp_path / "poses.csv").write_text("old")
    with subprocess.Popen(
        [*COMMAND, "run", endless, "--poses", tmp_path / "poses.csv"], stderr=subprocess.PIPE
    ) as child:
        wait_until(lambda: any(tmp_path.glob(".camswarm-*")))
        child.send_signal(sent)
        assert (child.wait(120), child.stderr.read()) == (130, b"interrupted: output files are as they were\n")
    assert files_in(tmp_path) == ["endless.json", "poses.csv"] and (tmp_path / "poses.csv").read_text() == "old"


def test_ctrl_c_ends_it_while_it_waits_for_input(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    arguments = [*COMMAND, "inspect", tmp_path / "pipe"]
    with (
        subprocess.Popen(arguments, stderr=subprocess.PIPE) as child,
        open(tmp_path / "pipe", "w"),
    ):
        child.send_signal(signal.SIGINT)
        assert (child.wait(120), child.stderr.read()) == (-signal.SIGINT, b"")
