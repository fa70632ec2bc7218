//! From `[[overlays]]` and `[[labels]]` to what is drawn and written on the land.

mod coloring;
mod keys;
mod labels;
mod route;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use tarnfall_cartography::{Label, LegendEntry, Profile, Symbol, Units, first_unprintable};
use tarnfall_landscape::{Drawing, Figure, Landscape, Mark};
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
use labels::Template;
use route::Route;

/// The share of the terrain's width under which an overlay is lost on it.
const SPECK: f64 = 0.12;

/// What a scene's overlays and labels come to.
#[derive(Default)]
pub(crate) struct Annotations {
    pub drawings: Arc<[Drawing]>,
    /// In the order in which they choose their places.
    pub labels: Vec<Label>,
    pub legend: Vec<LegendEntry>,
    pub profile: Option<Profile>,
}

/// All the keys that [`Annotations`] depend on.
#[derive(PartialEq)]
pub(crate) struct AnnotationKeys {
    pub overlays: Vec<OverlayKeys>,
    pub labels: Vec<LabelKeys>,
    /// The track that the camera flies along.
    pub followed: Option<FileName>,
    pub has_profile: bool,
    pub units: Units,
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
        let read = |index: usize| self.overlay(index, site.origin, chart, site.reporter);
        let overlays = (0..self.overlays.len()).map(read).collect::<Result<Vec<_>>>()?;
        let (route, mut ranked, mut milestones) = (self.route(&overlays), Vec::new(), Vec::new());
        for (index, overlay) in overlays.iter().enumerate() {
            let keys = overlay.keys;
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
            let track = route.filter(|(own, _)| *own == index).map(|(_, track)| track);
            if let Some(route) = track.map(|track| overlay.route(track)) {
                drawings.push(route.drawing());
                if let Some((profile, labels)) =
                    self.has_profile.then(|| route.profile(landscape, self.units)).flatten()
                {
                    (all.profile, milestones) = (Some(profile), labels);
                }
            }
            drawings.push(overlay.drawing(track));
            ranked.extend(labels::of_overlay(keys, &overlay.shapes, index, landscape, self.units));
            all.legend.extend(overlay.legend());
        }
        if self.has_profile && all.profile.is_none() {
            return Err(Problem::key(
                "page.profile",
                "no overlay has a line on the terrain; add a track, as with --overlay",
            ));
        }
        ranked.sort_by(|one, other| {
            one.rank.partial_cmp(&other.rank).unwrap_or(std::cmp::Ordering::Equal)
        });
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
            label.offset = keys.nudge.map(|offset| Vec2::from(offset.0.map(f32::from)));
            Ok(label)
        };
        all.labels = self.labels.iter().enumerate().map(own).collect::<Result<Vec<_>>>()?;
        all.labels.extend(milestones.into_iter().chain(ranked.into_iter().map(|own| own.label)));
        // A label that was nudged cannot give way.
        all.labels.sort_by_key(|label| label.offset.is_none());
        all.labels.retain(|label| !label.text().trim().is_empty());
        let letters = BTreeSet::from_iter(all.labels.iter().flat_map(|label| label.text().chars()));
        if let Some(letter) = first_unprintable(&String::from_iter(letters)) {
            site.warn(&format!(
                "no font here has `{letter}`, so it is left out; install one that does, such as Noto"
            ));
        }
        Ok(Annotations { drawings: drawings.into(), ..all })
    }

    /// Which overlay has the route, and which of its shapes that is: the longest of the followed file, or for a
    /// profile the longest of the overlay that has the fewest lines.
    fn route(&self, overlays: &[Overlay<'_>]) -> Option<(usize, usize)> {
        let is_wanted = |overlay: &Overlay<'_>| match &self.followed {
            Some(file) => overlay.keys.file == *file,
            None => self.has_profile,
        };
        let line_count = |overlay: &Overlay<'_>| {
            overlay.shapes.iter().filter(|shape| shape.length() > 0.0).count()
        };
        let wanted =
            overlays.iter().enumerate().filter(|(_, own)| is_wanted(own) && line_count(own) > 0);
        let (index, overlay) = wanted.min_by_key(|(_, own)| line_count(own))?;
        Some((index, Shape::longest(&overlay.shapes)?))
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
        let named = [("rank_by", &keys.rank_by), ("color_by", &keys.color_by)]
            .map(|(key, name)| Some((key, name.as_deref()?)));
        let labelled = Template::of(keys).properties().into_iter().filter(|_| keys.label.is_some());
        let named = named.into_iter().flatten().chain(labelled.map(|name| ("label", name)));
        for (key, name) in named.chain(filter().map(|(name, _)| ("filter", name.as_str()))) {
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

    fn color_of(&self, shape: &Shape) -> [u8; 4] {
        let class = || {
            self.coloring.as_ref()?.color_of(shape.feature.property(self.keys.color_by.as_ref()?)?)
        };
        class().unwrap_or(self.color)
    }

    /// Without the lines of the shape at `route`, which are drawn apart.
    fn drawing(&self, route: Option<usize>) -> Drawing {
        let marks = self.shapes.iter().enumerate().flat_map(|(index, shape)| {
            let figures = shape
                .figures
                .iter()
                .filter(move |own| route != Some(index) || own.as_line().is_none());
            figures.map(|figure| Mark {
                pen: self.keys.pen(self.color_of(shape), figure),
                figure: figure.clone(),
            })
        });
        Drawing { name: self.layer_name(), is_route: false, marks: marks.collect() }
    }

    fn route(&self, shape: usize) -> Route {
        let shape = &self.shapes[shape];
        let mut pen = self.keys.pen(self.color_of(shape), &Figure::Line(Vec::new()));
        pen.hidden_opacity = self.keys.hidden_opacity.map_or(route::HIDDEN_OPACITY, f32::from);
        Route {
            lines: shape.lines().map(<[DVec2]>::to_vec).collect(),
            pen,
            name: self.layer_name(),
        }
    }

    fn layer_name(&self) -> String {
        Some(self.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| self.keys.file.title())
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
        self.keys
            .name
            .as_deref()
            .or(only)
            .map(String::from)
            .unwrap_or_else(|| self.keys.file.title())
    }
}

impl LabelKeys {
    fn locate(&self, index: usize, chart: &Chart) -> Result<DVec2> {
        chart
            .locate(self.at)
            .map_err(|problem| Problem::key(&format!("labels.{index}.at"), problem))
    }
}
