//! The keys of a mask, whether a layer has them as its own or a scatter or a step in a table.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use tarnfall_landscape::Layers;
use tarnfall_terrain::{Area, Band, BlendMap, ErosionMaps, Mask};

use super::Builder;
use super::keys::{BandKeys, ErosionMapKey, InputKeys};
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part, place_at, to_centimetres};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Share};
use crate::schema::{LandSize, Scale};
use crate::shapes::{Places, VectorFileKeys};
use crate::site::Site;

/// Of a shape that is typed into a scene file.
const MOST_CORNERS: usize = 10_000;
/// Of the masks in one `any`, with those nested in them.
const MOST_PARTS: usize = 64;

keys! {
    /// A weight from 0 to 1 at each place: the product of all its keys.
    #[serde(default)]
    #[sets(Mask, usually = Mask::default())]
    pub struct MaskKeys {
        /// Multiplies it everywhere.
        pub opacity: Option<Share> => opacity,
        /// By height. Its fade is 2% of the relief, or 5 m in a step's mask.
        #[key(unit = "m", slider = LandSize::heights)]
        pub altitude: Option<BandKeys>,
        /// By steepness. Its fade is 6°.
        #[key(unit = "°", linear = [0.0, 90.0])]
        pub slope: Option<BandKeys>,
        /// By how far the ground four cells around rises: positive in hollows. Its fade is 3°.
        #[key(unit = "°", linear = [-20.0, 20.0])]
        pub curvature: Option<BandKeys>,
        /// By the share of the sky that ground within 52 cells hides. Its fade is 0.05.
        #[key(linear = [0.0, 1.0])]
        pub shelter: Option<BandKeys>,
        /// How far noise moves the `altitude` rule. Hollows and north faces count as higher.
        #[key(unit = "m", slider = |land| Scale::Linear(0.0..=land.relief.max(1.0) / 4.0))]
        pub ragged: Option<Amount> => ragged,
        /// The share that noise takes away, in patches.
        pub patchy: Option<Share> => patchy,
        /// It is 0 outside this.
        pub circle: Option<CircleKeys>,
        /// It is 0 outside this.
        pub polygon: Option<PolygonKeys>,
        /// It is 0 away from this.
        pub line: Option<LineKeys>,
        /// An image, from its channel `r`. It is stretched over the terrain with north at the top, and
        /// used at up to 8 texels a cell.
        #[key(replaces = &["erosion"])]
        pub blend: Option<InputKeys>,
        /// What the steps left: streams, sediment, scree, the ice of a `glacier` or the hard beds of `strata`.
        /// Without such steps, only the flow is mapped.
        #[key(replaces = &["blend"])]
        pub erosion: Option<ErosionMapKey>,
        /// The weight of the material's layer of this name.
        pub layer: Option<String>,
        /// Takes what was painted for this step in the editor.
        #[key(default = false)]
        pub painted: Option<bool>,
        /// Up to 64 masks that are joined by "or": the greatest counts. In a step's mask they take no
        /// `layer`, `erosion` or `painted`.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub any: Vec<MaskKeys>,
        /// Takes 1 less the product of all the rest.
        pub invert: Option<bool> => invert,
    }
}

keys! {
    /// A disc on the map.
    #[derive(Copy)]
    pub struct CircleKeys {
        /// Its middle.
        #[key(unit = "m", required = true)]
        pub center: Place,
        /// To its edge.
        #[key(unit = "m", slider = LandSize::lengths, required = true, start = "100.0")]
        pub radius: Amount,
        /// Across its edge, and centred on that.
        #[key(unit = "m", slider = LandSize::lengths, default = 0)]
        pub fade: Option<Amount>,
    }
}

keys! {
    /// One polygon, or all those of a vector file.
    #[serde(default)]
    pub struct PolygonKeys {
        /// 3 to 10,000 corners.
        #[key(unit = "m", replaces = &["file"], start = "[[0, 0], [100, 0], [0, 100]]")]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Its polygons, less their holes. The fade runs along each one's own outline.
        #[key(replaces = &["points"])]
        pub file: Option<VectorFileKeys>,
        /// Across its edge, and centred on that.
        #[key(unit = "m", slider = LandSize::lengths, default = 0)]
        pub fade: Option<Amount>,
    }
}

keys! {
    /// A strip with round ends, or one along each line of a vector file.
    pub struct LineKeys {
        /// 2 to 10,000 along its middle.
        #[key(unit = "m", replaces = &["file"], start = "[[0, 0], [100, 0]]")]
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub points: Vec<Place>,
        /// Its lines, and the outlines of its polygons.
        #[key(replaces = &["points"])]
        pub file: Option<VectorFileKeys>,
        /// From side to side.
        #[key(unit = "m", slider = LandSize::lengths, required = true, start = "20.0")]
        pub width: Amount,
        /// Across its edge, and centred on that.
        #[key(unit = "m", slider = LandSize::lengths, default = 0)]
        pub fade: Option<Amount>,
    }
}

