use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::Vec3Swizzles;
use indicatif::ProgressBar;
use tarnfall_formats::{PictureSize, write_exr_rows, write_png_rows};
use tarnfall_gpu::{Device, Extent};
use tarnfall_render::{Channel, Facing, Renderer, Still};
use tarnfall_terrain::Surface;

use super::stats;
use crate::cli::{Aov, RenderArguments, UsageError};
use crate::progress;
use crate::scene::{Quality, Scene};

#[derive(Clone, Copy)]
pub enum PictureFormat {
    Png,
    Exr,
}

pub fn render(arguments: &RenderArguments) -> Result<()> {
    let RenderArguments { output, picture, frames, .. } = arguments;
    let format = PictureFormat::of(output)?;
    let (scene, queue) = std::thread::scope(|scope| {
        let queue = scope.spawn(|| Device::headless(&picture.device_options()));
        (Scene::load(&arguments.input, picture), queue.join())
    });
    let scene = scene?;
    [output].into_iter().chain(&arguments.stats).try_for_each(|path| scene.file.protect(path))?;
    let mut queue = queue.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    let mut renderer = Renderer::new(&mut queue, scene.landscape.clone())?;
    let eye = scene.camera.at(picture.time).eye;
    let ground = scene.landscape.terrain.height_at(eye.xz());
    if let Some(ground) = ground.filter(|&it| it > eye.y && scene.landscape.facing == Facing::Up) {
        eprintln!("note: the eye is under the ground, which is at {ground:.1} m there");
    }
    let mut settings = scene.settings(Quality::High);
    settings.channel = match arguments.aov {
        Aov::Color => Channel::Color,
        Aov::Albedo => Channel::Albedo,
        Aov::Normal => Channel::Normal,
        Aov::Depth => Channel::Depth,
    };

    // The first frame compiles pipelines, so it is never timed, and a lone frame is drawn twice.
    let warm_up = (arguments.stats.is_some() && *frames == 1).then_some(0);
    let rounds = u64::from(*frames) + warm_up.iter().len() as u64;
    let bar = progress::bar("rendering", rounds * picture.size.area() as u64);
    let mut costs = Vec::new();
    for (round, index) in (1..).zip(warm_up.into_iter().chain(0..*frames)) {
        let time = picture.time + f64::from(index) / arguments.fps;
        let frame = scene.frame(scene.camera.at(time), time, settings);
        let mut still = renderer.still(&mut queue, &frame, picture.size)?;
        let path = numbered(output, index).or_else(|| (round == rounds).then(|| output.clone()));
        match path {
            Some(path) => save_still(&mut still, picture.size, &path, format, &bar)?,
            None => while counted(still.next_srgb()?, &bar).is_some() {},
        }
        if round > 1 && arguments.stats.is_some() {
            costs.push(still.stats().clone());
        }
    }
    drop(bar);
    if renderer.has_run_short() {
        eprintln!(
            "note: some ground is coarser than asked for; a larger --memory-budget would sharpen it"
        );
    }
    scene.land.warn_of_faults(&scene.file);
    if let Some(path) = &arguments.stats {
        stats::write(path, queue.device().info(), &costs)?;
    }
    eprintln!("wrote {}", output.display());
    Ok(())
}

pub fn save_still(
    still: &mut Still<'_>,
    size: Extent,
    path: &Path,
    format: PictureFormat,
    bar: &ProgressBar,
) -> Result<()> {
    let size = PictureSize { width: size.width, height: size.height };
    match format {
        PictureFormat::Png => write_png_rows(path, size, || Ok(counted(still.next_srgb()?, bar))),
        PictureFormat::Exr => write_exr_rows(path, size, || Ok(counted(still.next_linear()?, bar))),
    }
}

fn counted<T>(pixels: Option<Vec<T>>, bar: &ProgressBar) -> Option<Vec<T>> {
    pixels.inspect(|pixels| bar.inc(pixels.len() as u64))
}

impl PictureFormat {
    fn of(path: &Path) -> Result<Self, UsageError> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("exr") => Ok(Self::Exr),
            _ => Err(UsageError(format!("{}: a picture must end in .png or .exr", path.display()))),
        }
    }
}

/// `pattern` with `%d`, or `%04d` and its like, replaced by `index`; `None` if it has neither.
fn numbered(pattern: &Path, index: u32) -> Option<PathBuf> {
    let pattern = pattern.to_str()?;
    pattern.rmatch_indices('%').find_map(|(start, _)| {
        let (digits, rest) = pattern[start + 1..].split_once('d')?;
        let width = match digits.as_bytes() {
            [] => 0,
            [b'0', width @ b'1'..=b'9'] => usize::from(width - b'0'),
            _ => return None,
        };
        Some(format!("{}{index:0width$}{rest}", &pattern[..start]).into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_pattern_is_replaced() {
        let name = |pattern: &str| numbered(Path::new(pattern), 7);
        assert_eq!(name("a/f%04d.png"), Some("a/f0007.png".into()));
        assert_eq!(name("f%d 100%.png"), Some("f7 100%.png".into()));
        assert_eq!(name("my%20dem.png"), None);
    }
}
