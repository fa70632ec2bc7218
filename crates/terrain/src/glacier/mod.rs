//! The land that an ice age leaves.

mod flow;

use glam::{DVec2, FloatExt, Vec2};

use crate::erosion::{Land, Purpose, ponds};
use crate::error::{Error, require, require_offset};
use crate::hydrology::Flood;
use crate::legs::{Leg, Near, visit_near};
use crate::raster::Raster;
use crate::thread::Knot;
use crate::{Basin, Field, Fields, Heightfield, Reach, Step, StepContext, Surface};
use flow::{Climate, Trough};

/// In half-widths of a trough: the ice's thickness, and how far its side may reach.
const THICKNESS: f64 = 0.5;
const REACH: f64 = 3.4;
/// Ice leaves no mark on a grid where the least trough's half-width is under this share of a cell.
const LEAST_CELLS: f64 = 0.2;
/// The rise over run of a trough's side above the ice.
const WALL_SLOPE: f64 = 0.9;
/// In half-widths: about how high the knolls in a trough stand.
const KNOLLS: f32 = 0.16;
/// The gravel that melt water leaves in a trough: its depth in half-widths, and the share of the trough's curve that it keeps.
const GRAVEL: [f64; 2] = [0.045, 0.25];
/// In half-widths: how far out a moraine's crest lies, its half-width, and its height.
const MORAINE: [f64; 3] = [1.05, 0.25, 0.11];

/// Fills the high valleys with ice, and takes it away again. That leaves U-shaped troughs, cirques with
/// tarns, arêtes, hanging valleys and moraines. A trough that is cut below the sea is a fjord.
///
/// It writes [`Field::ICE`] and its flow, and adds to [`Fields::ponds`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Glacier {
    /// Metres above which ice gathers. By default it is 40% of the way up the land.
    pub snow_line: Option<f64>,
    /// Multiplies the depth of troughs: 0 to 4, and 1 by default.
    pub strength: f64,
    /// The height of the sea in metres, if there is one.
    pub water_level: Option<f64>,
    /// Chooses where troughs have basins and steps.
    pub seed: u64,
}

impl Default for Glacier {
    fn default() -> Self {
        Self { snow_line: None, strength: 1.0, water_level: None, seed: 0 }
    }
}

/// What the ice does at one sample. Lengths are metres.
#[derive(Clone, Copy)]
struct Scour {
    /// The height to which it is cut.
    bed: f32,
    /// The height to which it is then filled.
    gravel: f32,
    /// Half-widths from the middle of the nearest trough, and that one's leg.
    nearness: f32,
    leg: u32,
}

/// One leg of a trough.
struct Stretch {
    ends: [Knot; 2],
    melting: f64,
    is_first: bool,
}

impl Glacier {
    /// Shapes `field`, and leaves the ice and the lakes in `fields`.
    pub fn apply(&self, field: &mut Heightfield, fields: &mut Fields) -> Result<(), Error> {
        require((0.0..=4.0).contains(&self.strength), "strength", "from 0 to 4")?;
        self.snow_line.map_or(Ok(()), |metres| require_offset(metres, "snow_line"))?;
        let (land, original) = Land::of(field, self.seed, None)?;
        let snow_line = self.snow_line.unwrap_or(land.lowest + 0.4 * land.relief);
        let climate = Climate { snow_line, strength: self.strength };
        let cell = field.grid().cell_size().max_element();
        if !land.has_room() || flow::least_half_width(&land) < LEAST_CELLS * cell {
            return Ok(());
        }
        let troughs = flow::troughs(&land, &original, &climate);
        if troughs.is_empty() {
            return Ok(());
        }
        let stretches = Vec::from_iter(troughs.iter().flat_map(stretches_of));
        let scours = scour(field, &land, &stretches)?;
        let ground = self.ground(&land, &original, &scours, &stretches, snow_line)?;
        land.write_changes(field, &original, &ground, None);
        drop((original, ground));
        self.settle_hollows(field, fields)?;
        [Field::FLOW, Field::SEDIMENT, Field::SCREE]
            .into_iter()
            .for_each(|stale| fields.remove(stale));
        write_ice(field, &scours, &stretches, fields);
        Ok(())
    }

