//! Compute shaders, volumes and downloads in the GPU layer, which has no shaders of its own.

use tarnfall_gpu::*;

#[test]
fn a_compute_shader_filters_one_volume_into_another() {
    let mut options = DeviceOptions::default();
    options.validation = true;
    let mut queue = Device::headless(&options).unwrap();
    let (device, size, shape) = (queue.device().clone(), Extent::new(4, 4), ImageShape::Volume(8));
    let source =
        Image::new(&device, ImageDesc::texture(Format::Rgba8, size).shaped(shape)).unwrap();
    let target =
        Image::new(&device, ImageDesc::storage(Format::Rgba8, size).shaped(shape)).unwrap();
    let pipeline =
        &ComputePipeline::new(&device, "volume", include_bytes!("../spirv/volume.comp.spv"), &[])
            .unwrap();
    let texel = |index: u8, lift: u8| [index % 4, index / 4 % 4, 20 * (index / 16) + lift, 255];

    let mut encoder = queue.begin().unwrap();
    encoder
        .write_image(&source.layer(0), 0, &Vec::from_iter((0..128).map(|index| texel(index, 0))))
        .unwrap();
    let mut dispatch = |target: &Image| {
        let bindings = &Bindings::default().image("source", &source, Sampler::Bilinear).image(
            "target",
            target,
            Sampler::Nearest,
        );
        encoder.compute("volume", &[Dispatch { pipeline, bindings, groups: [1; 3] }])
    };
    assert!(matches!(dispatch(&source), Err(Error::Shader { .. })));
    dispatch(&target).unwrap();
    let download = encoder.download(&target.layer(0)).unwrap();
    assert!(encoder.arrived(&download).is_none());
    encoder.submit().unwrap();

    // The slices that it did not reach are still zero.
    let expected = (0..128).flat_map(|index| if index < 64 { texel(index, 10) } else { [0; 4] });
    assert_eq!(queue.receive(&download).unwrap(), Vec::from_iter(expected));
}
