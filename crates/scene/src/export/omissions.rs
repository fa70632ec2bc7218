//! Says what an output leaves out of its scene.
//!
//! The tables, steps and outputs are all spelt out, so a new one does not compile until it is accounted for.

use tarnfall_terrain::Paint;

use super::format::Format;
use crate::draft::Draft;
use crate::materials::MaterialKeys;
use crate::report::Reporter;
use crate::scene::Scene;
use crate::scene_keys::SceneKeys;
use crate::steps::StepKind;
use crate::terrain_keys::SettingKeys;

/// Something that is made of a scene, and may not hold all of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// One of the files of `convert`.
    File(Format),
    /// A level for an engine.
    Level,
    /// A sheet map.
    Map {
        /// Whether it shows the scene's own material, and not a style's tints.
        is_natural: bool,
        /// Whether it has margins for a title.
        is_sheet: bool,
    },
    /// A rendered `.exr`.
    LinearPicture,
}

/// A part of a scene that a user would miss.
#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Water,
    Lakes,
    Rivers,
    Roads,
    Plants,
    Overlays,
    Objects,
    Waterfalls,
    Lights,
    ColorMap,
    Material,
    Shader,
    Paint,
    Placement,
    Title,
}

impl Scene {
    /// Tells `reporter` what of this scene `output` cannot hold, if anything.
    pub fn report_omissions(&self, output: Output, reporter: &dyn Reporter) {
        report(output, self.draft(), reporter);
    }
}

pub fn report(output: Output, draft: &Draft, reporter: &dyn Reporter) {
    let left_out = features(draft).into_iter().filter(|feature| !output.holds(*feature));
    let names = Vec::from_iter(left_out.map(Feature::name));
    if !names.is_empty() {
        let (output, list) = (output.name(), names.join(", "));
        reporter.note(&format!("{output} cannot hold these, which are left out: {list}"));
    }
}

/// The sky, the sun and the camera are not among them: nobody expects those of a terrain's file.
fn features(Draft { keys, brushwork }: &Draft) -> Vec<Feature> {
    let SceneKeys {
        terrain,
        material,
        water,
        lakes,
        waterfalls,
        vegetation,
        scatter,
        objects,
        lights,
        orbs,
        fireflies,
        overlays,
        labels,
        page,
        sky: _,
        sun: _,
        air: _,
        camera: _,
        render: _,
        map: _,
    } = keys;
    let SettingKeys {
        position,
        alignment,
        resample: _,
        exaggerate: _,
        clip: _,
        edge: _,
        plinth: _,
    } = &terrain.setting;
    let Paint { layers, color, .. } = &brushwork.paint;
    let steps = terrain.steps.iter().filter(|step| !step.muted);
    let of_steps = Vec::from_iter(steps.filter_map(|step| feature_of(&step.kind)));
    let (has_color_map, has_shader) = match material {
        Some(MaterialKeys::ColorMap(_)) => (true, false),
        Some(MaterialKeys::Layers(own)) => (own.color_map.is_some(), own.shader.is_some()),
        _ => (false, false),
    };
    let all = [
        (Feature::Water, water.is_some()),
        (Feature::Lakes, !lakes.is_empty()),
        (Feature::Rivers, of_steps.contains(&Feature::Rivers)),
        (Feature::Roads, of_steps.contains(&Feature::Roads)),
        (Feature::Plants, vegetation.is_some() || !scatter.is_empty()),
        (Feature::Overlays, !overlays.is_empty() || !labels.is_empty()),
        (Feature::Objects, !objects.is_empty()),
        (Feature::Waterfalls, !waterfalls.is_empty()),
        (Feature::Lights, !lights.is_empty() || !orbs.is_empty() || !fireflies.is_empty()),
        (Feature::ColorMap, has_color_map),
        (Feature::Material, material.is_some() && !has_color_map),
        (Feature::Shader, has_shader),
        (Feature::Paint, !layers.is_empty() || !color.is_empty()),
        (Feature::Placement, position.is_some() || alignment.is_some()),
        (Feature::Title, page.is_titled()),
    ];
    all.into_iter().filter_map(|(feature, is_there)| is_there.then_some(feature)).collect()
}

/// What a step adds besides heights, which every output has.
fn feature_of(step: &StepKind) -> Option<Feature> {
    use StepKind::*;
    match step {
        River(_) => Some(Feature::Rivers),
        Road(_) => Some(Feature::Roads),
        Noise(_) | Erode(_) | Gullies(_) | Bowl(_) | Terrace(_) | Dunes(_) | Scale(_)
        | Level(_) | Stamp(_) | Carve(_) | Sculpt(_) => None,
    }
}

impl Output {
    /// Or has no use for it, as a picture has none for a position and a mesh none for a title.
    fn holds(self, feature: Feature) -> bool {
        use Feature::*;
        let held: &[Feature] = match self {
            // A list is asked for as a part.
            Self::File(Format::World | Format::Scene | Format::Csv) => return true,
            Self::File(Format::Glb) => &[Roads, ColorMap, Material, Paint, Title],
            Self::File(Format::OgrePages) => &[Roads, ColorMap, Material, Paint, Placement, Title],
            Self::File(
                Format::GeoTiff
                | Format::Png
                | Format::Exr
                | Format::R16
                | Format::R32
                | Format::Obj
                | Format::Stl,
            ) => &[Title],
            Self::Level => {
                &[Water, Lakes, Rivers, Roads, Plants, Objects, ColorMap, Material, Paint, Title]
            }
            Self::Map { is_natural, .. } if matches!(feature, Plants | Paint) => return is_natural,
            Self::Map { is_sheet, .. } if feature == Title => return is_sheet,
            Self::Map { .. } => {
                &[Water, Lakes, Rivers, Roads, Overlays, ColorMap, Material, Placement]
            }
            Self::LinearPicture => &[
                Water, Lakes, Rivers, Roads, Plants, Objects, Waterfalls, Lights, ColorMap,
                Material, Shader, Paint, Placement,
            ],
        };
        held.contains(&feature)
    }

    fn name(self) -> String {
        match self {
            Self::File(format) => format!("a .{}", format.extension()),
            Self::Level => "a level".into(),
            Self::Map { is_sheet: true, .. } => "this map".into(),
            Self::Map { is_sheet: false, .. } => "this GeoTIFF".into(),
            Self::LinearPicture => "an .exr".into(),
        }
    }
}

impl Feature {
    fn name(self) -> &'static str {
        match self {
            Self::Water => "the water",
            Self::Lakes => "the lakes",
            Self::Rivers => "the rivers' water",
            Self::Roads => "the roads' surfaces",
            Self::Plants => "the plants and rocks",
            Self::Overlays => "the overlays and labels",
            Self::Objects => "the objects",
            Self::Waterfalls => "the waterfalls",
            Self::Lights => "the lights",
            Self::ColorMap => "the colour map",
            Self::Material => "the material",
            Self::Shader => "the material's shader",
            Self::Paint => "the paint",
            Self::Placement => "the position and alignment",
            Self::Title => "the title",
        }
    }
}