    fn ground(
        &self,
        land: &Land,
        original: &Raster,
        scours: &[Scour],
        stretches: &[Stretch],
        snow_line: f64,
    ) -> Result<Raster, Error> {
        let size = land.levels(flow::least_half_width(land) / 4.0)[0];
        let blurred = |own: &Raster, passes| {
            (0..passes).fold(own.resampled(size), |own, _| own.softened()).resized(land.size)
        };
        let (smooth, broad) = (blurred(original, 2), blurred(original, 16));
        let cells = flow::least_half_width(land) / land.cell(land.size);
        let lumps = land.noise(land.size, Purpose::Bumps, (3.0 * cells).max(4.0), 3)?;
        let least = (flow::least_half_width(land) / land.relief) as f32;
        let vigour = self.strength.min(1.0) as f32;
        Ok(Raster::from_rows(land.size, |row, heights| {
            for (column, height) in heights.iter_mut().enumerate() {
                let at = row * land.size.x + column;
                let (old, detail) = (original.values[at], original.values[at] - smooth.values[at]);
                let Scour { bed, gravel, nearness, leg } = scours[at];
                // Snow fields plane off the gullies that streams had cut, and spare the crests.
                let snowy = ((land.metres_of(old) - snow_line) / (0.1 * land.relief))
                    .smoothstep(-1.0, 1.0) as f32;
                let planed = old - vigour * snowy * detail * if detail < 0.0 { 0.7 } else { 0.15 };
                let Some(stretch) = stretches.get(leg as usize) else {
                    *height = planed;
                    continue;
                };
                let width = (stretch.ends[0].width / land.relief) as f32;
                let lump = least * lumps.values[at];
                // The stumps of the spurs stay in its sides.
                let spurs = 0.7 * (planed - broad.values[at]) + 0.3 * detail;
                let ribs = nearness.smoothstep(0.1, 0.8) * spurs;
                // Knolls of harder rock stand in its floor, the larger the wider it is.
                let knolls = KNOLLS * lumps.values[at] * (least * width).sqrt();
                let rock = land.height_of(bed.into()) + ribs + knolls;
                let trough = rock.max(land.height_of(gravel.into()) + 0.1 * knolls);
                let [crest, spread, rise] = MORAINE.map(|own| own as f32);
                let off = (nearness - crest + 0.15 * lump / width).abs() / spread;
                // Rubble stays only where the valley's side is low and open.
                let is_open = ((planed - land.height_of(stretch.ends[0].height)) / width)
                    .smoothstep(0.75, 0.35);
                let moraine =
                    rise * width * stretch.melting as f32 * is_open * off.smoothstep(1.0, -0.3);
                *height = planed.lerp(planed.min(trough), vigour.sqrt()) + vigour * moraine;
            }
        }))
    }

    /// The largest hold lakes. The rest have silted up into meadows.
    fn settle_hollows(&self, field: &mut Heightfield, fields: &mut Fields) -> Result<(), Error> {
        let (land, ground) = Land::of(field, self.seed, self.water_level)?;
        let flood = Flood::new(&ground, |at| ground.values[at] <= land.sea);
        let lakes = ponds(field, &land, &ground, &flood, &[]);
        let mut silted = ground.clone();
        flood.silt(
            &mut silted,
            1.0,
            &Raster::filled(land.size, 0.005 * land.unit_slope(land.size)),
        );
        silted.change_rows(&|row, heights| {
            for (column, (height, &old)) in heights.iter_mut().zip(ground.row(row)).enumerate() {
                if *height != old
                    && lakes.iter().any(|lake| lake.is_near(land.position_of(column, row)))
                {
                    *height = old;
                }
            }
        });
        land.write_changes(field, &ground, &silted, None);
        fields.ponds = lakes.iter().map(Basin::lake).collect();
        Ok(())
    }
}

fn stretches_of(trough: &Trough) -> impl Iterator<Item = Stretch> {
    let legs = trough.knots.windows(2).zip(&trough.melting).enumerate();
    legs.map(|(index, (ends, &melting))| Stretch {
        ends: [ends[0], ends[1]],
        melting,
        is_first: index == 0,
    })
}

