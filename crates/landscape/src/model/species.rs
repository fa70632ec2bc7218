//! The built-in models, each with all that decides where and how it stands.

use std::sync::{Arc, LazyLock, OnceLock};

use fastrand::Rng;
use glam::{Vec3, vec3};

use super::generated::{
    boulder, broadleaf, cactus, conifer, cottage, foliage, grass, masonry, outcrop, palm, wall,
};
use super::{Measures, Model, Shape};
use crate::Season;

/// What is known of a species.
pub(crate) struct Traits {
    name: &'static str,
    measures: Measures,
    pub habit: Habit,
    /// To a hectare, where it does best.
    pub density: f64,
    /// The least and the greatest of its instances, as multiples of the model.
    pub scale: [f32; 2],
    /// Metres from its axis to where it must still meet the ground.
    pub foot: f32,
    /// The albedo that its leaves turn before they fall, if they do.
    pub autumn: Option<Vec3>,
    /// It is told whether they have fallen.
    shapes: fn(&mut Rng, bool) -> Vec<Shape>,
}

/// Where a species lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Habit {
    Tree(Belt),
    /// At the edges of woods, and on heath.
    Shrub,
    /// In dry grass and on bare soil.
    Scrub,
    /// On bare soil alone.
    Succulent,
    /// Under trees.
    Understory,
    /// On shores and in bogs.
    Waterside,
    Grass,
    Boulder,
    Outcrop,
    /// Only where it is sown.
    Sown,
    /// Only where it is put.
    Built,
}

/// The part of a forest that a tree prefers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Belt {
    Upland,
    Lowland,
    Coast,
    Any,
}

