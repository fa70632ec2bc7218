//! Decides which of a scene's files may go into a world or an export.
//!
//! A scene may be a stranger's, and what is made of it gets shared. So a file is taken in only if it
//! is a regular file, was read as what its key says that it is, and shows in the result.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use tarnfall_formats::{files_read, pack_model};
use tarnfall_landscape::Mark;
use tarnfall_terrain::{Stamp, Surface};
use tarnfall_world::Contents;

use crate::blueprint::Blueprint;
use crate::error::{Problem, Result};
use crate::land::Land;
use crate::look::SkyKeys;
use crate::materials::{LayerKeys, MaskKeys, MaterialKeys};
use crate::origin::names::{self, PortableNames};
use crate::origin::{Attachments, FileKind, Files, StoredCopy};
use crate::report::Reporter;
use crate::scene::Scene;
use crate::scene_keys::SceneKeys;
use crate::schema::values::{FileName, Share};

impl Scene {
    /// All that a world of it holds besides its tiles, which are those of `land`. `blueprint` is the
    /// scene's own, with any changes that are made for storing it.
    pub(crate) fn world_contents(
        &self,
        blueprint: &Blueprint,
        land: &Land,
        reporter: &dyn Reporter,
    ) -> Result<Contents> {
        let admitted = self.admitted_files(reporter)?;
        let files = &blueprint.origin.files;
        let draft = blueprint.draft_for_world();
        let named = draft.keys.files()?;
        let portable = PortableNames::of(named.iter().map(FileName::as_str));
        let mut contents = land.contents();
        contents.attachments.clear();
        for name in &named {
            let stored_name = portable.get(name.as_str());
            let copy = if admitted.contains(name) { copy_of(files, name)? } else { None };
            let Some(parts) = copy else {
                let name = names::last_part(name.as_str());
                reporter.note(&format!("{name} does not show, so the world has no copy of it"));
                continue;
            };
            for (endings, bytes) in &parts {
                let part_name = format!("{}{endings}", names::stem(&stored_name));
                contents.attachments.insert(part_name, bytes.clone());
            }
            files.note_stored(name, StoredCopy { name: stored_name, parts });
        }
        let mut draft = draft.with_files_renamed(&|name| portable.get(name.as_str()))?;
        draft.brushwork.paint.plants.retain(|model, _| names::is_portable(model));
        let textures = contents.layers.iter_mut().flat_map(|layer| &mut layer.textures);
        for texture in textures.filter(|texture| !names::is_portable(&texture.name)) {
            texture.name = names::last_part(&texture.name).into();
        }
        contents.placement = blueprint.placement(&contents);
        contents.scene = Some(draft.keys.to_text()?);
        contents.edition = crate::scene_keys::SceneKeys::EDITION;
        contents.brushwork = draft.brushwork;
        Ok(contents)
    }

    /// The files that an output may carry, if they have been read. It tells `reporter` of each from
    /// outside the scene's folder, and fails if the scene needs one of those but does not show it.
    pub fn admitted_files(&self, reporter: &dyn Reporter) -> Result<BTreeSet<FileName>> {
        let keys = &self.draft().keys;
        let mut admitted = keys.files()?;
        let far_flung =
            admitted.iter().filter(|name| self.blueprint.origin.files.is_far_flung(name));
        let far_flung = Vec::from_iter(far_flung.cloned());
        if far_flung.is_empty() {
            return Ok(admitted);
        }
        let needed = switched_on(keys.clone()).files()?;
        let shown = switched_on(self.without_unseen(keys.clone())?).files()?;
        for name in far_flung {
            let text = name.as_str();
            if shown.contains(&name) {
                reporter.note(&format!("the scene uses {text}, from outside its own folder"));
            } else if needed.contains(&name) {
                let why = "the scene names this outside its own folder, and hides it, so it is not \
                    copied; remove its key, or move the file into that folder";
                return Err(Problem::Unusable { path: text.into(), why: why.into() });
            } else {
                admitted.remove(&name);
            }
        }
        Ok(admitted)
    }

