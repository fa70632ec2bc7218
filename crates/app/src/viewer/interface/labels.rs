//! The scene's labels, set as a film would have them and shown over the view.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, LayerId, Rect, TextureHandle, TextureOptions, pos2};
use glam::UVec2;
use tarnfall_cartography::{Furniture, LabelMemory, Lens, Lettering, LetteringUse, Outlook};
use tarnfall_render::{Alignment, Camera, Channel};
use tarnfall_scene::Scene;

use super::UiContext;

/// The widest texture that every device takes.
const MOST_SIDE: f32 = 4096.0;

#[derive(Default)]
pub struct Labels {
    shown: Option<Shown>,
    memory: LabelMemory,
}

struct Shown {
    scene: Arc<Scene>,
    camera: Camera,
    size: UVec2,
    texture: TextureHandle,
}

impl Labels {
    pub fn draw(&mut self, context: &Context, desk: &UiContext<'_>, window: Rect) {
        let scene = &desk.editor.scene;
        let is_level = scene.landscape().alignment == Alignment::Xz;
        if scene.labels().is_empty()
            || !is_level
            || desk.view_state.settings.channel != Channel::Color
        {
            self.shown = None;
            return;
        }
        let pixels =
            window.size() * context.pixels_per_point().min(MOST_SIDE / window.size().max_elem());
        let (camera, size) = (
            desk.view_state.camera(scene),
            UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE),
        );
        if self.shown.take_if(|old| !Arc::ptr_eq(&old.scene, scene) || old.size != size).is_some() {
            self.memory = LabelMemory::default();
        }
        if self.shown.take_if(|old| old.camera != camera || self.memory.is_fading()).is_some() {
            self.memory.wait(context.input(|input| input.stable_dt).into());
        }
        let shown = self.shown.get_or_insert_with(|| {
            let (landscape, background) = (scene.landscape(), desk.view_state.settings.background);
            let ground = &landscape.terrain.resident();
            let outlook = Outlook {
                landscape,
                ground,
                camera,
                lens: Lens::Perspective,
                size,
                background,
                is_day: false,
                north: 0.0,
                travelled: 1.0,
            };
            let mut pixels = vec![[0; 4]; size.element_product() as usize];
            let purpose = LetteringUse::Frame(&mut self.memory);
            Lettering::new(&outlook, scene.labels(), &Furniture::default(), purpose)
                .paint(&mut pixels, 0);
            let image = ColorImage::from_rgba_premultiplied(
                [size.x as usize, size.y as usize],
                pixels.as_flattened(),
            );
            Shown {
                scene: scene.clone(),
                camera,
                size,
                texture: context.load_texture("labels", image, TextureOptions::LINEAR),
            }
        });
        if self.memory.is_fading() {
            context.request_repaint();
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        context.layer_painter(LayerId::background()).image(
            shown.texture.id(),
            window,
            whole,
            Color32::WHITE,
        );
    }
}