impl MaskKeys {
    /// The mask at the key `table`, which may read one of `layers`.
    pub(crate) fn over(
        &self,
        layers: Option<&Layers>,
        site: &Site<'_>,
        table: &str,
    ) -> Result<Mask> {
        let mut builder = Builder { site, table: table.into(), pictures: Default::default() };
        let names =
            Vec::from_iter(layers.iter().flat_map(|layer| &layer.layers).map(|it| &*it.cover.name));
        for part in self.parts() {
            if part.painted.is_some() {
                let problem = "only a step's mask is painted; use the Plant brush";
                return Err(builder.refusal("painted", problem));
            }
            match &part.layer {
                Some(_) if names.is_empty() => {
                    return Err(builder.refusal("layer", "this material has no layers"));
                }
                Some(name) if !names.contains(&&**name) => {
                    let problem = format!("expected one of {}", names.join(", "));
                    return Err(builder.refusal("layer", &problem));
                }
                _ => {}
            }
        }
        builder.mask(self)
    }

    /// Itself, and all that are nested in its `any`.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.any.iter().flat_map(Self::parts)).collect()
    }

    /// `altitude_fade` is the metres that the key has by default. `erosion` gives the weights of that key,
    /// or none if they are left to the caller.
    pub(crate) fn mask(
        &self,
        places: Places<'_>,
        altitude_fade: f32,
        erosion: &dyn Fn(ErosionMapKey) -> Result<Option<BlendMap>>,
    ) -> Result<Mask> {
        if self.parts().len() > MOST_PARTS + 1 {
            return Err(places.refusal("any", "expected at most 64 masks"));
        }
        let mut mask = self.applied_to(Mask::default());
        mask.layer.clone_from(&self.layer);
        if self.blend.is_some() && self.erosion.is_some() {
            return Err(places.refusal("erosion", "give `blend` or `erosion`, not both"));
        }
        let band = |key: &str, keys: Option<BandKeys>, usual_fade: f32| {
            let Some(BandKeys { above, below, fade }) = keys else { return Ok(Band::ALL) };
            let (from, to) = (
                above.map_or(f32::NEG_INFINITY, f32::from),
                below.map_or(f32::INFINITY, f32::from),
            );
            let band = Band { from, to, fade: fade.map_or(usual_fade, f32::from) };
            (from <= to)
                .then_some(band)
                .ok_or_else(|| places.refusal(key, "expected `above` to be less than `below`"))
        };
        mask.altitude = band("altitude", self.altitude, altitude_fade)?;
        mask.slope = band("slope", self.slope, 6.0)?;
        mask.curvature = band("curvature", self.curvature, 3.0)?;
        mask.shelter = band("shelter", self.shelter, 0.05)?;

        mask.areas = self.areas(places)?;
        mask.blend_map = match self.erosion {
            Some(kind) => erosion(kind)?.map(Arc::new),
            None => self.blend_map(places)?,
        };
        for (index, part) in self.any.iter().enumerate() {
            let table = &format!("{}.any.{index}", places.table);
            mask.any.push(part.mask(Places { table, ..places }, altitude_fade, erosion)?);
        }
        Ok(mask)
    }

    fn areas(&self, places: Places<'_>) -> Result<Vec<Area>> {
        let metres = |fade: Option<Amount>| fade.map_or(0.0, f64::from);
        let mut areas = Vec::new();
        if let Some(CircleKeys { center, radius, fade }) = self.circle {
            let centre = places.locate("circle.center", center)?;
            areas.push(Area::circle(centre, radius.0).with_fade(metres(fade)));
        }
        if let Some(PolygonKeys { points, file, fade }) = &self.polygon {
            let places = Places { table: &format!("{}.polygon", places.table), ..places };
            require_corners(places, 3, points, file.as_ref())?;
            let polygons = places.polygons(points, file.as_ref())?;
            areas.push(Area::polygons(&polygons).with_fade(metres(*fade)));
        }
        if let Some(LineKeys { points, file, width, fade }) = &self.line {
            let places = Places { table: &format!("{}.line", places.table), ..places };
            require_corners(places, 2, points, file.as_ref())?;
            let lines = places.lines(points, file.as_ref())?;
            areas.push(Area::strips(&lines, width.0).with_fade(metres(*fade)));
        }
        Ok(areas)
    }

    /// The weights of its `blend` image, which is read once.
    fn blend_map(&self, places: Places<'_>) -> Result<Option<Arc<BlendMap>>> {
        let Some(keys) = &self.blend else { return Ok(None) };
        let (file, letter) = keys.parts("r");
        let channel = ["r", "g", "b", "a"].iter().position(|it| it.eq_ignore_ascii_case(letter));
        let problem =
            || format!("expected channels like \"r\", from r, g, b and a; found \"{letter}\"");
        let channel = channel.ok_or_else(|| places.refusal("blend", &problem()))?;
        let read = |path: &Path| {
            let picture = tarnfall_formats::read_picture(path)?;
            let weights = picture.pixels.iter().map(|pixel| pixel[channel]).collect();
            Ok(Arc::new(BlendMap::new([picture.width, picture.height].into(), weights)?))
        };
        places.origin.remembered(&format!("blend {channel}"), file, (), read).map(Some)
    }
}

