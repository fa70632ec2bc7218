//! Which frames are drawn, when, and under which names.

use std::path::{Path, PathBuf};

use tarnfall_render::Background;
use tarnfall_scene::keys::SceneKeys;

use crate::film::require_ffmpeg;
use crate::{Error, Format};

/// Of a film whose camera does not move.
const USUAL_SECONDS: f64 = 5.0;
const MOST_FRAMES: u32 = 1_000_000;
/// A GIF counts in hundredths of a second, and players slow down a frame that lasts only one.
const MOST_GIF_FPS: f64 = 50.0;

/// A picture, numbered pictures or a film.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub(crate) output: PathBuf,
    pub(crate) format: Format,
    pub(crate) frames: u32,
    pub(crate) fps: f64,
    /// Whether it has fewer frames than were asked for, in the same time, as its format demands.
    pub(crate) is_thinned: bool,
    /// The scene's clock at the first frame, in seconds. 0 by default.
    pub start: f64,
    /// Whether a lone frame is drawn twice, so that its second drawing can be timed.
    pub is_timed: bool,
}

impl Sequence {
    /// With `%04d` in `output`, every frame is kept; a picture without it keeps the last. Unless
    /// `frames` is given, a film lasts as long as the camera of `keys` moves, and so do numbered
    /// pictures of a turntable or a flight. It fails at once if a film could not be encoded.
    pub fn new(
        output: &Path,
        keys: &SceneKeys,
        frames: Option<u32>,
        fps: f64,
    ) -> Result<Self, Error> {
        let (format, camera) = (Format::of_picture(output)?, &keys.camera);
        format.require_alpha(
            output,
            keys.page.background.is_some_and(|background| background.0 == Background::Transparent),
        )?;
        let is_staged = (camera.turntable.is_some() || camera.follow.is_some())
            && numbered(output, 0).is_some();
        // A loop leaves out its last moment, which is its first.
        let has_end = camera.turntable.is_none() && camera.seconds().is_some();
        let whole = ((camera.seconds().unwrap_or(USUAL_SECONDS) * fps).round() as u32)
            .saturating_add(has_end.into());
        let frames = frames.unwrap_or(if format.is_film() || is_staged { whole.max(1) } else { 1 });
        if !(1..=MOST_FRAMES).contains(&frames) || !(1e-6..=1e6).contains(&fps) {
            let why =
                "a sequence has from 1 to 1,000,000 frames, at 0.000001 to 1,000,000 a second";
            return Err(Error::Format { path: output.into(), why });
        }
        if format.is_film() {
            require_ffmpeg()?;
        }
        let is_thinned = format == Format::Gif && fps > MOST_GIF_FPS;
        let (frames, fps) = match is_thinned {
            true => {
                ((f64::from(frames) * MOST_GIF_FPS / fps).round().max(1.0) as u32, MOST_GIF_FPS)
            }
            false => (frames, fps),
        };
        Ok(Self {
            output: output.into(),
            format,
            frames,
            fps,
            is_thinned,
            start: 0.0,
            is_timed: false,
        })
    }

    /// All the files that it makes, for [`Blueprint::outputs`](tarnfall_scene::Blueprint::outputs).
    pub fn names(&self) -> impl Iterator<Item = PathBuf> {
        (0..self.frames).filter_map(|index| self.name(index))
    }

    pub(crate) fn name(&self, index: u32) -> Option<PathBuf> {
        let own = numbered(&self.output, index).filter(|_| !self.format.is_film());
        own.or_else(|| (index + 1 == self.frames).then(|| self.output.clone()))
    }

    /// The numbered pictures of an earlier, longer sequence that follow its last.
    pub(crate) fn later_frames(&self) -> Vec<PathBuf> {
        let names = (self.frames..MOST_FRAMES).map_while(|index| numbered(&self.output, index));
        names.take_while(|name| !self.format.is_film() && name.exists()).collect()
    }

    /// A turntable of `turn` seconds goes round exactly once in all the frames.
    pub(crate) fn time(&self, index: u32, turn: Option<f64>) -> f64 {
        self.start
            + f64::from(index) / turn.map_or(self.fps, |seconds| f64::from(self.frames) / seconds)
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
