//! The head and the foot of a page: title, north arrow, profile, legend, scale bar and credit.

use glam::Vec2;

use crate::area::Area;
use crate::artwork::{Artwork, Inks, faded};
use crate::legend::{Legend, LegendEntry};
use crate::profile::Profile;
use crate::text::{BOLD, MEDIUM, REGULAR, Text};
use crate::units::{Unit, Units, number, round_step};

const MARGIN: f32 = 38.0;
const ARROW: Vec2 = Vec2::new(20.0, 54.0);
/// Units across a page that has furniture.
pub(crate) const LEAST_WIDTH: f32 = 640.0;
const SCALE_WIDTH: f32 = 240.0;
const SCALE_HEIGHT: f32 = 22.0;

/// What a page says about its picture. The default is nothing.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Furniture {
    /// At the top left.
    pub title: String,
    /// Under it.
    pub subtitle: String,
    /// In small type, at the bottom right.
    pub credit: String,
    /// At the bottom left, where the picture has a scale.
    pub scale_bar: bool,
    /// At the top right, where the picture looks down.
    pub north_arrow: bool,
    /// Above the scale bar.
    pub legend: Vec<LegendEntry>,
    /// Above the legend, across the page.
    pub profile: Option<Profile>,
    /// Whether a sheet keeps room round its map for the figures of a graticule.
    pub has_graticule: bool,
    /// What all of it measures in.
    pub units: Units,
}

/// What a picture tells its furniture.
#[derive(Clone, Copy, Default)]
pub struct Bearings {
    /// Metres across a unit of the page.
    pub scale: Option<f64>,
    /// Whether that holds only at the centre.
    pub holds_only_at_centre: bool,
    /// A unit vector on the page.
    pub north: Option<Vec2>,
    /// Lengths on the ground to one on the paper, if that is to be stated.
    pub ratio: Option<f64>,
}

/// Furniture that has been measured for a page of some width.
pub struct Setting<'a> {
    furniture: &'a Furniture,
    title: Text,
    subtitle: Text,
    credit: Text,
    legend: Legend<'a>,
}

impl Furniture {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        *self == Self { units: self.units, ..Self::default() }
    }

    /// The part of a page of `size` in which it lines up with the sides of `map`, or as nearly as it can
    /// without growing into it.
    pub(crate) fn column_round(&self, map: Area, size: Vec2) -> Area {
        let flush = map.size().x + 2.0 * MARGIN;
        let height_left = |width: f32| self.set(width).room(size).size().y;
        let mut widths = [0.0, 0.25, 0.5].map(|share| flush + (size.x - flush) * share).into_iter();
        let width =
            widths.find(|width| *width >= LEAST_WIDTH && height_left(*width) >= map.size().y - 1.0);
        let width = width.unwrap_or(size.x).min(size.x);
        Area::at(Vec2::X * (size.x - width) / 2.0, size.with_x(width))
    }

    pub(crate) fn set(&self, page_width: f32) -> Setting<'_> {
        let width = (page_width - 2.0 * MARGIN).max(100.0);
        let head = width - if self.north_arrow { ARROW.x + 24.0 } else { 0.0 };
        let foot = width - if self.scale_bar { SCALE_WIDTH + 130.0 } else { 0.0 };
        let em = if Text::new(&self.title, 30.0, BOLD).size.x > head { 30.0 } else { 40.0 };
        Setting {
            furniture: self,
            title: match em < 40.0 {
                true => Text::wrapped(&self.title, em, BOLD, head),
                false => Text::fitted(&self.title, em, BOLD, head),
            },
            subtitle: Text::wrapped(&self.subtitle, 19.0, REGULAR, head),
            credit: Text::wrapped(&self.credit, 12.0, REGULAR, foot.max(120.0)),
            legend: Legend::new(&self.legend, width),
        }
    }
}

