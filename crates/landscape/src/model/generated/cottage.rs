//! Small houses with gabled roofs. The ridge runs east and west.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::masonry::{self, REPEAT, STONE, tinted};
use crate::{Finish, Level, Part, Shape};

/// Its mean albedo.
pub const COLOR: Vec3 = vec3(0.27, 0.2, 0.15);
/// Metres of stone under the floor, which show on a slope.
const FOOTING: f32 = 2.0;
const STOREY: f32 = 2.6;
/// Metres by which the roof overhangs, and its thickness.
const EAVES: f32 = 0.45;
const ROOF: f32 = 0.16;

const TILE: Vec3 = vec3(0.24, 0.085, 0.045);
const SLATE: Vec3 = vec3(0.075, 0.08, 0.09);
const WHITE: Vec3 = vec3(0.6, 0.57, 0.5);
const TIMBER: Vec3 = vec3(0.085, 0.05, 0.03);
const GLASS: Vec3 = vec3(0.012, 0.016, 0.022);

struct Design {
    /// Metres from its middle to its east wall, and to its south wall.
    half: [f32; 2],
    storeys: u32,
    /// The colour of its plaster, or `None` for bare stone.
    walls: Option<Vec3>,
    roof: Vec3,
    shutters: Vec3,
}

/// The parts of one house.
struct Builder {
    stone: Part,
    plaster: Part,
    tiles: Part,
    glass: Part,
}

pub fn shapes() -> Vec<Shape> {
    let ochre = vec3(0.52, 0.38, 0.2);
    let [green, blue] = [vec3(0.04, 0.1, 0.06), vec3(0.07, 0.13, 0.2)];
    let designs = [
        Design { half: [5.2, 3.3], storeys: 1, walls: Some(WHITE), roof: TILE, shutters: green },
        Design { half: [4.6, 3.5], storeys: 2, walls: None, roof: SLATE, shutters: WHITE },
        Design {
            half: [4.9, 3.6],
            storeys: 2,
            walls: Some(ochre),
            roof: 0.8 * TILE,
            shutters: TIMBER,
        },
        Design { half: [5.4, 3.1], storeys: 1, walls: None, roof: 1.1 * TILE, shutters: blue },
    ];
    designs.iter().map(Design::shape).collect()
}

impl Design {
    fn shape(&self) -> Shape {
        let glass = Arc::new(Finish { roughness: 0.15, ..Finish::default() });
        let [stone, plaster, tiles, glass] =
            [masonry::rubble(), masonry::plaster(), masonry::tiles(), glass]
                .map(|own| Part::of(&own));
        let mut house = Builder { stone, plaster, tiles, glass };
        let [x, z] = self.half;
        let eaves = 0.6 + STOREY * self.storeys as f32;
        let ridge = eaves + 0.85 * z;
        house.stone.block(
            [vec3(-x - 0.05, -FOOTING, -z - 0.05), vec3(x + 0.05, 0.4, z + 0.05)],
            REPEAT,
            tinted(0.8 * STONE),
        );
        let chimney = [vec3(x - 1.3, eaves, -0.45), vec3(x - 0.6, ridge + 1.0, 0.45)];
        house.stone.block(chimney, REPEAT, tinted(STONE));
        // One half of it, and then the same turned about.
        for sign in [1.0, -1.0] {
            let at = |x: f32, y: f32, z: f32| vec3(sign * x, y, sign * z);
            let (walls, color) = match self.walls {
                Some(color) => (&mut house.plaster, color),
                None => (&mut house.stone, 1.25 * STONE),
            };
            let front = [at(-x, 0.0, z), at(x, 0.0, z), at(x, eaves, z), at(-x, eaves, z)];
            let gable = [
                at(x, 0.0, z),
                at(x, 0.0, -z),
                at(x, eaves, -z),
                at(x, ridge, 0.0),
                at(x, eaves, z),
            ];
            walls.face(&front, REPEAT, tinted(color));
            walls.face(&gable, REPEAT, tinted(color));
            let (end, edge, drip) = (x + EAVES, z + EAVES, eaves - 0.85 * EAVES);
            let slope = [
                at(-end, drip, edge),
                at(end, drip, edge),
                at(end, ridge, 0.0),
                at(-end, ridge, 0.0),
            ];
            house.roof(slope, self.roof);
            for storey in 0..self.storeys {
                let sill = 1.15 + STOREY * storey as f32;
                for bay in [-0.6, 0.0, 0.6] {
                    match (bay, storey, sign) {
                        (0.0, 0, -1.0) => house.door(at(0.0, 0.2, z), self.shutters),
                        _ => house.window(at(bay * x, sill, z), at(0.0, 0.0, 1.0), self.shutters),
                    }
                }
            }
            house.window(at(x, eaves - 0.2, 0.0), at(1.0, 0.0, 0.0), self.shutters);
        }
        let Builder { stone, plaster, tiles, glass } = house;
        Shape::new(vec![Level { parts: vec![stone, plaster, tiles, glass], error: 0.0 }])
    }
}

impl Builder {
    /// A slab whose underside has these corners.
    fn roof(&mut self, under: [Vec3; 4], color: Vec3) {
        let over = under.map(|corner| corner + Vec3::Y * ROOF);
        self.tiles.face(&over, REPEAT, tinted(color));
        self.plaster.face(&[under[3], under[2], under[1], under[0]], REPEAT, tinted(TIMBER));
        for (from, to) in [(3, 0), (0, 1), (1, 2)] {
            self.plaster.face(
                &[under[from], under[to], over[to], over[from]],
                REPEAT,
                tinted(TIMBER),
            );
        }
    }

    /// In the wall that faces `out`, with the middle of its sill at `sill`.
    fn window(&mut self, sill: Vec3, out: Vec3, shutters: Vec3) {
        let across = Vec3::Y.cross(out);
        // Metres across, up and out from the sill.
        let block = |corners: [[f32; 3]; 2]| {
            corners.map(|[x, y, z]| sill + across * x + Vec3::Y * y + out * z)
        };
        self.plaster.block(block([[-0.5, -0.08, 0.0], [0.5, 1.25, 0.03]]), REPEAT, tinted(WHITE));
        self.plaster.block(
            block([[-0.58, -0.16, 0.0], [0.58, -0.06, 0.12]]),
            REPEAT,
            tinted(STONE),
        );
        for side in [-1.0, 1.0] {
            for foot in [0.0, 0.61] {
                let pane = [[0.03 * side, foot, 0.0], [0.42 * side, foot + 0.56, 0.045]];
                self.glass.block(block(pane), REPEAT, GLASS);
            }
            let shutter = [[0.52 * side, -0.04, 0.0], [0.95 * side, 1.22, 0.06]];
            self.plaster.block(block(shutter), REPEAT, tinted(shutters));
        }
    }

    /// In the north wall.
    fn door(&mut self, threshold: Vec3, color: Vec3) {
        let block = |corners: [Vec3; 2]| corners.map(|corner| threshold + corner);
        self.plaster.block(
            block([vec3(-0.65, 0.0, 0.0), vec3(0.65, 2.2, -0.07)]),
            REPEAT,
            tinted(TIMBER),
        );
        self.plaster.block(
            block([vec3(-0.5, 0.0, 0.0), vec3(0.5, 2.05, -0.1)]),
            REPEAT,
            tinted(color),
        );
        self.stone.block(
            block([vec3(-0.9, -FOOTING, 0.0), vec3(0.9, 0.0, -0.7)]),
            REPEAT,
            tinted(STONE),
        );
    }
}
