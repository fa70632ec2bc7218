//! `tarnfall._native`. The Python half turns arguments into JSON and bytes into arrays.

mod options;
mod session;
mod worker;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use glam::{DAffine2, UVec2};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::Deserialize;
use tarnfall_formats::{Georeference, Raster};
use tarnfall_scene::{Blueprint, LoadOptions, Override, Reporter};
use tarnfall_studio::Image;
use tarnfall_terrain::Surface;

use options::parse;
use session::Session;
use worker::{Outcome, lock, run};

/// Rows, columns, and the bytes of each sample in turn.
type Array<'py> = (u32, u32, Bound<'py, PyByteArray>);
type Listener<'a, 'py> = &'a Bound<'py, PyAny>;

#[derive(Deserialize)]
struct Opening {
    /// A file or a built-in scene, unless there is an array.
    input: PathBuf,
    shape: Option<[u32; 2]>,
    /// From the (column, row) of a sample's centre, by columns.
    transform: Option<[f64; 6]>,
    crs: Option<String>,
    /// Of its heights, as their source names it.
    unit: Option<String>,
    keys: Vec<(String, toml::Value)>,
    sea: bool,
}

#[pyclass(frozen, module = "tarnfall._native")]
struct Scene(Arc<Mutex<Session>>);

impl Opening {
    fn open(self, heights: Vec<f32>, reporter: &dyn Reporter) -> Outcome<Blueprint> {
        let mut options = LoadOptions::default();
        let overrides =
            self.keys.into_iter().map(|(key, value)| Override::new(key.as_str(), value));
        options.overrides = overrides.collect::<Result<_, _>>()?;
        let mut blueprint = match self.shape {
            None => Blueprint::open(self.input, &options, reporter)?,
            Some([rows, columns]) => {
                let mut raster = Raster::of_metres(UVec2::new(columns, rows), heights)?;
                let place =
                    |it| Georeference::new(DAffine2::from_cols_array(&it), self.crs.as_deref());
                raster.georeference = self.transform.map(place).transpose()?;
                raster.take_unit(self.unit.as_deref());
                Blueprint::of_raster(raster, &options)?
            }
        };
        blueprint.finds_sea &= self.sea;
        Ok(blueprint)
    }
}

impl Scene {
    fn with<T: Send + 'static>(
        &self,
        listener: Listener<'_, '_>,
        work: impl FnOnce(&mut Session, &dyn Reporter) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let session = self.0.clone();
        run(listener, move |reporter| work(&mut lock(&session), reporter))
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new(listener: Listener<'_, '_>, options: String, heights: &[u8]) -> PyResult<Self> {
        let heights = bytemuck::pod_collect_to_vec(heights);
        let blueprint =
            run(listener, move |reporter| parse::<Opening>(&options)?.open(heights, reporter))?;
        Ok(Self(Arc::new(Mutex::new(Session::new(blueprint)))))
    }

    fn build(&self, listener: Listener<'_, '_>) -> PyResult<()> {
        self.with(listener, |session, reporter| session.scene(reporter).map(drop))
    }

    fn set(&self, listener: Listener<'_, '_>, key: String, value: String) -> PyResult<()> {
        self.with(listener, move |session, _| {
            let value: toml::Value = parse(&value).map_err(|cause| format!("{key}: {cause}"))?;
            session.set(&key, value)
        })
    }

    /// It is read at once, so that one which cannot be drawn is not kept.
    fn overlay(&self, listener: Listener<'_, '_>, keys: String) -> PyResult<()> {
        self.with(listener, move |session, reporter| {
            let (keys, before) =
                (parse::<BTreeMap<String, toml::Value>>(&keys)?, session.blueprint().clone());
            let key = format!("overlays.{}", before.draft.keys.overlays.len());
            session.set(&key, keys.into())?;
            let built = session.scene(reporter).map(drop);
            built.inspect_err(|_| *session = Session::new(before))
        })
    }

