//! Picks the writer that a name asks for, and gives it no more of the scene than it needs.

mod cutting;
mod engine;
mod format;
mod heights;
mod instances;
mod maps;
mod meshes;
mod ogre;
mod omissions;
mod options;
mod outputs;
mod printing;
mod saving;
mod strips;
mod text;
mod world;

use std::cell::OnceCell;
use std::path::Path;

use tarnfall_formats::{HeightFormat, MeshFormat};
use tarnfall_landscape::Clip;
use tarnfall_terrain::Heightfield;
use tarnfall_terrain::Surface;

pub use engine::{Engine, EngineOptions, Manifest, Setting};
pub use format::Format;
use maps::MapFormat;
pub use omissions::Output;
pub use options::{ExportOptions, Exported, HeightRange, MapKind, MeshOptions};
pub use outputs::Outputs;

use crate::blueprint::Blueprint;
use crate::error::{Error, Result};
use crate::land::{Ground, Land, Work};
use crate::origin::names::PortableNames;
use crate::place::Chart;
use crate::report::{Reporter, Silent};
use crate::scene::Scene;
use crate::schema::values::FileName;
use crate::terrain_keys::NoData;

impl Blueprint {
    /// Writes the [`Format`] that `path`'s extension asks for. It builds only what that needs, and
    /// streams a large world. Files appear whole or not at all, and never replace an input.
    pub fn export(
        &self,
        path: &Path,
        options: &ExportOptions,
        reporter: &dyn Reporter,
    ) -> Result<Exported, Error> {
        Export { blueprint: self, given: None, built: OnceCell::new(), reporter }.run(path, options)
    }
}

impl Scene {
    /// [`Blueprint::export`], from the ground that is already built.
    pub fn export(
        &self,
        path: &Path,
        options: &ExportOptions,
        reporter: &dyn Reporter,
    ) -> Result<Exported, Error> {
        let (blueprint, built) = (&self.blueprint, OnceCell::new());
        Export { blueprint, given: Some(self), built, reporter }.run(path, options)
    }

    /// What outputs call its files.
    fn portable_names(&self) -> Result<PortableNames> {
        Ok(PortableNames::of(self.draft().keys.files()?.iter().map(FileName::as_str)))
    }

    /// The ground after every step, in true metres, with NaN for no-data and outside any clip.
    pub fn heights(&self) -> Result<Heightfield, Error> {
        self.blueprint.blaming(|| {
            let ground = self.land.with_voids(&self.blueprint)?.ground(0)?;
            let clip = self.blueprint.clip(&ground.chart(), &Silent)?;
            Ok(clip.map(|clip| cutting::inside(&ground.field, &clip)).unwrap_or(ground.field))
        })
    }
}

struct Export<'a> {
    blueprint: &'a Blueprint,
    given: Option<&'a Scene>,
    built: OnceCell<Scene>,
    reporter: &'a dyn Reporter,
}

