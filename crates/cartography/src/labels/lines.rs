//! Sets text along a line, where that runs smoothly enough to be read.

use glam::Vec2;

use super::obstacles::Obstacles;
use super::{Manner, Sighting};
use crate::area::Area;
use crate::text::Text;

/// Between the points of a line as it is worked on.
const STEP: f32 = 3.0;
/// Between two labels of one line.
const REPEAT: f32 = 420.0;
/// Radians that text may turn from its general way.
const MOST_TURN: f32 = 0.5;
/// Ems that a line may wander from its smoothed course, and still have text beside it.
const MOST_WANDER: f32 = 1.2;

/// Where one line of text stands.
pub struct Base {
    /// An even step apart, from the left.
    pub points: Vec<Vec2>,
    /// The place on the line that its middle is beside.
    pub on_line: Vec2,
    pub bounds: Area,
    /// Squares that cover its letters.
    letters: Vec<Area>,
    /// The less, the better it reads.
    cost: f32,
}

/// Takes room beside the lines of `sighting`, as often as they are long enough for.
pub fn beside(sighting: &Sighting<'_>, obstacles: &mut Obstacles, manner: Manner) -> Vec<Base> {
    if sighting.lines.is_empty() || sighting.label.offset.is_some() {
        return Vec::new();
    }
    let text = sighting.label.shaped(manner);
    let mut bases = Vec::new();
    for line in sighting.lines.iter().filter(|_| text.lines.len() == 1) {
        let line = evenly(line, STEP);
        let course = smoothed(&line, 1.6 * text.em);
        for (middle, side) in
            (0..line.len()).step_by(3).flat_map(|middle| [(middle, -1.0), (middle, 1.0)])
        {
            let Some(mut base) =
                Base::at(&line, &course, middle, text, side * (sighting.label.radius() + 2.0))
            else {
                continue;
            };
            let off_centre = (middle as f32 / line.len() as f32 - 0.5).abs();
            base.cost += 0.5 * off_centre + if side > 0.0 { 0.1 } else { 0.0 };
            bases.push(base);
        }
    }
    bases.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let mut chosen: Vec<Base> = Vec::new();
    for base in bases {
        let is_apart = chosen.iter().all(|other| other.on_line.distance(base.on_line) > REPEAT);
        let is_clear =
            |letter: &Area| obstacles.admits(*letter) && obstacles.ink_in(letter.grown(-1.5)) == 0;
        if is_apart && base.letters.iter().all(is_clear) {
            base.letters.iter().for_each(|letter| obstacles.taken.add(letter.grown(2.0)));
            chosen.push(base);
        }
    }
    chosen
}

/// Bases for `text` that is centred on `line`, about `spacing` apart, each with the squares that it covers.
pub fn along_the_middle(line: &[Vec2], text: &Text, spacing: f32) -> Vec<(Vec<Vec2>, Vec<Area>)> {
    let line = evenly(line, STEP);
    let course = smoothed(&line, text.em);
    let stretch = (spacing / STEP) as usize;
    let best_from = |first: usize| {
        let middles = (first..line.len().min(first + stretch)).step_by(2);
        let bases = middles.filter_map(|middle| Base::at(&line, &course, middle, text, 0.0));
        bases.min_by(|one, other| one.cost.total_cmp(&other.cost)).filter(|base| base.cost < 0.6)
    };
    (0..line.len())
        .step_by(stretch)
        .filter_map(best_from)
        .map(|base| (base.points, base.letters))
        .collect()
}

impl Base {
    /// Round the point `middle` of `line`, whose smoothed form is `course`. The text keeps `gap` under the
    /// line, or over it if that is negative, or with 0 is centred on it.
    fn at(line: &[Vec2], course: &[Vec2], middle: usize, text: &Text, gap: f32) -> Option<Self> {
        // Smoothing shortens a line that winds.
        let half = text.size.x / 2.0 + text.em;
        let is_far = |index: &usize| course[*index].distance(course[middle]) >= half;
        let most = (4.0 * half / STEP) as usize;
        let first = (0..middle).rev().take(most).find(is_far)?;
        let last = (middle..course.len()).take(most).find(is_far)?;
        let chord = (course[last] - course[first]).try_normalize()?;
        let reading = if chord.x < 0.0 { -1.0 } else { 1.0 };
        let down_at = |index: usize| {
            let way = course[(index + 1).min(course.len() - 1)] - course[index.saturating_sub(1)];
            (way * reading).normalize_or_zero().perp()
        };
        let turn = (first..=last)
            .map(|index| down_at(index).angle_to(chord.perp() * reading).abs())
            .fold(0.0, f32::max);
        let wanders = (first..=last).map(|index| (line[index] - course[index]).dot(down_at(index)));
        let wander = wanders
            .map(|own| if gap == 0.0 { own.abs() } else { own * gap.signum() })
            .fold(0.0, f32::max);
        if turn > MOST_TURN || wander > MOST_WANDER * text.em {
            return None;
        }
        let drop = match gap {
            0.0 => text.size.y / 2.0,
            // Letters such as g hang below their base.
            ..0.0 => gap - wander - 0.15 * text.em,
            _ => gap + wander + text.size.y,
        };
        let mut points =
            Vec::from_iter((first..=last).map(|index| course[index] + down_at(index) * drop));
        if reading < 0.0 {
            points.reverse();
        }
        let count = (text.size.x / STEP).ceil().max(1.0) as usize;
        let points = evenly(&points, text.size.x / count as f32);
        let points = points.get(points.len().checked_sub(count + 1)? / 2..)?[..=count].to_vec();
        let letter = |pair: &[Vec2]| {
            let up = -(pair[1] - pair[0]).normalize_or_zero().perp();
            Area::round(pair[0].midpoint(pair[1]) + up * text.size.y / 2.0, text.size.y / 2.0 + 0.5)
        };
        let letters = Vec::from_iter(points.windows(2).map(letter));
        Some(Self {
            bounds: letters.iter().copied().reduce(Area::joined)?,
            on_line: line[middle],
            cost: turn + 2.0 * wander / text.em + 0.3 * chord.y.abs(),
            points,
            letters,
        })
    }
}

/// Points `step` apart along `line`.
fn evenly(line: &[Vec2], step: f32) -> Vec<Vec2> {
    let mut points = Vec::from_iter(line.first().copied());
    let mut due = step;
    for pair in line.windows(2).filter(|_| step > 0.01) {
        let length = pair[0].distance(pair[1]);
        while due <= length && length < 1e5 {
            points.push(pair[0].lerp(pair[1], due / length));
            due += step;
        }
        due = (due - length).max(0.0);
    }
    points
}

/// By two running means that reach about `reach` to each side. The ends stay.
fn smoothed(line: &[Vec2], reach: f32) -> Vec<Vec2> {
    let pass = |points: &[Vec2]| {
        let mean = |index: usize| {
            let half = ((reach / STEP) as usize).min(index).min(points.len() - 1 - index);
            points[index - half..=index + half].iter().sum::<Vec2>() / (2 * half + 1) as f32
        };
        Vec::from_iter((0..points.len()).map(mean))
    };
    pass(&pass(line))
}