impl Setting<'_> {
    /// What is left of a page of `size` for its picture.
    pub fn room(&self, size: Vec2) -> Area {
        let arrow = if self.furniture.north_arrow { ARROW.y - 8.0 } else { 0.0 };
        let head = (self.subtitle_top() + self.subtitle.size.y).max(arrow);
        let foot = self.foot();
        let [head, foot] =
            [head, foot].map(|it| MARGIN + if it > 0.0 { it.min(420.0) + 20.0 } else { 0.0 });
        let room = Area { min: Vec2::new(MARGIN, head), max: size - Vec2::new(MARGIN, foot) };
        room.grown(if self.furniture.has_graticule { -12.0 } else { 0.0 })
    }

    /// `page` is as wide as that which it was set for.
    pub fn draw(&self, artwork: &mut Artwork, page: Area, bearings: Bearings, inks: Inks) {
        let Area { min: corner, max: end } = page.grown(-MARGIN);
        let mut foot_inks = inks;
        if let Some(profile) = &self.furniture.profile {
            // A chart cannot be read over a picture, so the foot gets a panel.
            let top = end.y - self.foot();
            let panel = Area { min: page.min.with_y(top - 19.0), ..page }.grown(1.0);
            artwork.polygon(&panel.corners(), faded(inks.halo, 0.95));
            artwork.taken.add(panel);
            foot_inks.halo = [0; 4];
            let area = Area::at(corner.with_y(top), Vec2::new(end.x - corner.x, Profile::HEIGHT));
            profile.draw(artwork, area, self.furniture.units, foot_inks);
        }
        artwork.text(&self.title, corner, inks.strong, inks.halo);
        artwork.text(&self.subtitle, corner + Vec2::Y * self.subtitle_top(), inks.soft, inks.halo);
        artwork.text(&self.credit, end - self.credit.size, inks.soft, foot_inks.halo);
        let legend_top = end.y - self.last_row() - self.legend.height;
        self.legend.draw(artwork, corner.with_y(legend_top), foot_inks);
        if let Some(north) = bearings.north.filter(|_| self.furniture.north_arrow) {
            let centre = Vec2::new(
                end.x - ARROW.x / 2.0 - 16.0 * north.x.abs(),
                MARGIN + ARROW.y / 2.0 - 8.0,
            );
            north_arrow(artwork, centre, north, inks);
        }
        if let Some(scale) = bearings.scale.filter(|it| it.is_normal() && self.furniture.scale_bar)
        {
            let ratio =
                bearings.ratio.map(|ratio| format!("    1:{}", number(ratio))).unwrap_or_default();
            let remark = ratio + if bearings.holds_only_at_centre { " at the centre" } else { "" };
            scale_bar(
                artwork,
                corner.with_y(end.y),
                scale,
                self.furniture.units,
                &remark,
                foot_inks,
            );
        }
    }

    fn subtitle_top(&self) -> f32 {
        self.title.size.y
            + if self.title.size.y.min(self.subtitle.size.y) > 0.0 { 17.0 } else { 0.0 }
    }

    fn foot(&self) -> f32 {
        self.furniture.profile.as_ref().map_or(0.0, |_| Profile::HEIGHT)
            + self.legend.height
            + self.last_row()
    }

    fn last_row(&self) -> f32 {
        self.credit.size.y.max(if self.furniture.scale_bar { SCALE_HEIGHT } else { 0.0 })
    }
}

fn north_arrow(artwork: &mut Artwork, centre: Vec2, north: Vec2, inks: Inks) {
    let at = |across: f32, along: f32| centre + north.perp() * across + north * along;
    let (tip, notch, [left, right]) =
        (at(0.0, 10.0), at(0.0, -19.0), [-9.0, 9.0].map(|side| at(side, -26.0)));
    let outline = [tip, left, notch, right, tip];
    artwork.line(&outline, 4.0, inks.halo);
    artwork.polygon(&outline, inks.halo);
    artwork.polygon(&[tip, notch, right], inks.strong);
    artwork.line(&outline, 1.1, inks.strong);
    let letter = Text::new("N", 15.0, BOLD);
    artwork.text(&letter, at(0.0, 21.0) - letter.size / 2.0, inks.strong, inks.halo);
    artwork.taken.add(Area::at(centre, Vec2::ZERO).grown(28.0));
}

/// `foot` is its bottom left corner.
fn scale_bar(
    artwork: &mut Artwork,
    foot: Vec2,
    scale: f64,
    units: Units,
    remark: &str,
    inks: Inks,
) {
    let longest = scale * f64::from(SCALE_WIDTH);
    let Unit { symbol: unit, metres: per_unit } = units.suiting(longest);
    let metres = round_step(longest / per_unit) * per_unit;
    let parts: u8 =
        if number(metres / per_unit).trim_matches(['0', '.', ',']) == "2" { 4 } else { 5 };
    let bar = Area::at(foot - Vec2::Y * 5.0, Vec2::new((metres / scale) as f32, 5.0));
    let part = bar.size() / Vec2::new(parts.into(), 1.0);
    artwork.polygon(&bar.grown(2.0).corners(), inks.halo);
    for index in (0..parts).step_by(2) {
        artwork.polygon(
            &Area::at(bar.min + Vec2::X * part * f32::from(index), part).corners(),
            inks.strong,
        );
    }
    artwork.frame(bar, 0.9, inks.strong);
    artwork.taken.add(bar.grown(4.0));
    for index in [0, parts].into_iter().chain((parts == 4).then_some(2)) {
        let figure = number(metres / per_unit * f64::from(index) / f64::from(parts));
        let half = Text::new(&figure, 13.0, MEDIUM).size.x / 2.0;
        let text = Text::new(
            &if index == parts { format!("{figure} {unit}{remark}") } else { figure },
            13.0,
            MEDIUM,
        );
        let corner = bar.min + Vec2::new(part.x * f32::from(index) - half, -text.size.y - 6.0);
        artwork.text(&text, corner, inks.strong, inks.halo);
    }
}
