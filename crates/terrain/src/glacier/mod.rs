//! The land that an ice age leaves.

mod bowls;
mod flow;
mod snowfields;

use glam::{DVec2, FloatExt, Vec2};

use crate::erosion::{Land, Purpose, hillside_slope, ponds};
use crate::error::{Error, require, require_offset};
use crate::hydrology::Flood;
use crate::legs::{Leg, Near, visit_near};
use crate::raster::Raster;
use crate::thread::Knot;
use crate::{Basin, Field, Fields, Heightfield, Reach, Step, StepContext, Surface};
use flow::{Climate, Trough};
use snowfields::{SmoothGround, snow_cover};

/// In half-widths: how far a trough's side may reach from its middle, and how far it does in an even valley.
const REACH: f64 = 1.8;
const SIDE: f64 = 1.55;
/// The most of its half-width by which the side of a trough or a cirque wanders.
const BAYS: f64 = 0.3;
/// The least and the most ice, in half-widths. Between them it fills the valley to its half-width.
const THICKNESSES: [f64; 2] = [0.25, 0.7];
/// Ice leaves no mark on a grid where the least trough's half-width is under this share of a cell.
const LEAST_CELLS: f64 = 0.2;
/// The gravel in a trough: its depth in half-widths, and its rise over run towards the sides.
const GRAVEL: f64 = 0.005;
const FAN_SLOPE: f64 = 0.08;
/// In half-widths: the highest step that a side valley hangs over.
const STEP: f64 = 0.18;
/// The share of the old gullies that goes under the ice.
const PLANING: f32 = 0.3;
/// In half-widths: about how high the knolls in a trough stand.
const KNOLLS: f32 = 0.04;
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
    /// By how much it is lowered.
    cut: f32,
    /// The height up to which melt water then fills it with gravel.
    gravel: f32,
    /// Half-widths from the middle of the nearest trough, or as far up its side, and that one's leg.
    nearness: f32,
    leg: u32,
}

