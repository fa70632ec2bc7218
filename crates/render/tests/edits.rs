//! A renderer that follows edits ends with the picture of one that starts from their result.

use std::sync::Arc;

use tarnfall_gpu::{Device, DeviceOptions, Extent, Queue};
use tarnfall_render::{Camera, Frame, Landscape, Renderer, Water};
use tarnfall_terrain::glam::{DVec2, DVec3};
use tarnfall_terrain::*;

fn picture(renderer: &mut Renderer, queue: &mut Queue) -> Vec<[f32; 3]> {
    let mut frame = Frame::new(Camera::new(DVec3::new(0.0, 600.0, 300.0), DVec3::ZERO, 70.0));
    frame.settings.pixel_error = 0.05;
    renderer.still(queue, &frame, Extent::new(320, 200)).unwrap().next_linear().unwrap().unwrap()
}

#[test]
fn edits_give_the_picture_of_a_full_rebuild_and_remake_only_the_tiles_near_them() {
    let mut options = DeviceOptions::default();
    (options.name, options.validation) = (Some("llvmpipe".into()), true);
    let mut queue = Device::headless(&options).unwrap();
    let mut field = Heightfield::flat(Grid::new(1537, 1025, DVec2::ONE).unwrap());
    Noise::new(2, 40.0, 400.0).apply(&mut field).unwrap();
    let (grid, mut shaping) =
        (field.grid(), Shaping::new(Terrain::new(field, BatchSizes::default()).unwrap()));
    let mut landscape = Landscape::new(shaping.terrain().clone());
    landscape.water = Some(Water::new(-12.0));
    let mut renderer = Renderer::new(&mut queue, landscape.clone()).unwrap();
    let mut before = picture(&mut renderer, &mut queue);
    let all_tiles = renderer.tiles_made();

    let (mut work, mut steps) = (Brushwork::default(), Vec::new());
    let dabs = vec![Brush::new(32.0).dab(DVec2::new(0.0, 5.0)).unwrap(); 3];
    for edit in ["sculpt", "layer", "colour", "river", "undo"] {
        match edit {
            "sculpt" => {
                work.sculpt("hill", shaping.terrain(), &dabs, Sculpt::Raise).unwrap();
                steps.push(work.sculpts["hill"].clone().shared());
            }
            "layer" => work.paint.paint_layer(grid, &dabs, Some("snow")).unwrap(),
            "colour" => work.paint.paint_color(grid, &dabs[..1], [255, 0, 0, 255]).unwrap(),
            "river" => steps.push(
                River::new(vec![DVec2::new(-90.0, 60.0), DVec2::new(90.0, 90.0)], 9.0, 2.0)
                    .shared(),
            ),
            _ => (work, steps) = Default::default(),
        }
        let (changed, made) = (shaping.set_steps(&steps).unwrap(), renderer.tiles_made());
        (landscape.terrain, landscape.paint) = (shaping.terrain().clone(), work.paint.clone());
        landscape.rivers = shaping.fields().rivers;
        let mut encoder = queue.begin().unwrap();
        renderer.update(&mut encoder, landscape.clone(), changed).unwrap();
        encoder.submit().unwrap();
        let after = picture(&mut renderer, &mut queue);
        assert!(after != before, "{edit} does not show");
        assert!(renderer.tiles_made() - made < all_tiles, "{edit} remade every tile");

        let mut rebuilt = landscape.clone();
        let field = shaping.terrain().to_heightfield().unwrap();
        rebuilt.terrain = Arc::new(Terrain::new(field, BatchSizes::default()).unwrap());
        let mut fresh = Renderer::new(&mut queue, rebuilt).unwrap();
        assert!(after == picture(&mut fresh, &mut queue), "{edit} differs from a rebuild");
        before = after;
    }
}
