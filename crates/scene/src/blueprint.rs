use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tarnfall_formats::{Raster, files_read, is_model, model_files};
use tarnfall_landscape::Clip;
use tarnfall_terrain::{BrushFrame, Brushwork, Grid, Placement};
use tarnfall_world::{Contents, World};

use crate::draft::Draft;
use crate::error::{Error, Problem, Result, Within};
use crate::materials::MaterialKeys;
use crate::origin::{Held, InputKind, LoadOptions, Origin, strings_in};
use crate::overlays::OverlayKeys;
use crate::place::Chart;
use crate::report::Reporter;
use crate::scene_keys::SceneKeys;
use crate::schema::values::{FileName, Number};
use crate::schema::{KeyError, KeyPath, Override};
use crate::shapes::VectorSource;
use crate::steps::scale::ScaleStepKeys;
use crate::steps::{StepKeys, StepKind};
use crate::terrain_keys::{RefineKey, TerrainKeys};

/// An input that is open but not built: no height has been read yet.
#[derive(Clone)]
pub struct Blueprint {
    /// Change it freely before building or exporting.
    pub draft: Draft,
    /// Whether building it looks for a sea, unless `water.inland` is set. At first only a bare height file does.
    pub finds_sea: bool,
    pub(crate) origin: Arc<Origin>,
    /// The source's grid, if it is built on another: refined, or coarse for a preview.
    pub(crate) source_grid: Option<Grid>,
    /// Whether it stands for the land before any refining, with only the steps that come before that.
    pub(crate) is_unrefined: bool,
}

impl Blueprint {
    /// `input` is `lake`, `island`, `alps`, `forest`, `tarn`, `canyon`, `fjord`, `desert` or `new`, or else a scene file, a height file, an Ogre
    /// page, a folder of tiles or pages, or a world.
    pub fn open(
        input: impl AsRef<Path>,
        options: &LoadOptions,
        reporter: &dyn Reporter,
    ) -> Result<Self, Error> {
        let input = input.as_ref();
        Self::of(
            Origin::open(input, options, reporter)
                .map_err(|error| Error::in_input(input, error))?,
        )
    }

    /// As a bare height file with these samples would open. Messages call it "the array".
    pub fn of_raster(raster: Raster, options: &LoadOptions) -> Result<Self, Error> {
        let held = Some(Held { raster: raster.into(), is_given: true });
        Self::of(Origin { held, ..Origin::bare("the array".as_ref(), InputKind::Heights, options) })
    }

    /// Of scene text that is part of the program.
    pub(crate) fn built_in(text: &str) -> Result<Self> {
        let options = LoadOptions { is_built_once: true, ..LoadOptions::default() };
        Ok(Self {
            draft: Draft { keys: text.parse()?, ..Draft::default() },
            finds_sea: false,
            origin: Origin::bare("a stamp".as_ref(), InputKind::BuiltIn, &options).into(),
            source_grid: None,
            is_unrefined: false,
        })
    }

    fn of(mut origin: Origin) -> Result<Self, Error> {
        let options = origin.options.clone();
        let overlays =
            Vec::from_iter(options.overlays.iter().map(|path| name_overlay(&mut origin, path)));
        let keys = SceneKeys::parse(&origin.text, &overlays, &options.overrides)
            .map_err(|problem| origin.blame(problem))?;
        let keys = origin.carried_over(keys);
        let brushwork = origin.stored.as_ref().map(|stored| stored.contents.brushwork.clone());
        let draft = Draft { keys, brushwork: brushwork.unwrap_or_default() };
        let mut blueprint = Self {
            draft,
            finds_sea: origin.kind == InputKind::Heights,
            origin: Arc::new(origin),
            source_grid: None,
            is_unrefined: false,
        };
        if blueprint.origin.stored.is_some() {
            blueprint.settle_names().map_err(|problem| blueprint.origin.blame(problem))?;
        }
        // A world that does not say what its brush work was made for has it on its own ground.
        if let Some(keys) =
            blueprint.stored_keys().filter(|_| !blueprint.draft.brushwork.is_empty())
        {
            blueprint.draft.brushwork.frame.get_or_insert(frame_of(&keys.terrain));
        }
        blueprint.scale_as_a_whole();
        Ok(blueprint)
    }

