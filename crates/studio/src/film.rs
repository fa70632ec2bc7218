//! Pipes frames to FFmpeg.

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

use tarnfall_formats::Pending;
use tarnfall_gpu::Extent;

use crate::{Error, Format, Image};

/// Video wants even sides, and players assume BT.709's colours.
const FOR_VIDEO: &str = "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709";
const TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const FOR_GIF: &str = "split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=bayer:bayer_scale=4";

/// A film that is being written. Dropped before it is finished, it leaves nothing.
pub struct Film {
    encoder: Encoder,
    file: Pending,
}

struct Encoder {
    process: Child,
    complaints: Option<JoinHandle<String>>,
}

pub fn require_ffmpeg() -> Result<(), Error> {
    Command::new("ffmpeg").arg("-version").output().map(drop).map_err(Error::NoFfmpeg)
}

impl Film {
    pub fn begin(
        path: &Path,
        format: Format,
        size: Extent,
        fps: f64,
        is_transparent: bool,
    ) -> Result<Self, Error> {
        let file = Pending::new(path)?;
        // Without `-xerror`, FFmpeg before 6.1 reports success when the film's end cannot be written.
        let input = format!(
            "-y -v error -xerror -f rawvideo -pix_fmt rgba -s {}x{} -framerate {fps} -i -",
            size.width, size.height
        );
        let pixels = if is_transparent { "yuva420p" } else { "yuv420p" };
        let output = match format {
            Format::Gif => format!("-filter_complex {FOR_GIF} -loop 0 -f gif"),
            Format::WebM => format!(
                "-vf {FOR_VIDEO} {TAGS} -pix_fmt {pixels} -c:v libvpx-vp9 -crf 26 -b:v 0 -cpu-used 4 -f webm"
            ),
            _ => format!(
                "-vf {FOR_VIDEO} {TAGS} -pix_fmt {pixels} -c:v libx264 -crf 18 -movflags +faststart -f mp4"
            ),
        };
        // With this prefix no name is taken for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(file.path());
        let mut command = Command::new("ffmpeg");
        command.args(input.split(' ').chain(output.split(' '))).arg(target);
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut process = started.map_err(Error::NoFfmpeg)?;
        let complaints = process.stderr.take().map(|mut pipe| {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                drop(pipe.read_to_end(&mut bytes));
                String::from_utf8_lossy(&bytes).trim().to_owned()
            })
        });
        Ok(Self { encoder: Encoder { process, complaints }, file })
    }

    pub fn push(&mut self, frame: &Image) -> Result<(), Error> {
        let written = self
            .encoder
            .process
            .stdin
            .as_mut()
            .map(|pipe| pipe.write_all(frame.pixels.as_flattened()));
        match written {
            Some(Err(error)) => self.encoder.end().and(Err(Error::Ffmpeg(error.to_string()))),
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.encoder.end()?;
        Ok(Pending::commit([self.file])?)
    }
}

impl Encoder {
    fn end(&mut self) -> Result<(), Error> {
        let status = self.process.wait().map_err(|error| Error::Ffmpeg(error.to_string()))?;
        let complaints =
            self.complaints.take().and_then(|it| it.join().ok()).filter(|it| !it.is_empty());
        status
            .success()
            .then_some(())
            .ok_or_else(|| Error::Ffmpeg(complaints.unwrap_or(status.to_string())))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        drop(self.process.kill());
        drop(self.process.wait());
    }
}