    fn drape(&self, listener: Listener<'_, '_>, path: PathBuf) -> PyResult<()> {
        self.with(listener, move |session, _| {
            session.change(|it| {
                it.drape(&path);
                Ok(())
            })
        })
    }

    fn to_toml(&self, listener: Listener<'_, '_>) -> PyResult<String> {
        self.with(listener, |session, _| Ok(session.blueprint().to_text()?))
    }

    fn cell_size(&self, listener: Listener<'_, '_>) -> PyResult<(f64, f64)> {
        self.with(listener, |session, reporter| {
            Ok(session.scene(reporter)?.ground().grid().cell_size().into())
        })
    }

    fn heights<'py>(&self, listener: Listener<'_, 'py>) -> PyResult<Array<'py>> {
        let field =
            self.with(listener, |session, reporter| Ok(session.scene(reporter)?.heights()?))?;
        Ok(array(listener, field.grid().cells() + 1, field.heights()))
    }

    fn derive<'py>(&self, listener: Listener<'_, 'py>, kind: String) -> PyResult<Array<'py>> {
        let map = self.with(listener, move |session, reporter| {
            let kind = parse(&kind)?;
            Ok(tarnfall_export::derive_map(session.scene(reporter)?, kind, reporter)?)
        })?;
        Ok(array(listener, map.window().size, map.texels()))
    }

    fn render<'py>(
        &self,
        listener: Listener<'_, 'py>,
        options: String,
    ) -> PyResult<Option<Array<'py>>> {
        let image = self
            .with(listener, move |session, reporter| session.render(parse(&options)?, reporter))?;
        Ok(image.map(|it| pixels(listener, &it)))
    }

    fn map<'py>(
        &self,
        listener: Listener<'_, 'py>,
        options: String,
    ) -> PyResult<Option<Array<'py>>> {
        let image =
            self.with(listener, move |session, reporter| session.map(parse(&options)?, reporter))?;
        Ok(image.map(|it| pixels(listener, &it)))
    }

    fn save(&self, listener: Listener<'_, '_>, options: String) -> PyResult<()> {
        self.with(listener, move |session, reporter| session.save(&parse(&options)?, reporter))
    }

    fn export(&self, listener: Listener<'_, '_>, options: String) -> PyResult<String> {
        self.with(listener, move |session, reporter| {
            Ok(serde_json::to_string(&session.export(&parse(&options)?, reporter)?)?)
        })
    }
}

fn array<'py, T: bytemuck::Pod>(
    listener: Listener<'_, 'py>,
    size: UVec2,
    samples: &[T],
) -> Array<'py> {
    (size.y, size.x, PyByteArray::new(listener.py(), bytemuck::cast_slice(samples)))
}

/// With alpha only if it is transparent.
fn pixels<'py>(listener: Listener<'_, 'py>, image: &Image) -> Array<'py> {
    let channels = if image.is_transparent { 4 } else { 3 };
    let levels = Vec::from_iter(image.pixels.iter().flat_map(|pixel| &pixel[..channels]).copied());
    array(listener, UVec2::new(image.size.width, image.size.height), &levels)
}

/// Returns the path of the scene file.
#[pyfunction]
fn fetch(listener: Listener<'_, '_>, options: String) -> PyResult<PathBuf> {
    run(listener, move |reporter| {
        let asked: options::Fetch = parse(&options)?;
        Ok(tarnfall_fetch::fetch(
            &asked.place.parse()?,
            &asked.folder,
            &asked.options()?,
            reporter,
        )?)
    })
}

/// For when Python exits.
#[pyfunction]
fn finish(py: Python<'_>) {
    py.detach(|| {
        worker::finish();
        session::close_studio();
    });
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Error", module.py().get_type::<worker::Error>())?;
    module.add_function(wrap_pyfunction!(finish, module)?)?;
    module.add_function(wrap_pyfunction!(fetch, module)?)?;
    module.add_class::<Scene>()
}
