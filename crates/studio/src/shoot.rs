use glam::{DVec2, UVec2, Vec3Swizzles};
use tarnfall_cartography::{Furniture, Lens, Lettering, LetteringUse, Outlook};
use tarnfall_render::{Alignment, Channel, Extent, Frame, Settings};
use tarnfall_scene::keys::{CameraKeys, PageKeys, PrintSize, Quality};
use tarnfall_scene::{CameraPath, Reporter, Scene};

use crate::{Error, Take};

/// How a scene is pictured, at any time. It starts as the scene's keys say.
#[non_exhaustive]
pub struct Shoot<'a> {
    /// What is pictured.
    pub scene: &'a Scene,
    /// In pixels.
    pub size: Extent,
    /// Where the camera is.
    pub camera: CameraPath,
    /// At `high` quality unless the scene names another.
    pub settings: Settings,
    furniture: Furniture,
}

impl<'a> Shoot<'a> {
    /// The pixels of a picture through `camera`: those `asked` for, in the shape of any paper.
    pub fn size_for(camera: &CameraKeys, page: &PageKeys, asked: Option<Extent>) -> Extent {
        let Some(paper) = &page.paper else {
            return asked.unwrap_or(Extent::new(if camera.panorama { 4800 } else { 1280 }, 720));
        };
        let asked = asked.map(|size| UVec2::new(size.width, size.height));
        let pixels = paper.print(asked, page.dpi(), true).pixels;
        Extent::new(pixels.x, pixels.y)
    }

    /// For pictures of `size` pixels.
    pub fn new(scene: &'a Scene, size: Extent, reporter: &dyn Reporter) -> Result<Self, Error> {
        let camera =
            scene.camera_path(&scene.draft().keys.camera, UVec2::new(size.width, size.height))?;
        Self::through(scene, camera, size, reporter)
    }

    /// The same through another camera.
    pub fn through(
        scene: &'a Scene,
        camera: CameraPath,
        size: Extent,
        reporter: &dyn Reporter,
    ) -> Result<Self, Error> {
        let settings = scene.settings(&scene.draft().keys.render, Quality::High);
        Ok(Self { scene, size, camera, settings, furniture: scene.furniture(reporter)? })
    }

    /// How large it is on paper.
    pub fn print(&self) -> PrintSize {
        print_of(self.scene, self.size)
    }

    /// The picture at `time` seconds. A turntable stops the scene's own clock at `start`, so that
    /// its water and clouds loop too.
    pub fn take(&self, time: f64, start: f64) -> Take {
        self.take_for(time, start, LetteringUse::Still)
    }

    pub(crate) fn take_for(&self, time: f64, start: f64, purpose: LetteringUse<'_>) -> Take {
        let clock = if self.camera.turn().is_some() { start } else { time };
        let lens = if self.scene.draft().keys.camera.panorama {
            Lens::Panoramic
        } else {
            Lens::Perspective
        };
        let frame = self.scene.frame(self.camera.at(time), clock, self.settings);
        let mut furniture = self.furniture.clone();
        furniture.profile.iter_mut().for_each(|profile| profile.travelled = frame.travelled);
        Take::lettered(self.scene, frame, self.size, lens, &furniture, purpose)
    }
}

fn print_of(scene: &Scene, size: Extent) -> PrintSize {
    let (page, pixels) = (&scene.draft().keys.page, UVec2::new(size.width, size.height));
    let on_paper = page.paper.as_ref().map(|paper| paper.print(Some(pixels), page.dpi(), true));
    // A picture of another shape than the paper's, as a window's is, would be stretched.
    let fits = |print: &PrintSize| print.pixels.as_dvec2().abs_diff_eq(pixels.as_dvec2(), 1.0);
    on_paper
        .filter(fits)
        .map_or(PrintSize::at_dpi(pixels, page.dpi()), |print| PrintSize { pixels, ..print })
}

impl Take {
    /// `frame` of `scene` in perspective, with its labels and no furniture but the credit for its data.
    pub fn labelled(scene: &Scene, frame: Frame, size: Extent) -> Self {
        let mut furniture = Furniture::default();
        furniture.credit = scene.draft().keys.terrain.stated_credit().unwrap_or_default().into();
        Self::lettered(scene, frame, size, Lens::Perspective, &furniture, LetteringUse::Still)
    }

    fn lettered(
        scene: &Scene,
        mut frame: Frame,
        size: Extent,
        lens: Lens,
        furniture: &Furniture,
        purpose: LetteringUse<'_>,
    ) -> Self {
        let landscape = scene.landscape();
        let is_document = matches!(purpose, LetteringUse::Document);
        let is_lettered = frame.settings.channel == Channel::Color
            && (!furniture.is_empty() || !scene.labels().is_empty());
        let lettering = ((is_lettered || is_document) && frame.check().is_ok()).then(|| {
            let place = if lens == Lens::Panoramic { frame.camera.eye.xz() } else { DVec2::ZERO };
            let outlook = Outlook {
                landscape,
                ground: &*landscape.terrain,
                camera: frame.camera,
                lens,
                size: UVec2::new(size.width, size.height),
                background: frame.settings.background,
                is_day: frame.sun.elevation > 4.0,
                north: scene.chart().north_at(place),
                travelled: frame.travelled,
            };
            let labels = if landscape.alignment == Alignment::Xz { scene.labels() } else { &[] };
            Lettering::new(&outlook, labels, furniture, purpose)
        });
        if is_document {
            frame.settings.ink_scale = 0.0;
        }
        let title = scene.draft().keys.page.title.clone().unwrap_or_default();
        Self { frame, size, lens, lettering, print: print_of(scene, size), title }
    }
}
