"""Writes ten million points, or grids their ground with laspy and numpy.

Arguments: `write FILE FORMAT`, or `grid FILE OUT`.
"""

import sys

import laspy
import numpy as np

POINTS = 10_000_000
SIDE = 1000.0
GROUND, TREE = 2, 5


def write(path: str, point_format: int) -> None:
    """In scan lines over a square kilometre of hills, half of whose returns are trees."""
    random = np.random.default_rng(1)
    lines = np.arange(POINTS) / np.sqrt(POINTS)
    x = (lines % 1 * SIDE + random.normal(0, 0.05, POINTS)).clip(0, SIDE)
    y = (lines / np.sqrt(POINTS) * SIDE + random.normal(0, 0.05, POINTS)).clip(0, SIDE)
    is_tree = random.random(POINTS) < 0.5
    header = laspy.LasHeader(point_format=point_format, version="1.4")
    header.scales = np.full(3, 0.01)
    cloud = laspy.LasData(header)
    cloud.x, cloud.y = x, y
    cloud.z = 500 + 40 * np.sin(x / 90) * np.cos(y / 70) + is_tree * random.uniform(2, 25, POINTS)
    cloud.classification = np.where(is_tree, TREE, GROUND).astype(np.uint8)
    cloud.intensity = random.integers(0, 2000, POINTS)
    cloud.gps_time = np.arange(POINTS) * 1e-5
    cloud.write(path)


def grid(path: str, output: str) -> None:
    """The mean in each square metre. It fills no gaps and drops no noise."""
    cloud = laspy.read(path)
    is_ground = np.asarray(cloud.classification) == GROUND
    x, y, z = (np.asarray(axis)[is_ground] for axis in (cloud.x, cloud.y, cloud.z))
    cells = (y.max() - y).astype(int) * (int(x.max()) + 1) + x.astype(int)
    with np.errstate(invalid="ignore"):
        (np.bincount(cells, z) / np.bincount(cells)).astype(np.float32).tofile(output)


if sys.argv[1] == "write":
    write(sys.argv[2], int(sys.argv[3]))
else:
    grid(sys.argv[2], sys.argv[3])
