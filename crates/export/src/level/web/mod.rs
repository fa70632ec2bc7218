//! A static site: tiles of heights and of colours, features, and one page that shows them.

mod features;
mod pyramid;

use std::path::Path;

use serde_json::json;
use tarnfall_scene::{Feature, Problem, Reporter, Scene, Stage};

use super::folder::Folder;
use super::manifest::{self, Manifest};
use super::{Engine, EngineOptions, guide};
use crate::Result;
use pyramid::Pyramid;

const PAGE: &str = include_str!("index.html");
/// Of the finest zoom. They hold about 80,000² heights.
const MOST_TILES: u64 = 100_000;
const USUAL_PAPER: [u8; 4] = [226, 230, 234, 255];
/// The share of the land's relief by which the floor round it lies below its lowest ground.
const FLOOR_DEPTH: f64 = 0.03;

const HOLDS: &[Feature] = {
    use Feature::*;
    &[
        Water, Lakes, Rivers, Roads, Farmland, Plants, Overlays, Data, ColorMap, Material, Paint,
        Title, Credit,
    ]
};

pub fn write(
    scene: &Scene,
    root: &Path,
    options: &EngineOptions,
    reporter: &dyn Reporter,
) -> Result<Manifest> {
    if options.tile_size.or(options.map_size).is_some() || options.height_range.is_some() {
        let cause = "a site's tiles have one size and one range; leave out --tile-size, --map-size and --height-range";
        return Err(Problem::Unsuited(cause.into()));
    }
    let map = &scene.web_map()?;
    let count = (map.tiles[1] + 1 - map.tiles[0]).as_u64vec2().element_product();
    if count > MOST_TILES {
        return Err(Problem::Unsuited(format!(
            "that would be {count} tiles, and {MOST_TILES} is the most; --crop or --resample it"
        )));
    }
    let (keys, bounds) = (&scene.draft().keys, scene.landscape().terrain.bounds());
    let paper = keys
        .page
        .background
        .and_then(|own| own.0.pixel())
        .filter(|own| own[3] > 0)
        .unwrap_or(USUAL_PAPER);
    let floor = bounds.min.y - FLOOR_DEPTH * (bounds.max.y - bounds.min.y);
    let pyramid = Pyramid { map, floor: floor as f32, paper };

    let credits = [keys.page.credit.as_deref(), keys.terrain.stated_credit()];
    let credit = Vec::from_iter(credits.into_iter().flatten()).join(" ");
    let tile_json = |template: &str| {
        json!({
            "tilejson": "3.0.0", "tiles": [template], "tileSize": tarnfall_scene::WebMap::TILE,
            "minzoom": 0, "maxzoom": map.zoom, "bounds": map.bounds,
            // Readers take this for HTML.
            "attribution": quick_xml::escape::escape(&credit),
        })
    };
    let mut terrain = tile_json(pyramid::HEIGHTS);
    terrain["encoding"] = "terrarium".into();
    let site = json!({
        "title": keys.page.title, "subtitle": keys.page.subtitle, "credit": credit, "paper": features::css(paper),
        "imperial": keys.page.units() == tarnfall_cartography::Units::Imperial, "placed": map.is_placed,
    });
    let texts = [
        ("index.html", PAGE.into()),
        ("terrain.json", terrain.to_string()),
        ("color.json", tile_json(pyramid::COLORS).to_string()),
        ("site.json", site.to_string()),
        ("features.geojson", features::of(scene, map).to_string()),
    ];
    let names = texts.iter().map(|(name, _)| (*name).into()).chain(pyramid.names());
    let mut manifest = Manifest::new(Engine::Web, scene, names.collect());
    let mut folder = Folder::new(root, &manifest, options.force, scene.blueprint(), reporter)?;
    texts.iter().try_for_each(|(name, text)| folder.put(name, text))?;
    let mut done = 0;
    pyramid.write(&mut |files| {
        done += files.len();
        files.into_iter().try_for_each(|(name, bytes)| folder.put(&name, bytes))?;
        Stage::Deriving.reach(reporter, done as f64 / manifest.files.len() as f64)
    })?;
    folder.put(manifest::GUIDE, guide::text(&manifest))?;
    Stage::Writing.run(reporter, |_| folder.commit(&mut manifest))?;
    scene.draft().report_omissions("a site", HOLDS, reporter);
    Ok(manifest)
}
