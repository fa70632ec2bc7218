//! From `[[overlays]]` and `[[labels]]` to what is drawn and written on the land.

mod coloring;
mod keys;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use tarnfall_cartography::{Label, LegendEntry, Symbol, first_unprintable};
use tarnfall_landscape::{Drawing, Figure, Landscape, Mark, Pen};
use tarnfall_terrain::Surface;

pub use keys::*;

use crate::error::{Problem, Result, Within};
use crate::origin::Origin;
use crate::place::{Chart, Place};
use crate::report::{Reporter, Silent};
use crate::schema::values::FileName;
use crate::shapes::{Shape, VectorSource, listed, parse_system};
use crate::site::Site;
use coloring::Coloring;

/// The share of the terrain's width under which an overlay is lost on it.
const SPECK: f64 = 0.12;
const OUTLINE_WIDTH: f32 = 2.5;
/// Of 255, for a fill whose colour was chosen or means something.
const TELLING_OPACITY: u8 = 128;

/// What a scene's overlays and labels come to.
#[derive(Default)]
pub(crate) struct Annotations {
    pub drawings: Arc<[Drawing]>,
    /// The scene's own first, and then those of overlays from the highest place down.
    pub labels: Vec<Label>,
    pub legend: Vec<LegendEntry>,
}

/// All the keys that [`Annotations`] depend on.
#[derive(PartialEq)]
pub(crate) struct AnnotationKeys {
    pub overlays: Vec<OverlayKeys>,
    pub labels: Vec<LabelKeys>,
    /// The track that the camera flies along.
    pub followed: Option<FileName>,
}

impl AnnotationKeys {
    /// Fails as [`AnnotationKeys::annotate`] would, with no heights needed.
    pub fn check(&self, origin: &Origin, chart: &Chart) -> Result<()> {
        for index in 0..self.overlays.len() {
            self.overlay(index, origin, chart, &Silent)?;
        }
        (0..).zip(&self.labels).try_for_each(|(index, keys)| keys.locate(index, chart).map(drop))
    }

    /// `centre` is where the terrain's stands in the world.
    pub fn annotate(
        &self,
        site: &Site<'_>,
        chart: &Chart,
        landscape: &Landscape,
        centre: DVec2,
    ) -> Result<Annotations> {
        let (mut all, mut drawings) = (Annotations::default(), Vec::new());
        for (index, keys) in self.overlays.iter().enumerate() {
            let overlay = self.overlay(index, site.origin, chart, site.reporter)?;
            if overlay.shapes.is_empty() {
                site.warn(&format!("no feature of {} passes its filter", keys.file.as_str()));
            }
            if overlay.is_a_speck_on(chart) && self.followed.is_none() {
                let path = site.origin.files.shown(&keys.file);
                site.reporter.note(&format!(
                    "{0} is a speck on this terrain; --crop {0} shows the land round it",
                    path.display()
                ));
            }
            drawings.push(overlay.drawing());
            all.labels.extend(overlay.labels(landscape));
            all.legend.extend(overlay.legend());
        }
        let depth = |label: &Label| {
            landscape.terrain.height_at(label.at).map_or(0, |it| (-1e3 * it) as i64)
        };
        all.labels.sort_by_cached_key(depth);
        let own = |(index, keys): (usize, &LabelKeys)| {
            let at = keys.locate(index, chart)?;
            let at = if let Place::Metres(_) = keys.at { at - centre } else { at };
            if landscape.terrain.height_at(at).is_none() {
                site.warn(&format!(
                    "the label \"{}\" misses the terrain, so it is left out",
                    keys.text
                ));
            }
            let mut label =
                Label::new(&keys.text, at, keys.size.map_or(Label::USUAL_SIZE, f32::from));
            label.color = keys.color.map_or(label.color, |it| it.bytes());
            Ok(label)
        };
        all.labels
            .splice(..0, self.labels.iter().enumerate().map(own).collect::<Result<Vec<_>>>()?);
        all.labels.retain(|label| !label.text().trim().is_empty());
        let letters = BTreeSet::from_iter(all.labels.iter().flat_map(|label| label.text().chars()));
        if let Some(letter) = first_unprintable(&String::from_iter(letters)) {
            site.warn(&format!(
                "no font here has `{letter}`, so it is left out; install one that does, such as Noto"
            ));
        }
        Ok(Annotations { drawings: drawings.into(), ..all })
    }

