//! Text in the window's corner.

use std::convert::Infallible;

use anyhow::Result;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_8X13};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{
    Dimensions, DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size,
};
use embedded_graphics::text::{Baseline, LineHeight, Text, TextStyleBuilder};
use tarnfall_gpu::{Encoder, Extent, Format, Image, ImageDesc};

const PADDING: u32 = 10;
const LINE_HEIGHT: u32 = 17;
/// Premultiplied sRGB.
const PANEL: [u8; 4] = [4, 6, 12, 190];
const INK: [u8; 4] = [225, 232, 245, 255];

#[derive(Default)]
pub struct Hud {
    text: String,
    zoom: u32,
    image: Option<Image>,
}

impl Hud {
    /// `text` on a panel, with each dot `zoom` pixels wide; `None` if there is no text.
    pub fn image(
        &mut self,
        encoder: &mut Encoder<'_>,
        text: &str,
        zoom: u32,
    ) -> Result<Option<&Image>> {
        if text != self.text || zoom != self.zoom {
            (self.text, self.zoom) = (text.to_owned(), zoom);
            self.image = (!text.is_empty()).then(|| paint(encoder, text, zoom)).transpose()?;
        }
        Ok(self.image.as_ref())
    }
}

fn paint(encoder: &mut Encoder<'_>, text: &str, zoom: u32) -> Result<Image> {
    let layout = TextStyleBuilder::new()
        .baseline(Baseline::Top)
        .line_height(LineHeight::Pixels(LINE_HEIGHT));
    let font = MonoTextStyle::new(&FONT_8X13, BinaryColor::On);
    let text = Text::with_text_style(text, Point::new_equal(PADDING as i32), font, layout.build());
    let size = text.bounding_box().size + Size::new_equal(2 * PADDING);
    let extent = Extent::new(size.width * zoom, size.height * zoom);
    let mut canvas = Canvas { size, zoom, pixels: vec![PANEL; extent.area()] };
    let Ok(_) = text.draw(&mut canvas);
    let image = Image::new(encoder.device(), ImageDesc::texture(Format::Rgba8, extent))?;
    encoder.write_image(&image.layer(0), 0, &canvas.pixels)?;
    Ok(image)
}

struct Canvas {
    size: Size,
    zoom: u32,
    pixels: Vec<[u8; 4]>,
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        let (zoom, width) = (self.zoom as usize, (self.size.width * self.zoom) as usize);
        for Pixel(at, _) in dots {
            for row in self.pixels.chunks_mut(width).skip(at.y as usize * zoom).take(zoom) {
                row[at.x as usize * zoom..][..zoom].fill(INK);
            }
        }
        Ok(())
    }
}
