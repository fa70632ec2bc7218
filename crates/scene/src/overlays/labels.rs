//! The labels of an overlay: their words, their places and their order.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, Vec2, Vec3Swizzles};
use tarnfall_cartography::{Label, LabelMark, Units};
use tarnfall_landscape::{Figure, Landscape};
use tarnfall_terrain::Surface;

use super::keys::OverlayKeys;
use crate::shapes::{Shape, length_of};

/// OpenStreetMap's kinds of place, from the greatest.
const PLACES: [&str; 6] = ["city", "town", "suburb", "village", "neighbourhood", "hamlet"];
/// Fields that any feature can fill, from the ground if it has no such property.
const OF_THE_GROUND: [&str; 2] = ["ele", "height"];

/// A label, and when it chooses its place: the less, the sooner.
pub struct Ranked {
    pub label: Label,
    pub rank: [f64; 5],
}

/// A property's name, or text with such names in braces.
pub struct Template<'a>(&'a str);

impl<'a> Template<'a> {
    pub fn of(keys: &'a OverlayKeys) -> Self {
        Self(keys.label.as_deref().unwrap_or("name"))
    }

    /// The properties that it needs.
    pub fn properties(&self) -> Vec<&'a str> {
        let fields = self.pieces().filter_map(|(_, field)| field);
        fields
            .filter(|field| !field.is_empty() && (self.is_bare() || !OF_THE_GROUND.contains(field)))
            .collect()
    }

    /// `None` if the feature has none of its properties. `height` is in metres.
    fn filled(&self, shape: &Shape, height: Option<f64>, units: Units) -> Option<String> {
        let value = |field: &str| {
            let own = shape.feature.property(field).map(String::from);
            match field {
                _ if self.is_bare() => own,
                "ele" => height.map(|metres| metres.round().to_string()).or(own),
                "height" => own.or(height.map(|metres| units.height(metres))),
                _ => own,
            }
        };
        let needed = self.properties();
        let is_named =
            needed.is_empty() || needed.iter().any(|name| shape.feature.property(name).is_some());
        let text = self
            .pieces()
            .map(|(text, field)| text.to_owned() + &field.and_then(value).unwrap_or_default());
        is_named.then(|| String::from_iter(text).trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn is_bare(&self) -> bool {
        !self.0.contains('{')
    }

    /// Each run of plain text, with the field that follows it.
    fn pieces(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        let is_bare = self.is_bare();
        let whole = is_bare.then_some(("", Some(self.0)));
        let piece =
            |piece: &'a str| match piece.strip_suffix('}').and_then(|own| own.rsplit_once('{')) {
                Some((text, field)) => (text, Some(field.trim())),
                None => (piece, None),
            };
        whole.into_iter().chain(self.0.split_inclusive('}').filter(move |_| !is_bare).map(piece))
    }
}

/// Unless the keys say otherwise, only points are labelled. `turn` is the overlay's place in the list.
pub fn of_overlay(
    keys: &OverlayKeys,
    shapes: &[Shape],
    turn: usize,
    landscape: &Landscape,
    units: Units,
) -> Vec<Ranked> {
    let template = Template::of(keys);
    let mut ranked = Vec::new();
    // The pieces of a road are many features with one name.
    let mut lines = BTreeMap::<String, (f64, Vec<&[DVec2]>)>::new();
    let make = |text: &str, at: DVec2, figure: &Figure| {
        let pen = keys.pen([0; 4], figure);
        let mut label = Label::new(text, at, keys.label_size.map_or(Label::USUAL_SIZE, f32::from));
        let width = match figure {
            Figure::Point(_) => pen.marker,
            Figure::Line(_) => pen.width,
            Figure::Area(_) => 0.0,
        };
        label.mark =
            LabelMark::Drawn(if width > 0.0 { width / 2.0 + pen.casing_width } else { 0.0 });
        label.color = keys.label_color.map_or(label.color, |color| color.bytes());
        label.gives_height = matches!(figure, Figure::Point(_)) && template.is_bare();
        label.offset = keys.nudge.get(text).map(|offset| Vec2::from(offset.0.map(f32::from)));
        label
    };
    let priority = -keys.priority.map_or(0.0, f64::from);
    for shape in shapes {
        let wanted = shape
            .figures
            .iter()
            .filter(|figure| keys.label.is_some() || matches!(figure, Figure::Point(_)));
        let placed = wanted.filter_map(|figure| Some((figure, anchor(figure, landscape)?)));
        let Some((figure, (at, _))) = placed.max_by(|one, other| one.1.1.total_cmp(&other.1.1))
        else {
            continue;
        };
        let ground =
            landscape.terrain.height_at(at).map(|height| height / landscape.terrain.exaggeration());
        let height = number_in(shape, "ele").or(ground);
        let Some(text) = template.filled(shape, height, units) else { continue };
        let rank = rank_of(shape, keys);
        if let Figure::Line(_) = figure {
            let (best, pieces) = lines.entry(text).or_insert((rank, Vec::new()));
            *best = best.min(rank);
            pieces.extend(shape.lines());
            continue;
        }
        let mut label = make(&text, at, figure);
        label.height = height;
        let by_name = shape.feature.property("name").and_then(|name| keys.nudge.get(name));
        label.offset = label.offset.or(by_name.map(|offset| Vec2::from(offset.0.map(f32::from))));
        let kind = f64::from(matches!(figure, Figure::Area(_)));
        ranked.push(Ranked {
            label,
            rank: [priority, kind, turn as f64, rank, -height.unwrap_or(0.0)],
        });
    }
    for (text, (rank, pieces)) in lines {
        let lines = joined(&pieces);
        let Some(longest) =
            lines.iter().max_by(|one, other| length_of(one).total_cmp(&length_of(other)))
        else {
            continue;
        };
        let figure = Figure::Line(longest.clone());
        let Some(at) = middle_on_land(longest, landscape) else { continue };
        let mut label = make(&text, at, &figure);
        let total: f64 = lines.iter().map(|line| length_of(line)).sum();
        label.lines = lines;
        ranked.push(Ranked { label, rank: [priority, 2.0, turn as f64, rank, -total] });
    }
    ranked
}

