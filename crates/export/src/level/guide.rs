//! What to type into each engine, and the steps round that.

use glam::{DVec2, IVec2, UVec2};

use super::Engine;
use super::lattice::unreal_component;
use super::manifest::{Contents, Manifest, Setting, TileFiles};
use tarnfall_scene::Reporter;

/// Where a level lies among Terrain3D's regions, in samples.
struct Regions {
    side: u32,
    /// Of the first tile.
    corner: IVec2,
    /// From one tile to the next.
    pitch: IVec2,
    /// Whether the importer can take it.
    fits: bool,
}

impl Regions {
    /// The importer clamps a position to this, and has 16 regions on each side of the origin.
    const FURTHEST_POSITION: i32 = 8192;
    const SIDES: [u32; 4] = [256, 512, 1024, 2048];

    /// A level that is too large to start at the origin lies round it.
    fn of(contents: &Contents) -> Self {
        let pitch = UVec2::from(contents.first.size).as_ivec2();
        let last = contents
            .tiles
            .iter()
            .map(|tile| UVec2::from(tile.tile).as_ivec2())
            .fold(IVec2::ZERO, IVec2::max);
        let is_large = ((last + 1) * pitch).cmpgt(IVec2::splat(16 * Self::SIDES[0] as i32));
        let corner = IVec2::select(is_large, -(last + 1) / 2 * pitch, IVec2::ZERO);
        let reach = (corner + (last + 1) * pitch).max(-corner).max_element() as u32;
        // Tiles that shared a region would overwrite each other's samples.
        let is_whole = |side: u32| {
            (0..2).all(|axis| last[axis] == 0 || (pitch[axis] as u32).is_multiple_of(side))
        };
        let side = Self::SIDES.into_iter().find(|side| 16 * side >= reach && is_whole(*side));
        let furthest = (corner + last * pitch).max(-corner).max_element();
        let fits = side.is_some() && furthest <= Self::FURTHEST_POSITION;
        Self { side: side.unwrap_or(Self::SIDES[0]), corner, pitch, fits }
    }

    fn position_of(&self, tile: &TileFiles) -> IVec2 {
        self.corner + UVec2::from(tile.tile).as_ivec2() * self.pitch
    }
}

/// Tells `reporter` if Terrain3D would not take the tiles as they are.
pub fn report_regions(contents: &Contents, reporter: &dyn Reporter) {
    if !Regions::of(contents).fits {
        reporter.note(
            "Terrain3D's importer cannot place all of these tiles; give --tile-size 2048, and \
             --resample to at most 16384 samples a side",
        );
    }
}

