"""Path-traces one of Tarnfall's clouds with Mitsuba. Its argument is the job from weather.rs.

The density is that of `cloud_columns.frag` and `weather/shapes.glsl`, worked out again here.
"""

import json
import math
import sys
import time
from typing import Any

import mitsuba as mi
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SAMPLES: int = 512
TEXELS_PER_SIZE: int = 11
VOXELS_PER_SIZE: int = 100
# Clouds across the box that is traced.
BOX_SIZES: float = 2.6


def smoothstep(low: float, high: float, value: Array) -> Array:
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def scramble(bits: Array) -> Array:
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        bits = ((bits ^ (bits >> shift)) * factor) & 0xFFFFFFFF
    return bits ^ (bits >> 16)


def noise(texel: Array, octave: int, seed: int) -> Array:
    """`texel` is complex, and already turned."""
    at = texel / 2**octave
    column, row = np.floor(at.real).astype("i8"), np.floor(at.imag).astype("i8")
    x, z = at.real - column, at.imag - row

    def corner(right: int, down: int) -> Array:
        mixed = (column + right) * 0x9E3779B1 + (row + down) * 0x85EBCA77 + seed
        bits = scramble(mixed & 0xFFFFFFFF)
        more = scramble((bits + 0x68E31DA4) & 0xFFFFFFFF)
        a, b, c = ((part & 0xFFFF) / 32768 - 1 for part in (bits, bits >> 16, more))
        return 1.6 * (a * (x - right) + b * (z - down)) + 0.6 * c

    across, along = smoothstep(0, 1, x), smoothstep(0, 1, z)
    north, south = (corner(0, down) * (1 - across) + corner(1, down) * across for down in (0, 1))
    return 2.4 * (north * (1 - along) + south * along)


def columns(job: dict[str, Any], place: Array) -> tuple[Array, Array]:
    """The height of the cloud and the shift of its billows, at complex places in sizes."""
    texel, seed = place * TEXELS_PER_SIZE, job["seed"] * 0x9E3779B9
    crowding = noise(texel * (1 + 1j), 6, seed + 1)
    pattern = 0.56 * noise(texel * (2 + 1j), 4, seed + 2) + 0.52 * crowding
    pattern += 0.6 * noise(texel * (1 - 1j), 4, seed + 3) + 0.24 * noise(texel, 2, seed + 4)
    excess = pattern + math.log(job["cover"] / (1 - job["cover"])) / 1.7 - 0.25
    updraught = noise(texel, 4, seed + 5)
    layered, towers = 0.76 + 0.04 * updraught, 0.42 + 0.55 * smoothstep(-0.4, 1.1, updraught)
    towering = np.clip(job["thickness"] / job["size"] - 0.9, 0, 1)
    tallest = layered + towering * (towers - layered) + 0.045 * pattern
    return np.where(excess > 0, tallest * (1 - np.exp(-0.75 * excess)), 0.55 * excess), crowding


def billow(volume: Array, at: list[Array]) -> Array:
    side = len(volume)
    texels = [part * side - 0.5 for part in at]
    total: Array = np.zeros(at[0].shape, "f4")
    for corner in np.ndindex(2, 2, 2):
        near = [np.floor(part) + step for part, step in zip(texels, corner, strict=True)]
        weight = math.prod(1 - abs(part - own) for part, own in zip(texels, near, strict=True))
        x, y, z = (part.astype("i4") % side for part in near)
        total += weight * volume[z, y, x]
    return total / 127.5 - 1


def lonely_cloud(job: dict[str, Any]) -> complex:
    """The tall cloud with the least other cloud round it."""
    line = np.arange(-12, 12, 0.1)
    places = line + 1j * line[:, None]
    heights = columns(job, places)[0]

    def crowd(centre: complex) -> float:
        apart = abs(places - centre)
        return float(np.sum((heights > -0.15) & (apart > 0.7) & (apart < 2.2)))

    return min(places[heights > 0.45], key=crowd)


