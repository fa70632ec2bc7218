use glam::DVec2;

use crate::error::{require, require_offset};
use crate::{Error, Reach, Step, StepContext};

/// Gives each height a new one, by a smooth curve that never overshoots its points (Fritsch and Butland, 1984).
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// 2 to 256 pairs of an old height and its new one, in metres, by rising old height. Ground beyond
    /// the first or the last moves as that does.
    pub points: Vec<DVec2>,
}

impl Curve {
    /// The curve's slope at each point.
    fn slopes(&self) -> Vec<f64> {
        let chords = Vec::from_iter(
            self.points.windows(2).map(|pair| (pair[1].y - pair[0].y) / (pair[1].x - pair[0].x)),
        );
        let between = |pair: &[f64]| match pair[0] * pair[1] {
            product if product > 0.0 => 2.0 * product / (pair[0] + pair[1]),
            _ => 0.0,
        };
        [chords[0]]
            .into_iter()
            .chain(chords.windows(2).map(between))
            .chain(chords.last().copied())
            .collect()
    }
}

impl Step for Curve {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let points = &self.points;
        require((2..=256).contains(&points.len()), "points", "from 2 to 256 pairs of heights")?;
        points.iter().try_for_each(|point| require_offset(point.abs().element_sum(), "points"))?;
        require(
            points.is_sorted_by(|low, high| low.x < high.x),
            "points",
            "in order of rising old height",
        )?;
        let slopes = self.slopes();
        context.heights.patch().reshape(|_, old| {
            let within = old.clamp(points[0].x, points[points.len() - 1].x);
            let high = points.partition_point(|point| point.x < within).clamp(1, points.len() - 1);
            let (low, span) = (points[high - 1], points[high] - points[high - 1]);
            let share = (within - low.x) / span.x;
            let [leaving, arriving] = [high - 1, high].map(|at| slopes[at] * span.x - span.y);
            let bulge = (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share);
            low.y + span.y * share + bulge + (old - within)
        });
        Ok(())
    }
}
