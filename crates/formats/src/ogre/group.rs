//! A folder of pages, placed by the slots in their names.

use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, I16Vec2, IVec2, UVec2};
use tarnfall_terrain::Alignment;

use super::is_ogre_page;
use super::read::read_header;
use crate::sidecars::files_in;
use crate::{Error, Problem};

/// Pages that make one terrain. Neighbours each hold the edge that they share.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OgreGroup {
    /// Samples on a side of each page.
    pub side: u32,
    /// Metres across each page.
    pub world_size: f64,
    /// The plane that they lie in.
    pub alignment: Alignment,
    /// Columns and rows of pages, counting empty slots.
    pub size: UVec2,
    /// Of the whole group's centre at height 0, in metres along the world's axes.
    pub position: DVec3,
    /// Row by row from the north-west.
    pub pages: Vec<OgreSlot>,
}

/// One page of a group.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OgreSlot {
    /// For [`read_ogre_page`](crate::read_ogre_page).
    pub path: PathBuf,
    /// Its column and row among the pages, from the north-west.
    pub place: UVec2,
}

/// The file name by which Ogre looks for a slot, whose x runs east and y north.
pub fn ogre_page_name(prefix: &str, slot: I16Vec2) -> String {
    format!("{prefix}_{:04x}{:04x}.dat", slot.x, slot.y)
}

struct Named<'a> {
    path: &'a Path,
    prefix: &'a str,
    slot: IVec2,
}

impl<'a> Named<'a> {
    fn of(path: &'a Path) -> Option<Self> {
        let (prefix, digits) = path.file_stem()?.to_str()?.rsplit_once('_')?;
        let is_slot = digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let packed = u32::from_str_radix(digits, 16).ok().filter(|_| is_slot)?;
        Some(Self { path, prefix, slot: I16Vec2::new((packed >> 16) as i16, packed as i16).into() })
    }
}

/// Lists the pages named as `terrain_0000ffff.dat` is, and checks their headers against each other.
///
/// Slots decide where pages lie. The group's origin is the one that all their stored positions
/// imply, and otherwise the world's.
pub fn read_ogre_group(folder: &Path) -> Result<OgreGroup, Error> {
    let refusal = "it holds no Ogre page named for its slot, as terrain_00000000.dat is";
    group_among(&files_in(folder)?)?
        .ok_or_else(|| Problem::Unsupported(refusal.into()).in_file(folder))
}

pub(crate) fn group_among(files: &[PathBuf]) -> Result<Option<OgreGroup>, Error> {
    let mut named: Vec<Named<'_>> = files.iter().filter_map(|path| Named::of(path)).collect();
    let Some(&Named { path: first, prefix, .. }) = named.iter().find(|it| is_ogre_page(it.path))
    else {
        return Ok(None);
    };
    // A file named as the rest are must be a page, or a broken one would leave a silent hole.
    named.retain(|it| {
        (it.prefix == prefix && it.path.extension() == first.extension()) || is_ogre_page(it.path)
    });
    named.sort_by_key(|it| [-it.slot.y, it.slot.x]);

    let model = read_header(first)?;
    let offset = |slot: DVec2| {
        model.alignment.rotation() * DVec3::new(slot.x, 0.0, -slot.y) * model.world_size
    };
    let (mut origins, mut reach) = (Vec::new(), model.world_size);
    for (index, name) in named.iter().enumerate() {
        let page = read_header(name.path)?;
        let clash = |what: &str, other: &Path| {
            let other = other.file_name().unwrap_or_default().display();
            let text = format!("its {what} that of {other}; move one of them out of the folder");
            Err(Problem::Ambiguous(text).in_file(name.path))
        };
        let differences = [
            (name.prefix != prefix, "prefix"),
            (page.side != model.side, "side"),
            (page.world_size as f32 != model.world_size as f32, "world size"),
            (page.alignment != model.alignment, "alignment"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|difference| difference.0) {
            return clash(&format!("{what} differs from"), first);
        }
        if let Some(twin) = named[..index].last().filter(|it| it.slot == name.slot) {
            return clash("slot is also", twin.path);
        }
        origins.push(page.position - offset(name.slot.as_dvec2()));
        reach = reach.max(page.position.length());
    }
    // Positions are mostly stored as f32.
    let is_agreed = origins.iter().all(|origin| origin.distance(origins[0]) <= 1e-6 * reach);

    let slots = || named.iter().map(|it| it.slot);
    let (least, most) =
        (slots().fold(IVec2::MAX, IVec2::min), slots().fold(IVec2::MIN, IVec2::max));
    let place = |slot: IVec2| IVec2::new(slot.x - least.x, most.y - slot.y).as_uvec2();
    let page = |name: &Named<'_>| OgreSlot { path: name.path.into(), place: place(name.slot) };
    let origin = if is_agreed { origins[0] } else { DVec3::ZERO };
    Ok(Some(OgreGroup {
        side: model.side,
        world_size: model.world_size,
        alignment: model.alignment,
        size: (most - least + 1).as_uvec2(),
        position: origin + offset((least + most).as_dvec2() / 2.0),
        pages: named.iter().map(page).collect(),
    }))
}