def density(job: dict[str, Any], centre: complex) -> Array:
    """From 0 to 1, by Z, Y and X. Lengths are in sizes."""
    thickness, base = job["thickness"] / job["size"], job["altitude"] / job["size"]
    count, layers = (round(length * VOXELS_PER_SIZE) for length in (BOX_SIZES, thickness))
    line = ((np.arange(count) + 0.5) / count - 0.5) * BOX_SIZES
    up = (np.arange(layers) + 0.5) / layers * thickness
    z, y, x = np.meshgrid(line + centre.imag, up, line + centre.real, indexing="ij")
    height, shift = columns(job, (x + 1j * z)[:, :1])
    volume = np.fromfile(job["billows"], dtype="u1").reshape([job["billow_side"]] * 3)
    at = [x / 1.7 + 0.11 * shift, (y + base) / 1.7 + 0.2 * shift, z / 1.7 - 0.09 * shift]
    swelling = billow(volume, at) + 0.27 * billow(volume, [4 * at[2], 4 * at[0], 4 * at[1]])
    swell = min(0.2, 0.42 * thickness)
    inside = (height - (y / thickness) ** 1.5) * min(0.8 * thickness, 0.5) + swell * swelling
    inside = np.minimum(inside, np.minimum(y - 0.12 * swell * (1 - swelling), thickness - y))
    return np.clip(inside / 0.03, 0, 1) * (0.06 + 0.94 * smoothstep(-0.3, 0.3, height) ** 2)


def towards(azimuth: float, elevation: float) -> Array:
    turn, rise = math.radians(azimuth), math.radians(elevation)
    level = math.cos(rise)
    return np.array([level * math.sin(turn), math.sin(rise), -level * math.cos(turn)])


def trace(job: dict[str, Any]) -> dict[str, Any]:
    centre, size = lonely_cloud(job), job["size"]
    target = np.array([centre.real, 0, centre.imag]) * size
    target[1] = job["altitude"] + job["thickness"] / 2
    half = np.array([BOX_SIZES * size, job["thickness"], BOX_SIZES * size]) / 2
    eye = target + 3.5 * size * towards(*job["from"])
    extinction = {
        "type": "gridvolume",
        "grid": mi.VolumeGrid(density(job, centre).astype("f4")[..., None]),
        "to_world": mi.ScalarTransform4f().translate(target - half).scale(2 * half),
    }
    droplets = {
        "type": "heterogeneous",
        "sigma_t": extinction,
        "scale": job["extinction"],
        "albedo": 1.0,
        "phase": {"type": "hg", "g": 0.85},
    }
    side = job["side"]
    scene = {
        "type": "scene",
        "integrator": {"type": "volpath", "max_depth": -1, "rr_depth": 1000},
        "sensor": {
            "type": "perspective",
            "fov": job["fov"],
            "far_clip": 1e6,
            "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
            "film": {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}},
        },
        "cloud": {
            "type": "cube",
            "to_world": mi.ScalarTransform4f().translate(target).scale(half),
            "bsdf": {"type": "null"},
            "interior": droplets,
        },
        "sun": {"type": "directional", "direction": -towards(*job["sun"]), "irradiance": 1.0},
    }
    start = time.perf_counter()
    light = np.array(mi.render(mi.load_dict(scene), spp=SAMPLES), dtype="<f4")
    elapsed = time.perf_counter() - start

    # Tarnfall has more clouds behind this one, so only pixels that it hides can be compared.
    droplets["albedo"], scene["sun"] = 0.0, {"type": "constant"}
    clearness = np.array(mi.render(mi.load_dict(scene), spp=64))
    (light * (clearness < 0.05)).tofile(job["output"])
    return {"wall_ms": 1e3 * elapsed, "eye": eye.tolist(), "target": target.tolist()}


mi.set_variant("scalar_rgb")
print(json.dumps(trace(json.loads(sys.argv[1]))))