pub fn settings(engine: Engine, contents: &Contents) -> Vec<Setting> {
    let Contents { height_min: least, height_max: most, cell_size: [x, z], .. } = *contents;
    let ([columns, rows], step) = (contents.first.size, (most - least) / f64::from(u16::MAX));
    let extent =
        |tile: &TileFiles| (glam::UVec2::from(tile.size) - 1).as_dvec2() * DVec2::new(x, z);
    let mut all = Vec::new();
    let mut set = |name: &str, value: String| all.push(Setting { name: name.into(), value });
    let each_tile = |name: &str, value: &dyn Fn(&TileFiles) -> String| {
        let named = |tile: &TileFiles| match contents.tiles.len() {
            1 => name.into(),
            _ => format!("{name} of {}", tile.heightmap),
        };
        Vec::from_iter(
            contents.tiles.iter().map(|tile| Setting { name: named(tile), value: value(tile) }),
        )
    };
    let places = match engine {
        Engine::Unreal => {
            let section = unreal_component(columns.max(rows)) / 2;
            set("Section Size", format!("{section}x{section} Quads"));
            set("Sections Per Component", "2x2 Sections".into());
            set("Overall Resolution", format!("{columns} x {rows}"));
            // A level is 1/128 of a unit of Z, counted from 32768, and units are centimetres.
            set("Scale", triple([100.0 * x, 100.0 * z, 12_800.0 * step]));
            each_tile("Location", &|tile| {
                let middle = DVec2::from(tile.origin) + extent(tile) / 2.0;
                triple([middle.x, middle.y, least + 32_768.0 * step].map(|it| 100.0 * it))
            })
        }
        Engine::Unity => {
            let size = extent(&contents.first);
            set("Depth", "Bit 16".into());
            set("Resolution", columns.to_string());
            set("Byte Order", "Windows".into());
            set("Flip Vertically", "off".into());
            // Unity divides a level by 65536.
            set("Terrain Size", triple([size.x, 65_536.0 * step, size.y]));
            each_tile("Position", &|it| triple([it.origin[0], least, -it.origin[1] - size.y]))
        }
        Engine::Godot => {
            let regions = Regions::of(contents);
            set("Region Size", regions.side.to_string());
            set("Vertex Spacing", number(x));
            set("R16 Range", format!("{}, {}", number(least), number(most)));
            set("Import Scale", "1".into());
            set("Height Offset", "0".into());
            let shift =
                regions.corner.as_dvec2() * DVec2::new(x, z) - DVec2::from(contents.first.origin);
            set(
                "Add to the X and Z of instances",
                format!("{}, {}", number(shift.x), number(shift.y)),
            );
            for layer in &contents.first.layers {
                set(
                    &format!("UV Scale of {}", layer.albedo),
                    number(f64::from(layer.repeat).recip()),
                );
            }
            let sizes =
                each_tile("R16 Size", &|tile| format!("{}, {}", tile.size[0], tile.size[1]));
            let positions = each_tile("Import Position", &|tile| {
                let at = regions.position_of(tile);
                format!("{}, {}", at.x, at.y)
            });
            sizes.into_iter().zip(positions).flat_map(<[Setting; 2]>::from).collect()
        }
        Engine::Web => Vec::new(),
        Engine::Gltf => {
            set("Scale", "1; units are metres, +Y is up and -Z is north".into());
            Vec::new()
        }
    };
    all.extend(places);
    all
}

pub fn text(manifest: &Manifest) -> String {
    let steps = match manifest.engine {
        Engine::Unreal => {
            "In Landscape mode choose Manage, New, Import from File, and pick the heightmap.\n\
             Give it a material with a weight-blended layer for each file in weights/, and pick\n\
             each layer's file in the same panel. Each tile is a landscape of its own.\n\
             Then choose Tools, Execute Python Script, and pick import_level.py. That places the\n\
             plants, rocks, objects, water and splines. Each instance has its tint as custom data.\n\
             A point (x, y, z) of the manifest is 100 * (x, z, y) in Unreal, and a rotation is a yaw."
        }
        Engine::Unity => {
            "Copy this folder into Assets, and choose its entry under Tools, Tarnfall. That makes\n\
             the terrain with its layers, holes, trees and water. The last two need a glTF importer, such as glTFast.\n\
             To bring in the heights alone, use Import Raw with the values below.\n\
             A point (x, y, z) of the manifest is (x, y, -z) in Unity."
        }
        Engine::Godot => {
            "Copy this folder anywhere into a project of Godot 4.4 or later, and open level.tscn.\n\
             It needs only the folder scene/, and none of the values below.\n\n\
             For the Terrain3D add-on instead:\n\
             Open addons/terrain_3d/tools/importer.tscn, pick the heightmap and the control map, and\n\
             run the import. Set the Region Size first. Leave the Vertex Spacing at 1 until every tile\n\
             is in, since the positions below count samples. Add the pairs in textures/ as texture\n\
             assets, in the order of their numbers. The colour map is for ground with no textures."
        }
        Engine::Gltf => {
            "Import each level*.glb of this folder. It holds the water and the plants too."
        }
        Engine::Web => {
            "Put this folder on any file host, and open its index.html. To try it here, run\n\
             `python3 -m http.server` in it, since a browser reads no tiles from a disk."
        }
    };
    let values = manifest.settings.iter().map(|it| format!("{it}\n"));
    let credit = manifest.credit.as_ref().map(|credit| format!("\n{credit}\n")).unwrap_or_default();
    format!("{steps}\n\n{}\nmanifest.json lists every file.\n{credit}", String::from_iter(values))
}

/// With all the digits that an engine's `f32` keeps.
fn number(value: f64) -> String {
    // Rounding errors would otherwise show as a place just off zero.
    (if value.abs() < 1e-6 { 0.0 } else { value as f32 }).to_string()
}

fn triple(values: [f64; 3]) -> String {
    values.map(number).join(", ")
}
