"""The installed package. TARNFALL_PROGRAM names the command line that it is held against."""

import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import rasterio
import tarnfall
import xarray
from PIL import Image
from rasterio.transform import from_origin

ROWS, COLUMNS = np.mgrid[0:48, 0:64]
HILL = 900 + 300 * np.exp(-((ROWS - 15) ** 2 + (COLUMNS - 40) ** 2) / 150) + 2 * ROWS
PLACE = from_origin(500_000, 4_720_000, 30, 30)
SMALL = {"size": (96, 64), "quality": "low"}


class Track:
    @property
    def __geo_interface__(self):
        return {"type": "LineString", "coordinates": [(3.001, 42.625), (3.022, 42.625)]}


@pytest.fixture
def dem(tmp_path):
    path = tmp_path / "hill.tif"
    shape = {"width": 64, "height": 48, "count": 1, "dtype": "float32"}
    with rasterio.open(path, "w", crs="EPSG:32631", transform=PLACE, **shape) as file:
        file.write(HILL.astype("float32"), 1)
    return path


def command_line(tmp_path, *arguments):
    path = tmp_path / "own.png"
    subprocess.run([os.environ["TARNFALL_PROGRAM"], *map(str, arguments), "-o", path], check=True)
    return np.asarray(Image.open(path))


@pytest.mark.parametrize("kind", ["u1", "u2", ">i2", "i8", "f2", ">f4", "f8"])
@pytest.mark.parametrize("arrange", [np.asarray, np.asfortranarray, lambda it: it[::-2, ::3]])
def test_any_array_comes_back_as_it_went(kind, arrange):
    given = arrange((ROWS + 2 * COLUMNS).astype(kind))
    heights = tarnfall.Scene(given, cell_size=30).heights
    assert heights.dtype == np.float32
    np.testing.assert_array_equal(heights, given)


def test_a_mask_is_no_data_and_metres_are_never_rescaled():
    tall = np.ma.masked_where((ROWS == 5) & (COLUMNS == 9), HILL * 100)
    heights = tarnfall.Scene(tall, cell_size=(3000.0, 2000.0)).heights
    np.testing.assert_array_equal(heights, tall.filled(np.nan).astype("f4"))


def test_steps_follow_keys_that_are_set():
    scene = tarnfall.Scene(HILL, cell_size=30.0)
    scene.set("terrain.steps", [{"kind": "level", "height": np.float32(12)}])
    np.testing.assert_allclose(scene.heights, 12)
    np.testing.assert_allclose(scene.derive("normal")[9, 9], [0, 1, 0])
    assert scene.derive("hillshade").shape == (48, 64) and "level" in scene.to_toml()


def test_pixels_are_those_of_the_command_line_whatever_was_drawn_before(dem, tmp_path):
    tarnfall.Scene(HILL[::-1], cell_size=30).render(**SMALL)
    scene = tarnfall.Scene(dem)
    first = scene.render(**SMALL)
    second = scene.set("sun.azimuth", 100).render(**SMALL)
    flags = ["--size", "96x64", "--quality", "low"]
    np.testing.assert_array_equal(first, command_line(tmp_path, "render", dem, *flags))
    flags += ["--set", "sun.azimuth=100"]
    np.testing.assert_array_equal(second, command_line(tmp_path, "render", dem, *flags))
    assert first.shape == (64, 96, 3) and (first != second).mean() > 0.1
    assert scene.set("page.background", "transparent").render(**SMALL)[0, 0, 3] == 0
    assert scene._repr_png_().startswith(b"\x89PNG")


def test_weather_is_that_of_the_command_line(dem, tmp_path):
    scene = tarnfall.Scene(dem)
    usual = scene.render(**SMALL)
    foggy = scene.set("weather.kind", "fog").render(**SMALL)
    flags = ["--size", "96x64", "--quality", "low", "--weather", "fog"]
    np.testing.assert_array_equal(foggy, command_line(tmp_path, "render", dem, *flags))
    assert (usual != foggy).mean() > 0.1


def test_farmland_and_a_pad_are_those_of_the_command_line(dem, tmp_path):
    scene = tarnfall.Scene(dem)
    heights, usual = scene.heights, scene.render(**SMALL)
    corners = [[-900, -700], [900, -700], [900, 700], [-900, 700]]
    scene.set("farmland", [{"points": corners, "max_slope": 45, "crops": ["ploughed"]}])
    scene.set("objects", [{"model": "cottage", "position": [300, 0], "pad": 90}])
    farmed = scene.render(**SMALL)
    assert (scene.heights != heights).any() and (usual != farmed).mean() > 0.05
    farmland = f"farmland=[{{points={corners},max_slope=45,crops=['ploughed']}}]"
    cottage = "objects=[{model='cottage',position=[300,0],pad=90}]"
    flags = ["--size", "96x64", "--quality", "low", "--set", farmland, "--set", cottage]
    np.testing.assert_array_equal(farmed, command_line(tmp_path, "render", dem, *flags))


def test_datasets_and_data_arrays_bring_their_coordinates(dem, tmp_path):
    track = tmp_path / "track.geojson"
    track.write_text(json.dumps(Track().__geo_interface__))
    expected = command_line(tmp_path, "map", dem, "--size", "200x150", "--overlay", track)
    places = {"x": 500_015 + 30 * COLUMNS[0], "y": 4_719_985 - 30 * ROWS[:, 0]}
    array = xarray.DataArray(HILL, places, ["y", "x"], attrs={"crs": "EPSG:32631"})
    with rasterio.open(dem) as dataset:
        scenes = [tarnfall.Scene(it) for it in (dataset, array, array[::-1].T)]
    scenes.append(tarnfall.Scene(HILL, transform=PLACE, crs=32631))
    for scene in scenes:
        assert scene.cell_size == (30, 30) and (scene.map((200, 150)) != expected).any()
        np.testing.assert_array_equal(scene.overlay(Track()).map((200, 150)), expected)


