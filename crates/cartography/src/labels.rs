//! Finds each label a place where it covers no other.

use std::sync::OnceLock;

use glam::{DVec2, Vec2};

use crate::artwork::{Area, Artwork, Inks, is_dark};
use crate::text::{MEDIUM, Text};

/// Of the labels that are in sight. No page has room for more.
const MOST_TRIED: usize = 1500;
/// Between a place and its label, or the start of its leader.
const GAP: f32 = 8.0;
/// A sheet is read from closer by than a view, and has smaller type.
const SHEET_SCALE: f32 = 0.75;
/// Of the places that are given room under a raised label.
const MOST_UNDER: usize = 3;

/// Plain text that belongs to a place.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Label {
    /// X and Z, in metres.
    pub at: DVec2,
    /// sRGB and a plain alpha; nearly black by default.
    pub color: [u8; 4],
    /// Whether it marks its place with a dot, as it does by default.
    pub has_dot: bool,
    text: String,
    size: f32,
    /// For each manner.
    shaped: [OnceLock<Text>; 2],
}

/// Where a label was put, in pixels from the picture's top left corner.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PlacedLabel {
    /// What it says.
    pub text: String,
    /// Of its place.
    pub pixel: DVec2,
    /// The least and the greatest corner of its text.
    pub bounds: [DVec2; 2],
}

impl Label {
    /// Pixels in an em, in a picture 1,000 high.
    pub const USUAL_SIZE: f32 = 18.0;

    /// `size` is as [`Label::USUAL_SIZE`].
    pub fn new(text: &str, at: DVec2, size: f32) -> Self {
        let (color, shaped) = (Inks::DARK.strong, Default::default());
        Self { at, color, has_dot: true, text: text.into(), size, shaped }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// Where labels go by choice.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Next to their places, as on a map.
    Beside,
    /// Above them on leaders, clear of the land that they name.
    Raised,
}

/// The box of a text, and the far end of its leader if it has one.
struct Placement {
    area: Area,
    leader: Option<Vec2>,
}

/// Draws those of `labels`, each with its pixel, that fit `within`. Earlier ones choose first.
pub fn place<'a>(
    artwork: &mut Artwork,
    labels: impl Iterator<Item = (&'a Label, DVec2)>,
    within: Area,
    manner: Manner,
) -> Vec<PlacedLabel> {
    let (unit, mut chosen) = (artwork.unit, Vec::new());
    let labels = Vec::from_iter(
        labels.take(MOST_TRIED).map(|(label, pixel)| (label, pixel, pixel.as_vec2() / unit)),
    );
    let dots = Vec::from_iter(labels.iter().map(|label| Area::at(label.2, Vec2::ZERO).grown(4.0)));
    let mut leaders: Vec<Area> = Vec::new();
    let scale = if manner == Manner::Beside { SHEET_SCALE } else { 1.0 };
    for (index, (&(label, pixel, anchor), dot)) in labels.iter().zip(&dots).enumerate() {
        if artwork.taken.iter().any(|it| it.overlaps(&dot.grown(-3.0))) {
            continue;
        }
        let text = label.shaped[manner as usize]
            .get_or_init(|| Text::new(&label.text, label.size * scale, MEDIUM));
        let room = |spot: &Placement| spot.area.grown(0.3 * text.em);
        let leader = |spot: &Placement| {
            spot.leader.map(|end| Area { min: anchor.min(end), max: anchor.max(end) }.grown(1.0))
        };
        let is_free = |spot: &Placement| {
            within.holds(&room(spot))
                && !artwork.taken.iter().chain(&leaders).any(|it| it.overlaps(&room(spot)))
                && !leader(spot).is_some_and(|own| artwork.taken.iter().any(|it| it.overlaps(&own)))
        };
        let hides_no_place = |spot: &Placement| !dots.iter().any(|dot| dot.overlaps(&spot.area));
        // A raised label stands high enough for its neighbours' to fit under it.
        let leaves_room = |spot: &Placement| {
            let Area { min, max } = room(spot).grown(2.0);
            let under = dots[index + 1..].iter().filter(|it| {
                (min.x..max.x).contains(&(it.min.x + 4.0)) && (it.min.y - anchor.y).abs() < 60.0
            });
            let tiers = under.take(MOST_UNDER).count() as f32;
            manner == Manner::Beside || anchor.y - max.y > tiers * 1.45 * text.em + 20.0
        };
        let free = || spots(anchor, text, manner).filter(is_free);
        let best =
            free().filter(hides_no_place).find(leaves_room).or_else(|| free().find(hides_no_place));
        let Some(spot) = best.or_else(|| free().next()) else { continue };
        artwork.taken.push(room(&spot));
        leaders.extend(leader(&spot).into_iter().chain([*dot]));
        chosen.push((label, text, pixel, spot));
    }
    let draw =
        |(label, text, pixel, Placement { area, leader }): (&Label, &Text, DVec2, Placement)| {
            let anchor = pixel.as_vec2() / unit;
            let halo = if is_dark(label.color) { Inks::DARK.halo } else { [20, 22, 26, 200] };
            for (widening, color) in [(1.1, halo), (0.0, label.color)] {
                if let Some(end) = leader {
                    let start = anchor.move_towards(end, if label.has_dot { 0.0 } else { 6.0 });
                    artwork.line(&[start, end], 1.2 + 1.4 * widening, color);
                }
                if label.has_dot {
                    artwork.disc(anchor, 3.0 + 1.2 * widening, color);
                }
            }
            artwork.turned_text(text, area.min.midpoint(area.max), 0.0, label.color, halo);
            PlacedLabel {
                text: label.text.clone(),
                pixel,
                bounds: [area.min, area.max].map(|it| (it * unit).as_dvec2()),
            }
        };
    chosen.into_iter().map(draw).collect()
}

/// From the best to the worst.
fn spots(anchor: Vec2, text: &Text, manner: Manner) -> impl Iterator<Item = Placement> {
    const AROUND: [[f32; 2]; 8] =
        [[1., 0.], [1., -1.], [-1., 0.], [-1., -1.], [0., -1.], [1., 1.], [-1., 1.], [0., 1.]];
    let (size, em) = (text.size, text.em);
    let around = move |reach: f32| {
        AROUND.map(Vec2::from).map(|way| {
            let end = anchor + way.normalize() * reach;
            let area = Area::at(end + way * 0.2 * em + (way - 1.0) * size / 2.0, size);
            Placement { area, leader: (reach > GAP).then_some(end) }
        })
    };
    let raised = (0..8).filter(move |_| manner == Manner::Raised).flat_map(move |tier| {
        let end = anchor - Vec2::Y * (30.0 + 1.45 * em * tier as f32);
        [0.5, 0.04, 0.96].map(|share| Placement {
            area: Area::at(end - Vec2::new(share * size.x, size.y + 0.4 * em), size),
            leader: Some(end),
        })
    });
    raised.chain([GAP, 26.0, 48.0].into_iter().flat_map(around))
}