impl Export<'_> {
    fn run(&self, path: &Path, options: &ExportOptions) -> Result<Exported, Error> {
        let exported = self.blueprint.blaming(|| match options.map {
            Some(kind) => {
                let format = MapFormat::of(path, kind)?;
                let write =
                    |path: &Path| maps::write(path, format, kind, self.scene()?, self.reporter);
                self.outputs(path)?.write(path, write).map(|()| Exported::Map)
            }
            None => {
                let format = Format::required_of(path)?;
                let exported = self.write(path, format, options)?;
                omissions::report(Output::File(format), &self.blueprint.draft, self.reporter);
                Ok(exported)
            }
        });
        self.blueprint.report_faults(self.reporter);
        exported
    }

    fn write(&self, path: &Path, format: Format, options: &ExportOptions) -> Result<Exported> {
        let (outputs, reporter) = (self.outputs(path)?, self.reporter);
        let heights = |format: HeightFormat| {
            outputs.write(path, |path| {
                heights::write(path, format, options.height_range, &self.ground(0)?, reporter)
            })
        };
        let mesh = |format: MeshFormat<'_>| {
            let (Ground { mut field, .. }, clip) =
                self.uncut_ground(meshes::bytes_per_sample(options.mesh))?;
            // A void that the picture fills would be a shaft through the print.
            let is_solid = options.mesh.solid || options.mesh.print_width.is_some();
            if is_solid && clip.is_some() {
                field.fill_voids()?;
            } else if is_solid && self.blueprint.draft.keys.terrain.ground.nodata == NoData::Auto {
                field.fill_small_voids()?;
            }
            outputs.write(path, |path| {
                meshes::write(path, format, options.mesh, &field, clip.as_ref(), reporter)
            })
        };
        match format {
            Format::GeoTiff => heights(HeightFormat::GeoTiff),
            Format::Png => heights(HeightFormat::Png),
            Format::Exr => heights(HeightFormat::Exr),
            Format::R16 => heights(HeightFormat::R16),
            Format::R32 => heights(HeightFormat::R32),
            Format::Obj => mesh(MeshFormat::Obj),
            Format::Stl => mesh(MeshFormat::Stl),
            Format::Glb => mesh(MeshFormat::Glb(&maps::mesh_texture(self.scene()?)?)),
            Format::OgrePages => {
                let (scene, ground) = (self.scene()?, self.ground(ogre::BYTES_PER_SAMPLE)?);
                ogre::write(path, scene, &ground.field, options.force, reporter)
                    .map(Exported::Pages)
            }
            Format::Scene => {
                text::spare_edited(path, options.force)?;
                // What is guessed of a bare height file is part of its scene.
                let blueprint = match self.scene() {
                    Ok(scene) => scene.require_drawable().map(|()| scene.blueprint())?,
                    // Such a scene is there to be streamed into a world.
                    Err(problem) if problem.is_of_size() => self.blueprint,
                    Err(problem) => return Err(problem),
                };
                outputs.write(path, |path| text::write(path, blueprint, reporter))?;
                Ok(Exported::Scene)
            }
            Format::Csv => outputs.write(path, |path| {
                let scene = self.scene()?;
                instances::write(
                    path,
                    scene.landscape(),
                    scene.placement().position,
                    &scene.portable_names()?,
                    reporter,
                )
            }),
            Format::World => {
                if !options.force {
                    world::spare_edited(path, &self.blueprint.draft)?;
                }
                outputs.write(path, |path| match self.given {
                    Some(scene) => world::create(path, scene, reporter),
                    None => world::write(path, self.work()),
                })?;
                Ok(Exported::World)
            }
        }
    }

    fn outputs(&self, path: &Path) -> Result<Outputs<'_>> {
        Outputs::new(self.blueprint.inputs()?, self.reporter).and([path.to_owned()])
    }

    fn work(&self) -> Work<'_> {
        Work::to_export(self.blueprint, self.reporter)
    }

    /// As it is drawn.
    fn scene(&self) -> Result<&Scene> {
        if let Some(scene) = self.given.or(self.built.get()) {
            return Ok(scene);
        }
        let scene = Scene::make(Work::to_draw(self.blueprint, self.reporter), false)?;
        Ok(self.built.get_or_init(|| scene))
    }

    fn unfilled(&self, scene: &Scene) -> Result<Land> {
        scene.land.with_voids(self.blueprint)
    }

    /// With its no-data, if there is room for it and `later` bytes a sample.
    /// There is none outside any clip.
    fn ground(&self, later: u64) -> Result<Ground> {
        let (ground, clip) = self.uncut_ground(later)?;
        Ok(Ground {
            field: clip.map(|clip| cutting::inside(&ground.field, &clip)).unwrap_or(ground.field),
            ..ground
        })
    }

    fn uncut_ground(&self, later: u64) -> Result<(Ground, Option<Clip>)> {
        let work = self.work();
        let mut ground = match self.given.or(self.built.get()) {
            Some(scene) => self.unfilled(scene)?.ground(later)?,
            None if work.is_paged() => Land::load(work)?.ground(later)?,
            None => Ground::load(work, later)?,
        };
        if work.nodata == NoData::Fill {
            ground.field.fill_voids()?;
        }
        ground.exaggerate(work);
        let chart = Chart::new(ground.field.grid(), ground.facts.contents.georeference.as_ref());
        let is_reported = self.given.or(self.built.get()).is_some();
        Ok((
            ground,
            self.blueprint.clip(&chart, if is_reported { &Silent } else { self.reporter })?,
        ))
    }
}
