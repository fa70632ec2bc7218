//! Lists what stands on the ground, as a .csv.

use std::io::Write;
use std::path::Path;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use tarnfall_landscape::{Instance, Landscape, Model, Scatter, Species};
use tarnfall_terrain::Surface;

use super::{Format, Samples};
use crate::Result;
use crate::options::Exported;
use tarnfall_scene::Problem;
use tarnfall_scene::store::PortableNames;
use tarnfall_scene::{Reporter, Stage};

/// That the scatters would give if no mask held them back. The file would be 5 GB.
const MOST_INSTANCES: f64 = 1e8;

pub const CSV: Format = Format {
    extensions: &["csv"],
    description: "List of plants and objects",
    samples: Samples::Other,
    // A list is asked for as a part.
    holds: tarnfall_scene::Feature::ALL,
    write: |job| {
        let scene = job.source.scene()?;
        let names = scene.portable_names()?;
        let centre = scene.placement().position;
        job.outputs.write(job.path, |path| {
            write(path, scene.landscape(), centre, &names, job.source.reporter())
        })
    },
};

/// Heights are as they are drawn and exported. `centre` is where the terrain's stands, in metres.
pub fn write(
    path: &Path,
    landscape: &Landscape,
    centre: DVec3,
    names: &PortableNames,
    reporter: &dyn Reporter,
) -> Result<Exported> {
    require_few(landscape)?;
    let (scatters, mut count) = (Vec::from_iter(listed_scatters(landscape)), 0);
    tarnfall_formats::write_whole(path, |file| {
        let mut put = |rows: &[String]| {
            count += rows.len();
            rows.iter()
                .try_for_each(|it| writeln!(file, "{it}"))
                .map_err(|error| Problem::io(path, error))
        };
        put(&["model,x,y,z,rotation,scale".into()])?;
        let objects = landscape.planting.objects.iter().filter(|object| is_listed(&object.model));
        let name_of = |model: &Model| field(&names.get(model.name()));
        put(&Vec::from_iter(objects.map(|own| row(&name_of(&own.model), &own.instance, centre))))?;
        let half = landscape.terrain.grid().extent() / 2.0;
        for (done, &(index, scatter)) in scatters.iter().enumerate() {
            let bands = bands(landscape, index, -half, half);
            let share = |band: usize, of: usize| {
                (done as f64 + band as f64 / of as f64) / scatters.len() as f64
            };
            let (all, name) = (bands.len(), name_of(&scatter.model));
            for (band, instances) in bands.enumerate() {
                Stage::Writing.reach(reporter, share(band, all))?;
                let rows = instances.par_iter().map(|instance| row(&name, instance, centre));
                put(&rows.collect::<Vec<_>>())?;
            }
        }
        Ok::<(), Problem>(())
    })?;
    Ok(Exported::Instances(count - 1))
}

fn is_listed(model: &Model) -> bool {
    model.species() != Some(Species::Grass)
}

/// Each with its index.
pub fn listed_scatters(landscape: &Landscape) -> impl Iterator<Item = (usize, &Scatter)> {
    let scatters = landscape.planting.scatters.iter().enumerate();
    scatters.filter(|(_, it)| is_listed(&it.model) && it.density > 0.0)
}

/// The instances of the scatter at `index` from `min` up to `max`, in bands from the north.
pub fn bands(
    landscape: &Landscape,
    index: usize,
    min: DVec2,
    max: DVec2,
) -> impl ExactSizeIterator<Item = Vec<Instance>> {
    let side = landscape.stand_size(&landscape.planting.scatters[index]);
    let squares = ((max - min) / side).ceil().as_uvec2();
    let corner = move |x: u32, z: u32| (min + DVec2::new(x.into(), z.into()) * side).min(max);
    (0..squares.y).map(move |z| {
        let stand = |x: u32| landscape.stand(index, corner(x, z), corner(x + 1, z + 1)).instances;
        (0..squares.x).into_par_iter().flat_map_iter(stand).collect()
    })
}

pub fn require_few(landscape: &Landscape) -> Result<()> {
    let scatters = Vec::from_iter(listed_scatters(landscape));
    let hectares = landscape.terrain.grid().extent().element_product() / 1e4;
    let most: f64 = scatters.iter().map(|(_, it)| it.density * hectares).sum();
    if !scatters.is_empty() && landscape.terrain.as_endless().is_some() {
        let cause =
            "endless land has no end of instances; set terrain.endless=false and a terrain.size";
        return Err(Problem::Unsuited(cause.into()));
    }
    (most <= MOST_INSTANCES).then_some(()).ok_or_else(|| {
        Problem::Unsuited(format!(
            "this land could hold {most:.0} instances, and a .csv at most 100,000,000; crop it, or \
             lower the density"
        ))
    })
}

fn row(model: &str, instance: &Instance, centre: DVec3) -> String {
    let DVec3 { x, y, z } = centre + instance.position;
    format!("{model},{x:.4},{y:.4},{z:.4},{},{}", instance.rotation, instance.scale)
}

/// A file's name as text that no reader splits, and no spreadsheet runs.
fn field(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "./" } else { "" };
    match name.contains([',', '"', '\n', '\r']) {
        true => format!("\"{guard}{}\"", name.replace('"', "\"\"")),
        false => format!("{guard}{name}"),
    }
}
