//! Lays a colour image over a grid.

use glam::{DAffine2, DVec2, UVec2, Vec4};

use crate::geo::{MapUnit, project};
use crate::{Georeference, Picture, Problem};

/// A picture, and where it lies on a grid.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drape {
    /// Opaque, and cropped to the grid. Ground that the image missed is [`Drape::BARE`].
    pub picture: Picture,
    /// From the grid, (0, 0) at its north-west sample to (1, 1) at its south-east one, to the
    /// picture, (0, 0) at its top left corner to (1, 1).
    pub to_texture: DAffine2,
}

impl Drape {
    /// The sRGB of ground that the image does not cover.
    pub const BARE: [u8; 4] = [112, 112, 104, 255];

    /// Lines `picture` up with a grid of `samples` by their coordinates if both have any, and
    /// otherwise stretches it over the grid. It keeps its resolution.
    pub fn new(
        picture: Picture,
        samples: UVec2,
        place: Option<&Georeference>,
    ) -> Result<Self, Problem> {
        let cells = samples.as_dvec2() - 1.0;
        let (Some(grid), Some(image)) = (place, picture.georeference.clone()) else {
            // An image with whole pixels for each sample covers the samples' own squares.
            let is_per_sample = picture.size() % samples.max(UVec2::ONE) == UVec2::ZERO;
            let to_texture = match is_per_sample {
                true => {
                    DAffine2::from_scale((cells + 1.0).recip())
                        * shift(0.5)
                        * DAffine2::from_scale(cells)
                }
                false => DAffine2::IDENTITY,
            };
            let (origin, size) = (DVec2::ZERO, picture.size());
            return Ok(Self { picture: crop(&picture, origin, size), to_texture });
        };
        let grid_to_map = grid.to_map * DAffine2::from_scale(cells);
        let map_to_pixel = shift(0.5) * image.to_map.inverse();
        let codes_differ = grid.epsg().zip(image.epsg()).is_some_and(|(own, other)| own != other);
        let units_differ =
            (grid.crs.unit == MapUnit::Degrees) != (image.crs.unit == MapUnit::Degrees);
        if codes_differ || (units_differ && grid.crs.is_known() && image.crs.is_known()) {
            let refusal = "it is in another coordinate system than the terrain; match them with `gdalwarp -t_srs`";
            let systems = grid.crs.projection().zip(image.crs.projection());
            let (from, to) = systems.ok_or_else(|| Problem::Unsupported(refusal.into()))?;
            return reprojected(&picture, |at| {
                Some(map_to_pixel.transform_point2(project(
                    &from,
                    &to,
                    grid_to_map.transform_point2(at),
                )?))
            });
        }
        let to_pixel = map_to_pixel * grid_to_map;
        let corners =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|at| to_pixel.transform_point2(at));
        let (min, max) = (
            corners.into_iter().fold(DVec2::MAX, DVec2::min),
            corners.into_iter().fold(DVec2::MIN, DVec2::max),
        );
        let whole = picture.size().as_dvec2();
        if !(min.cmplt(whole).all() && max.cmpgt(DVec2::ZERO).all()) {
            return Err(elsewhere());
        }
        // Where the grid overhangs the image, a bare border is what a clamped lookup finds.
        let overhang =
            |gap: DVec2| DVec2::select(gap.cmpgt(DVec2::splat(0.51)), DVec2::ONE, DVec2::ZERO);
        let origin = (min.floor() - 1.0).max(-overhang(-min));
        let size = (max.ceil() + 1.0).min(whole + overhang(max - whole)) - origin;
        Ok(Self {
            picture: crop(&picture, origin, size.as_uvec2()),
            to_texture: DAffine2::from_scale(size.recip())
                * DAffine2::from_translation(-origin)
                * to_pixel,
        })
    }
}

fn shift(by: f64) -> DAffine2 {
    DAffine2::from_translation(DVec2::splat(by))
}

fn elsewhere() -> Problem {
    Problem::Unsupported(
        "by its coordinates it does not overlap the terrain; use an image of the same place".into(),
    )
}

/// The pixel at (column, row) over bare ground.
fn opaque(picture: &Picture, at: DVec2) -> [u8; 4] {
    if at.min_element() < 0.0 || !at.cmplt(picture.size().as_dvec2()).all() {
        return Drape::BARE;
    }
    let pixel = picture.pixels[at.y as usize * picture.width as usize + at.x as usize];
    let alpha = u32::from(pixel[3]);
    let over = |channel: usize| {
        (u32::from(pixel[channel]) * alpha + u32::from(Drape::BARE[channel]) * (255 - alpha)) / 255
    };
    [over(0) as u8, over(1) as u8, over(2) as u8, u8::MAX]
}

fn crop(picture: &Picture, origin: DVec2, size: UVec2) -> Picture {
    Picture::from_fn(size, |at| opaque(picture, origin + at.as_dvec2()))
}

/// Resamples the picture onto the grid's own axes, about one pixel for one.
fn reprojected(
    picture: &Picture,
    to_pixel: impl Fn(DVec2) -> Option<DVec2>,
) -> Result<Drape, Problem> {
    /// Projections bend so gently that a lattice this fine can be interpolated.
    const KNOTS: usize = 65;
    const LONGEST: f64 = 16_384.0;
    let knot = |index: usize| {
        to_pixel(DVec2::new((index % KNOTS) as f64, (index / KNOTS) as f64) / (KNOTS - 1) as f64)
    };
    let knots: Vec<DVec2> =
        (0..KNOTS * KNOTS).map(knot).collect::<Option<_>>().ok_or_else(elsewhere)?;
    let size = DVec2::new(
        knots[0].distance(knots[KNOTS - 1]),
        knots[0].distance(knots[KNOTS * (KNOTS - 1)]),
    );
    let size = size.ceil().max(DVec2::splat(2.0)).min(DVec2::splat(LONGEST));
    let warped = Picture::from_fn(size.as_uvec2(), |pixel| {
        let at = (pixel.as_dvec2() + 0.5) / size * (KNOTS - 1) as f64;
        let source = bilinear(at, |knot| {
            knots[knot.y as usize * KNOTS + knot.x as usize].extend(0.0).extend(0.0)
        });
        let color = bilinear(DVec2::new(source.x, source.y) - 0.5, |at| {
            Vec4::from(opaque(picture, at).map(f32::from)).as_dvec4()
        });
        color.to_array().map(|level| (level + 0.5) as u8)
    });
    if warped.pixels.iter().all(|&pixel| pixel == Drape::BARE) {
        return Err(elsewhere());
    }
    Ok(Drape { picture: warped, to_texture: DAffine2::IDENTITY })
}

fn bilinear(at: DVec2, value: impl Fn(DVec2) -> glam::DVec4) -> glam::DVec4 {
    let (corner, within) = (at.floor(), at - at.floor());
    let row = |start: DVec2| value(start).lerp(value(start + DVec2::X), within.x);
    row(corner).lerp(row(corner + DVec2::Y), within.y)
}
