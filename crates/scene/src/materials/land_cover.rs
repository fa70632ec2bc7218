//! Reads a raster of land cover, and lays each of its classes on the terrain.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, UVec2};
use rayon::prelude::*;
use tarnfall_formats::{Georeference, Raster};
use tarnfall_landscape::CoverClass::{self, *};
use tarnfall_terrain::{BlendMap, Grid, noise_at};

use crate::error::{Problem, Result};
use crate::raster_link::{RasterLink, nearest_value};

/// Pixels on a side of a class's map, at most.
const MOST_PIXELS: u32 = 3072;

/// The codes of a kind of map.
struct Legend {
    name: &'static str,
    class: fn(u16) -> Option<CoverClass>,
}

/// The first that knows every code of a raster reads it.
const LEGENDS: [Legend; 5] = [
    Legend {
        name: "ESA WorldCover",
        class: |code| {
            Some(match code {
                10 | 95 => Forest,
                20 => Scrub,
                30 | 100 => Grass,
                40 => Fields,
                50 => Built,
                60 => Bare,
                70 => Ice,
                80 => Water,
                90 => Wetland,
                _ => return None,
            })
        },
    },
    Legend {
        name: "NLCD",
        class: |code| {
            Some(match code {
                11 => Water,
                12 => Ice,
                21..=24 => Built,
                31 => Bare,
                41..=43 | 90 => Forest,
                51 | 52 => Scrub,
                71..=74 | 81 => Grass,
                82 => Fields,
                95 => Wetland,
                _ => return None,
            })
        },
    },
    Legend {
        name: "NLCD's eight groups",
        class: |code| {
            [Water, Built, Bare, Forest, Scrub, Grass, Fields, Wetland]
                .get(usize::from(code).checked_sub(1)?)
                .copied()
        },
    },
    Legend {
        name: "CORINE",
        class: |code| {
            Some(match code {
                141 | 142 | 231 | 321 => Grass,
                131..=133 | 331..=334 | 422 | 423 => Bare,
                111..=124 => Built,
                211..=244 => Fields,
                311..=313 => Forest,
                322..=324 => Scrub,
                335 => Ice,
                411..=421 => Wetland,
                511..=523 => Water,
                _ => return None,
            })
        },
    },
    Legend {
        name: "CORINE's grid codes",
        class: |code| {
            Some(match code {
                10 | 11 | 18 | 26 => Grass,
                7..=9 | 30..=33 | 38 | 39 => Bare,
                1..=6 => Built,
                12..=22 => Fields,
                23..=25 => Forest,
                27..=29 => Scrub,
                34 => Ice,
                35..=37 => Wetland,
                40..=44 => Water,
                _ => return None,
            })
        },
    },
];
/// What those maps mark no-data with, even in files that do not say so.
const UNKNOWN: [u16; 6] = [0, 48, 127, 128, 255, 999];

/// Where each class of a raster lies.
pub struct LandCover {
    pub legend: &'static str,
    /// Each is stretched over the terrain.
    pub classes: BTreeMap<CoverClass, Arc<BlendMap>>,
}

impl LandCover {
    /// `raster` on `grid`, which lies at `place`. Unless both say where they lie, it is stretched over that.
    pub fn new(raster: &Raster, grid: Grid, place: Option<&Georeference>) -> Result<Self> {
        let refusal = |why: &str| Problem::key("climate.land_cover", why);
        let mut codes = BTreeSet::new();
        for run in raster.values.chunk_by(|one, other| one == other).filter(|run| !run[0].is_nan())
        {
            codes.insert(if run[0].fract() == 0.0 { run[0] as u16 } else { u16::MAX });
        }
        codes.retain(|code| !UNKNOWN.contains(code));
        let legend =
            LEGENDS.iter().find(|legend| codes.iter().all(|&code| (legend.class)(code).is_some()));
        let legend = legend.ok_or_else(|| {
            refusal("its values are not the classes of ESA WorldCover, NLCD or CORINE")
        })?;
        let link = RasterLink::new(raster, grid, place);
        let link = link.map_err(|problem| Problem::key("climate.land_cover", problem))?;
        // Two pixels to each of the raster's, so that an edge can wander within one.
        let size = (2.0 * link.span()).as_uvec2();
        let size = size.clamp(UVec2::splat(64), UVec2::splat(MOST_PIXELS));
        let class_at = |index: u32| {
            let share =
                UVec2::new(index % size.x, index / size.x).as_dvec2() / (size - 1).as_dvec2();
            let sample = link.sample_at(share);
            let wander = DVec2::new(noise_at(1, 0.8 * sample), noise_at(2, 0.8 * sample));
            (legend.class)(nearest_value(raster, sample + wander)? as u16)
        };
        let found: Vec<_> = (0..size.element_product()).into_par_iter().map(class_at).collect();
        let mut classes = BTreeMap::new();
        for class in BTreeSet::from_iter(codes.iter().filter_map(|&code| (legend.class)(code))) {
            // The first is laid under all the others too, so that no guessed ground shows between two.
            let weight = |own: &Option<CoverClass>| {
                255 * u8::from(
                    own.is_some_and(|own| own == class || (classes.is_empty() && own > class)),
                )
            };
            if found.contains(&Some(class)) {
                classes.insert(
                    class,
                    Arc::new(BlendMap::new(size, found.iter().map(weight).collect())?),
                );
            }
        }
        if classes.is_empty() {
            return Err(refusal("it has no classes on the terrain"));
        }
        Ok(Self { legend: legend.name, classes })
    }
}
