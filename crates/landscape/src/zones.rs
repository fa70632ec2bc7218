//! Natural ground cover, fitted to a terrain.

use glam::{FloatExt, Vec3};
use tarnfall_terrain::{Band, Grid, Surface, Survey, Terrain, Window};

use crate::{GroundKind, Layer, LayerTexture, Layers};

/// Where the zones of natural ground lie.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Zones {
    /// The height at which forest gives way to heath, in metres.
    pub tree_line: f64,
    /// The height from which snow lies, in metres.
    pub snow_line: f64,
    /// The slope from which rock is bare, in degrees.
    pub cliff_angle: f64,
    /// The height up to which there is sand, in metres; −∞ for none.
    pub beach_line: f64,
    /// Metres over which the sand gives out.
    pub beach_fade: f64,
    /// From 0, lush, to 1, parched.
    pub dryness: f32,
    /// Metres from the lowest dry land to the highest, which sets how wide the zones' edges are.
    pub relief: f64,
    /// The height of the lowest dry land, in metres.
    pub lowest: f64,
    /// From 0 to 1: how far the land is too flat for light to show its shape, so that colour must.
    pub plainness: f32,
}

/// The shares of real land that snow and sand may cover.
const MOST_SNOW: f64 = 0.045;
const MOST_SAND: f64 = 0.015;
/// Degrees that little of a plain exceeds, and from which land is no plain at all.
const PLAIN_SLOPES: [f64; 2] = [0.4, 6.0];
/// Its rises, its middle heights and its bottoms.
const PLAIN_COLORS: [Vec3; 3] =
    [Vec3::new(0.42, 0.33, 0.16), Vec3::new(0.13, 0.19, 0.06), Vec3::new(0.025, 0.075, 0.04)];

impl Zones {
    /// Zones that suit the land above `water_level`, in metres. They share out its relief.
    pub fn fitted_to(terrain: &Terrain, water_level: Option<f64>) -> Self {
        let (bounds, grid) = (terrain.bounds(), terrain.grid());
        let lowest = water_level.unwrap_or(f64::MIN).clamp(bounds.min.y, bounds.max.y);
        let relief = (bounds.max.y - lowest).max(1e-3);
        let steep = Self::slope_exceeded_by(terrain, 0.07, lowest);
        // Only ground that is steep and high enough to be mountains has an alpine belt.
        let gentleness = 1.0 - ((steep - 12.0) / 14.0).clamp(0.0, 1.0);
        let at = |share: f64| lowest + relief * (share + 0.55 * gentleness);
        // By ratio, so that each per cent of height changes as little as any other.
        let [flat, hilly] = PLAIN_SLOPES.map(f64::ln);
        Self {
            tree_line: at(0.46),
            snow_line: at(0.74),
            cliff_angle: steep.clamp(26.0, 52.0),
            beach_line: water_level.map_or(f64::NEG_INFINITY, |level| {
                level + (0.008 * relief).min(0.25 * grid.cell_size().min_element() + 1.0)
            }),
            beach_fade: 0.006 * relief,
            dryness: 0.2,
            relief,
            lowest,
            plainness: 1.0 - steep.max(1e-9).ln().smoothstep(flat, hilly) as f32,
        }
    }

    /// Sets the angle of cliffs and the beach from the metres across a `cell` of measured ground, and not
    /// from the slopes and heights that it happens to hold. Wide cells blunt every slope.
    pub fn suit_cells(&mut self, cell: f64, water_level: Option<f64>) {
        self.cliff_angle = (45.0 - 3.0 * (cell / 4.0).log2()).clamp(14.0, 46.0);
        self.beach_line = water_level.map_or(f64::NEG_INFINITY, |level| level + 1.0);
        self.beach_fade = 1.5;
    }

    /// The rise over run from which rock is bare.
    pub fn cliff_slope(&self) -> f32 {
        self.cliff_angle.clamp(1.0, 89.0).to_radians().tan() as f32
    }

