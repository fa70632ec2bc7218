//! Lays a colour image over a grid.

use glam::{DAffine2, DVec2, UVec2, Vec4, Vec4Swizzles};

use crate::geo::{Crs, Link, Unlinked};
use crate::{Georeference, Picture, Problem};

/// A picture, and where it lies on a grid.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Drape {
    /// Cropped to the grid. Its colours are the image's over [`Drape::BARE`], and its alpha is how far
    /// the image covers that.
    pub picture: Picture,
    /// From the grid, (0, 0) at its north-west sample to (1, 1) at its south-east one, to the
    /// picture, (0, 0) at its top left corner to (1, 1).
    pub to_texture: DAffine2,
    /// The picture's notes, and any doubt about where it lies.
    pub notes: Vec<String>,
}

/// In pixels. A picture that needs no more bending than this is not resampled.
const MAX_MISFIT: f64 = 0.25;

impl Drape {
    /// The sRGB of ground that the image does not cover.
    pub const BARE: [u8; 4] = [112, 112, 104, 0];

    /// Lines `picture` up with a grid of `samples` by their coordinates if both have any, and
    /// otherwise stretches it over the grid. It keeps its resolution.
    pub fn new(
        mut picture: Picture,
        samples: UVec2,
        place: Option<&Georeference>,
    ) -> Result<Self, Problem> {
        picture.keep_only_a_mask();
        let (cells, mut notes) = (samples.as_dvec2() - 1.0, std::mem::take(&mut picture.notes));
        let (Some(grid), Some(mut image)) = (place, picture.georeference.clone()) else {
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
            return Ok(Self { picture: crop(&picture, origin, size), to_texture, notes });
        };
        let is_on_a_plane = grid.crs.is_placed() && !grid.crs.system.is_geographic();
        if image.is_guessed() && is_on_a_plane && image.looks_like_degrees(picture.size(), 0.0) {
            image.crs = Crs::wgs84();
            notes.push("it names no coordinate system and seems to be in degrees".into());
        }
        let link = Link::between((grid, samples), (&image, picture.size())).map_err(unlinked)?;
        if link.is_approximate() {
            let doubt = "the shift from its datum to the terrain's is not known";
            notes.push(format!("{doubt}, so it may lie some hundreds of metres off"));
        }
        let turn = image.columns_in_a_turn().filter(|turn| *turn <= f64::from(picture.width) + 1.0);
        let is_inside = |map: &DAffine2| {
            [DVec2::ZERO, cells]
                .iter()
                .all(|at| (-1.0..picture.width.into()).contains(&map.transform_point2(*at).x))
        };
        // A grid that crosses the seam of a whole globe takes pixels from both its ends.
        let straight =
            link.as_affine(cells, MAX_MISFIT).filter(|it| turn.is_none() || is_inside(it));
        let Some(to_image) = straight else {
            let picture = reprojected(&picture, turn, |at| link.apply(at * cells))?;
            return Ok(Self { picture, to_texture: DAffine2::IDENTITY, notes });
        };
        let to_pixel = shift(0.5) * to_image * DAffine2::from_scale(cells);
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
            notes,
        })
    }
}

fn shift(by: f64) -> DAffine2 {
    DAffine2::from_translation(DVec2::splat(by))
}

fn unlinked(cause: Unlinked) -> Problem {
    Problem::Unsupported(match cause {
        Unlinked::OtherBody => "by its coordinates it is of another planet than the terrain".into(),
        Unlinked::NotUnderstood => {
            "it is in another coordinate system than the terrain, and one of \
            the two is not understood; match them with `gdalwarp -t_srs`"
                .into()
        }
    })
}

fn elsewhere() -> Problem {
    Problem::Unsupported(
        "by its coordinates it does not overlap the terrain; use an image of the same place".into(),
    )
}

