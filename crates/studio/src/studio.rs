use std::path::Path;

use directories::ProjectDirs;
use tarnfall_cartography::{LabelMemory, LabelReport, LetteringUse};
use tarnfall_gpu::{Device, DeviceInfo, DeviceOptions, Queue};
use tarnfall_render::{Renderer, StillStats};
use tarnfall_scene::store::Outputs;
use tarnfall_scene::{Feature, Problem, Reporter, Scene, Stage};

use crate::reel::Reel;
use crate::{Error, Format, Image, Sequence, Shoot, Take};

/// A device, and a renderer that is kept from one picture to the next. It needs no display.
pub struct Studio {
    renderer: Option<Renderer>,
    queue: Queue,
}

/// What a [`Sequence`] came to.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Report {
    /// Of each frame but the first, which compiles pipelines, if the sequence is timed.
    pub costs: Vec<StillStats>,
    /// Those of the last frame.
    pub labels: LabelReport,
    /// Of the last frame, in degrees: clockwise from true north, and above the horizon.
    pub sun: [f64; 2],
}

impl Studio {
    /// On the device that `options` choose.
    pub fn open(options: &DeviceOptions) -> Result<Self, Error> {
        let queue = Device::headless(options)?;
        Renderer::prepare();
        Ok(Self { renderer: None, queue })
    }

    /// The best device, with its pipelines kept in the user's cache folder.
    pub fn usual_device() -> DeviceOptions {
        let (mut options, folders) =
            (DeviceOptions::default(), ProjectDirs::from("", "", "Tarnfall"));
        options.pipeline_cache = folders.map(|it| it.cache_dir().into());
        options
    }

    /// What it draws with.
    pub fn device(&self) -> &DeviceInfo {
        self.queue.device().info()
    }

    /// The picture at `time` seconds, whole.
    pub fn image(
        &mut self,
        shoot: &Shoot<'_>,
        time: f64,
        reporter: &dyn Reporter,
    ) -> Result<Image, Error> {
        let count = &mut tally(shoot.size.area() as f64, reporter);
        count(0)?;
        let (renderer, queue) = self.showing(shoot.scene, reporter)?;
        shoot.take(time, time).finish(renderer, queue)?.image(count)
    }

    /// Draws and writes `sequence`, whose [names](Sequence::names) are among `outputs`.
    pub fn write(
        &mut self,
        shoot: &Shoot<'_>,
        sequence: &Sequence,
        outputs: &Outputs<'_>,
        reporter: &dyn Reporter,
    ) -> Result<Report, Error> {
        let warm_up = (sequence.is_timed && sequence.frames == 1).then_some(0);
        let pixels =
            (f64::from(sequence.frames) + warm_up.iter().len() as f64) * shoot.size.area() as f64;
        let (count, mut report) = (&mut tally(pixels, reporter), Report::default());
        let mut reel = Reel::new(sequence, outputs, shoot.print().dpi());
        count(0)?;
        let (renderer, queue) = self.showing(shoot.scene, reporter)?;
        let mut memory = LabelMemory::default();
        let mut take_frame = |index: u32| {
            let time = sequence.time(index, shoot.camera.turn());
            let purpose = match sequence.frames {
                _ if sequence.format.is_document() => LetteringUse::Document,
                1 => LetteringUse::Still,
                _ => LetteringUse::Frame(&mut memory),
            };
            let take = shoot.take_for(time, sequence.start, purpose);
            memory.wait(sequence.fps.recip());
            take
        };
        // The labels of a loop must begin as they end.
        if shoot.camera.turn().is_some() && sequence.frames > 1 && !shoot.scene.labels().is_empty()
        {
            (0..sequence.frames).for_each(|index| drop(take_frame(index)));
        }
        for (round, index) in warm_up.into_iter().chain(0..sequence.frames).enumerate() {
            let take = take_frame(index);
            let is_kept = round >= warm_up.iter().len();
            let name = sequence.name(index).filter(|_| is_kept);
            let is_whole = is_kept && reel.takes_whole(shoot.size, name.is_some());
            let (image, stats) = reel.while_encoding(|| {
                let mut picture = take.finish(renderer, queue)?;
                let image = is_whole.then(|| picture.image(count)).transpose()?;
                match name.as_ref().filter(|_| !is_whole) {
                    Some(name) => outputs.write(name, |path| picture.write(path, count))?,
                    None => while picture.next_rows(count)?.is_some() {},
                }
                Ok((image, picture.stats().clone()))
            })?;
            image.into_iter().for_each(|image| reel.hold(index, image));
            report.costs.extend((round > 0 && sequence.is_timed).then_some(stats));
            report.labels = take.labels();
            report.sun =
                [shoot.scene.sun().true_azimuth(&take.frame.sun), take.frame.sun.elevation];
        }
        reel.finish()?;
        report
            .labels
            .note()
            .iter()
            .filter(|_| sequence.frames == 1)
            .for_each(|note| reporter.note(note));
        if sequence.is_thinned {
            reporter.note(&format!(
                "a GIF plays at most {} frames a second, so it has that many",
                sequence.fps
            ));
        }
        let later = sequence.later_frames();
        if let (Some(first), Some(last)) = (later.first(), later.last()) {
            reporter.note(&format!(
                "{} to {} are left from an earlier, longer sequence; remove them before joining the frames",
                first.display(),
                last.display()
            ));
        }
        if sequence.format == Format::Exr {
            let is_lettering = |feature: &Feature| {
                matches!(
                    feature,
                    Feature::Overlays | Feature::Data | Feature::Title | Feature::Credit
                )
            };
            let holds =
                Vec::from_iter(Feature::ALL.iter().copied().filter(|own| !is_lettering(own)));
            shoot.scene.draft().report_omissions("an .exr", &holds, reporter);
        }
        if renderer.has_run_short() {
            reporter.note(
                "some ground is coarser than asked for; a larger --memory-budget would sharpen it",
            );
        }
        shoot.scene.report_faults(reporter);
        Ok(report)
    }

    /// Writes one `take` of `scene` to the picture at `path`.
    pub fn write_take(
        &mut self,
        scene: &Scene,
        take: &Take,
        path: &Path,
        reporter: &dyn Reporter,
    ) -> Result<(), Error> {
        let (renderer, queue) = self.showing(scene, reporter)?;
        take.write(renderer, queue, path)
    }

    /// Only what differs from the last scene is made again.
    fn showing(
        &mut self,
        scene: &Scene,
        reporter: &dyn Reporter,
    ) -> Result<(&mut Renderer, &mut Queue), Error> {
        let renderer = match self.renderer.take() {
            Some(mut renderer) => {
                let mut encoder = self.queue.begin()?;
                renderer.update(&mut encoder, scene.landscape().clone(), None)?;
                encoder.submit()?;
                renderer
            }
            None => {
                self.device().fallback_warning().iter().for_each(|warning| reporter.warn(warning));
                Renderer::new(&mut self.queue, scene.landscape().clone())?
            }
        };
        Ok((self.renderer.insert(renderer), &mut self.queue))
    }
}

/// Tells `reporter` the share of `pixels` that it has been told are done.
fn tally(pixels: f64, reporter: &dyn Reporter) -> impl FnMut(usize) -> Result<(), Error> {
    let mut done = 0.0;
    move |more| {
        done += more as f64;
        let goes_on = reporter.progress(Stage::Rendering, done / pixels).continue_value();
        goes_on.ok_or(Error::Output(Problem::Cancelled))
    }
}