/// One leg of a trough.
struct Stretch {
    ends: [Knot; 2],
    depths: [f64; 2],
    /// Of the ice over the old valley's floor, in half-widths.
    thickness: f64,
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
        let smooth = SmoothGround::of(&land, &original);
        let slope = hillside_slope(&smooth.heights.steepness(land.spacing(land.size)))
            / land.unit_slope(land.size);
        let thickness = f64::from(slope).clamp(THICKNESSES[0], THICKNESSES[1]);
        let stretches =
            Vec::from_iter(troughs.iter().flat_map(|trough| stretches_of(trough, thickness)));
        let snow_line = land.height_of(snow_line);
        let mut ground =
            snowfields::weathered(&land, &original, &smooth, snow_line, self.vigour().sqrt())?;
        let scours = scour(field, &land, &smooth, &stretches)?;
        self.cut_troughs(&land, &mut ground, &smooth, (&scours, &stretches), snow_line)?;
        land.write_changes(field, &original, &ground, None);
        drop((original, smooth, ground));
        self.settle_hollows(field, fields)?;
        [Field::FLOW, Field::SEDIMENT, Field::SCREE]
            .into_iter()
            .for_each(|stale| fields.remove(stale));
        write_ice(field, &scours, &stretches, fields);
        Ok(())
    }

    /// Planes `ground`, cuts the troughs into it and lays their moraines. `snow_line` is in its units.
    fn cut_troughs(
        &self,
        land: &Land,
        ground: &mut Raster,
        smooth: &SmoothGround,
        (scours, stretches): (&[Scour], &[Stretch]),
        snow_line: f32,
    ) -> Result<(), Error> {
        let lumps = flow::noise(land, Purpose::Bumps, 3.0, 3)?;
        let least = (flow::least_half_width(land) / land.relief) as f32;
        let vigour = self.vigour();
        ground.change_samples(|at, old| {
            let Scour { cut, gravel, nearness, leg } = scours[at];
            // Ice planes off the gullies that streams had cut, and spares the crests.
            let snowy = snow_cover(smooth.heights.values[at], snow_line);
            let buried = (snowy * (1.0 - smooth.crestness(at))).max(nearness.smoothstep(1.3, 0.5));
            let planed = old.lerp(smooth.heights.values[at], PLANING * vigour * buried);
            let Some(stretch) = stretches.get(leg as usize) else { return planed };
            let width = (stretch.ends[0].width / land.relief) as f32;
            let lump = least * lumps.values[at];
            let knolls = KNOLLS * lumps.values[at] * (least * width).sqrt() * buried;
            let [crest, spread, rise] = MORAINE.map(|own| own as f32);
            let off = (nearness - crest + 0.15 * lump / width).abs() / spread;
            // Rubble stays only where the valley's side is low and open.
            let is_open =
                ((planed - land.height_of(stretch.ends[0].height)) / width).smoothstep(0.75, 0.35);
            let moraine =
                rise * width * stretch.melting as f32 * is_open * off.smoothstep(1.0, -0.3);
            let rock =
                planed + vigour * (knolls + moraine) - vigour.sqrt() * cut / land.relief as f32;
            rock.max(land.height_of(gravel.into()).min(planed))
        });
        Ok(())
    }

    /// The share of their usual size that all forms but the troughs have.
    fn vigour(&self) -> f32 {
        self.strength.min(1.0) as f32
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

fn stretches_of(trough: &Trough, thickness: f64) -> impl Iterator<Item = Stretch> {
    (1..trough.knots.len()).map(move |index| Stretch {
        ends: [trough.knots[index - 1], trough.knots[index]],
        depths: [trough.depths[index - 1], trough.depths[index]],
        thickness,
        melting: trough.melting[index - 1],
        is_first: index == 1,
    })
}

/// The deepest of all the troughs' cuts at each sample. Ice lies level across a valley, so a trough
/// follows the contours of the `smooth` ground, round its spurs and into its bays.
fn scour(
    field: &Heightfield,
    land: &Land,
    smooth: &SmoothGround,
    stretches: &[Stretch],
) -> Result<Vec<Scour>, Error> {
    let bays = flow::noise(land, Purpose::Meanders, 10.0, 2)?;
    let leg = |Stretch { ends: [from, to], .. }: &Stretch| Leg {
        from: from.position,
        to: to.position,
        reach: REACH / (1.0 - BAYS) * from.width.max(to.width),
    };
    let legs = Vec::from_iter(stretches.iter().map(leg));
    let mut scours = vec![
        Scour { cut: 0.0, gravel: f32::MAX, nearness: f32::MAX, leg: u32::MAX };
        smooth.heights.values.len()
    ];
    visit_near(&field.grid(), &mut scours, &legs, |scour, near| {
        let ground = land.metres_of(smooth.heights.values[near.sample]);
        let hollow = smooth.hollowness(near.sample);
        let own = stretches[near.leg].section(
            near,
            ground,
            hollow.into(),
            bays.values[near.sample].into(),
        );
        scour.cut = scour.cut.max(own.cut);
        scour.gravel = scour.gravel.min(own.gravel);
        if own.nearness < scour.nearness {
            (scour.nearness, scour.leg) = (own.nearness, own.leg);
        }
    });
    Ok(scours)
}

impl Stretch {
    /// What it alone does where the `ground` is so many metres high, and `hollow` from 0 to 1. Its side
    /// gives way where `bay`, within ±1, is high.
    fn section(
        &self,
        Near { leg, position, along, distance, .. }: Near,
        ground: f64,
        hollow: f64,
        bay: f64,
    ) -> Scour {
        let [from, to] = self.ends;
        let way = to.position - from.position;
        // In lengths of the leg, and not limited to it. Behind a head the ground rises to the divide.
        let ahead = (position - from.position).dot(way) / way.length_squared().max(1e-12);
        let place = if self.is_first { ahead.max(0.0) } else { ahead };
        let width = from.width.lerp(to.width, along);
        // A section hardly cuts the floor beyond its ends, or steps and the lips of cirques would go.
        let beyond = (place - along).powi(2) * way.length_squared() / (width * width);
        let ice = self.thickness * width;
        let floor = from.height.lerp(to.height, place);
        let rise = ((ground - floor) / ice).max(0.0);
        let aside = distance / width * (1.0 - bay.clamp(-BAYS, BAYS));
        let nearness = (0.35 * rise + 0.65 * aside).max(SIDE / REACH * aside);
        let outward = nearness / SIDE;
        let within = (1.0 - outward * outward * outward.sqrt()).max(0.0);
        // This bends the straight side of a V into a parabola.
        let rounding = ice * (rise - 0.85 * nearness * nearness).max(0.0) * (2.0 * within).min(1.0);
        let depth = self.depths[0].lerp(self.depths[1], along);
        let bed = floor - self.depths[0].lerp(self.depths[1], place);
        // Where a side valley comes in, it is left hanging over a step.
        let is_side = 1.0 - (4.0 * (ahead - along).abs() * way.length() / width).min(1.0);
        let hanging = is_side * hollow * (STEP * width / depth.abs().max(1e-9)).min(0.9);
        let deepening =
            depth * within.lerp(nearness.smoothstep(SIDE, 0.85 * SIDE).max(within), hanging);
        // The gravel must not end in a step where the trough stops reaching.
        let outside = beyond + (aside - SIDE).max(0.0).powi(2) / (REACH - SIDE).powi(2);
        Scour {
            cut: ((rounding + deepening) / (1.0 + 4.0 * beyond)) as f32,
            gravel: (bed + width * (GRAVEL + FAN_SLOPE * aside + 3.0 * outside)) as f32,
            nearness: (nearness + beyond) as f32,
            leg: leg as u32,
        }
    }
}

fn write_ice(field: &Heightfield, scours: &[Scour], stretches: &[Stretch], fields: &mut Fields) {
    let ice_at = |(scour, &height): (&Scour, &f32)| {
        let Stretch { ends: [from, to], thickness, .. } = stretches.get(scour.leg as usize)?;
        let surface = from.height.midpoint(to.height) + 0.7 * thickness * from.width;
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
        56
    }
}