/// The pixel at (column, row) over bare ground.
fn over_bare(picture: &Picture, at: DVec2) -> [u8; 4] {
    if at.min_element() < 0.0 || !at.cmplt(picture.size().as_dvec2()).all() {
        return Drape::BARE;
    }
    let pixel = picture.pixels[at.y as usize * picture.width as usize + at.x as usize];
    let alpha = f32::from(pixel[3]) / 255.0;
    // Light is mixed, as a renderer mixes it, and a power of 2.2 is near enough to sRGB's curve.
    let over = |channel: usize| {
        let [own, bare] = [pixel, Drape::BARE].map(|color| f32::from(color[channel]).powf(2.2));
        (bare + alpha * (own - bare)).powf(2.2_f32.recip()).round() as u8
    };
    match pixel[3] {
        0 => Drape::BARE,
        u8::MAX => pixel,
        _ => [over(0), over(1), over(2), pixel[3]],
    }
}

fn crop(picture: &Picture, origin: DVec2, size: UVec2) -> Picture {
    Picture::from_fn(size, |at| over_bare(picture, origin + at.as_dvec2()))
}

/// Resamples the picture onto the grid's own axes, about one pixel for one.
///
/// `to_image` is from the grid, (0, 0) to (1, 1), to the column and row of a pixel's centre. `turn`
/// is the number of columns after which a picture of a whole globe repeats.
fn reprojected(
    picture: &Picture,
    turn: Option<f64>,
    to_image: impl Fn(DVec2) -> Option<DVec2> + Sync,
) -> Result<Picture, Problem> {
    /// Projections mostly bend so gently that a lattice this fine can be interpolated.
    const CELLS: usize = 64;
    const LONGEST: f64 = 16_384.0;
    let place =
        |index: usize, side: usize| DVec2::new((index % side) as f64, (index / side) as f64);
    let on_lattice = |at: DVec2| to_image(at / CELLS as f64).unwrap_or(DVec2::NAN);
    let knots =
        Vec::from_iter((0..(CELLS + 1).pow(2)).map(|index| on_lattice(place(index, CELLS + 1))));
    let knot = |at: DVec2| knots[at.y as usize * (CELLS + 1) + at.x as usize];
    let between = |at: DVec2| bilinear(at, |it| knot(it).extend(0.0).extend(0.0)).xy();
    // Near a pole, a seam or the edge of a map they do not.
    let middles = (0..CELLS * CELLS).map(|index| place(index, CELLS) + 0.5);
    let is_gentle = Vec::from_iter(
        middles.clone().map(|at| between(at).abs_diff_eq(on_lattice(at), MAX_MISFIT)),
    );
    let usual_step = |axis: DVec2| {
        let steps = middles.clone().map(|at| knot(at.floor()).distance(knot(at.floor() + axis)));
        let mut steps = Vec::from_iter(steps.filter(|step| step.is_finite()));
        steps.sort_by(f64::total_cmp);
        steps.get(steps.len() / 2).copied().ok_or_else(elsewhere)
    };
    let size = DVec2::new(usual_step(DVec2::X)?, usual_step(DVec2::Y)?) * CELLS as f64;
    // Classes are never blended. More pixels keep their edges in place instead.
    let is_flat = picture.has_flat_colors();
    let size =
        size * if is_flat { (2048.0 / size.max_element()).clamp(1.0, 8.0).max(1.5) } else { 1.0 };
    let size = size.ceil().max(DVec2::splat(2.0)).min(DVec2::splat(LONGEST));
    let warped = Picture::from_fn(size.as_uvec2(), |pixel| {
        let at = (pixel.as_dvec2() + 0.5) / size * CELLS as f64;
        let source = if is_gentle[at.y as usize * CELLS + at.x as usize] {
            between(at)
        } else {
            on_lattice(at)
        };
        if !source.is_finite() {
            return Drape::BARE;
        }
        let color = bilinear(if is_flat { source.round() } else { source }, |at| {
            let at = turn.map_or(at, |turn| at.with_x(at.x.rem_euclid(turn.round())));
            Vec4::from(over_bare(picture, at).map(f32::from)).as_dvec4()
        });
        color.to_array().map(|level| (level + 0.5) as u8)
    });
    if warped.pixels.iter().all(|&pixel| pixel == Drape::BARE) {
        return Err(elsewhere());
    }
    Ok(warped)
}

fn bilinear(at: DVec2, value: impl Fn(DVec2) -> glam::DVec4) -> glam::DVec4 {
    let (corner, within) = (at.floor(), at - at.floor());
    let row = |start: DVec2| value(start).lerp(value(start + DVec2::X), within.x);
    row(corner).lerp(row(corner + DVec2::Y), within.y)
}