fn number_in(shape: &Shape, property: &str) -> Option<f64> {
    shape.feature.property(property)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// The less, the more it matters.
fn rank_of(shape: &Shape, keys: &OverlayKeys) -> f64 {
    let listed = |property: &str, order: &[&str]| {
        let value = shape.feature.property(property)?;
        order.iter().position(|own| *own == value).map(|place| place as f64)
    };
    let greatest = |property: &str| number_in(shape, property).map(|number| -number);
    let rank = match &keys.rank_by {
        Some(property) if keys.ranks.is_empty() => {
            greatest(property).or_else(|| listed(property, &PLACES))
        }
        Some(property) => listed(property, &Vec::from_iter(keys.ranks.iter().map(String::as_str))),
        None => greatest("population").or_else(|| listed("place", &PLACES)),
    };
    rank.unwrap_or(f64::MAX)
}

/// End to end, wherever they meet within a centimetre.
fn joined(pieces: &[&[DVec2]]) -> Vec<Vec<DVec2>> {
    let key = |at: DVec2| (at * 100.0).round().as_i64vec2();
    let mut ending_at = HashMap::<_, Vec<usize>>::new();
    for (index, piece) in pieces.iter().enumerate() {
        for end in [piece.first(), piece.last()].into_iter().flatten() {
            ending_at.entry(key(*end)).or_default().push(index);
        }
    }
    let mut is_used = vec![false; pieces.len()];
    let mut lines = Vec::new();
    for first in 0..pieces.len() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut line = pieces[first].to_vec();
        for _ in 0..2 {
            while let Some(&end) = line.last()
                && let Some(next) = ending_at.get_mut(&key(end)).and_then(Vec::pop)
            {
                match pieces[next] {
                    _ if std::mem::replace(&mut is_used[next], true) => {}
                    [start, rest @ ..] if key(*start) == key(end) => line.extend(rest),
                    piece => line.extend(piece.iter().rev().skip(1)),
                }
            }
            line.reverse();
        }
        lines.push(line);
    }
    lines
}

/// That of its longest stretch on the land.
fn middle_on_land(line: &Vec<DVec2>, landscape: &Landscape) -> Option<DVec2> {
    let runs = landscape.drape_in_sight(line, landscape.draping_stride([line].into_iter()));
    runs.iter().max_by_key(|run| run.len()).map(|run| run[run.len() / 2].xz())
}

/// Where a figure's label points, and how large the figure is there: the start of a line, or the
/// middle of an area's widest crossing.
fn anchor(figure: &Figure, landscape: &Landscape) -> Option<(DVec2, f64)> {
    let half = landscape.terrain.grid().extent() / 2.0;
    match figure {
        Figure::Point(at) => Some((*at, 0.0)),
        Figure::Line(points) => Some((*points.first()?, length_of(points))),
        Figure::Area(_) => {
            let rings = figure.strokes();
            let rows = rings.iter().flatten().map(|at| at.y.clamp(-half.y, half.y));
            let (top, bottom) = (rows.clone().reduce(f64::min)?, rows.reduce(f64::max)?);
            let widest = |share: f64| {
                let z = top + (bottom - top) * share;
                let edges = rings
                    .iter()
                    .flat_map(|ring| ring.windows(2))
                    .filter(|it| (it[0].y > z) != (it[1].y > z));
                let cross = |it: &[DVec2]| {
                    it[0].lerp(it[1], (z - it[0].y) / (it[1].y - it[0].y)).x.clamp(-half.x, half.x)
                };
                let mut crossings = Vec::from_iter(edges.map(cross));
                crossings.sort_by(f64::total_cmp);
                let spans = crossings.as_chunks().0.iter().map(|&[west, east]: &[f64; 2]| {
                    (
                        DVec2::new(west.midpoint(east), z),
                        (east - west) * (1.0 - (share - 0.5).abs()),
                    )
                });
                Vec::from_iter(spans)
            };
            [0.3, 0.4, 0.5, 0.6, 0.7]
                .into_iter()
                .flat_map(widest)
                .max_by(|a, b| a.1.total_cmp(&b.1))
        }
    }
}
