//! What a software driver would forgive, and another would not.

use spirq::ty::DescriptorType;
use spirq::var::Variable;
use tarnfall_gpu::{
    Attachment, Bindings, Blend, Device, DeviceOptions, Draw, Error, Extent, Format, Image,
    ImageDesc, ImageShape, Load, Pass, Pipeline, PipelineDesc, Sampler,
};

#[test]
fn every_shader_keeps_within_the_descriptors_that_every_desktop_device_has() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/spirv")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let shaders = Vec::from_iter(paths.filter(|path| path.extension().unwrap() == "spv"));
    assert!(shaders.len() > 20);
    for path in shaders {
        let code = std::fs::read(&path).unwrap();
        let entries = spirq::ReflectConfig::new().spv(code).ref_all_rscs(true).reflect().unwrap();
        let [mut samplers, mut images, mut uniform_blocks, mut storage_blocks] = [0; 4];
        for variable in &entries[0].vars {
            let Variable::Descriptor { desc_ty, ty, .. } = variable else { continue };
            match desc_ty {
                DescriptorType::UniformBuffer() => {
                    assert!(ty.nbyte().unwrap() <= 16_384, "{path:?}");
                    uniform_blocks += 1;
                }
                DescriptorType::StorageBuffer(_) => storage_blocks += 1,
                DescriptorType::CombinedImageSampler() => samplers += 1,
                _ => images += 1,
            }
        }
        assert!(samplers <= 16 && samplers + images <= 32, "{path:?}");
        assert!(uniform_blocks <= 12 && storage_blocks <= 8, "{path:?}");
    }
}

#[test]
fn optional_filtering_and_blending_and_images_of_the_wrong_type_are_refused() {
    let mut options = DeviceOptions::default();
    options.validation = true;
    let mut queue = Device::headless(&options).unwrap();
    let (device, size) = (queue.device().clone(), Extent::new(4, 4));
    let (vertex, fragment) =
        (include_bytes!("../spirv/filter.vert.spv"), include_bytes!("../spirv/present.frag.spv"));
    let mut filter = |source: ImageDesc, sampler: Sampler, blend: Blend, target: Format| {
        let pipeline =
            Pipeline::new(&device, PipelineDesc::new("filter", vertex, fragment).blend(blend))?;
        let bindings = Bindings::default().image("source", &Image::new(&device, source)?, sampler);
        let target = &Image::new(&device, ImageDesc::target(target, size))?.layer(0);
        let (colors, draws) =
            (&[Attachment { target, load: Load::Clear }], &[Draw::new(&pipeline, bindings, 3)]);
        let mut encoder = queue.begin()?;
        encoder.pass(Pass { name: "filter", colors, depth: None, draws, area: None })?;
        encoder.submit().map(drop)
    };
    let flat = |format: Format| ImageDesc::target(format, size);
    assert_eq!(
        filter(flat(Format::Rgba16Float), Sampler::Bilinear, Blend::Multiply, Format::Rgba8),
        Ok(())
    );
    assert_eq!(
        filter(flat(Format::R32Float), Sampler::Nearest, Blend::Replace, Format::Rgba32Float),
        Ok(())
    );
    for (source, sampler) in [
        (flat(Format::R32Float), Sampler::Bilinear),
        (flat(Format::Depth32Float), Sampler::Bilinear),
        (flat(Format::R32Uint), Sampler::Nearest),
        (flat(Format::Rgba8).shaped(ImageShape::Array(1)), Sampler::Nearest),
        (flat(Format::Rgba8).shaped(ImageShape::Cube), Sampler::Nearest),
    ] {
        let refusal = filter(source, sampler, Blend::Replace, Format::Rgba8);
        assert!(matches!(refusal, Err(Error::Shader { .. })), "{source:?}: {refusal:?}");
    }
    let refusal =
        filter(flat(Format::Rgba8), Sampler::Nearest, Blend::Multiply, Format::Rgba32Float);
    assert!(matches!(refusal, Err(Error::Misuse(_))), "{refusal:?}");
}
