//! Writes the rasters, the user's vector file and a scene file that names them.

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec2, Vec3};
use tarnfall_formats::{
    HeightFormat, HeightMetadata, Pending, PictureSize, PrintFormat, files_read, write_heights,
    write_print,
};
use tarnfall_landscape::srgb;
use tarnfall_scene::{Problem, Reporter, Stage};
use tarnfall_terrain::{Grid, Heightfield};
use toml::{Table, Value};

use crate::layer::{Kind, Layer};
use crate::mosaic::Mosaic;
use crate::{Error, Place, Result};

const SCENE: &str = "scene.toml";
/// The stored value of a surface that gives back all light.
const WHITE: f32 = 10_000.0;
/// The share of a grid that lies at exactly 0 if there is sea in it, which the source has levelled.
const LEAST_SEA: f64 = 0.002;

pub struct Folder<'a> {
    root: &'a Path,
    /// The user's vector file and any that belong to it, by their new names.
    overlay: Vec<(String, Vec<u8>)>,
    force: bool,
}

impl<'a> Folder<'a> {
    pub fn new(root: &'a Path, place: &Place, force: bool) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::Request(format!(
                "{}: this is a file; name a folder",
                root.display()
            )));
        }
        let overlay = match place {
            Place::File(path) => copy_of(path)?,
            _ => Vec::new(),
        };
        Ok(Self { root, overlay, force })
    }

    /// Returns the path of the scene file.
    pub fn write(&self, layers: &[Layer], reporter: &dyn Reporter) -> Result<PathBuf> {
        fs::create_dir_all(self.root).map_err(|error| Problem::io(self.root, error))?;
        let mut files = Vec::new();
        let mut written = Vec::new();
        let mut has_sea = false;
        for (index, layer) in layers.iter().enumerate() {
            Stage::Writing.reach(reporter, index as f64 / layers.len() as f64)?;
            if layer.tiles().count() == 0 && !layer.kind.is_ground() {
                continue;
            }
            let mosaic = Mosaic::of(layer)?;
            let values = &mosaic.bands[0];
            let is_blank =
                |value: &f32| value.is_nan() || (*value == 0.0 && !layer.kind.is_ground());
            if values.iter().all(is_blank) && layer.kind != Kind::Heights {
                continue;
            }
            let at_zero = values.iter().filter(|value| **value == 0.0).count();
            has_sea |= layer.kind.is_ground() && at_zero as f64 > LEAST_SEA * values.len() as f64;
            let file = Pending::new(&self.root.join(layer.kind.file_name()))?;
            write_raster(file.path(), layer.kind, mosaic, &credit([layer]))?;
            files.push(file);
            written.push(layer);
        }
        let scene = (SCENE.into(), self.scene_text(&written, has_sea).into_bytes());
        for (name, bytes) in self.overlay.iter().chain([&scene]) {
            let file = Pending::new(&self.root.join(name))?;
            fs::write(file.path(), bytes).map_err(|error| Problem::io(file.name(), error))?;
            files.push(file);
        }
        self.commit(files)?;
        Ok(self.root.join(SCENE))
    }

    fn commit(&self, files: Vec<Pending>) -> Result<()> {
        let mut changed = Vec::new();
        for file in files {
            match fs::read(file.name()) {
                Ok(old) if fs::read(file.path()).is_ok_and(|new| new == old) => {}
                _ if file.name().exists() && !self.force => {
                    return Err(Error::Replaces(file.name().into()));
                }
                _ => changed.push(file),
            }
        }
        Ok(Pending::commit(changed)?)
    }

    fn scene_text(&self, layers: &[&Layer], has_sea: bool) -> String {
        let file =
            |kind: Kind| layers.iter().any(|layer| layer.kind == kind).then(|| kind.file_name());
        let mut scene = Table::from_iter([("version".into(), 1.into())]);
        let mut set = |table: &str, key: &str, value: Option<Value>| {
            let Some(value) = value else { return };
            if let Value::Table(table) = scene.entry(table).or_insert(Table::new().into()) {
                table.insert(key.into(), value);
            }
        };
        let credit = Some(credit(layers.iter().copied())).filter(|credit| !credit.is_empty());
        set("terrain", "source", file(Kind::Heights).map(Value::from));
        set("terrain", "backdrop", file(Kind::Backdrop).map(Value::from));
        set("terrain", "refine", Some("pictures".into()));
        set("terrain", "credit", credit.map(Value::from));
        set("climate", "land_cover", file(Kind::LandCover).map(Value::from));
        set("material", "kind", file(Kind::Imagery).map(|_| "color-map".into()));
        set("material", "image", file(Kind::Imagery).map(Value::from));
        set("water", "level", has_sea.then_some(0.0.into()));
        set("water", "inland", has_sea.then_some(false.into()));
        if file(Kind::Imagery).is_none() {
            scene.insert("vegetation".into(), Table::new().into());
        }
        if let Some((name, _)) = self.overlay.first() {
            let overlay = Table::from_iter([("file".into(), name.as_str().into())]);
            scene.insert("overlays".into(), vec![overlay].into());
        }
        scene.to_string()
    }
}

/// The file at `path` as it is read, and then the other parts of a Shapefile.
fn copy_of(path: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    // A scene file takes a backslash for the end of a folder's name.
    let name =
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().replace('\\', "-");
    let unusable = |why: String| Problem::Unusable { path: path.into(), why };
    let own = Kind::ALL.map(Kind::file_name).into_iter().chain([SCENE]);
    if own.into_iter().any(|own| own.eq_ignore_ascii_case(&name(path))) {
        return Err(unusable("a file that is fetched will have this name; rename it".into()).into());
    }
    let bytes = tarnfall_vector::snapshot(path).map_err(|error| unusable(error.to_string()))?;
    let mut files = vec![(name(path), bytes)];
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("shp")) {
        for part in files_read(path).iter().filter(|part| *part != path) {
            files.push((name(part), fs::read(part).map_err(|error| Problem::io(part, error))?));
        }
    }
    Ok(files)
}

/// A line for each source that they were read from.
fn credit<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> String {
    let mut lines = Vec::new();
    for tile in layers.into_iter().flat_map(Layer::tiles) {
        if !lines.contains(&tile.source.credit) {
            lines.push(tile.source.credit);
        }
    }
    lines.join("\n")
}

fn write_raster(path: &Path, kind: Kind, mut mosaic: Mosaic, credit: &str) -> Result<()> {
    let (place, size) = (mosaic.place(), mosaic.size);
    if kind == Kind::Imagery {
        let pixel = |index: usize| {
            let reflectance = Vec3::from([0, 1, 2].map(|band| mosaic.bands[band][index])) / WHITE;
            if reflectance.element_sum() > 0.0 { srgb::encode(reflectance) } else { [0; 4] }
        };
        let mut rows = Some((0..mosaic.bands[0].len()).map(pixel).collect());
        let format = PrintFormat::GeoTiff { place: Some(&place), credit: Some(credit) };
        let size = PictureSize { width: size.x, height: size.y };
        return write_print(path, format, size, 72, || Ok(rows.take()));
    }
    let field = Heightfield::new(Grid::new(size.x, size.y, DVec2::ONE)?, mosaic.bands.remove(0))?;
    let mut metadata = HeightMetadata::default();
    metadata.georeference = Some(place);
    metadata.credit = Some(credit.into());
    write_heights(path, HeightFormat::GeoTiff, &field, &metadata, &|_| {})?;
    Ok(())
}
