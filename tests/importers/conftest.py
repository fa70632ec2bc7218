"""Exports are opened in the programs that they are for. `.ci/importers` finds those programs."""

import os
import subprocess

import numpy as np
import pytest

CELL = 3.0
COLUMNS, ROWS = 301, 201


def true_height(x, z):
    return 120 + 0.08 * x + 25 * np.sin(x / 70) * np.cos(z / 55)


@pytest.fixture
def ground():
    return true_height


@pytest.fixture
def tarnfall(tmp_path):
    """Runs the program beside `dem.asc`, which is centred on 45° N, 3° E and has a hole there."""
    z, x = np.mgrid[:ROWS, :COLUMNS]
    x, z = (x - COLUMNS // 2) * CELL, (z - ROWS // 2) * CELL
    heights = np.where(np.hypot(x, z) < 20, -9999, true_height(x, z))
    header = (
        f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner {500_000 - COLUMNS * CELL / 2}\n"
        f"yllcorner {4_982_950.4 - ROWS * CELL / 2}\ncellsize {CELL}\nNODATA_value -9999"
    )
    np.savetxt(tmp_path / "dem.asc", heights, fmt="%.3f", header=header, comments="")
    (tmp_path / "dem.prj").write_text("EPSG:32631")

    def run(*arguments):
        subprocess.run([os.environ["TARNFALL_PROGRAM"], *arguments], cwd=tmp_path, check=True)

    return run
