use glam::DVec2;
use tarnfall_terrain::{Grid, Heightfield, Surface};

use super::{AreaIndex, closed};

/// The part of the land that is shown. The rest keeps its heights, and still casts its shadows.
#[derive(Debug, Clone, PartialEq)]
pub struct Clip {
    outlines: Vec<Vec<DVec2>>,
    index: AreaIndex,
    /// Metres that count as on the outline.
    hair: f64,
}

impl Clip {
    /// All that lies in any of `areas`, each of which is rings in X and Z metres.
    pub fn new(grid: Grid, areas: &[Vec<Vec<DVec2>>]) -> Self {
        let tagged = Vec::from_iter(areas.iter().map(|rings| (rings.as_slice(), 0)));
        Self {
            outlines: areas.iter().flatten().map(|ring| closed(ring)).collect(),
            index: AreaIndex::new(grid, &tagged),
            hair: 0.002 * grid.cell_size().min_element(),
        }
    }

    /// `field` with no data outside it.
    pub fn cut(&self, field: &Heightfield) -> Heightfield {
        let half = field.grid().extent() / 2.0;
        let mut inside = field.clone();
        inside.reshape(
            |at, height| if self.contains(at.clamp(-half, half)) { height } else { f64::NAN },
        );
        inside
    }

    /// Its rings, each ending where it began.
    pub fn outlines(&self) -> &[Vec<DVec2>] {
        &self.outlines
    }

    /// For a shader.
    pub fn index(&self) -> &AreaIndex {
        &self.index
    }

    /// Whether the land at a place is shown.
    pub fn contains(&self, position: DVec2) -> bool {
        self.index.tags_at(position).next().is_some()
    }

    /// The same, but the outline itself counts.
    pub fn touches(&self, position: DVec2) -> bool {
        let nudges = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
        nudges.iter().any(|nudge| self.contains(position + nudge * self.hair))
    }

    /// Whether the inside lies along `normal` from a place on the outline. `None` if it lies on both
    /// sides or neither, as it does where two areas meet.
    pub fn is_inward(&self, position: DVec2, normal: DVec2) -> Option<bool> {
        let [ahead, behind] =
            [normal, -normal].map(|way| self.contains(position + way * self.hair));
        (ahead != behind).then_some(ahead)
    }

    /// The share of the way from a place `inside` to one `outside` at which the outline is crossed.
    pub fn crossing(&self, inside: DVec2, outside: DVec2) -> f64 {
        let step = |share: f64, halving: i32| {
            let next = share + 0.5_f64.powi(halving);
            if self.contains(inside.lerp(outside, next)) { next } else { share }
        };
        (1..=20).fold(0.0, step)
    }
}
