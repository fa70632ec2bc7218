"""The one function that reaches the network."""

import os
from collections.abc import Iterable
from pathlib import Path

from . import _native
from ._listener import Listener, Progress
from ._values import to_json


def fetch(
    place: str | os.PathLike[str] | Iterable[float],
    folder: str | os.PathLike[str],
    *,
    radius: float | None = None,
    horizon: bool = False,
    imagery: bool = False,
    mirror: str | None = None,
    max_download: float = 500,
    timeout: float = 20,
    force: bool = False,
    progress: Progress | bool = True,
) -> Path:
    """Downloads a place into `folder`, and returns the path of its scene file, for `Scene`.

    `place` is `(lat, lon)`, `(west, south, east, north)` or a vector file. `radius` is in
    kilometres, `max_download` in megabytes and `timeout` in seconds. `horizon` takes coarse ground
    for 150 km all round, and `imagery` a satellite picture.
    """
    if isinstance(place, str | os.PathLike):
        text = os.fsdecode(place)
    else:
        text = ",".join(str(part) for part in place)
    options = {
        "place": text,
        "folder": os.fsdecode(folder),
        "radius": radius,
        "horizon": horizon,
        "imagery": imagery,
        "mirror": mirror,
        "max_download": max_download,
        "timeout": timeout,
        "force": force,
    }
    with Listener(progress) as listener:
        return Path(_native.fetch(listener, to_json(options, "fetch")))
