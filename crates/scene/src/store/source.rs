//! A scene as the writers of other formats read it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use tarnfall_formats::{HeightMetadata, pack_model};
use tarnfall_landscape::Clip;
use tarnfall_terrain::{BatchSizes, ErosionMaps, Heightfield, SampleSet, Surface, Terrain};
use tarnfall_world::Contents;

use super::{PortableNames, text, world};
use crate::blueprint::Blueprint;
use crate::error::{Error, Problem, Result};
use crate::land::{BuildContext, Land, REFINED, WholeGround};
use crate::report::{Reporter, Silent};
use crate::scene::Scene;
use crate::schema::values::FileName;
use crate::terrain_keys::NoData;

/// A blueprint that is built only as far as it is asked for.
pub struct ExportSource<'a> {
    blueprint: &'a Blueprint,
    measured: Cow<'a, Blueprint>,
    given: Option<&'a Scene>,
    built: OnceCell<Scene>,
    reporter: &'a dyn Reporter,
}

/// All the ground after every step, exaggerated as it is drawn, with NaN for no-data.
#[non_exhaustive]
pub struct ExportedHeights {
    /// With the ground outside the clip still there.
    pub field: Heightfield,
    /// The outline along which the land is cut.
    pub clip: Option<Clip>,
    /// Its place, and its file's mark for no-data.
    pub metadata: HeightMetadata,
}

impl ExportedHeights {
    /// With no data outside the clip.
    pub fn into_clipped(self) -> Heightfield {
        self.clip.map(|clip| clip.cut(&self.field)).unwrap_or(self.field)
    }
}

impl<'a> ExportSource<'a> {
    /// With nothing built yet.
    pub fn of_blueprint(blueprint: &'a Blueprint, reporter: &'a dyn Reporter) -> Self {
        Self {
            blueprint,
            measured: blueprint.as_measured(),
            given: None,
            built: OnceCell::new(),
            reporter,
        }
    }

    /// With all of it built.
    pub fn of_scene(scene: &'a Scene, reporter: &'a dyn Reporter) -> Self {
        Self { given: Some(scene), ..Self::of_blueprint(&scene.blueprint, reporter) }
    }

    /// Runs `write`, says where in the input any problem lies, and warns of tiles that could not be read.
    pub fn run<T>(&self, write: impl FnOnce(&Self) -> Result<T>) -> Result<T, Error> {
        let written = self.blueprint.blaming(|| write(self));
        self.blueprint.report_faults(self.reporter);
        if written.is_ok() && self.measured.draft.keys.terrain.ground.is_refined() {
            self.reporter.note(REFINED);
        }
        written
    }

