"""The one class of the package."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._grids import grid_of
from ._listener import Listener, Progress
from ._native import Error
from ._values import to_geojson, to_json, to_wkt

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keys import OverlayKeys, TerrainKeys

FileName: TypeAlias = str | os.PathLike[str]
Pixels: TypeAlias = NDArray[np.uint8]
Size: TypeAlias = tuple[int, int]
Quality: TypeAlias = Literal["low", "medium", "high"]
Aov: TypeAlias = Literal["color", "albedo", "normal", "depth"]

_MAPS_IN_COLOR = {"normal", "irradiance", "composite"}


class Scene:
    """A landscape, with all that is known of how to show it. Only `render` needs Vulkan.

    `source` is any input of the command line, an array of metres, a rasterio dataset or an xarray
    DataArray. An array's row 0 is north, and NaN or a mask marks no data. `transform` is
    rasterio's, and `crs` a code, well-known text or a system; they place an array on the Earth.

    `keys` sets any scene keys, and other keywords those of `terrain`, such as `cell_size=30.0`.
    With `sea=False` no sea is looked for. With `build=False` nothing is read until it is needed, so
    that a file larger than memory can be saved as a world.

    `progress` is called with a stage and its share done. By default long work shows a line on
    standard error. Guesses are logged to the `tarnfall` logger, and bad input raises `Error`.
    """

    def __init__(
        self,
        source: Any = "lake",
        *,
        transform: Any = None,
        crs: Any = None,
        keys: Mapping[str, object] | None = None,
        sea: bool = True,
        build: bool = True,
        progress: Progress | bool = True,
        **terrain: "Unpack[TerrainKeys]",
    ) -> None:
        self._progress = progress
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        given = {f"terrain.{name}": it for name, it in terrain.items() if it is not None}
        options: dict[str, object] = {"keys": list({**given, **(keys or {})}.items()), "sea": sea}
        heights = b""
        if isinstance(source, str | os.PathLike):
            if transform is not None or crs is not None:
                raise Error("transform and crs are for arrays; a file brings its own")
            options["input"] = os.fsdecode(source)
        else:
            grid = grid_of(source, transform, crs)
            heights = grid.heights.tobytes()
            place = {"transform": grid.from_centres(), "crs": grid.crs, "unit": grid.unit}
            options |= {"input": "", "shape": grid.heights.shape, **place}
        with self._listener() as listener:
            self._native = _native.Scene(listener, to_json(options, "Scene"), heights)
            if build:
                self._native.build(listener)

    def set(self, key: str, value: object) -> "Scene":
        """Sets any key of a scene file by its path, such as `lights.0.range`. Returns the scene."""
        with self._listener() as listener:
            self._native.set(listener, str(key), to_json(value, key))
        return self

    def overlay(self, source: Any, *, crs: Any = None, **keys: "Unpack[OverlayKeys]") -> "Scene":
        """Draws a vector file, GeoJSON, anything with `__geo_interface__`, or a list of those.

        Keywords are the keys of `[[overlays]]`. Coordinates are longitude and latitude, unless
        the source has a `crs` or one is given. Returns the scene.
        """
        crs = to_wkt(getattr(source, "crs", None) if crs is None else crs)
        if not isinstance(source, str | os.PathLike):
            text, folder = to_geojson(source), self._scratch_folder()
            source = folder / f"overlay-{len(list(folder.iterdir())) + 1}.geojson"
            source.write_text(text, encoding="utf-8")
        given = {name: value for name, value in {**keys, "crs": crs}.items() if value is not None}
        with self._listener() as listener:
            self._native.overlay(listener, to_json({**given, "file": Path(source)}, "overlay"))
        return self

    def drape(self, image: FileName) -> "Scene":
        """Lays an image file over the ground, as `--color-map` does. Returns the scene."""
        with self._listener() as listener:
            self._native.drape(listener, os.fspath(image))
        return self

    @property
    def heights(self) -> NDArray[np.float32]:
        """Metres after every step, with row 0 to the north and NaN for no data. It is a copy."""
        with self._listener() as listener:
            rows, columns, data = self._native.heights(listener)
        return np.frombuffer(data, np.float32).reshape(rows, columns)

    @property
    def cell_size(self) -> tuple[float, float]:
        """Metres between columns, and between rows."""
        with self._listener() as listener:
            return self._native.cell_size(listener)

    def derive(self, kind: str) -> NDArray[np.float32]:
        """Any map of `convert --map`, such as `hillshade` or `flow`, as the floats of its .exr."""
        with self._listener() as listener:
            rows, columns, data = self._native.derive(listener, to_json(kind, "kind"))
        values = np.frombuffer(data, np.float32).reshape(rows, columns, 3)
        return values if kind in _MAPS_IN_COLOR else values[..., 0].copy()

    def render(
        self,
        size: Size | None = None,
        *,
        quality: Quality | None = None,
        time: float = 0.0,
        aov: Aov = "color",
    ) -> Pixels:
        """The picture through the scene's camera: sRGB, with alpha if the background is clear.

        `size` is (width, height), by default (1280, 720), and `time` is in seconds.
        """
        return _pixels(self._render(size=size, quality=quality, time=time, aov=aov, fps=1))

    def render_to(
        self,
        path: FileName,
        size: Size | None = None,
        *,
        quality: Quality | None = None,
        time: float = 0.0,
        aov: Aov = "color",
        frames: int | None = None,
        fps: float = 30.0,
    ) -> None:
        """As `tarnfall render`: a .png, .jpg or .exr, numbered pictures, or a film."""
        self._render(
            path=path, size=size, quality=quality, time=time, aov=aov, frames=frames, fps=fps
        )

    def map(self, size: Size | None = None) -> Pixels:
        """The north-up sheet map, as `tarnfall map` draws it."""
        with self._listener() as listener:
            return _pixels(self._native.map(listener, to_json({"size": size}, "size")))

    def map_to(self, path: FileName, size: Size | None = None) -> None:
        """As `tarnfall map`: a .png or .jpg, or a .tif with its coordinates."""
        with self._listener() as listener:
            self._native.map(listener, to_json({"path": path, "size": size}, "map_to"))

    def save(
        self,
        path: FileName,
        *,
        max_error: float | None = None,
        max_triangles: int | None = None,
        solid: bool = False,
        print_width: float | None = None,
        print_base: float | None = None,
        map: str | None = None,
        height_range: tuple[float, float] | None = None,
        force: bool = False,
    ) -> None:
        """As `tarnfall convert`: heights, a map, a mesh, a list, a scene file or a world."""
        if self._scratch is not None and Path(path).suffix.lower() == ".toml":
            raise Error("a .toml cannot hold an overlay that has no file; save a .tarn world")
        mesh = {"max_error": max_error, "max_triangles": max_triangles, "solid": solid}
        printed = {"print_width": print_width, "print_base": print_base}
        rest = {"path": path, "map": map, "height_range": height_range, "force": force}
        with self._listener() as listener:
            self._native.save(listener, to_json({**mesh, **printed, **rest}, "save"))

    def export(
        self,
        folder: FileName,
        engine: Literal["unreal", "unity", "godot", "gltf", "web"],
        *,
        tile_size: int | None = None,
        map_size: int | None = None,
        height_range: tuple[float, float] | None = None,
        max_error: float | None = None,
        max_triangles: int | None = None,
        force: bool = False,
    ) -> dict[str, Any]:
        """As `tarnfall export`. Returns the manifest, whose `settings` are the values to type."""
        sizes = {"tile_size": tile_size, "map_size": map_size, "height_range": height_range}
        mesh = {"max_error": max_error, "max_triangles": max_triangles}
        options = {"path": folder, "engine": engine, "force": force, **sizes, **mesh}
        with self._listener() as listener:
            return dict(json.loads(self._native.export(listener, to_json(options, "export"))))

    def to_toml(self) -> str:
        """Its keys, as a scene file would hold them."""
        with self._listener() as listener:
            return self._native.to_toml(listener)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "scene.png")
            self.render_to(path, (960, 540))
            return path.read_bytes()

    def _render(self, **options: object) -> tuple[int, int, bytearray] | None:
        with self._listener() as listener:
            return self._native.render(listener, to_json(options, "render"))

    def _listener(self) -> Listener:
        return Listener(self._progress)

    def _scratch_folder(self) -> Path:
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="tarnfall-")
        return Path(self._scratch.name)


def _pixels(image: tuple[int, int, bytearray] | None) -> Pixels:
    rows, columns, data = image or (0, 0, bytearray())
    return np.frombuffer(data, np.uint8).reshape(rows, columns, -1)