    /// Decides which of the names that its world has too mean files on disk: those that the user
    /// gives, in a scene file or an override.
    fn settle_names(&mut self) -> Result<()> {
        let is_text = self.kind() == InputKind::SceneFile;
        let Origin { files, options, .. } = Arc::make_mut(&mut self.origin);
        let given =
            BTreeSet::from_iter(options.overrides.iter().flat_map(|set| strings_in(&set.value)));
        let names = self.draft.keys.files()?;
        for name in names.iter().filter(|name| is_text || given.contains(name.as_str())) {
            files.prefer_disk(name);
        }
        if let Some(source) = &self.draft.keys.terrain.ground.source {
            files.locate(source)?;
        }
        // Scene text knows a world's models by their portable names.
        let plants = &mut self.draft.brushwork.paint.plants;
        for (model, sheet) in std::mem::take(plants) {
            let portable = files.held.portable.get(&model);
            let is_renamed = names.contains(&portable.as_str().into());
            plants.insert(if is_renamed { portable } else { model }, sheet);
        }
        Ok(())
    }

    /// [`Draft::set`], after which a file that `value` names is the one on disk, even if its world
    /// holds another by that name. Returns whether that is so, since the draft does not show it.
    pub fn set(
        &mut self,
        key: impl Into<KeyPath>,
        value: impl Into<toml::Value>,
    ) -> Result<bool, KeyError> {
        let change = Override::new(key, value)?;
        let given = strings_in(&change.value);
        self.draft.keys = self.draft.keys.with(change)?;
        let mut is_replaced = false;
        for name in self.draft.keys.files()?.iter().filter(|name| given.contains(name.as_str())) {
            is_replaced |= Arc::make_mut(&mut self.origin).files.prefer_disk(name);
        }
        Ok(is_replaced)
    }

    /// Lays `overrides` over its keys, as if it had been opened with them.
    pub fn apply(&mut self, overrides: &[Override]) -> Result<(), Error> {
        Arc::make_mut(&mut self.origin).options.overrides.extend_from_slice(overrides);
        for change in overrides {
            self.draft.keys = self.blaming(|| Ok(self.draft.keys.with(change.clone())?))?;
        }
        Ok(())
    }

    /// Call it after changing a world's `height_scale` or `height_offset`. Those act before a generated
    /// terrain's brush work, so if other steps follow that, the change becomes a `scale` step.
    pub fn scale_as_a_whole(&mut self) {
        let Some(SceneKeys { terrain: stored, .. }) = self.stored_keys() else { return };
        let (old, new, own) = (frame_of(&stored), self.brush_frame(), &mut self.draft.keys.terrain);
        let mut later = own.steps.iter().skip_while(|step| !step.is_in_metres());
        let would_be_missed =
            later.any(|it| !it.is_course() && !matches!(it.kind, StepKind::Sculpt(_)));
        if (old.scale, old.offset) == (new.scale, new.offset)
            || old.scale == 0.0
            || own.ground.size.is_none()
            || !would_be_missed
        {
            return;
        }
        own.scale =
            crate::terrain_keys::ScaleKeys { cell_size: own.scale.cell_size, ..stored.scale };
        let factor = new.scale / old.scale;
        let [factor, offset] =
            [factor, new.offset - old.offset * factor].map(|it| Some(Number::nearest(it)));
        let kind = StepKind::Scale(ScaleStepKeys { factor, offset });
        let place = own.steps.iter().rposition(|step| !step.is_course()).map_or(0, |last| last + 1);
        own.steps.insert(place, StepKeys { name: None, muted: false, mask: None, kind });
    }

    /// The same input with another draft.
    pub fn with_draft(&self, draft: Draft) -> Self {
        let origin = self.origin.clone();
        Self { draft, finds_sea: self.finds_sea, origin, source_grid: None, is_unrefined: false }
    }

