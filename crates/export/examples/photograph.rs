//! Opens any input, draws it and exports it:
//! `cargo run --release --example photograph [INPUT [OUT.png [EXPORT.glb]]]`.

use std::error::Error;

use tarnfall_export::{Export, ExportOptions};
use tarnfall_formats::{PictureSize, write_png_rows};
use tarnfall_render::{Extent, render_image};
use tarnfall_scene::{LoadOptions, Reporter, Scene};

const SIZE: Extent = Extent::new(640, 360);

/// The library never prints. What it guesses or leaves out comes here.
struct Notes;

impl Reporter for Notes {
    fn note(&self, text: &str) {
        eprintln!("note: {text}");
    }

    fn warn(&self, text: &str) {
        eprintln!("warning: {text}");
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let input = arguments.next().unwrap_or("alps".into());
    let picture = std::path::PathBuf::from(arguments.next().unwrap_or("photograph.png".into()));

    let scene = Scene::open(input, &LoadOptions::default(), &Notes)?;
    let image = render_image(scene.landscape(), &scene.frame_at(0.0), SIZE)?;

    // Through `outputs`, a picture cannot replace the heightmap that it shows.
    let (size, mut rows) =
        (PictureSize { width: SIZE.width, height: SIZE.height }, Some(image.pixels));
    scene
        .blueprint()
        .outputs([picture.clone()], &Notes)?
        .write(&picture, |path| write_png_rows::<Box<dyn Error>>(path, size, || Ok(rows.take())))?;
    if let Some(export) = arguments.next() {
        scene.export(export.as_ref(), &ExportOptions::default(), &Notes)?;
    }
    Ok(())
}
