"""Times pydelatin on a square grid of f32 heights. Arguments: FILE MAX_ERROR RUNS."""

import json
import math
import statistics
import sys
import time

import numpy as np
from pydelatin import Delatin


def measure(path: str, max_error: float, runs: int) -> dict[str, float]:
    heights = np.fromfile(path, dtype="<f4")
    heights = heights.reshape(math.isqrt(heights.size), -1)
    seconds: list[float] = []
    triangles: int = 0
    for _ in range(runs):
        start = time.perf_counter()
        mesh = Delatin(heights, max_error=max_error)
        seconds.append(time.perf_counter() - start)
        triangles = len(mesh.triangles)
    return {"wall_ms": 1e3 * statistics.median(seconds), "triangles": triangles}


print(json.dumps(measure(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))))