    /// Moves the lines until snow keeps to the summits and sand to the shore. Relief alone
    /// knows nothing of a high plateau or a coastal plain, which would be an ice cap or a desert.
    pub fn on_real_land(mut self, terrain: &Terrain) -> Self {
        let mut heights = terrain.overview(128).texels().to_vec();
        heights.retain(|&height| f64::from(height) > self.lowest);
        heights.sort_by(f32::total_cmp);
        if let Some(&low) = heights.get((MOST_SAND * heights.len() as f64) as usize) {
            let half = (f64::from(low) - self.lowest) / 2.0;
            (self.beach_line, self.beach_fade) =
                (self.beach_line.min(self.lowest + half), self.beach_fade.min(half));
        }
        // Snow begins and ends about this far from its line, with its ragged edge.
        let blur = 0.3 * (self.snow_line - self.tree_line).min(0.4 * self.relief) + 1e-6;
        let is_capped = |line: f64| {
            let cover = heights
                .iter()
                .map(|&height| f64::from(height).smoothstep(line - blur, line + blur));
            cover.sum::<f64>() > MOST_SNOW * heights.len() as f64
        };
        let (mut least, mut most) =
            (0.0, (terrain.bounds().max.y + blur - self.snow_line).max(0.0));
        for _ in 0..24 {
            let middle = (least + most) / 2.0;
            *(if is_capped(self.snow_line + middle) { &mut least } else { &mut most }) = middle;
        }
        self.snow_line += least;
        self.tree_line += least;
        self
    }

    /// The slope in degrees that `share` of the ground above `lowest` metres exceeds.
    pub fn slope_exceeded_by(terrain: &Terrain, share: f64, lowest: f64) -> f64 {
        // Coarser levels are gentler, but a large terrain need not be read for this.
        let level = terrain.root_tile().level.saturating_sub(1);
        let (window, mut survey) =
            (Window::whole(&terrain.grid(), level as i32), Survey::new(terrain));
        let (normals, heights) = (survey.normals(window), survey.heights(window));
        let ground = normals.texels().iter().zip(heights.texels()).step_by(7);
        let mut cosines: Vec<f32> =
            ground.filter(|(_, height)| f64::from(**height) > lowest).map(|(it, _)| it.y).collect();
        cosines.sort_by(f32::total_cmp);
        let cosine = cosines.get((cosines.len() as f64 * share) as usize).unwrap_or(&1.0);
        (f64::from(*cosine).acos().tan() * (1.0 + 0.07 * f64::from(level))).atan().to_degrees()
    }
}

impl Layers {
    /// The [natural](Layers::natural) layers of high country: lush, with shingle in place of sand, and
    /// snow that clings to steep faces.
    pub fn alpine(zones: &Zones, grid: &Grid) -> Self {
        let mut layers = Self::natural(&Zones { dryness: 0.1, ..*zones }, grid);
        for snow in layers.layers.iter_mut().filter(|layer| layer.cover.name == "snow") {
            snow.cover.slope.to *= 1.18;
        }
        for shore in layers.layers.iter_mut().filter(|layer| layer.cover.name == "sand") {
            let mut shingle = Layer::new(LayerTexture::Generated(GroundKind::Scree), grid);
            shingle.cover.name = "shingle".into();
            shingle.cover.mask = shore.cover.mask.clone();
            *shore = shingle;
        }
        layers
    }