fn require_corners(
    places: Places<'_>,
    least: usize,
    points: &[Place],
    file: Option<&VectorFileKeys>,
) -> Result<()> {
    if file.is_none() && !(least..=MOST_CORNERS).contains(&points.len()) {
        let problem = format!("expected from {least} to 10,000 points, or a `file`");
        return Err(places.refusal("points", &problem));
    }
    Ok(())
}

impl ErosionMapKey {
    pub(crate) fn weights(self, maps: &ErosionMaps) -> Result<BlendMap, tarnfall_terrain::Error> {
        match self {
            Self::Flow => maps.flow_weights(),
            Self::Sediment => maps.sediment_weights(),
            Self::Scree => maps.scree_weights(),
            Self::Ice => maps.ice_weights(),
            Self::Hardness => maps.hardness_weights(),
        }
    }
}

impl Builder<'_> {
    pub(super) fn mask(&mut self, keys: &MaskKeys) -> Result<Mask> {
        let site = self.site;
        let bounds = site.terrain.bounds();
        let chart = site.chart();
        let places = Places { chart: Some(&chart), origin: site.origin, table: &self.table };
        let erosion = |kind: ErosionMapKey| Ok(Some(kind.weights(&*(site.erosion_maps)()?)?));
        keys.mask(places, 0.02 * (bounds.max.y - bounds.min.y) as f32, &erosion)
    }
}

/// The dots by which its shapes are moved on the map.
impl MaskKeys {
    /// The corners of its polygon or else of its line, and the centre and the rim of its circle.
    pub fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        let polygon = self.polygon.as_ref().map(|polygon| &polygon.points);
        let corners = polygon.or(self.line.as_ref().map(|line| &line.points));
        let mut handles = map.handles_of(corners.map_or(&[], Vec::as_slice), Part::Corner);
        if let Some(circle) = self.circle
            && let Some(centre) = map.locate(circle.center)
        {
            handles.push(Handle { part: Part::Centre, position: centre });
            handles.push(Handle { part: Part::Rim, position: centre + DVec2::X * circle.radius.0 });
        }
        handles
    }

    /// Takes the new position of one of them.
    pub fn move_handle(&mut self, handle: Handle, map: &EditingMap) {
        match (handle.part, &mut self.circle) {
            (Part::Centre, Some(circle)) => circle.center = place_at(handle.position),
            (Part::Rim, Some(circle)) => {
                let radius =
                    map.locate(circle.center).map(|centre| centre.distance(handle.position));
                if let Some(radius) = radius.filter(|radius| *radius > map.land.cell) {
                    circle.radius = Amount::nearest(to_centimetres(radius));
                }
            }
            _ => self.corners().into_iter().for_each(|corners| handle.move_in(corners)),
        }
    }

    /// Adds a corner before the one that has this part, and says whether it could.
    pub fn insert_handle(&mut self, handle: Handle) -> bool {
        self.corners().is_some_and(|corners| handle.insert_in(corners))
    }

    /// Takes out a corner. If too few would be left it takes out that whole shape, and returns false.
    pub fn remove_handle(&mut self, part: Part) -> bool {
        let least = if self.polygon.is_some() { 3 } else { 2 };
        if !matches!(part, Part::Corner(_)) {
            self.circle = None;
        } else if self.corners().is_some_and(|corners| part.remove_from(corners, least)) {
            return true;
        } else {
            self.polygon = None;
            self.line = None;
        }
        false
    }

    fn corners(&mut self) -> Option<&mut Vec<Place>> {
        let polygon = self.polygon.as_mut().map(|polygon| &mut polygon.points);
        polygon.or(self.line.as_mut().map(|line| &mut line.points))
    }
}
