"""Relief pictures, maps, meshes and game levels from a DEM, an array or a few scene keys.

>>> import tarnfall
>>> scene = tarnfall.Scene("alps").set("sun.azimuth", 300)
>>> scene.render(size=(640, 360)).shape
(360, 640, 3)
"""

import atexit

from ._fetch import fetch
from ._native import Error, __version__
from ._native import finish as _finish
from ._scene import Scene

__all__ = ["Error", "Scene", "__version__", "fetch"]

atexit.register(_finish)