    /// Heath, grass, forest, scree, crags, cliffs, sand and snow, in that order.
    pub fn natural(zones: &Zones, grid: &Grid) -> Self {
        use GroundKind::*;
        let [trees, snow_line, cliff, beach] =
            [zones.tree_line, zones.snow_line, zones.cliff_angle, zones.beach_line]
                .map(|it| it as f32);
        let (dry, belt) = (zones.dryness, (snow_line - trees).abs().min(0.4 * zones.relief as f32));
        let [
            mut heath,
            mut grass,
            mut forest,
            mut scree,
            mut crags,
            mut cliffs,
            mut sand,
            mut snow,
        ] = [Grass, Grass, Forest, Scree, Rock, Rock, Sand, Snow]
            .map(|kind| Layer::new(LayerTexture::Generated(kind), grid));

        heath.cover.color = Vec3::new(0.125, 0.128, 0.06).lerp(Vec3::new(0.27, 0.2, 0.11), dry);
        grass.cover.color = grass.cover.color.lerp(Vec3::new(0.15, 0.14, 0.062), dry);
        grass.cover.altitude = Band::below(trees + 0.2 * belt, 1.2 * belt);
        grass.cover.patchy = 0.25 + 0.3 * dry;

        forest.cover.color = forest.cover.color.lerp(Vec3::new(0.058, 0.075, 0.034), dry);
        forest.cover.altitude = Band::below(trees - 0.1 * belt, 0.4 * belt);
        forest.cover.slope = Band::above(0.25 * cliff, 0.5 * cliff);
        forest.cover.patchy = 0.36 + 0.2 * dry;

        scree.cover.altitude = Band::above(trees + 0.65 * belt, 0.7 * belt);
        scree.cover.slope = Band::above(0.2 * cliff, 0.5 * cliff);
        crags.cover.altitude = Band::above(trees + 0.3 * belt, 0.9 * belt);
        crags.cover.slope = Band::above(0.8 * cliff, 0.25 * cliff);
        crags.cover.curvature = Band::below(2.0, 6.0);
        cliffs.cover.slope = Band::above(1.06 * cliff, 0.22 * cliff);
        for stone in [&mut scree, &mut crags, &mut cliffs] {
            stone.cover.color *= Vec3::ONE.lerp(Vec3::new(1.45, 1.25, 1.02), dry);
        }
        crags.cover.color *= Vec3::new(0.74, 0.76, 0.8);

        let shore = zones.beach_fade as f32;
        sand.cover.altitude = Band::below(beach, shore);
        sand.cover.slope = Band::below(0.8 * cliff, 0.3 * cliff);
        sand.cover.ragged = 0.6 * shore;
        snow.cover.altitude = Band::above(snow_line, 0.3 * belt);
        snow.cover.slope = Band::below(1.08 * cliff, 0.25 * cliff);

        for layer in [&mut grass, &mut forest, &mut snow] {
            layer.cover.ragged = 0.33 * belt;
        }
        // Crests count as lower, and more of that would turf the summit ridges.
        (scree.cover.ragged, crags.cover.ragged) = (0.1 * belt, 0.1 * belt);
        if zones.plainness > 0.0 {
            // Woods fill the bottoms and the rises dry out, as a map would tint them.
            let (lowest, relief, plain) =
                (zones.lowest as f32, zones.relief as f32, zones.plainness);
            for (layer, [line, fade]) in [(&mut grass, [0.55, 0.7]), (&mut forest, [0.2, 0.4])] {
                let (Band { to, fade: own, .. }, cover) = (layer.cover.altitude, &mut layer.cover);
                // From no higher than just clear of the land, so that the change is spread evenly.
                let fade = own.min(relief).lerp(fade * relief, plain);
                cover.altitude = Band::below(
                    to.min(lowest + 1.5 * relief).lerp(lowest + line * relief, plain),
                    fade,
                );
                (cover.ragged, cover.patchy) =
                    (cover.ragged.min(0.2 * relief) * (1.0 - plain), cover.patchy * (1.0 - plain));
            }
            forest.cover.slope = Band::above(0.25 * cliff * (1.0 - 2.0 * plain), 0.5 * cliff);
            for (layer, color) in
                [&mut heath, &mut grass, &mut forest].into_iter().zip(PLAIN_COLORS)
            {
                layer.cover.color = layer.cover.color.lerp(color, plain);
            }
        }
        let mut layers = vec![heath, grass, forest, scree, crags, cliffs, sand, snow];
        let names = ["heath", "grass", "forest", "scree", "crags", "cliffs", "sand", "snow"];
        layers.iter_mut().zip(names).for_each(|(layer, name)| layer.cover.name = name.into());
        Self { breakup: 1.0.lerp(0.25, zones.plainness), ..Self::new(layers) }
    }
}
