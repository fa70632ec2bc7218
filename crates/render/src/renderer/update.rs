//! Follows an edit, making again only what it outdates.

use tarnfall_gpu::Encoder;
use tarnfall_terrain::{Surface, Window};

use super::Renderer;
use crate::change::Change;
use crate::prepare::KeptChoices;
use crate::skybox::Skybox;
use crate::{Error, Landscape};

impl Renderer {
    /// Draws `landscape` from now on. If its terrain is an edit of the last, `changed` holds all
    /// the samples that differ; without it they are found tile by tile.
    ///
    /// New heights show in this frame. Shadows, layers and the sea's reach follow in the background, for only the
    /// ground that is affected, until [`Renderer::is_settled`].
    pub fn update(
        &mut self,
        encoder: &mut Encoder<'_>,
        landscape: Landscape,
        changed: Option<Window>,
    ) -> Result<(), Error> {
        landscape.check()?;
        let (old, new) = (&self.landscape, &landscape);
        let tiles = new.terrain.changes_from(&old.terrain);
        let is_version = tiles.is_some();
        let changed = match tiles {
            None => Some(Window::whole(&new.terrain.grid(), 0)),
            Some(tiles) => changed.or_else(|| {
                let finest = tiles.into_iter().filter(|tile| tile.level == 0);
                finest.map(Window::of_tile).reduce(Window::union)
            }),
        };
        let change = Change { old, new, heights: changed };
        if self.ground.follow(encoder, &change)? {
            self.cache.material_pipelines.clear();
        }
        self.instances.follow(&change);
        self.cache.follow(&change);
        self.choices = KeptChoices::default();
        if new.sky != old.sky {
            self.environment.skybox = Skybox::new(encoder, new)?;
        } else if new.clouds() != old.clouds() {
            self.environment.skybox.set_clouds(new);
        }
        let is_same_water = is_version && new.water == old.water && new.plinth == old.plinth;
        if !is_same_water {
            self.sea.start_again(new);
        } else if let Some(changed) = changed {
            self.sea.grow(new, changed);
        }
        self.landscape = landscape;
        self.live.outdate();
        Ok(())
    }
}
