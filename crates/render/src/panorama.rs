//! A picture all round the camera, pieced together from ordinary ones.
//!
//! Each piece is a still aimed at its own middle, a little finer than the panorama. They share one
//! eye, so they meet without a seam. Bloom and vignette, which differ between them, are left out.

use glam::{DVec2, DVec3, UVec2, Vec4};
use tarnfall_gpu::{Extent, Queue};
use tarnfall_landscape::Equirectangular;
use tarnfall_terrain::Viewpoint;

use crate::view::size_of_extent;
use crate::{Channel, Error, Frame, Renderer, Still, StillStats};

/// Pieces in a whole turn, and the most radians and rows in the height of one.
const PIECES: u32 = 10;
const MOST_HEIGHT: f64 = 0.75;
const MOST_ROWS: u32 = 1024;

/// A panorama being rendered from the top down; see [`Renderer::panorama`].
pub struct PanoramicStill<'a> {
    renderer: &'a mut Renderer,
    queue: &'a mut Queue,
    frame: &'a Frame,
    size: Extent,
    all_round: Equirectangular,
    next_row: u32,
    stats: StillStats,
}

impl Renderer {
    /// Like [`Renderer::still`], through 360° as [`Equirectangular`] lays them out. Depth is then measured
    /// along each ray.
    pub fn panorama<'a>(
        &'a mut self,
        queue: &'a mut Queue,
        frame: &'a Frame,
        size: Extent,
    ) -> Result<PanoramicStill<'a>, Error> {
        self.main_view(frame, size)?;
        let (all_round, stats) =
            (Equirectangular::new(&frame.camera, size_of_extent(size)), StillStats::default());
        Ok(PanoramicStill { renderer: self, queue, frame, size, all_round, next_row: 0, stats })
    }
}

impl PanoramicStill<'_> {
    /// As [`Still::next_srgba`].
    pub fn next_srgba(&mut self) -> Result<Option<Vec<[u8; 4]>>, Error> {
        let read = |still: &mut Still<'_>| still.next_srgba();
        self.next_strip(
            read,
            |pixel| pixel.map(f32::from).into(),
            |mean, _| mean.to_array().map(|it| (it + 0.5) as u8),
        )
    }

    /// As [`Still::next_linear`].
    pub fn next_linear(&mut self) -> Result<Option<Vec<[f32; 3]>>, Error> {
        let is_depth = self.frame.settings.channel == Channel::Depth;
        let finish = |mean: Vec4, cosine: f32| {
            (mean.truncate() / if is_depth { cosine } else { 1.0 }).into()
        };
        self.next_strip(
            |still| still.next_linear(),
            |pixel| glam::Vec3::from(pixel).extend(0.0),
            finish,
        )
    }

    /// What it has cost so far.
    pub fn stats(&self) -> &StillStats {
        &self.stats
    }

    /// `finish` is also given the cosine of the pixel's angle from the axis of its piece.
    fn next_strip<Pixel: Copy + Default>(
        &mut self,
        read: impl Fn(&mut Still<'_>) -> Result<Option<Vec<Pixel>>, Error>,
        widen: impl Fn(Pixel) -> Vec4,
        finish: impl Fn(Vec4, f32) -> Pixel,
    ) -> Result<Option<Vec<Pixel>>, Error> {
        let (Extent { width, height }, all_round) = (self.size, self.all_round);
        let most_rows = ((MOST_HEIGHT / all_round.per_pixel().y) as u32).clamp(1, MOST_ROWS);
        let rows = height.div_ceil(height.div_ceil(most_rows)).min(height - self.next_row);
        let mut strip = vec![Pixel::default(); Extent::new(width, rows).area()];
        let is_color = self.frame.settings.channel == Channel::Color;
        let stride = (width / PIECES).max(1) + u32::from(width > 100);
        for left in (0..width).step_by(stride as usize).filter(|_| rows > 0) {
            let (corner, size) =
                (UVec2::new(left, self.next_row), UVec2::new(stride.min(width - left), rows));
            let (frame, view) = self.piece(corner.as_dvec2(), size.as_dvec2());
            let (across, mut pixels) = (view.viewport.as_uvec2(), Vec::new());
            let mut still =
                self.renderer.still(self.queue, &frame, Extent::new(across.x, across.y))?;
            while let Some(more) = read(&mut still)? {
                pixels.extend(more);
            }
            self.stats.add(still.stats());
            let texel = |at: DVec2| {
                let at = at.as_uvec2().min(across - 1);
                widen(pixels[at.y as usize * across.x as usize + at.x as usize])
            };
            for (row, column) in
                (0..size.y).flat_map(|row| (0..size.x).map(move |column| (row, column)))
            {
                let direction =
                    all_round.direction((corner + UVec2::new(column, row)).as_dvec2() + 0.5);
                let at = view.project(view.eye + direction * 1e3).unwrap_or_default();
                let value = if is_color { filtered(at, texel) } else { texel(at) };
                strip[(row * width + left + column) as usize] =
                    finish(value, direction.dot(view.forward) as f32);
            }
        }
        self.next_row += rows;
        Ok((rows > 0).then_some(strip))
    }

    /// The frame and the view that hold a rectangle of the panorama's pixels.
    fn piece(&self, corner: DVec2, size: DVec2) -> (Frame, Viewpoint) {
        let (mut frame, all_round) = (self.frame.clone(), &self.all_round);
        let (camera, settings) = (&mut frame.camera, &mut frame.settings);
        let density = if settings.supersampling > 1 { 2.0 } else { 1.4 };
        camera.target = camera.eye + 1e3 * all_round.direction(corner + size / 2.0);
        let mut axes =
            Viewpoint::looking_at(DVec3::ZERO, camera.target - camera.eye, 90.0, DVec2::ZERO);
        axes.focal_length =
            density / all_round.per_pixel().min_element().max(all_round.per_pixel().x / 4.0);
        let knots = (0..81).map(|knot| {
            corner + 0.5 + (size - 1.0) * UVec2::new(knot % 9, knot / 9).as_dvec2() / 8.0
        });
        let places = knots.filter_map(|pixel| axes.project(all_round.direction(pixel)));
        let viewport = 2.0 * (places.fold(DVec2::ZERO, |most, at| most.max(at.abs())) + 4.0).ceil();
        camera.fov = 2.0 * (viewport.y / 2.0 / axes.focal_length).atan().to_degrees();
        settings.pixel_error *= density;
        settings.ink_scale *= (1000.0 * all_round.unit() * density / viewport.y) as f32;
        (settings.supersampling, settings.bloom, settings.vignette) = (1, 0.0, 0.0);
        let view = Viewpoint::looking_at(camera.eye, camera.target, camera.fov, viewport);
        (frame, view)
    }
}

/// The mean over a square one and three quarter texels wide.
fn filtered(at: DVec2, texel: impl Fn(DVec2) -> Vec4) -> Vec4 {
    const HALF: f64 = 0.875;
    let first = (at - HALF).floor();
    let weighted = |index: u32| {
        let corner = first + UVec2::new(index % 3, index / 3).as_dvec2();
        let overlap = ((at + HALF).min(corner + 1.0) - (at - HALF).max(corner)).max(DVec2::ZERO);
        texel(corner) * (overlap.element_product() / (4.0 * HALF * HALF)) as f32
    };
    (0..9).map(weighted).sum()
}
