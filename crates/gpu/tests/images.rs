//! Images on a real driver, with validation on.

use tarnfall_gpu::{
    Attachment, Device, DeviceOptions, Error, Extent, Format, Image, ImageDesc, ImageShape, Load,
    Pass, Queue, Rect,
};

const SIZE: Extent = Extent::new(4, 2);

fn queue() -> Queue {
    let mut options = DeviceOptions::default();
    options.validation = true;
    Device::headless(&options).unwrap()
}

fn floats(queue: &mut Queue, image: &Image, layer: u32) -> Vec<f32> {
    queue.read(&image.layer(layer), bytemuck::pod_collect_to_vec).unwrap()
}

#[test]
fn the_last_write_to_each_layer_stays() {
    let mut queue = queue();
    let desc = ImageDesc::texture(Format::R32Float, SIZE).shaped(ImageShape::Array(2));
    let image = Image::new(queue.device(), desc).unwrap();
    let mut encoder = queue.begin().unwrap();
    for (layer, value) in [(0, 1.0_f32), (1, 2.0), (0, 3.0)] {
        encoder.write_image(&image.layer(layer), 0, &[value; 8]).unwrap();
    }
    encoder.submit().unwrap();
    assert_eq!([0, 1].map(|layer| floats(&mut queue, &image, layer)), [[3.0; 8], [2.0; 8]]);
}

#[test]
fn a_target_starts_as_zero_in_used_memory_and_what_is_discarded_is_poisoned() {
    let mut queue = queue();
    let desc = ImageDesc::target(Format::R32Float, SIZE);
    let former = Image::new(queue.device(), desc).unwrap();
    let mut encoder = queue.begin().unwrap();
    encoder.write_image(&former.layer(0), 0, &[7.0_f32; 8]).unwrap();
    encoder.submit().unwrap();
    assert_eq!(floats(&mut queue, &former, 0), [7.0; 8]);
    drop(former);

    let image = Image::new(queue.device(), desc).unwrap();
    let mut encoder = queue.begin().unwrap();
    let colors = &[Attachment { target: &image.layer(0), load: Load::Discard }];
    let area = Some(Rect { x: 0, y: 0, extent: Extent::new(4, 1) });
    encoder.pass(Pass { name: "top row", colors, depth: None, draws: &[], area }).unwrap();
    encoder.submit().unwrap();
    let texels = floats(&mut queue, &image, 0);
    assert!(texels[..4].iter().all(|texel| texel.is_nan()), "{texels:?}");
    assert_eq!(texels[4..], [0.0; 4]);
}

#[test]
fn an_image_past_the_limits_or_the_memory_is_refused_and_leaves_nothing() {
    let queue = queue();
    let (device, before) = (queue.device(), queue.device().census());
    let (side, layers) = (device.info().max_image_side, device.info().max_layers);
    let wide = ImageDesc::target(Format::Rgba8, Extent::new(side * 4, 1));
    assert!(matches!(Image::new(device, wide), Err(Error::Unsupported(_))));
    let vast = ImageDesc::texture(Format::Rgba32Float, Extent::new(side, side));
    let refusal = Image::new(device, vast.shaped(ImageShape::Array(layers))).err();
    assert_eq!(refusal, Some(Error::OutOfMemory));
    assert_eq!(device.census(), before);
}