@pytest.mark.parametrize("crs, unit", [("EPSG:32631", "ft"), ("EPSG:26915+6360", None)])
def test_heights_in_feet_become_metres(tmp_path, crs, unit):
    path = tmp_path / "feet.tif"
    shape = {"width": 64, "height": 48, "count": 1, "dtype": "float32"}
    with rasterio.open(path, "w", crs=crs, transform=PLACE, **shape) as file:
        file.write((HILL / 0.3048).astype("float32"), 1)
        if unit:
            file.units = [unit]
    array = xarray.DataArray(HILL / 0.3048, dims=["y", "x"], attrs={"units": "feet"})
    with rasterio.open(path) as dataset:
        for source in (path, dataset, array):
            np.testing.assert_allclose(tarnfall.Scene(source).heights, HILL, rtol=1e-5)


def test_scene_text_has_no_absolute_path_and_is_saved_only_if_it_would_open(dem, monkeypatch):
    monkeypatch.chdir(dem.parent)
    Image.new("RGB", (4, 4)).save("photo.png")
    assert 'image = "photo.png"' in tarnfall.Scene(dem).drape("photo.png").to_toml()
    for scene in (tarnfall.Scene(HILL), tarnfall.Scene(dem).overlay(Track())):
        with pytest.raises(tarnfall.Error, match="tarn world"):
            scene.save("scene.toml")


def test_a_file_that_is_set_beats_a_world_s_copy(dem, monkeypatch):
    monkeypatch.chdir(dem.parent)
    Image.new("RGB", (4, 4), "red").save("photo.png")
    tarnfall.Scene(dem).drape("photo.png").save("land.tarn")
    Image.new("RGB", (4, 4), "blue").save("photo.png")
    scene = tarnfall.Scene("land.tarn")
    assert scene.derive("composite")[9, 9].argmax() == 0
    assert scene.set("material.image", "photo.png").derive("composite")[9, 9].argmax() == 2


def test_all_but_rendering_works_without_vulkan(dem, tmp_path):
    script = """
import sys, tarnfall
scene = tarnfall.Scene(sys.argv[1])
scene.save("land.glb", max_error=2.0)
scene.save("land.tarn")
scene.map_to("map.tif")
assert scene.export("level", "unreal")["size"] == [127, 127]
assert (tarnfall.Scene("land.tarn").heights == scene.heights).all()
try:
    scene.render()
except tarnfall.Error as error:
    print(error)
"""
    hidden = {**os.environ, "VK_ICD_FILENAMES": "none", "VK_DRIVER_FILES": "none"}
    command = [sys.executable, "-c", script, dem]
    said = subprocess.run(command, cwd=tmp_path, env=hidden, check=True, stdout=subprocess.PIPE)
    assert b"Vulkan" in said.stdout and (tmp_path / "land.glb").read_bytes()[:4] == b"glTF"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing.tif", "no such file"),
        (np.zeros(9), "rows and columns"),
        (np.zeros((1, 9)), "two or more"),
        (np.full((4, 4), np.nan), "data"),
        (np.full((4, 4), 1e300), "finite"),
        (np.zeros((4, 4), complex), "real numbers"),
        ([[1, 2], [3]], "not heights"),
        (None, "real numbers"),
        (np.broadcast_to(0.0, (10**5, 10**5)), "16385"),
    ],
)
def test_bad_heights_are_refused_with_their_cause(source, cause):
    with pytest.raises(tarnfall.Error, match=cause):
        tarnfall.Scene(source, cell_size=1)


def test_a_refused_call_leaves_the_scene_as_it_was(dem, tmp_path):
    scene = tarnfall.Scene(dem)
    before = scene.to_toml()
    calls = [
        lambda: scene.set("sun.azimuht", 3),
        lambda: scene.set("sun.azimuth", float("nan")),
        lambda: scene.set("sun.azimuth", None),
        lambda: scene.set("sun.azimuth", object()),
        lambda: scene.overlay(42),
        lambda: scene.overlay({"type": "Point", "coordinates": [100, -30]}),
        lambda: scene.render(size=(0, 10)),
        lambda: scene.render(size=(-1, 10**12)),
        lambda: scene.render(quality="best"),
        lambda: scene.derive("colour"),
        lambda: scene.save(dem),
        lambda: scene.save(tmp_path / "a.glb", max_error=-1),
        lambda: scene.export(tmp_path, "quake"),
        lambda: tarnfall.Scene(HILL, cell_size=-1),
    ]
    for call in calls:
        with pytest.raises(tarnfall.Error):
            call()
    assert scene.to_toml() == before and scene.heights.shape == (48, 64)


def test_guesses_are_logged(caplog):
    with caplog.at_level(logging.WARNING, "tarnfall"):
        tarnfall.Scene(HILL)
    assert "cell size" in caplog.text


def test_long_work_lets_other_threads_run_and_stops_at_ctrl_c():
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    is_shaping = threading.Event()

    def interrupt():
        is_shaping.wait()
        signal.raise_signal(signal.SIGINT)

    def hear(stage, share):
        heard.append(share)
        is_shaping.set()
        time.sleep(0.01)

    heard = []
    threading.Thread(target=interrupt).start()
    erosion = {
        "terrain.size": [3000, 3000],
        "terrain.steps": [{"kind": "noise"}, {"kind": "erode"}],
    }
    with pytest.raises(KeyboardInterrupt):
        tarnfall.Scene("new", keys=erosion, progress=hear)
    assert 0 <= heard[-1] < 1
