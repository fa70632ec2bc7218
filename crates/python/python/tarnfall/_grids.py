"""Arrays, rasterio datasets and xarray DataArrays as heights with their place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error
from ._values import to_wkt

_EASTINGS = {"x", "lon", "long", "longitude", "easting"}
_LONGITUDES = {"lon", "long", "longitude"}
_MOST_SAMPLES = 16385 * 16385


@dataclass(frozen=True)
class Grid:
    """`transform` is rasterio's (a, b, c, d, e, f), from a pixel's corner.

    `unit` is that of the heights, as their source names it.
    """

    heights: NDArray[np.float32]
    transform: Sequence[float] | None = None
    crs: str | None = None
    unit: str | None = None

    def north_up(self) -> "Grid":
        """With its first row to the north, and its first column to the west."""
        if self.transform is None:
            return self
        heights, (a, b, c, d, e, f) = self.heights, self.transform
        rows, columns = heights.shape
        if b == d == 0 and e > 0:
            heights, e, f = heights[::-1], -e, f + e * rows
        if b == d == 0 and a < 0:
            heights, a, c = heights[:, ::-1], -a, c + a * columns
        return replace(self, heights=heights, transform=(a, b, c, d, e, f))

    def from_centres(self) -> list[float] | None:
        """The transform from a sample's centre, by columns."""
        if self.transform is None:
            return None
        a, b, c, d, e, f = self.transform
        return [a, d, b, e, c + (a + b) / 2, f + (d + e) / 2]


def grid_of(source: Any, transform: Any, crs: Any) -> Grid:
    """A `transform` or a `crs` that is given beats the source's own."""
    try:
        if hasattr(source, "read") and hasattr(source, "transform"):
            grid = _of_dataset(source)
        elif hasattr(source, "dims") and hasattr(source, "coords"):
            grid = _of_data_array(source)
        else:
            grid = Grid(_metres(source))
        if transform is not None:
            a, b, c, d, e, f = map(float, tuple(transform)[:6])
            grid = replace(grid, transform=(a, b, c, d, e, f))
    except (TypeError, ValueError, OSError) as cause:
        raise Error(f"these are not heights: {cause}") from cause
    if crs is not None and grid.transform is None:
        raise Error("crs: give a transform too")
    return replace(grid, crs=to_wkt(crs) or grid.crs).north_up()


def _require_room(shape: Sequence[int]) -> None:
    if np.prod(shape, dtype=float) > _MOST_SAMPLES:
        raise Error(f"{tuple(shape)} is over 16385 by 16385 samples; crop or resample it")


def _metres(source: Any) -> NDArray[np.float32]:
    values = np.asanyarray(source)
    if values.dtype.kind not in "biuf":
        raise Error(f"heights are real numbers, not {values.dtype}")
    if values.ndim == 3 and values.shape[0] == 1:
        values = values[0]
    if values.ndim != 2 or min(values.shape) < 2:
        raise Error(f"heights have rows and columns, two or more of each, not {values.shape}")
    _require_room(values.shape)
    with np.errstate(over="ignore"):
        heights = np.array(np.ma.getdata(values), dtype=np.float32)
    heights[np.ma.getmaskarray(values)] = np.nan
    if np.isinf(heights).any():
        raise Error("heights must be finite; use NaN or a mask for no data")
    return heights


def _of_dataset(dataset: Any) -> Grid:
    _require_room(dataset.shape)
    heights = _metres(dataset.read(1, masked=True))
    heights = heights * np.float32(dataset.scales[0]) + np.float32(dataset.offsets[0])
    unit = dataset.units[0] or None
    if dataset.transform.is_identity:
        return Grid(heights, unit=unit)
    return Grid(heights, tuple(dataset.transform)[:6], to_wkt(dataset.crs), unit)


def _of_data_array(array: Any) -> Grid:
    array = array.squeeze()
    _require_room(array.shape)
    if array.ndim == 2 and str(array.dims[0]).lower() in _EASTINGS:
        array = array.transpose()
    values = np.asarray(array.values)
    filler = array.attrs.get("_FillValue", array.attrs.get("nodata"))
    heights = _metres(values if filler is None else np.ma.masked_equal(values, filler))
    heights *= array.attrs.get("scale_factor", 1.0)
    heights += array.attrs.get("add_offset", 0.0)
    units = np.ravel(array.attrs.get("units", ""))
    unit = str(units[0]) if units.size else None
    if not all(name in array.coords for name in array.dims):
        return Grid(heights, unit=unit)
    (north, down), (west, across) = (_edge_and_step(array[name]) for name in array.dims)
    texts = [it.attrs["crs_wkt"] for it in array.coords.values() if "crs_wkt" in it.attrs]
    in_degrees = "EPSG:4326" if str(array.dims[1]).lower() in _LONGITUDES else None
    crs = texts[0] if texts else array.attrs.get("crs", in_degrees)
    return Grid(heights, (across, 0.0, west, 0.0, down, north), to_wkt(crs), unit)


def _edge_and_step(axis: Any) -> tuple[float, float]:
    places = np.asarray(axis.values, dtype=float)
    even, step = np.linspace(places[0], places[-1], len(places), retstep=True)
    if not np.abs(places - even).max() <= 0.25 * abs(step):
        raise Error(f"the coordinates of `{axis.name}` are not evenly spaced; resample them")
    return float(places[0] - step / 2), float(step)
