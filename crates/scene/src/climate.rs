//! The climate of a terrain: that of its place, or one that its keys choose.

use glam::{DVec2, FloatExt};
use tarnfall_landscape::{Climate, ClimateKind, Season, Zones};
use tarnfall_terrain::ClimateMap;

use crate::atlas::Atlas;
use crate::place::Chart;

/// Metres between the places at which the atlas is read. Its own cells are 22 km.
const SPACING: f64 = 4000.0;

/// Metres of relief under which land with no place is only hills.
const LEAST_MOUNTAIN: f64 = 300.0;

/// What a scene's keys say of its climate.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct ClimateChoice {
    /// Whether it has a `[climate]` at all.
    pub is_given: bool,
    pub kind: Option<ClimateKind>,
    pub season: Option<Season>,
    /// Of the year, from 0, if it has a date.
    pub day: Option<f64>,
    pub glaciers: Option<bool>,
}

impl ClimateChoice {
    /// `None` for land that has neither a place nor a `[climate]`. It moves `zones`, which are fitted to the
    /// relief. `chart` places it on the Earth, and it is drawn `extent` metres across.
    pub fn climate(
        &self,
        chart: Option<&Chart>,
        extent: DVec2,
        zones: &mut Zones,
    ) -> Option<Climate> {
        let centre = chart.and_then(|chart| {
            chart.to_degrees()?.to_coordinates(chart.grid().sample_at(DVec2::ZERO))
        });
        let placed = chart
            .zip(centre)
            .and_then(|(chart, centre)| self.of_place(chart, centre, extent, zones));
        let mut climate = match placed {
            Some(climate) => climate,
            None if self.is_given => {
                let mut climate = Climate::of_kind(self.kind.unwrap_or_default(), zones);
                climate.is_season_only = self.kind.is_none();
                if self.kind == Some(ClimateKind::Temperate) {
                    let lift = (LEAST_MOUNTAIN - zones.relief).max(0.0);
                    (zones.tree_line, zones.snow_line) =
                        (zones.tree_line + lift, zones.snow_line + lift);
                    climate.snow_fall += lift;
                }
                climate
            }
            None => return None,
        };
        let latitude = centre.map_or(45.0, |centre| centre.y);
        (climate.season, climate.cold) = match (self.season, self.day) {
            (None, Some(day)) => (Season::on(day, latitude), Season::cold_on(day, latitude)),
            (season, _) => (season.unwrap_or_default(), season.unwrap_or_default().cold()),
        };
        if centre.is_none() {
            // Snow comes to all of a low hill at once, and caps only a mountain in spring and autumn.
            let capped = zones.relief.smoothstep(0.5 * LEAST_MOUNTAIN, LEAST_MOUNTAIN);
            climate.cold *= capped.max(climate.cold.smoothstep(0.5, 0.8));
        }
        climate.has_glaciers = self.glaciers.unwrap_or(!climate.is_season_only);
        Some(climate)
    }

    /// `None` if the keys choose another kind than the place has.
    fn of_place(
        &self,
        chart: &Chart,
        centre: DVec2,
        extent: DVec2,
        zones: &mut Zones,
    ) -> Option<Climate> {
        let atlas = Atlas::get()?;
        let kind =
            Some(atlas.kind(centre)).filter(|&own| self.kind.is_none_or(|kind| kind == own))?;
        let tree_line = atlas.climate(centre).tree_line_shift;
        let to_degrees = chart.to_degrees()?;
        let map = ClimateMap::new(extent, SPACING, |position| {
            let mut own = atlas.climate(
                to_degrees.to_coordinates(chart.grid().sample_at(position)).unwrap_or(centre),
            );
            own.tree_line_shift -= tree_line;
            own
        });
        Some(Climate::of_place(kind, map, centre.y, tree_line.into(), zones))
    }
}