/// The lowest of all the troughs' sections at each sample.
fn scour(field: &Heightfield, land: &Land, stretches: &[Stretch]) -> Result<Vec<Scour>, Error> {
    let cells = flow::least_half_width(land) / land.cell(land.size);
    let bays = land.noise(land.size, Purpose::Crags, (3.5 * cells).max(4.0), 2)?;
    let bay = 0.35 * flow::least_half_width(land);
    let leg = |Stretch { ends: [from, to], .. }: &Stretch| Leg {
        from: from.position,
        to: to.position,
        reach: REACH * from.width.max(to.width),
    };
    let legs = Vec::from_iter(stretches.iter().map(leg));
    let mut scours =
        vec![
            Scour { bed: f32::MAX, gravel: f32::MAX, nearness: f32::MAX, leg: u32::MAX };
            bays.values.len()
        ];
    visit_near(
        &field.grid(),
        &mut scours,
        &legs,
        |scour, Near { leg, sample, position, along, distance }| {
            let Stretch { ends: [from, to], is_first, .. } = stretches[leg];
            let (width, floor) =
                (from.width.lerp(to.width, along), from.height.lerp(to.height, along));
            let nearness = distance / (width + bay * f64::from(bays.values[sample]));
            // A section hardly cuts the floor upstream, or steps and the lips of cirques would go.
            let behind = if along > 0.0 || is_first {
                0.0
            } else {
                (from.position - position).dot((to.position - from.position).normalize_or_zero())
            };
            let fall =
                (from.height - to.height).max(0.0) / from.position.distance(to.position).max(1e-9);
            let (floor, curve) = (floor + behind * (fall + behind / width), section(nearness));
            let [depth, curve_kept] = GRAVEL;
            scour.bed = scour.bed.min((floor + width * curve) as f32);
            scour.gravel = scour.gravel.min((floor + width * (depth + curve_kept * curve)) as f32);
            if (nearness as f32) < scour.nearness {
                (scour.nearness, scour.leg) = (nearness as f32, leg as u32);
            }
        },
    );
    Ok(scours)
}

/// The height over the floor at a distance from the middle, both in half-widths.
fn section(distance: f64) -> f64 {
    let beyond = (distance - 1.0).max(0.0);
    let within = distance.min(1.0);
    THICKNESS * within * within * within.sqrt() + WALL_SLOPE * beyond + 0.2 * beyond.powi(4)
}

fn write_ice(field: &Heightfield, scours: &[Scour], stretches: &[Stretch], fields: &mut Fields) {
    let ice_at = |(scour, &height): (&Scour, &f32)| {
        let Stretch { ends: [from, to], .. } = stretches.get(scour.leg as usize)?;
        let surface = from.height.midpoint(to.height) + THICKNESS * from.width;
        let thickness = (surface as f32 - height).max(0.0) * scour.nearness.smoothstep(1.3, 0.9);
        let speed = (1.0 - scour.nearness.powi(4)).max(0.0);
        let way: DVec2 = (to.position - from.position).normalize_or_zero();
        (thickness > 0.0).then(|| (thickness, way.as_vec2() * speed))
    };
    let ice = || {
        scours.iter().zip(field.heights()).map(|sample| ice_at(sample).unwrap_or((0.0, Vec2::ZERO)))
    };
    fields.insert(Field::ICE, Vec::from_iter(ice().map(|(thickness, _)| thickness)));
    fields.insert(Field::ICE_FLOW_X, Vec::from_iter(ice().map(|(_, flow)| flow.x)));
    fields.insert(Field::ICE_FLOW_Z, Vec::from_iter(ice().map(|(_, flow)| flow.y)));
}

impl Step for Glacier {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.apply(context.heights.whole()?, context.fields)?;
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("the land is too low, or too little of it is above `snow_line`, to feed a glacier")
    }

    fn cost(&self) -> f32 {
        15.0
    }

    fn bytes_per_sample(&self) -> u64 {
        52
    }
}