    /// `keys`, which are its own, without the parts that are built and yet leave no mark.
    fn without_unseen(&self, mut keys: SceneKeys) -> Result<SceneKeys> {
        let landscape = self.landscape();
        let half = landscape.terrain.grid().extent() / 2.0;
        let is_nil = |share: Option<Share>| share.is_some_and(|share| share.0 == 0.0);
        let is_blank = |mask: &MaskKeys| is_nil(mask.opacity) && mask.invert != Some(true);

        for (index, step, _) in self.land.plan(&self.blueprint)?.listed() {
            let misses = matches!(step.unmasked().downcast_ref::<Stamp>(), Some(stamp)
                if stamp.scale == 0.0 || (stamp.centre.abs() - stamp.size.length()).cmpgt(half).any());
            let own = &mut keys.terrain.steps[index];
            own.muted = misses || own.mask.as_ref().is_some_and(is_blank);
        }
        keys.scatter.retain(|scatter| !scatter.mask.as_ref().is_some_and(is_blank));
        let chart = self.chart();
        keys.objects.retain(|object| {
            object.position.on_map(&chart).is_ok_and(|at| at.abs().cmple(half).all())
        });
        let mut drawings = landscape.drawings.iter();
        let is_inked = |mark: &Mark| mark.width() > 0.0 || mark.pen.fill[3] > 0;
        keys.overlays.retain(|_| drawings.next().is_some_and(|own| own.marks.iter().any(is_inked)));
        for water in keys.water.iter_mut().chain(keys.lakes.iter_mut().map(|lake| &mut lake.look)) {
            water.texture.take_if(|texture| is_nil(texture.opacity));
        }
        if let Some(MaterialKeys::Layers(material)) = &mut keys.material {
            let is_painted = |name: &String| landscape.paint.layers.contains_key(name);
            let is_bare = |layer: &LayerKeys| !layer.name.as_ref().is_some_and(is_painted);
            material.layers.retain(|layer| !(is_blank(&layer.mask) && is_bare(layer)));
            material.color_map.take_if(|_| is_nil(material.tint_strength));
        }
        keys.sky.take_if(|sky| {
            matches!(sky, SkyKeys::Image(image) if image.brightness.is_some_and(|own| own.0 == 0.0))
        });
        Ok(keys)
    }
}

/// Without the parts that are never built, and whose files are never read.
fn switched_on(mut keys: SceneKeys) -> SceneKeys {
    keys.terrain.world = None;
    keys.terrain.ground.source = None;
    keys.terrain.steps.retain(|step| !step.muted);
    keys.scatter.retain(|scatter| !scatter.is_switched_off());
    keys
}

/// The file called `name` and its sidecars, by their endings. `None` if it has not been read, unless
/// it is in a world already.
fn copy_of(files: &Files, name: &FileName) -> Result<Option<Attachments>> {
    let Ok(path) = files.locate(name) else { return Ok(None) };
    let (bytes, sidecars) = match files.entry(name) {
        // A file that has moved since the last save is taken from that.
        Some(entry) if !path.exists() && entry.last_stored.is_some() => {
            return Ok(entry.last_stored.map(|copy| copy.parts));
        }
        Some(entry) => match entry.kind {
            FileKind::Model => (pack_model(&path)?.into(), Vec::new()),
            FileKind::Vector => {
                let snapshot = tarnfall_vector::snapshot(&path).map_err(|error| lost(&path, error));
                (snapshot?.into(), entry.kind.parts_of(&path)?)
            }
            FileKind::Raster | FileKind::Shader => (bytes_of(&path)?, entry.kind.parts_of(&path)?),
        },
        None if files.held.name_at(&path).is_some() => (bytes_of(&path)?, files_read(&path)),
        None => return Ok(None),
    };
    let mut parts = Attachments::from([(names::endings(name.as_str()).to_owned(), bytes)]);
    for sidecar in sidecars.iter().filter(|sidecar| **sidecar != path) {
        require_sidecar(sidecar, &path)?;
        let on_disk = sidecar.file_name().unwrap_or_default().to_string_lossy();
        let endings = names::endings(files.held.name_at(sidecar).unwrap_or(&on_disk));
        parts.insert(endings.into(), bytes_of(sidecar)?);
    }
    Ok(Some(parts))
}

/// No key names a sidecar, and not all are read, so it must plainly belong to the file at `path`.
fn require_sidecar(sidecar: &Path, path: &Path) -> Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let refusal =
        |path: &Path, why: &str| Err(Problem::Unusable { path: path.into(), why: why.into() });
    let has_stem = names::stem(&name(sidecar)).eq_ignore_ascii_case(names::stem(&name(path)));
    if !has_stem || sidecar.parent() != path.parent() {
        return refusal(
            path,
            "it is made of other files, so a world cannot hold it; save it as one GeoTIFF",
        );
    }
    if sidecar.is_symlink()
        && !sidecar.canonicalize().is_ok_and(|real| name(&real) == name(sidecar))
    {
        return refusal(
            sidecar,
            "this is a link to a file of another name, so it is not copied; put the file itself here",
        );
    }
    Ok(())
}

fn bytes_of(path: &Path) -> Result<Arc<[u8]>> {
    fs::read(path).map(Arc::from).map_err(|error| lost(path, error))
}

fn lost(path: &Path, cause: impl std::fmt::Display) -> Problem {
    let why = format!("the world needs a copy of this, so put it back: {cause}");
    Problem::Unusable { path: path.to_owned(), why }
}