macro_rules! species {
    ($($(#[$doc:meta])* $name:ident = $traits:expr;)*) => {
        /// A model that is built in.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Species {
            $($(#[$doc])* $name,)*
        }

        impl Species {
            /// Each of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static TRAITS: &[Traits] = &[$($traits),*];
    };
}

// A species' place in this list seeds its shapes, so a new one goes at the end.
species! {
    /// A spruce or fir of about 20 m.
    Conifer = Traits {
        name: "conifer",
        measures: Measures { size: 21.0, radius: 3.4, color: foliage::NEEDLES },
        habit: Habit::Tree(Belt::Upland),
        density: 400.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| conifer::shapes(random),
    };
    /// An oak or beech of about 15 m.
    Broadleaf = Traits {
        name: "broadleaf",
        measures: Measures { size: 16.0, radius: 5.2, color: foliage::LEAVES },
        habit: Habit::Tree(Belt::Lowland),
        density: 210.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: Some(vec3(0.27, 0.105, 0.02)),
        shapes: broadleaf::trees,
    };
    /// A coconut palm of about 13 m.
    Palm = Traits {
        name: "palm",
        measures: Measures { size: 14.0, radius: 3.4, color: foliage::FRONDS },
        habit: Habit::Tree(Belt::Coast),
        density: 190.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| palm::shapes(random),
    };
    /// A bush of about 1.5 m.
    Shrub = Traits {
        name: "shrub",
        measures: Measures { size: 2.2, radius: 1.1, color: foliage::LEAVES },
        habit: Habit::Shrub,
        density: 520.0,
        scale: [0.6, 1.35],
        foot: 0.3,
        autumn: Some(vec3(0.2, 0.06, 0.022)),
        shapes: broadleaf::shrubs,
    };
    /// A rock of about 2 m.
    Boulder = Traits {
        name: "boulder",
        measures: Measures { size: 2.4, radius: 1.1, color: Vec3::splat(0.18) },
        habit: Habit::Boulder,
        density: 260.0,
        scale: [0.2, 1.7],
        foot: 0.5,
        autumn: None,
        shapes: boulder::shapes,
    };
    /// A tuft of about 0.5 m.
    Grass = Traits {
        name: "grass",
        measures: Measures { size: 0.55, radius: 0.35, color: foliage::BLADES },
        habit: Habit::Grass,
        density: 60_000.0,
        scale: [0.6, 1.35],
        foot: 0.08,
        autumn: None,
        shapes: |random, _| grass::shapes(random),
    };
    /// A stack of jointed beds of about 10 m, to be set into a cliff.
    Outcrop = Traits {
        name: "outcrop",
        measures: Measures { size: 10.0, radius: 4.6, color: outcrop::COLOR },
        habit: Habit::Outcrop,
        density: 330.0,
        scale: [0.5, 2.2],
        foot: 0.3,
        autumn: None,
        shapes: |random, _| outcrop::shapes(random),
    };
    /// A pine of about 16 m, with a bare trunk and an open crown.
    Pine = Traits {
        name: "pine",
        measures: Measures { size: 16.0, radius: 3.8, color: foliage::NEEDLES },
        habit: Habit::Tree(Belt::Any),
        density: 300.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| broadleaf::pines(random),
    };
    /// A slender birch of about 13 m.
    Birch = Traits {
        name: "birch",
        measures: Measures { size: 13.0, radius: 2.7, color: foliage::BIRCH },
        habit: Habit::Tree(Belt::Any),
        density: 450.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: Some(vec3(0.42, 0.29, 0.025)),
        shapes: broadleaf::birches,
    };
    /// A dead tree of about 11 m.
    Snag = Traits {
        name: "snag",
        measures: Measures { size: 11.0, radius: 1.2, color: broadleaf::DEAD_WOOD },
        habit: Habit::Tree(Belt::Any),
        density: 300.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| broadleaf::snags(random),
    };
    /// A flat-topped thorn tree of about 8 m.
    Acacia = Traits {
        name: "acacia",
        measures: Measures { size: 10.0, radius: 5.0, color: foliage::THORN },
        habit: Habit::Tree(Belt::Any),
        density: 110.0,
        scale: [0.65, 1.2],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| broadleaf::acacias(random),
    };
    /// A grey bush of about 0.8 m.
    Sage = Traits {
        name: "sage",
        measures: Measures { size: 1.5, radius: 0.75, color: foliage::SAGE },
        habit: Habit::Scrub,
        density: 1100.0,
        scale: [0.6, 1.35],
        foot: 0.25,
        autumn: None,
        shapes: |random, _| broadleaf::sage(random),
    };
    /// A saguaro of about 3.5 m.
    Cactus = Traits {
        name: "cactus",
        measures: Measures { size: 3.9, radius: 0.6, color: cactus::COLOR },
        habit: Habit::Succulent,
        density: 45.0,
        scale: [0.45, 1.5],
        foot: 0.2,
        autumn: None,
        shapes: |random, _| cactus::shapes(random),
    };
    /// A clump of about 1.8 m.
    Reed = Traits {
        name: "reed",
        measures: Measures { size: 1.8, radius: 0.5, color: foliage::BLADES },
        habit: Habit::Waterside,
        density: 7000.0,
        scale: [0.6, 1.35],
        foot: 0.1,
        autumn: Some(vec3(0.3, 0.22, 0.09)),
        shapes: |random, _| grass::reeds(random),
    };
    /// A rosette of fronds, about 1.5 m across.
    Fern = Traits {
        name: "fern",
        measures: Measures { size: 1.5, radius: 0.75, color: foliage::FRONDS },
        habit: Habit::Understory,
        density: 1500.0,
        scale: [0.6, 1.35],
        foot: 0.1,
        autumn: Some(vec3(0.2, 0.085, 0.025)),
        shapes: |random, _| palm::ferns(random),
    };
    /// A clump of ripe stalks, about 0.9 m high.
    Wheat = Traits {
        name: "wheat",
        measures: Measures { size: 0.95, radius: 0.45, color: foliage::STRAW },
        habit: Habit::Sown,
        density: 45_000.0,
        scale: [0.9, 1.1],
        foot: 0.08,
        autumn: None,
        shapes: |random, _| grass::wheat(random),
    };
    /// Two metres of dry stone wall, which run east and west.
    Wall = Traits {
        name: "wall",
        measures: Measures { size: 2.2, radius: 1.0, color: masonry::STONE },
        habit: Habit::Built,
        density: 300.0,
        scale: [1.0, 1.0],
        foot: 0.0,
        autumn: None,
        shapes: |random, _| wall::shapes(random),
    };
    /// A house of about 11 by 7 m, with its door to the north.
    Cottage = Traits {
        name: "cottage",
        measures: Measures { size: 13.0, radius: 6.8, color: cottage::COLOR },
        habit: Habit::Built,
        density: 5.0,
        scale: [1.0, 1.0],
        foot: 4.0,
        autumn: None,
        shapes: |_, _| cottage::shapes(),
    };
}

impl Species {
    pub(super) const SHAPES: usize = 4;

    /// Its model, which all landscapes share.
    pub fn model(self) -> Arc<Model> {
        self.shared(false)
    }

    /// The same in `season`. One that [sheds its leaves](Species::sheds_leaves) is bare in winter.
    pub fn model_in(self, season: Season) -> Arc<Model> {
        self.shared(season == Season::Winter && self.sheds_leaves())
    }

    /// Whether it makes woods.
    pub fn is_tree(self) -> bool {
        matches!(self.traits().habit, Habit::Tree(_))
    }

    /// Whether it grows too small and too thickly to be listed, or to cast shadows.
    pub fn is_tuft(self) -> bool {
        matches!(self.traits().habit, Habit::Grass | Habit::Sown)
    }

    /// Whether people made it.
    pub fn is_built(self) -> bool {
        self.traits().habit == Habit::Built
    }

    /// Whether it is bare in a cold winter.
    pub fn sheds_leaves(self) -> bool {
        self.traits().autumn.is_some() && (self.is_tree() || self.traits().habit == Habit::Shrub)
    }

    pub(crate) fn traits(self) -> &'static Traits {
        &TRAITS[self as usize]
    }

    pub(super) fn shapes(self, is_bare: bool) -> Vec<Shape> {
        (self.traits().shapes)(&mut Rng::with_seed(40 + self as u64), is_bare)
    }

    /// One that is bare has no leaves, or no moss.
    pub(crate) fn shared(self, is_bare: bool) -> Arc<Model> {
        static MODELS: LazyLock<Vec<[Arc<Model>; 2]>> = LazyLock::new(|| {
            Species::ALL
                .iter()
                .map(|own| [false, true].map(|is_bare| own.unmade(is_bare)))
                .collect()
        });
        MODELS[self as usize][usize::from(is_bare)].clone()
    }

    fn unmade(self, is_bare: bool) -> Arc<Model> {
        let Traits { name, mut measures, .. } = *self.traits();
        if is_bare && self.sheds_leaves() {
            // Twigs hide about a third of what leaves do.
            (measures.color, measures.radius) = (foliage::TWIG, 0.6 * measures.radius);
        }
        Arc::new(Model {
            name: name.into(),
            source: super::Source::Species(self),
            is_bare,
            shapes: OnceLock::new(),
            foot: self.traits().foot,
            measures,
        })
    }
}
