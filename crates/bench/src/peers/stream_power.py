"""Times 100 steps of fastscapelib's stream power on a square grid. Arguments: SIDE CELL."""

import json
import sys
import time

import fastscapelib as fs
import numpy as np

STEPS = 100
YEARS_PER_STEP = 2e4
METRES_PER_YEAR = 1e-3


def measure(side: int, cell: float) -> dict[str, float]:
    start = time.perf_counter()
    grid = fs.RasterGrid([side, side], [cell, cell], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    eroder = fs.SPLEroder(graph, k_coef=2e-4, area_exp=0.4, slope_exp=1, tolerance=1e-5)
    heights = np.random.default_rng(1).uniform(0, 1, size=(side, side))
    uplift = np.pad(np.full((side - 2, side - 2), METRES_PER_YEAR * YEARS_PER_STEP), 1)
    area = np.empty_like(heights)
    for _ in range(STEPS):
        heights += uplift
        graph.update_routes(heights)
        graph.accumulate(area, 1.0)
        heights -= eroder.erode(heights, area, YEARS_PER_STEP)
    return {"wall_ms": 1e3 * (time.perf_counter() - start)}


print(json.dumps(measure(int(sys.argv[1]), float(sys.argv[2]))))
