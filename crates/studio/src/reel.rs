//! Encodes each frame of a sequence on another thread, while the next is drawn.

use tarnfall_render::Extent;
use tarnfall_scene::store::Outputs;

use crate::film::Film;
use crate::{Error, Format, Image, Sequence};

/// A larger picture is written strip by strip, so that it is never in memory whole.
const MOST_PIXELS: usize = 1 << 24;

pub(crate) struct Reel<'a> {
    sequence: &'a Sequence,
    outputs: &'a Outputs<'a>,
    dpi: u16,
    film: Option<Film>,
    /// The frame that is drawn and not yet encoded, with its number.
    held: Option<(u32, Image)>,
}

impl<'a> Reel<'a> {
    pub fn new(sequence: &'a Sequence, outputs: &'a Outputs<'a>, dpi: u16) -> Self {
        Self { sequence, outputs, dpi, film: None, held: None }
    }

    /// Whether it is to be given a frame of `size`, which may have a file of its own.
    pub fn takes_whole(&self, size: Extent, is_named: bool) -> bool {
        let Sequence { format, frames, .. } = *self.sequence;
        format.is_film()
            || is_named
                && frames > 1
                && matches!(format, Format::Png | Format::Jpeg)
                && size.area() <= MOST_PIXELS
    }

    pub fn hold(&mut self, index: u32, image: Image) {
        self.held = Some((index, image));
    }

    /// Runs `draw` while the frame that it holds is encoded.
    pub fn while_encoding<T>(
        &mut self,
        draw: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some((index, image)) = self.held.take() else { return draw() };
        let (Sequence { output, format, fps, .. }, dpi) = (self.sequence, self.dpi);
        if format.is_film() {
            let begin = || Film::begin(output, *format, image.size, *fps, image.is_transparent);
            let begun = self.film.take().map_or_else(begin, Ok)?;
            let film = self.film.insert(begun);
            return beside(|| film.push(&image), draw)?;
        }
        let name = self.sequence.name(index).unwrap_or_else(|| output.clone());
        self.outputs.write(&name, |path| beside(|| image.write(path, dpi), draw))?
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.while_encoding(|| Ok(()))?;
        self.film
            .map_or(Ok(()), |film| self.outputs.write(&self.sequence.output, |_| film.finish()))
    }
}

/// What `here` gives, unless `aside` has failed meanwhile.
fn beside<T>(
    aside: impl FnOnce() -> Result<(), Error> + Send,
    here: impl FnOnce() -> T,
) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = scope.spawn(aside);
        let outcome = here();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| outcome)
    })
}