    /// What it is made from.
    pub fn blueprint(&self) -> &'a Blueprint {
        self.blueprint
    }

    /// Who hears of the work.
    pub fn reporter(&self) -> &'a dyn Reporter {
        self.reporter
    }

    /// That of [`Blueprint::as_measured`], with no guess at an exaggeration.
    pub fn scene(&self) -> Result<&Scene> {
        if let Some(scene) = self.known_scene() {
            return scene.as_measured();
        }
        let scene = Scene::make(BuildContext::to_draw(&self.measured, self.reporter), false)?;
        Ok(self.built.get_or_init(|| scene))
    }

    /// Fails unless memory can hold them, and `later` bytes more for each sample.
    pub fn heights(&self, later: u64) -> Result<ExportedHeights> {
        let work = BuildContext::to_export(&self.measured, self.reporter);
        let mut ground = match self.known_scene() {
            Some(scene) => scene.as_measured()?.land.with_voids(&self.measured)?.ground(later)?,
            None if work.is_paged() || work.keys().ground.is_refined() => {
                Land::load(work)?.ground(later)?
            }
            None => WholeGround::load(work, later)?,
        };
        if work.nodata == NoData::Fill {
            ground.field.fill_voids()?;
        }
        ground.exaggerate(work);
        // Building a scene has reported on its clip.
        let reporter = if self.known_scene().is_some() { &Silent } else { self.reporter };
        let clip = self.blueprint.clip(&ground.chart(), reporter)?;
        Ok(ExportedHeights {
            clip,
            metadata: ground.facts.metadata(work.keys()),
            field: ground.field,
        })
    }

    /// The samples that the scene's `[viewshed]` sees, and where they lie. Paged ground is streamed.
    pub fn viewshed(&self) -> Result<(SampleSet, HeightMetadata)> {
        let missing =
            || Problem::key("viewshed", "say where it is seen from, as with --from LAT,LON");
        let keys = self.blueprint.draft.keys.viewshed.as_ref().ok_or_else(missing)?;
        let work = BuildContext::to_export(&self.measured, self.reporter);
        let land = match self.known_scene() {
            Some(scene) => scene.as_measured()?.land.with_voids(&self.measured)?,
            None if work.is_paged() || work.keys().ground.is_refined() => Land::load(work)?,
            None => {
                let ground = WholeGround::load(work, 0)?;
                return Ok((
                    keys.seen(&ground.field, &ground.chart())?,
                    ground.facts.metadata(work.keys()),
                ));
            }
        };
        let terrain = if land.is_endless() { land.analysed() } else { land.shaped() };
        Ok((
            keys.seen(&**terrain, &land.facts.chart(terrain.grid()))?,
            land.facts.metadata(work.keys()),
        ))
    }

    /// Writes a scene file. Without `force` it refuses to replace one that was changed by hand.
    pub fn write_text(&self, path: &Path, force: bool) -> Result<()> {
        text::spare_edited(path, force)?;
        // What is guessed of a bare height file is part of its scene.
        let blueprint = match self.scene() {
            Ok(scene) => {
                scene.require_drawable()?;
                let mut blueprint = scene.blueprint().clone();
                blueprint.draft.keys.terrain = self.blueprint.draft.keys.terrain.clone();
                blueprint
            }
            // Such a scene is there to be streamed into a world.
            Err(problem) if problem.is_of_size() => self.blueprint.clone(),
            Err(problem) => return Err(problem),
        };
        text::write(path, &blueprint, self.reporter)
    }

    /// Writes a world. Without `force` it refuses to replace one that holds work from the editor.
    pub fn write_world(&self, path: &Path, force: bool) -> Result<()> {
        if !force {
            world::spare_edited(path, self.blueprint)?;
        }
        match self.given {
            Some(scene) => world::create(path, scene, self.reporter),
            None => world::write(path, BuildContext::to_export(self.blueprint, self.reporter)),
        }
    }

    fn known_scene(&self) -> Option<&Scene> {
        self.given.or(self.built.get())
    }
}

impl Scene {
    /// The ground after every step, in true metres, with NaN for no-data and outside any clip.
    pub fn heights(&self) -> Result<Heightfield, Error> {
        self.blueprint.blaming(|| {
            let Self { land, blueprint, .. } = self.as_measured()?;
            let ground = land.with_voids(blueprint)?.ground(0)?;
            let clip = self.blueprint.clip(&ground.chart(), &Silent)?;
            Ok(clip.map(|clip| clip.cut(&ground.field)).unwrap_or(ground.field))
        })
    }

    /// [`Scene::ground`], with the no-data that was filled only for drawing.
    pub fn ground_with_voids(&self) -> Result<Arc<Terrain>> {
        Ok(self.land.with_voids(&self.blueprint)?.shaped().clone())
    }

    /// The same, exaggerated as the landscape's terrain is.
    pub fn terrain_with_voids(&self) -> Result<Arc<Terrain>> {
        let ground = self.ground_with_voids()?;
        if Arc::ptr_eq(&ground, self.ground()) {
            return Ok(self.landscape().terrain.clone());
        }
        self.stretch().terrain(&ground, None, self.blueprint.options().tile_cache() / 2)
    }

    /// Those of the last `erode` step; without one, the flow over the ground as it is.
    pub fn erosion_maps(&self, reporter: &dyn Reporter) -> Result<Arc<ErosionMaps>> {
        self.land.erosion_maps(BuildContext::to_draw(&self.blueprint, reporter))
    }

    /// Its place, and its file's mark for no-data.
    pub fn height_metadata(&self) -> HeightMetadata {
        self.land.facts.metadata(&self.draft().keys.terrain)
    }

    /// What its input brought besides heights, such as the layers of Ogre pages.
    pub fn input_contents(&self) -> &Contents {
        &self.land.facts.contents
    }

    /// Those that its input stated.
    pub fn input_batch_sizes(&self) -> Option<BatchSizes> {
        self.land.facts.batches
    }

    /// What outputs call its files.
    pub fn portable_names(&self) -> Result<PortableNames> {
        Ok(PortableNames::of(self.draft().keys.files()?.iter().map(FileName::as_str)))
    }

    /// The model of that name as one .glb, with only what it shows.
    pub fn packed_model(&self, name: &str) -> Result<Vec<u8>> {
        Ok(pack_model(&self.blueprint.origin.files.locate(&name.into())?)?)
    }
}
