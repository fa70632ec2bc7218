//! Lists what stands on the ground, as a .csv.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::{Instance, Landscape, Model, Scatter};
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
            let list = List { centre, ..List::default() };
            write(path, scene.landscape(), list, &names, job.source.reporter())
        })
    },
};

/// What a list holds.
#[derive(Clone, Copy, Default)]
pub struct List {
    /// Where the terrain's stands, in metres.
    pub centre: DVec3,
    /// The least and the greatest X and Z of those that are listed, if not all are.
    pub within: Option<[DVec2; 2]>,
    /// Whether it has each one's shape, its tint, how far it is sunk, and its lean.
    pub has_looks: bool,
    /// Whether its first column numbers the rows.
    pub is_numbered: bool,
}

/// Instances with one model and one shape.
pub struct Group<'a> {
    pub model: &'a Model,
    pub shape: usize,
    pub instances: Vec<Instance>,
}

/// Heights are as they are drawn and exported.
pub fn write(
    path: &Path,
    landscape: &Landscape,
    list: List,
    names: &PortableNames,
    reporter: &dyn Reporter,
) -> Result<Exported> {
    require_few(landscape)?;
    let (scatters, mut count) = (Vec::from_iter(listed_scatters(landscape)), 0);
    tarnfall_formats::write_whole(path, |file| {
        let mut put = |rows: &[String]| {
            let mut line = |row: &String| {
                count += 1;
                match count - 1 {
                    _ if !list.is_numbered => writeln!(file, "{row}"),
                    0 => writeln!(file, "id,{row}"),
                    id => writeln!(file, "{id},{row}"),
                }
            };
            rows.iter().try_for_each(&mut line).map_err(|error| Problem::io(path, error))
        };
        let looks =
            if list.has_looks { ",shape,tint_r,tint_g,tint_b,sunk,lean_x,lean_z" } else { "" };
        put(&[format!("model,x,y,z,rotation,scale{looks}")])?;
        let objects = landscape.planting.objects.iter().filter(|object| is_listed(&object.model));
        let name_of = |model: &Model| field(&names.get(model.name()));
        put(&Vec::from_iter(
            objects.filter_map(|own| list.row(&name_of(&own.model), &own.instance)),
        ))?;
        let half = landscape.terrain.grid().extent() / 2.0;
        for (done, &(index, scatter)) in scatters.iter().enumerate() {
            let bands = bands(landscape, index, -half, half);
            let share = |band: usize, of: usize| {
                (done as f64 + band as f64 / of as f64) / scatters.len() as f64
            };
            let (all, name) = (bands.len(), name_of(&scatter.model));
            for (band, instances) in bands.enumerate() {
                Stage::Writing.reach(reporter, share(band, all))?;
                let rows = instances.par_iter().filter_map(|instance| list.row(&name, instance));
                put(&rows.collect::<Vec<_>>())?;
            }
        }
        Ok::<(), Problem>(())
    })?;
    Ok(Exported::Instances(count - 1))
}

fn is_listed(model: &Model) -> bool {
    !model.is_tuft()
}

/// Each with its index.
fn listed_scatters(landscape: &Landscape) -> impl Iterator<Item = (usize, &Scatter)> {
    let scatters = landscape.planting.scatters.iter().enumerate();
    scatters.filter(|(_, it)| is_listed(&it.model) && it.density > 0.0)
}

/// The objects and the listed instances that stand from `min` up to `max`.
pub fn standing(landscape: &Landscape, [min, max]: [DVec2; 2]) -> Vec<Group<'_>> {
    let inside = 0.999_999 * landscape.terrain.grid().extent() / 2.0;
    let objects = landscape.planting.objects.iter().filter(|object| {
        let at = object.instance.position.xz().clamp(-inside, inside);
        at.cmpge(min).all() && at.cmplt(max).all()
    });
    let scattered = listed_scatters(landscape).flat_map(|(index, scatter)| {
        bands(landscape, index, min, max).flatten().map(move |instance| (&*scatter.model, instance))
    });
    let mut groups = BTreeMap::new();
    for (model, instance) in
        objects.map(|object| (&*object.model, object.instance)).chain(scattered)
    {
        let shape = instance.shape as usize;
        let group = groups.entry((model.name(), shape)).or_insert(Group {
            model,
            shape,
            instances: Vec::new(),
        });
        group.instances.push(instance);
    }
    groups.into_values().collect()
}

/// The instances of the scatter at `index` from `min` up to `max`, in bands from the north.
fn bands(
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
    let most_of = |scatter: &Scatter| match &scatter.rows {
        Some(rows) => rows.count() as f64,
        None => scatter.density * hectares,
    };
    let most: f64 = scatters.iter().map(|(_, scatter)| most_of(scatter)).sum();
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

impl List {
    fn row(&self, model: &str, instance: &Instance) -> Option<String> {
        let Instance {
            position,
            rotation,
            scale,
            shape,
            sunk,
            lean,
            tint: Vec3 { x: red, y: green, z: blue },
            ..
        } = *instance;
        self.within
            .is_none_or(|[min, max]| position.xz().clamp(min, max) == position.xz())
            .then_some(())?;
        let DVec3 { x, y, z } = self.centre + position;
        let place = format!("{model},{x:.4},{y:.4},{z:.4},{rotation},{scale}");
        Some(if self.has_looks {
            format!(
                "{place},{shape},{red:.3},{green:.3},{blue:.3},{sunk:.3},{:.3},{:.3}",
                lean.x, lean.y
            )
        } else {
            place
        })
    }
}

/// A file's name as text that no reader splits, and no spreadsheet runs.
fn field(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "./" } else { "" };
    match name.contains([',', '"', '\n', '\r']) {
        true => format!("\"{guard}{}\"", name.replace('"', "\"\"")),
        false => format!("{guard}{name}"),
    }
}
