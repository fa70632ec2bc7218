"""The keys that are keywords. `cargo xtask reference` writes this from their declarations."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict


class TerrainKeys(TypedDict, total=False):
    size: Sequence[int] | None
    endless: bool | None
    refine: bool | float | Literal["pictures"] | None
    nodata: Literal["auto", "hole", "fill"] | None
    min_batch: int | None
    max_batch: int | None
    encoding: Literal["terrain-rgb", "terrarium", "gsi"] | None
    raw_size: Sequence[int] | None
    raw_type: Literal["u8", "u16", "i16", "f32"] | None
    raw_endian: Literal["little", "big"] | None
    crop: Sequence[float] | str | os.PathLike[str] | None
    surface: bool | None
    nodata_value: float | None
    flip_rows: bool | None
    smooth_terraces: bool | None
    cell_size: float | Sequence[float] | None
    height_scale: float | None
    height_offset: float | None
    height_unit: Literal["m", "ft"] | None
    position: Sequence[float] | None
    alignment: Literal["xz", "xy", "yz"] | None
    resample: Sequence[int] | None
    exaggerate: float | None
    clip: str | os.PathLike[str] | None
    backdrop: str | os.PathLike[str] | None
    edge: Literal["plinth", "fade", "none"] | None
    plinth: Mapping[str, object] | None
    world: str | os.PathLike[str] | None
    credit: str | None
    steps: Sequence[Mapping[str, object]] | None


class OverlayKeys(TypedDict, total=False):
    layer: str | None
    name: str | None
    color: str | Sequence[float] | None
    width: float | None
    marker: float | None
    casing: str | Sequence[float] | None
    casing_width: float | None
    dash: Sequence[float] | None
    fill: str | Sequence[float] | None
    opacity: float | None
    hidden_opacity: float | None
    label: str | None
    label_size: float | None
    label_color: str | Sequence[float] | None
    priority: float | None
    rank_by: str | None
    ranks: Sequence[str] | None
    nudge: Mapping[str, object] | None
    filter: Mapping[str, object] | None
    color_by: str | None
    colors: Mapping[str, object] | None
