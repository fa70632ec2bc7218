"""`level.tscn` in a stock Godot. GODOT is the command that starts it."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

SCENE = """
sun = { azimuth = 110, elevation = 35 }
water.level = 92
vegetation = {}
objects = [{ model = "boulder", position = [450, 300] }]
[terrain]
source = "dem.asc"
nodata = "hole"
steps = [{ kind = "road", points = [[-400, 280], [400, 280]] }]
"""


def godot(project, *arguments):
    command = [*shlex.split(os.environ["GODOT"]), "--headless", "--path", project, *arguments]
    env = {**os.environ, "HOME": str(project.parent)}
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=env)
    assert done.returncode == 0 and "ERROR" not in done.stderr, done.stderr


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_level_opens_whole_from_any_folder(tarnfall, ground, tmp_path, is_imported):
    project, folder = tmp_path / "game", "levels/the first"
    (tmp_path / "scene.toml").write_text(SCENE)
    export = ["export", "scene.toml", "--for", "godot", "-o", project / folder]
    tarnfall(*export)
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("probe.gd"), project)
    if is_imported:
        godot(project, "--import")
        # The editor has changed none of the files, so they may be replaced.
        tarnfall(*export)

    places = np.random.default_rng(1).uniform([-449, -299], [449, 150], (200, 2))
    places = places[np.hypot(*places.T) > 30]
    rays = json.dumps([[0, 0], [460, 0], *places.tolist()])
    report = tmp_path / "report.json"
    godot(project, "-s", "probe.gd", "--", f"res://{folder}/level.tscn", rays, report)
    found = json.loads(report.read_text())

    tarnfall("convert", "scene.toml", "-o", "all.csv")
    listed = len((tmp_path / "all.csv").read_text().splitlines()) - 1
    assert found["instances"] == listed > 1000 and found["unbounded"] == 0
    assert found["heights"][:2] == [None, None]
    np.testing.assert_allclose(found["heights"][2:], ground(*places.T), atol=0.05)
    np.testing.assert_allclose(found["sun"], [110, 35], atol=0.1)
    np.testing.assert_allclose(found["paths"], [800], rtol=0.02)
    assert found["water"] == [92]
