//! Says what an output leaves out of its scene.
//!
//! Every table of a scene is spelt out here, so a new one does not compile until it is accounted for. An
//! output lists what it holds, so a new feature is reported as left out until it says otherwise.

use tarnfall_terrain::Paint;

use crate::draft::Draft;
use crate::materials::MaterialKeys;
use crate::report::Reporter;
use crate::scene_keys::SceneKeys;
use crate::steps::Role;
use crate::terrain_keys::SettingKeys;

macro_rules! features {
    ($($feature:ident = $name:literal,)+) => {
        /// A part of a scene that a user would miss in an output.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("Messages call it ", $name, ".")] $feature,)+
        }

        impl Feature {
            /// Each of them.
            pub const ALL: &[Self] = &[$(Self::$feature),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$feature => $name,)+
                }
            }
        }
    };
}

features! {
    Water = "the water",
    Lakes = "the lakes",
    Rivers = "the rivers' water",
    Roads = "the roads' surfaces",
    Farmland = "the farmland",
    Plants = "the plants and rocks",
    Overlays = "the overlays and labels",
    Data = "the data over the relief",
    Objects = "the objects",
    Waterfalls = "the waterfalls",
    Lights = "the lights",
    ColorMap = "the colour map",
    Material = "the material",
    Shader = "the material's shader",
    Paint = "the paint",
    Placement = "the position and alignment",
    Title = "the title",
    Credit = "the credit for the data",
}

impl Draft {
    /// Tells `reporter` of any of its features that are not among those which an `output`, such as
    /// "a .glb", `holds` or has no use for.
    pub fn report_omissions(&self, output: &str, holds: &[Feature], reporter: &dyn Reporter) {
        let left_out = features(self).into_iter().filter(|feature| !holds.contains(feature));
        let list = Vec::from_iter(left_out.map(Feature::name)).join(", ");
        if !list.is_empty() {
            reporter.note(&format!("{output} cannot hold these, which are left out: {list}"));
        }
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
        farmland,
        objects,
        lights,
        orbs,
        fireflies,
        overlays,
        labels,
        data,
        viewshed,
        flood,
        page,
        climate: _,
        sky: _,
        sun: _,
        air: _,
        weather: _,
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
        backdrop: _,
        edge: _,
        plinth: _,
    } = &terrain.setting;
    let Paint { layers, color, .. } = &brushwork.paint;
    let has_step = |role| terrain.steps.iter().any(|step| !step.muted && step.role() == role);
    let (has_color_map, has_shader) = match material {
        Some(MaterialKeys::ColorMap(_)) => (true, false),
        Some(MaterialKeys::Layers(own)) => (own.color_map.is_some(), own.shader.is_some()),
        _ => (false, false),
    };
    let all = [
        (Feature::Water, water.is_some()),
        (Feature::Lakes, !lakes.is_empty()),
        (Feature::Rivers, has_step(Role::River)),
        (Feature::Roads, has_step(Role::Road)),
        (Feature::Farmland, !farmland.is_empty()),
        (Feature::Plants, vegetation.is_some() || !scatter.is_empty()),
        (Feature::Overlays, !overlays.is_empty() || !labels.is_empty()),
        (Feature::Data, !data.is_empty() || viewshed.is_some() || flood.is_some()),
        (Feature::Objects, !objects.is_empty()),
        (Feature::Waterfalls, !waterfalls.is_empty()),
        (Feature::Lights, !lights.is_empty() || !orbs.is_empty() || !fireflies.is_empty()),
        (Feature::ColorMap, has_color_map),
        (Feature::Material, material.is_some() && !has_color_map),
        (Feature::Shader, has_shader),
        (Feature::Paint, !layers.is_empty() || !color.is_empty()),
        (Feature::Placement, position.is_some() || alignment.is_some()),
        (Feature::Title, page.is_titled()),
        (Feature::Credit, terrain.stated_credit().is_some()),
    ];
    all.into_iter().filter_map(|(feature, is_there)| is_there.then_some(feature)).collect()
}