    /// Overlays take their colours in turn, but a followed track is what a film is about, and has the first.
    fn overlay<'a>(
        &'a self,
        index: usize,
        origin: &'a Origin,
        chart: &Chart,
        reporter: &'a dyn Reporter,
    ) -> Result<Overlay<'a>> {
        let followed =
            self.overlays.iter().position(|keys| Some(&keys.file) == self.followed.as_ref());
        let turn = match followed {
            Some(followed) if index == followed => 0,
            Some(followed) if index < followed => index + 1,
            _ => index,
        };
        let keys = &self.overlays[index];
        let source = VectorSource::new(&origin.files, &keys.file, reporter);
        Overlay::read(keys, &format!("overlays.{index}"), coloring::distinct(turn), source, chart)
    }
}

/// The features of one file that pass its filter.
struct Overlay<'a> {
    keys: &'a OverlayKeys,
    shapes: Vec<Shape>,
    coloring: Option<Coloring>,
    color: [u8; 4],
}

impl<'a> Overlay<'a> {
    /// `table` is the key of `keys`, which may overrule its `usual_color`.
    fn read(
        keys: &'a OverlayKeys,
        table: &str,
        usual_color: [u8; 4],
        mut source: VectorSource<'a>,
        chart: &Chart,
    ) -> Result<Self> {
        let refusal = |key: &str, problem: &str| Problem::key(&format!("{table}.{key}"), problem);
        let color = keys.color.map_or(usual_color, |it| it.bytes());
        keys.pen(color, &Figure::Point(DVec2::ZERO)).check().within(table)?;
        if keys.colors.is_some() && keys.color_by.is_none() {
            return Err(refusal(
                "colors",
                "give `color_by` too, the property whose values these are",
            ));
        }
        source.layer = keys.layer.as_deref();
        source.system =
            keys.crs.as_deref().map(parse_system).transpose().map_err(|why| refusal("crs", why))?;
        let mut shapes = source.shapes(chart)?;

        let filter = || keys.filter.iter().flatten();
        let named = [("label", &keys.label), ("color_by", &keys.color_by)]
            .map(|(key, name)| Some((key, name.as_ref()?)));
        for (key, name) in named.into_iter().flatten().chain(filter().map(|it| ("filter", it.0))) {
            if !name.is_empty() && shapes.iter().all(|shape| shape.feature.property(name).is_none())
            {
                let known = listed(BTreeSet::from_iter(
                    shapes.iter().flat_map(|shape| shape.feature.properties.keys()),
                ));
                return Err(refusal(
                    key,
                    &format!("no feature on the terrain has `{name}`; they have {known}"),
                ));
            }
        }
        shapes.retain(|it| {
            filter().all(|(name, test)| it.feature.property(name).is_some_and(|it| test.admits(it)))
        });
        let values = |name: &String| {
            shapes.iter().filter_map(|shape| shape.feature.property(name)).collect()
        };
        let coloring =
            keys.color_by.as_ref().map(|name| Coloring::new(values(name), keys.colors.as_ref()));
        Ok(Self { keys, shapes, coloring, color })
    }

    /// Whether it has lines or outlines, and all of it is too small to make out on the whole terrain.
    fn is_a_speck_on(&self, chart: &Chart) -> bool {
        let figures = || self.shapes.iter().flat_map(|shape| &shape.figures);
        let places = figures().flat_map(Figure::strokes).flatten();
        let (min, max) =
            places.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        chart.georeference.is_some()
            && figures().any(|figure| !matches!(figure, Figure::Point(_)))
            && (max - min).max_element() < SPECK * chart.grid.extent().max_element()
    }

    fn drawing(&self) -> Drawing {
        let marks = self.shapes.iter().flat_map(|shape| {
            let class = || {
                self.coloring
                    .as_ref()?
                    .color_of(shape.feature.property(self.keys.color_by.as_ref()?)?)
            };
            let color = class().unwrap_or(self.color);
            shape.figures.iter().map(move |figure| Mark {
                pen: self.keys.pen(color, figure),
                figure: figure.clone(),
            })
        });
        Drawing { marks: marks.collect() }
    }

