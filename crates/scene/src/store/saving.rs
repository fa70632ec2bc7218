//! Saves a scene that is being edited.

use std::path::Path;

use tarnfall_formats::Pending;
use tarnfall_landscape::Camera;
use tarnfall_world::World;

use super::outputs::Outputs;
use crate::error::{Error, Problem};
use crate::origin::InputKind;
use crate::report::Reporter;
use crate::scene::Scene;
use crate::schema::values::FieldOfView;

impl Scene {
    /// Saves it as the world at `path`, which will open at `camera` unless it has a camera path.
    ///
    /// If `world` is that file, only what differs is written. Otherwise a new world replaces any
    /// file there, and takes `world`'s place for the next save. Of the scene's inputs, only its own
    /// world may be replaced.
    pub fn save(
        &self,
        path: &Path,
        camera: Camera,
        world: &mut Option<World>,
        reporter: &dyn Reporter,
    ) -> Result<(), Error> {
        let mut blueprint = self.blueprint.clone();
        let keys = &mut blueprint.draft.keys.camera;
        if keys.path.is_empty() && keys.follow.is_none() {
            keys.curvature = (camera.curvature > 0.0).then_some(true);
            let [eye, target] =
                [camera.eye, camera.target].map(|it| Some(self.stretch().to_world(it).into()));
            keys.hold(eye, target, Some(FieldOfView::nearest(camera.fov)));
        }
        blueprint.blaming(|| {
            let mut inputs = blueprint.inputs()?;
            inputs
                .retain(|input| blueprint.kind() != InputKind::World || input != blueprint.input());
            let land = self.land.unrefined().with_voids(&blueprint.unrefined())?;
            // The camera's track is read only when its path is asked for.
            drop(self.require_drawable());
            let mut contents = self.world_contents(&blueprint, &land, reporter)?;
            contents.is_edited = true;
            Outputs::new(inputs, reporter).and([path.to_owned()])?.write(path, |path| {
                let is_same = |world: &&mut World| {
                    path.exists()
                        && Pending::place_of(world.path()).ok() == Pending::place_of(path).ok()
                };
                match world.as_mut().filter(is_same) {
                    Some(world) => drop(world.save(land.shaped(), &contents)?),
                    None => *world = Some(World::create(path, land.shaped(), &contents)?),
                }
                Ok::<(), Problem>(())
            })
        })
    }
}
