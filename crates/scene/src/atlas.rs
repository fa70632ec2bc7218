//! The climate of any place on Earth. `data/README.md` describes the files.

use std::sync::LazyLock;

use glam::{DVec2, FloatExt, IVec2};
use tarnfall_formats::{Picture, decode_picture};
use tarnfall_landscape::ClimateKind;
use tarnfall_terrain::LocalClimate;

const SIZE: IVec2 = IVec2::new(1800, 900);

/// The planes of `climate.png`.
#[derive(Clone, Copy)]
enum Plane {
    Kind,
    Moisture,
    TreeLine,
    Altitude,
}

pub struct Atlas {
    facts: Vec<u8>,
    ground: Picture,
}

impl Atlas {
    pub fn get() -> Option<&'static Self> {
        static ATLAS: LazyLock<Option<Atlas>> = LazyLock::new(|| {
            let facts =
                decode_picture("climate.png".as_ref(), include_bytes!("../data/climate.png"))
                    .ok()?;
            let ground =
                decode_picture("ground.jpg".as_ref(), include_bytes!("../data/ground.jpg")).ok()?;
            Some(Atlas { facts: facts.pixels.iter().map(|pixel| pixel[0]).collect(), ground })
        });
        ATLAS.as_ref()
    }

    /// At `degrees` east and north.
    pub fn kind(&self, degrees: DVec2) -> ClimateKind {
        let index = self.fact(Plane::Kind, place_of(degrees).round().as_ivec2());
        ClimateKind::ALL.get(usize::from(index)).copied().unwrap_or_default()
    }

    /// At `degrees` east and north, with its tree line measured from the sea.
    pub fn climate(&self, degrees: DVec2) -> LocalClimate {
        let place = place_of(degrees);
        let (corner, within) = (place.floor().as_ivec2(), (place - place.floor()).as_vec2());
        let row = |west: IVec2| self.in_cell(west).lerp(self.in_cell(west + IVec2::X), within.x);
        row(corner).lerp(row(corner + IVec2::Y), within.y)
    }

    fn in_cell(&self, cell: IVec2) -> LocalClimate {
        let metres = |plane: Plane| -2000.0 + 32.0 * f32::from(self.fact(plane, cell));
        let [red, green, ..] = self.ground.pixels[index_of(cell)].map(f32::from);
        let moisture = f32::from(self.fact(Plane::Moisture, cell)) / 63.0;
        LocalClimate {
            tree_line_shift: metres(Plane::TreeLine),
            moisture,
            altitude: metres(Plane::Altitude),
            // Plants make any ground greener and darker, so the soil under them is redder and paler than it looks.
            redness: (red / green.max(1.0) + 0.22 * moisture).smoothstep(1.12, 1.5),
            paleness: (red + 130.0 * moisture).smoothstep(55.0, 215.0),
        }
    }

    fn fact(&self, plane: Plane, cell: IVec2) -> u8 {
        self.facts[plane as usize * SIZE.element_product() as usize + index_of(cell)]
    }
}

/// In cells, from the middle of the first.
fn place_of(degrees: DVec2) -> DVec2 {
    DVec2::new(degrees.x + 180.0, 90.0 - degrees.y) * 5.0 - 0.5
}

fn index_of(cell: IVec2) -> usize {
    (cell.y.clamp(0, SIZE.y - 1) * SIZE.x + cell.x.rem_euclid(SIZE.x)) as usize
}
