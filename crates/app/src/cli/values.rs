//! Parsers for the values of flags.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::UVec2;
use tarnfall_export::HeightRange;
use tarnfall_gpu::Extent;
use tarnfall_render::Renderer;
use tarnfall_scene::Stance;
use tarnfall_scene::keys::{
    Amount, CellSize, Choice, ContourKey, Degrees, List, Number, Numeric, Point, Positive,
};

fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let items: Option<Vec<T>> =
        text.split(separators).map(|item| item.trim().parse().ok()).collect();
    items?.try_into().ok()
}

/// The same for values that have a range.
fn numbers<T: Numeric, const N: usize>(text: &str) -> Option<List<T, N>> {
    let numbers: Vec<T> = text.split(',').map(|it| numeric(it).ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

pub fn numeric<T: Numeric>(text: &str) -> Result<T, String> {
    T::checked(text.trim().parse().map_err(|_| "expected a number")?)
}

pub fn choice<T: Choice>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|it| it.name())).try_map(|word| {
        T::ALL
            .iter()
            .copied()
            .find(|it| it.name().eq_ignore_ascii_case(&word))
            .ok_or("no such choice")
    })
}

pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

pub fn point(text: &str) -> Result<Point, &'static str> {
    numbers(text).ok_or("expected three numbers, such as -450,120,300")
}

#[derive(Clone)]
pub enum Crop {
    Sides(List<Number, 4>),
    Round(PathBuf),
}

pub fn crop(text: &str) -> Result<Crop, &'static str> {
    let file = || Path::new(text).is_file().then(|| Crop::Round(text.into()));
    numbers(text).map(Crop::Sides).or_else(file).ok_or(
        "expected west, south, east and north, such as -105.8,40.2,-105.5,40.4, or a vector file that exists",
    )
}

pub fn stance(text: &str) -> Result<Stance, &'static str> {
    let raised = |List([x, z, height]): Point| {
        let mut stance = Stance::new(List([x, z]).into());
        stance.height = height.into();
        (stance.height >= 0.0).then_some(stance)
    };
    (numbers::<Number, 2>(text).map(|at| Stance::new(at.into())).or_else(|| raised(numbers(text)?)))
        .ok_or("expected X,Z or X,Z,METRES above the ground, such as -450,300 or -450,300,50")
}

/// A place in degrees, and the metres of an eye over it.
#[derive(Clone, Copy)]
pub struct Stand {
    pub place: Degrees,
    pub height: Option<Amount>,
}

pub fn stand(text: &str) -> Result<Stand, &'static str> {
    let mut parts = text.splitn(3, ',');
    let mut parse = || {
        let place =
            Degrees { lat: numeric(parts.next()?).ok()?, lon: numeric(parts.next()?).ok()? };
        Some(Stand { place, height: parts.next().map(numeric).transpose().ok()? })
    };
    parse().ok_or("expected a latitude, a longitude and perhaps METRES above the ground, such as 42.667,1.398")
}

pub fn scale(text: &str) -> Result<Positive, String> {
    numeric(&text.trim().trim_start_matches("1:").replace([',', '_', ' '], ""))
}

pub fn orbit(text: &str) -> Result<List<Number, 2>, &'static str> {
    let orbit = numbers::<Number, 2>(text).filter(|it| f64::from(it.0[1]).abs() <= 90.0);
    orbit.ok_or("expected an azimuth and an elevation from -90 to 90, in degrees, such as 135,30")
}

pub fn contours(text: &str) -> Result<ContourKey, String> {
    match text.eq_ignore_ascii_case("auto") {
        true => Ok(ContourKey::Fitted(true)),
        false => numeric(text).map(ContourKey::Every).map_err(|it| it + ", or `auto`"),
    }
}

pub fn cell_size(text: &str) -> Result<CellSize, &'static str> {
    (numbers(text).map(CellSize::Oblong).or_else(|| numeric(text).ok().map(CellSize::Square)))
        .ok_or("expected one or two lengths above 0, such as 30 or 23.8,30.8")
}

pub fn height_range(text: &str) -> Result<HeightRange, &'static str> {
    (list(text, &[',']).and_then(|[least, most]| HeightRange::new(least, most)))
        .ok_or("expected two heights in metres, the lower first, such as -100,3000")
}

pub fn sample(text: &str) -> Result<UVec2, &'static str> {
    list(text, &[','])
        .map(UVec2::from_array)
        .ok_or("expected a column and a row from 0, such as 10,20")
}

pub fn size(text: &str) -> Result<List<u32, 2>, &'static str> {
    list(text, &['x', 'X', '×']).map(List).ok_or("expected a size such as 1280x720")
}

pub fn picture_size(text: &str) -> Result<Extent, &'static str> {
    let List(sides @ [width, height]) = size(text)?;
    let fits = sides.iter().all(|side| (1..=Renderer::MAX_SIDE).contains(side));
    fits.then_some(Extent::new(width, height)).ok_or("each side must be from 1 to 16384")
}
