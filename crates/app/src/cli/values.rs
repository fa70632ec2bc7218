//! Parsers for the values of flags.

use std::str::FromStr;

use glam::{DVec2, DVec3, UVec2};
use tarnfall_gpu::Extent;
use tarnfall_render::Renderer;

fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let items: Option<Vec<T>> =
        text.split(separators).map(|item| item.trim().parse().ok()).collect();
    items?.try_into().ok()
}

pub fn number(text: &str) -> Result<f64, String> {
    within(-1e12, 1e12)(text)
}

pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let value = text.trim().parse().ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let point = list(text, &[',']).map(DVec3::from_array);
    (point.filter(|point| point.abs().cmple(DVec3::splat(1e12)).all()))
        .ok_or("expected three numbers, such as -450,120,300")
}

pub fn cell_size(text: &str) -> Result<DVec2, &'static str> {
    let pair = list(text, &[',']).or_else(|| list(text, &[',']).map(|[both]| [both; 2]));
    (pair
        .filter(|pair| pair.iter().all(|metres| (1e-6..=1e9).contains(metres)))
        .map(DVec2::from_array))
    .ok_or("expected one or two lengths above 0, such as 30 or 23.8,30.8")
}

pub fn sample(text: &str) -> Result<UVec2, &'static str> {
    list(text, &[','])
        .map(UVec2::from_array)
        .ok_or("expected a column and a row from 0, such as 10,20")
}

pub fn size(text: &str) -> Result<UVec2, &'static str> {
    list(text, &['x', 'X', '×']).map(UVec2::from_array).ok_or("expected a size such as 1280x720")
}

pub fn picture_size(text: &str) -> Result<Extent, &'static str> {
    let size = size(text)?;
    let fits = size.min_element() > 0 && size.max_element() <= Renderer::MAX_SIDE;
    fits.then_some(Extent::new(size.x, size.y)).ok_or("each side must be from 1 to 16384")
}