    /// Itself as maps and exports have it: with no backdrop, and not refined if that is only for pictures.
    pub fn as_measured(&self) -> Cow<'_, Self> {
        let terrain = &self.draft.keys.terrain;
        let is_refined_for_pictures = matches!(terrain.ground.refine, Some(RefineKey::Only(_)));
        if terrain.setting.backdrop.is_none() && !is_refined_for_pictures {
            return Cow::Borrowed(self);
        }
        let mut measured = self.clone();
        let terrain = &mut measured.draft.keys.terrain;
        terrain.setting.backdrop = None;
        terrain.ground.refine.take_if(|_| is_refined_for_pictures);
        Cow::Owned(measured)
    }

    pub(crate) fn unrefined(&self) -> Self {
        Self { is_unrefined: true, source_grid: None, ..self.clone() }
    }

    /// The input, as it was given.
    pub fn input(&self) -> &Path {
        &self.origin.path
    }

    /// How it was opened.
    pub fn options(&self) -> &LoadOptions {
        &self.origin.options
    }

    /// What the input is.
    pub fn kind(&self) -> InputKind {
        self.origin.kind
    }

    /// The keys as the input itself has them, unless they make sense only with the overrides.
    pub fn own_keys(&self) -> Option<SceneKeys> {
        Some(self.origin.carried_over(self.origin.text.parse().ok()?))
    }

    /// The input's world, once, if [`LoadOptions::is_for_editing`] could open it for writing.
    pub fn take_world(&self) -> Option<World> {
        self.origin.stored.as_ref()?.take_writer()
    }

    /// Drapes the image at `path` over the ground. Layers that take a tint keep their detail.
    pub fn drape(&mut self, path: &Path) {
        let name = self.name_file(path);
        let material = &mut self.draft.keys.material;
        *material = Some(MaterialKeys::draped(material.take(), name));
    }

    /// A name by which a key can refer to the file at `path`, wherever the scene's own file lies.
    pub fn name_file(&mut self, path: &Path) -> FileName {
        Arc::make_mut(&mut self.origin).files.name(path)
    }

    /// The keys of the last overlay that draws the file at `path`.
    pub fn overlay_of(&mut self, path: &Path) -> Option<&mut OverlayKeys> {
        let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut overlays = self.draft.keys.overlays.iter_mut();
        overlays.rfind(|overlay| {
            self.origin.files.locate(&overlay.file).is_ok_and(|own| place(&own) == place(path))
        })
    }

    /// The outline along which the land is cut, if there is one.
    pub(crate) fn clip(&self, chart: &Chart, reporter: &dyn Reporter) -> Result<Option<Clip>> {
        let name = self.draft.keys.terrain.setting.clip.as_ref();
        name.map(|name| VectorSource::new(&self.origin.files, name, reporter).clip(chart))
            .transpose()
    }

    /// The draft as it would read over the world that was last saved from it. A file that is not in
    /// that world has a name that means the same from any folder.
    pub fn stored_draft(&self) -> Draft {
        let files = &self.origin.files;
        let rename = |name: &FileName| {
            let stored = files.entry(name).and_then(|entry| entry.last_stored);
            let on_disk = files.locate(name).ok().filter(|path| files.held.name_at(path).is_none());
            let absolute = on_disk.and_then(|path| std::path::absolute(path).ok());
            let absolute = absolute.map(|path| path.to_string_lossy().into_owned());
            stored
                .map(|copy| copy.name)
                .or(absolute)
                .unwrap_or(files.held.portable.get(name.as_str()))
        };
        let draft = self.draft_for_world();
        draft.with_files_renamed(&rename).unwrap_or(draft)
    }

    /// The draft as it goes beside heights that are already in metres.
    pub(crate) fn draft_for_world(&self) -> Draft {
        let mut draft = self.draft.clone();
        let terrain = &mut draft.keys.terrain;
        terrain.world = None;
        if !terrain.ground.is_generated() {
            (terrain.ground.source, terrain.reading, terrain.scale) = Default::default();
            draft.brushwork = self.brushwork(None).unwrap_or(draft.brushwork);
            let grid = draft.brushwork.frame.and_then(|frame| frame.grid);
            draft.brushwork.frame = Some(BrushFrame { grid, ..frame_of(terrain) });
        }
        let is_used =
            |name: &String| terrain.steps.iter().any(|step| step.name.as_ref() == Some(name));
        draft.brushwork.sculpts.retain(|name, _| is_used(name));
        draft.brushwork.masks.retain(|name, _| is_used(name));
        let frame = draft.brushwork.frame.unwrap_or(frame_of(terrain));
        draft.brushwork.frame = (!draft.brushwork.is_empty()).then_some(frame);
        draft
    }

    /// The draft's brush work in the units that its keys now give, and on `grid` if there is one.
    pub(crate) fn brushwork(&self, grid: Option<Grid>) -> Result<Brushwork> {
        let (mut work, own) = (self.draft.brushwork.clone(), self.brush_frame());
        work.page_to(&self.origin.swap);
        // Work on a file's own samples names no grid, and stays on them whatever their spacing.
        let made = work.frame.unwrap_or(own);
        let made = BrushFrame { grid: made.grid.or(self.source_grid), ..made };
        let frame = BrushFrame { grid: made.grid.map(|made| grid.unwrap_or(made)), ..own };
        work.frame = Some(made);
        if made == frame {
            return Ok(work);
        }
        let name = match (grid, self.source_grid) {
            (None, _) => "scaled brush work",
            (_, None) => "brush work",
            _ => "regridded brush work",
        };
        self.origin
            .memo
            .get(name, (work, frame), |(work, frame)| work.in_frame(*frame).within("terrain"))
    }

    /// The keys that its world was stored with, if it has one.
    pub(crate) fn stored_keys(&self) -> Option<SceneKeys> {
        self.origin.stored.as_ref()?.keys().ok()
    }

    fn brush_frame(&self) -> BrushFrame {
        // A file's scale says what its numbers mean, and brush work is in metres whatever they do.
        self.source()
            .map_or(frame_of(&self.draft.keys.terrain), |_| frame_of(&TerrainKeys::default()))
    }

    /// The height file or folder, if there is one.
    pub(crate) fn source(&self) -> Option<PathBuf> {
        match self.origin.kind {
            InputKind::Heights => Some(self.origin.path.clone()),
            _ => self.origin.files.locate(self.draft.keys.terrain.ground.source.as_ref()?).ok(),
        }
    }

    /// Every file that it is made from, and any folder of tiles.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        let named =
            self.draft.keys.files()?.into_iter().flat_map(|name| self.origin.files.locate(&name));
        let mut inputs = Vec::new();
        for path in BTreeSet::from_iter(named.chain(self.source())) {
            inputs.extend(if is_model(&path) { model_files(&path) } else { files_read(&path) });
            inputs.extend(path.is_dir().then_some(path));
        }
        inputs.extend((self.kind() != InputKind::BuiltIn).then(|| self.origin.path.clone()));
        Ok(inputs)
    }

    /// Where the terrain stands, given where its file says that it does.
    pub(crate) fn placement(&self, own: &Contents) -> Placement {
        self.draft.keys.terrain.setting.placement(own.placement)
    }

    /// Warns of each tile of its world that could not be read since the last call.
    pub(crate) fn report_faults(&self, reporter: &dyn Reporter) {
        for fault in self.origin.stored.iter().flat_map(|stored| stored.terrain.take_faults()) {
            reporter.warn(&format!("{}: {fault}; coarser ground stands in", self.origin.name()));
        }
    }

    /// Runs `work`, and says where in the input any problem lies.
    pub fn blaming<T>(&self, work: impl FnOnce() -> Result<T, Problem>) -> Result<T, Error> {
        work().map_err(|problem| self.origin.blame(problem))
    }
}

/// An overlay that a world already draws keeps the world's name, so that it is not drawn twice: one
/// that is given by that very name, or that has its last part and its bytes.
fn name_overlay(origin: &mut Origin, path: &Path) -> FileName {
    let own: SceneKeys = match origin.kind {
        InputKind::World => origin.text.parse().unwrap_or_default(),
        _ => SceneKeys::default(),
    };
    let is_same = |name: &FileName| {
        let has_bytes = |held: &Path| {
            fs::read(held).is_ok_and(|held| fs::read(path).is_ok_and(|own| own == held))
        };
        let has_name = Path::new(name.as_str()).file_name() == path.file_name();
        path == Path::new(name.as_str())
            || (has_name && origin.files.held.path_of(name.as_str()).is_some_and(has_bytes))
    };
    let Some(name) = own.overlays.into_iter().map(|overlay| overlay.file).find(is_same) else {
        return origin.files.name(path);
    };
    origin.files.choose(&name, path);
    name
}

fn frame_of(keys: &TerrainKeys) -> BrushFrame {
    BrushFrame {
        grid: keys.generated_grid(),
        scale: keys.scale.factor(),
        offset: keys.scale.height_offset.0,
    }
}
