"""Writes the register of coordinate systems that tarnfall-formats is built with.

Usage: python xtask/epsg.py, with pyproj installed. It reads the copy of the EPSG dataset in PROJ's
database. Angles are written in degrees, and lengths in metres.
"""

import gzip
import json
import math
import re
import sqlite3
from pathlib import Path
from typing import Any

import pyproj
from pyproj.crs import CRS, CoordinateOperation, Datum, Ellipsoid

OUTPUT = Path(__file__).parent.parent / "crates/formats/data/epsg.json.gz"
# GeoTIFF cannot name a higher code.
LAST_CODE = 32766
WGS84 = 4326
# Within a metre of WGS 84, and all that some European datums are tied to.
ETRS89 = 4258
TRANSLATIONS = (1031, 1035, 9603)
POSITION_VECTOR = (1033, 1037, 1061, 1062, 1063, 9606)
COORDINATE_FRAME = (1032, 1034, 1038, 1039, 9607, 9636)
LONGITUDE_ROTATION = 9601
UNKNOWN_ACCURACY = 999.0

Entry = dict[str, Any]
database = sqlite3.connect(Path(pyproj.datadir.get_data_dir()) / "proj.db")


def rows(table: str, columns: str, condition: str = "1") -> list[Any]:
    """EPSG's rows of a table, each beginning with its code."""
    query = f"SELECT code, {columns} FROM {table} WHERE auth_name = 'EPSG' AND {condition}"
    return sorted(row for row in database.execute(query) if row[0] <= LAST_CODE)


def plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower().replace("+", "plus"))


def tidy(number: float) -> float:
    return float(f"{number:.15g}")


def parameters(operation: CoordinateOperation) -> dict[str, float]:
    values = {}
    for parameter in operation.params:
        value = parameter.value * parameter.unit_conversion_factor
        is_angle = parameter.unit_category == "angular"
        values[plain(parameter.name)] = tidy(math.degrees(value) if is_angle else value)
    return values


def meridian(datum: int) -> float:
    own = Datum.from_epsg(datum).prime_meridian
    return round(math.degrees(own.longitude * own.unit_conversion_factor), 10) if own else 0.0


def shift(code: int, method: int, accuracy: float | None) -> Entry:
    operation = CoordinateOperation.from_epsg(code)
    # Molodensky and Badekas's has ten numbers: it turns about a point off the Earth's centre.
    numbers = [*parameters(operation).values(), *[0.0] * 7]
    offset, scale, (x, y, z) = numbers[:3], numbers[6], numbers[7:10]
    turns = [-turn if method in COORDINATE_FRAME else turn for turn in numbers[3:6]]
    rx, ry, rz = map(math.radians, turns)
    moved = [scale * x - rz * y + ry * z, rz * x + scale * y - rx * z, rx * y - ry * x + scale * z]
    offset = [own - by for own, by in zip(offset, moved, strict=True)]
    numbers = [*offset, *(3600 * turn for turn in turns), 1e6 * scale]
    return {
        "numbers": [round(number, 7) for number in numbers],
        "accuracy": UNKNOWN_ACCURACY if accuracy is None else accuracy,
        "area": operation.area_of_use.bounds if operation.area_of_use else (-180, -90, 180, 90),
    }


def shifts(datum: int) -> list[Entry]:
    """Those to WGS 84 that need no correction grid."""
    of_datum = f"source_crs_code IN (SELECT code FROM geodetic_crs WHERE datum_code = {datum})"
    methods = TRANSLATIONS + POSITION_VECTOR + COORDINATE_FRAME
    superseded = """SELECT superseded_code FROM supersession WHERE same_source_target_crs
        AND replacement_table_name = 'helmert_transformation'"""
    usable = f"method_code IN {methods} AND NOT deprecated AND code NOT IN ({superseded})"
    for target in WGS84, ETRS89:
        condition = f"{of_datum} AND target_crs_code = {target} AND {usable}"
        if found := rows("helmert_transformation_table", "method_code, accuracy", condition):
            return [shift(*row) for row in found]
    # One that counts from Paris, say, has those of its twin that counts from Greenwich.
    twin = (
        "(SELECT datum_code FROM geodetic_crs WHERE auth_name = 'EPSG' AND code = target_crs_code)"
    )
    twins = rows("other_transformation", twin, f"{of_datum} AND method_code = {LONGITUDE_ROTATION}")
    return shifts(twins[0][1]) if twins and meridian(datum) else []


def datum(code: int, name: str, ellipsoid: int, is_withdrawn: bool) -> Entry:
    query = "SELECT alt_name FROM alias_name WHERE table_name = 'geodetic_datum' AND code = ?"
    names = [name, *(alias for (alias,) in database.execute(query, [code]))]
    return {
        "names": list(dict.fromkeys(plain(own) for own in names)),
        "ellipsoid": ellipsoid,
        "meridian": meridian(code),
        "shifts": shifts(code),
        "is_withdrawn": bool(is_withdrawn),
    }


def ellipsoid(code: int) -> list[float]:
    own = Ellipsoid.from_epsg(code)
    return [own.semi_major_metre, own.inverse_flattening]


def conversion(code: int) -> Entry:
    operation = CoordinateOperation.from_epsg(code)
    return {"method": operation.method_name, "parameters": parameters(operation)}


def system(code: int, datum: int, conversion: int | None, is_withdrawn: bool) -> Entry:
    axes = CRS.from_epsg(code).axis_info
    unit = axes[0].unit_conversion_factor
    directions = " ".join(axis.direction for axis in axes[:2])
    entry = {
        "datum": datum,
        "conversion": conversion,
        "unit": tidy(unit if conversion else math.degrees(unit)),
        "axes": directions if directions in ("west south", "south west") else None,
        "height_unit": axes[2].unit_conversion_factor if len(axes) > 2 else None,
        "is_withdrawn": bool(is_withdrawn),
    }
    return {key: value for key, value in entry.items() if value}


def register() -> Entry:
    geographic = rows("geodetic_crs", "datum_code, NULL, deprecated", "type LIKE 'geographic%'")
    base_datum = """(SELECT datum_code FROM geodetic_crs AS base
        WHERE base.auth_name = 'EPSG' AND base.code = geodetic_crs_code)"""
    columns = f"{base_datum}, conversion_code, deprecated"
    projected = rows("projected_crs", columns, f"conversion_code <= {LAST_CODE}")
    systems = {row[0]: system(*row) for row in geographic + projected}
    heights = {
        code: CRS.from_epsg(code).axis_info[0].unit_conversion_factor
        for code, _ in rows("vertical_crs", "name")
    }
    for code, flat, vertical in rows("compound_crs", "horiz_crs_code, vertical_crs_code"):
        if flat in systems and vertical in heights:
            systems[code] = systems[flat] | {"height_unit": heights[vertical]}
    return {
        "version": pyproj.database.get_database_metadata("EPSG.VERSION"),
        "systems": systems,
        "conversions": {code: conversion(code) for code, _ in rows("conversion_table", "name")},
        "datums": {
            row[0]: datum(*row)
            for row in rows("geodetic_datum", "name, ellipsoid_code, deprecated")
        },
        "ellipsoids": {code: ellipsoid(code) for code, _ in rows("ellipsoid", "name")},
        "height_units": heights,
    }


if __name__ == "__main__":
    text = json.dumps(register(), separators=(",", ":"))
    OUTPUT.write_bytes(gzip.compress(text.encode(), mtime=0))
