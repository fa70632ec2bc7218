"""`tarnfall.fetch`, against a mirror on loopback."""

import functools
import http.server
import threading

import numpy as np
import pytest
import rasterio
import tarnfall
from rasterio.transform import from_origin

NAME = "Copernicus_DSM_COG_10_N46_00_E007_00_DEM"


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """One tile, which rises by 1,000 m to the east. The server ignores ranges."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    path = tmp_path / "mirror/copernicus-dem-30m" / NAME / f"{NAME}.tif"
    path.parent.mkdir(parents=True)
    step = 1 / 3600
    layout = {"width": 3600, "height": 3600, "count": 1, "dtype": "float32", "tiled": True}
    place = from_origin(7 - step / 2, 47 + step / 2, step, step)
    with rasterio.open(
        path, "w", crs="EPSG:4326", transform=place, compress="deflate", **layout
    ) as file:
        file.write(np.tile(1000 + 1000 * step * np.arange(3600, dtype="float32"), (3600, 1)), 1)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_fetched_place_opens_with_its_heights_and_its_credit(mirror, tmp_path):
    file = tarnfall.fetch((46.5, 7.5), tmp_path / "place", radius=1, mirror=mirror)
    assert "Copernicus" in file.read_text(encoding="utf-8")
    scene = tarnfall.Scene(file).set("terrain.refine", False)
    assert scene.heights.mean() == pytest.approx(1500, abs=1)
    scene.set("data", [{"kind": "slope"}]).map_to(tmp_path / "slopes.svg")
    assert "Copernicus" in (tmp_path / "slopes.svg").read_text(encoding="utf-8")
    with pytest.raises(tarnfall.Error, match="not degrees"):
        tarnfall.fetch((95, 7.5), tmp_path / "never", mirror=mirror)