    /// Unless the keys say otherwise, points are labelled with their names.
    fn labels(&self, landscape: &Landscape) -> Vec<Label> {
        let label = |shape: &Shape| {
            let text = shape.feature.property(self.keys.label.as_deref().unwrap_or("name"))?;
            let figures = shape
                .figures
                .iter()
                .filter(|figure| self.keys.label.is_some() || matches!(figure, Figure::Point(_)));
            let (at, _) = figures
                .filter_map(|it| anchor(it, landscape))
                .max_by(|a, b| a.1.total_cmp(&b.1))?;
            let mut label =
                Label::new(text, at, self.keys.label_size.map_or(Label::USUAL_SIZE, f32::from));
            (label.has_dot, label.color) =
                (false, self.keys.label_color.map_or(label.color, |it| it.bytes()));
            Some(label)
        };
        self.shapes.iter().filter_map(label).collect()
    }

    fn legend(&self) -> Vec<LegendEntry> {
        let figures = self.shapes.iter().flat_map(|shape| &shape.figures);
        // A walk with waypoints is shown as its line.
        let Some(figure) = figures.min_by_key(|it| matches!(it, Figure::Point(_))) else {
            return Vec::new();
        };
        let entry = |name: &str, color: [u8; 4]| {
            let pen = self.keys.pen(color, figure);
            let symbol = match figure {
                Figure::Point(_) => Symbol::Point(pen),
                Figure::Line(_) => Symbol::Line(pen),
                Figure::Area(_) => Symbol::Area(pen),
            };
            (!name.is_empty()).then(|| LegendEntry { symbol, name: name.into() })
        };
        match &self.coloring {
            _ if self.keys.name.as_deref() == Some("") => Vec::new(),
            Some(coloring) => coloring
                .classes
                .iter()
                .filter_map(|class| entry(&class.name, class.color))
                .collect(),
            None => Vec::from_iter(entry(&self.name(), self.color)),
        }
    }

    /// Its key, the name of its only feature, or that of its file.
    fn name(&self) -> String {
        let only = if let [only] = &self.shapes[..] { only.feature.property("name") } else { None };
        self.keys.name.as_deref().or(only).map(String::from).unwrap_or_else(|| {
            let file = self.keys.file.as_str().rsplit(['/', '\\']).next().unwrap_or_default();
            let words = file.rsplit_once('.').map_or(file, |it| it.0).replace(['_', '-'], " ");
            words
                .chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(words.chars().skip(1))
                .collect()
        })
    }
}

impl LabelKeys {
    fn locate(&self, index: usize, chart: &Chart) -> Result<DVec2> {
        chart
            .locate(self.at)
            .map_err(|problem| Problem::key(&format!("labels.{index}.at"), problem))
    }
}

impl OverlayKeys {
    fn pen(&self, color: [u8; 4], figure: &Figure) -> Pen {
        let mut pen = Pen::new(color);
        if let Figure::Area(_) = figure {
            pen.width = OUTLINE_WIDTH;
        }
        if self.color_by.is_some() || self.fill.is_some() {
            pen.fill[3] = TELLING_OPACITY;
        }
        pen = self.applied_to(pen);
        pen.casing = self.casing.map_or(pen.casing, |it| it.bytes());
        pen.dash = self.dash.map_or(pen.dash, |it| it.0.map(f32::from));
        let [red, green, blue, _] = self.fill.map_or(color, |it| it.bytes());
        pen.fill =
            [red, green, blue, self.opacity.map_or(pen.fill[3], |it| (255.0 * it.0).round() as u8)];
        pen
    }
}

/// Where a figure's label points, and how large the figure is there: the middle of a line's longest
/// stretch on the land, or of an area's widest crossing.
fn anchor(figure: &Figure, landscape: &Landscape) -> Option<(DVec2, f64)> {
    let half = landscape.terrain.grid().extent() / 2.0;
    match figure {
        Figure::Point(at) => Some((*at, 0.0)),
        Figure::Line(points) => {
            let runs =
                landscape.drape_in_sight(points, landscape.draping_stride([points].into_iter()));
            runs.iter()
                .max_by_key(|run| run.len())
                .map(|run| (run[run.len() / 2].xz(), run.len() as f64))
        }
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
