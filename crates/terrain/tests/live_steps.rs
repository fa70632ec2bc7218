//! Curves and brush work kept live: they equal a full rebuild, and can be taken back.

use tarnfall_terrain::glam::{DVec2, DVec3, IVec2, UVec2, Vec3};
use tarnfall_terrain::*;

fn hills() -> Heightfield {
    let mut field =
        Heightfield::from_fn(Grid::new(1100, 330, DVec2::splat(2.0)).unwrap(), |at| -0.08 * at.x);
    Noise::new(3, 25.0, 300.0).apply(&mut field).unwrap();
    field
}

fn tiled(field: Heightfield) -> Terrain {
    Terrain::new(field, BatchSizes::default()).unwrap()
}

fn river(bend: f64) -> SharedStep {
    let points = [[-900.0, 0.0], [0.0, bend], [1050.0, -40.0]];
    River::new(points.map(DVec2::from).into(), 12.0, 2.0).shared()
}

fn carve() -> SharedStep {
    let points = [-300.0, -100.0, 100.0, 300.0].map(|z| DVec3::new(0.3 * z, -20.0, z));
    Carve::new(BezierPath::new(points.into()).unwrap(), 30.0).shared()
}

fn ridge(ground: &Terrain) -> SharedStep {
    let (mut work, mut stroke) = (Brushwork::default(), Stroke::new(Brush::new(60.0)).unwrap());
    for at in [DVec2::new(900.0, -200.0), DVec2::new(1000.0, 320.0)] {
        work.sculpt("ridge", ground, &stroke.move_to(at).unwrap(), Sculpt::Raise).unwrap();
    }
    work.sculpts["ridge"].clone().shared()
}

fn rebuilt(steps: &[SharedStep]) -> Terrain {
    let mut field = hills();
    apply_steps(steps, &mut field, |_| std::ops::ControlFlow::Continue(())).unwrap();
    tiled(field)
}

fn assert_same(a: &Terrain, b: &Terrain) {
    for id in a.layout().tiles() {
        assert!(a.tile(id).unwrap().to_parts() == b.tile(id).unwrap().to_parts(), "tile {id}");
    }
}

#[test]
fn every_change_of_steps_equals_a_full_rebuild_and_stays_in_its_window() {
    let mut shaping = Shaping::new(tiled(hills()));
    let ridge = ridge(shaping.terrain());
    let lists = [
        vec![river(100.0)],
        vec![river(100.0), ridge.clone()],
        vec![river(-150.0), ridge.clone(), carve()],
        vec![ridge.clone(), carve(), river(-150.0), river(40.0)],
        vec![ridge],
        vec![],
    ];
    for steps in lists {
        let before = shaping.terrain().to_heightfield().unwrap();
        let changed = shaping.set_steps(&steps).unwrap().unwrap();
        assert_same(shaping.terrain(), &rebuilt(&steps));
        let after = shaping.terrain().to_heightfield().unwrap();
        for (index, (old, new)) in (0..).zip(before.heights().iter().zip(after.heights())) {
            let origin = IVec2::new(index % 1100, index / 1100);
            assert!(old == new || changed.overlaps(&Window { level: 0, origin, size: UVec2::ONE }));
        }
        assert_eq!(shaping.set_steps(&steps), Ok(None));
    }
    assert!(shaping.under().is_empty());
}

#[test]
fn a_resumed_shaping_gives_back_the_old_ground_and_keeps_the_brush_work() {
    let mut first = Shaping::new(tiled(hills()));
    let steps = [river(100.0), ridge(first.terrain())];
    first.set_steps(&steps).unwrap();
    let stored = tiled(first.terrain().to_heightfield().unwrap());
    let mut second = Shaping::resume(stored, first.under().clone(), &steps).unwrap();
    assert!(second.fields() == first.fields());
    second.set_steps(&steps[1..]).unwrap();
    assert_same(second.terrain(), &rebuilt(&steps[1..]));
}

#[test]
fn a_refused_step_is_named_and_changes_nothing() {
    let mut shaping = Shaping::new(tiled(hills()));
    let error = shaping.set_steps(&[carve(), Bowl::new(9.0, 9.0).shared()]).unwrap_err();
    assert_eq!(error.index, 1);
    assert_same(shaping.terrain(), shaping.base());
}

#[test]
fn pointwise_steps_give_bands_the_heights_of_the_whole() {
    #[derive(Debug, PartialEq)]
    struct Rescale;
    impl Step for Rescale {
        fn reach(&self) -> Reach {
            Reach::Sample
        }
        fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
            context.heights.patch().reshape(|_, old| 2.0 * old - 7.0);
            Ok(())
        }
    }
    let rescale = Rescale.shared();
    assert!(rescale == Rescale.shared() && rescale != Erosion::new(0).shared());
    let steps =
        [Bowl::new(200.0, 50.0).shared(), Noise::new(1, 9.0, 80.0).shared(), carve(), rescale];
    let (grid, mut heights) = (hills().grid(), hills().into_heights());
    for (row, band) in (0..).step_by(110).zip(heights.chunks_mut(110 * 1100)) {
        let window = Window { level: 0, origin: IVec2::new(0, row), size: UVec2::new(1100, 110) };
        let mut patch = Patch::new(grid, window, band).unwrap();
        steps.iter().for_each(|step| step.apply_to_patch(&mut patch).unwrap());
    }
    assert!(heights == rebuilt(&steps).to_heightfield().unwrap().heights());
}

#[test]
fn a_painted_layer_covers_the_rules_until_it_is_rubbed_out() {
    let terrain = tiled(hills());
    let mut cover = Cover::default();
    cover.layers = vec![CoverLayer::new(Vec3::X), CoverLayer::new(Vec3::Y)];
    cover.layers[0].name = "sand".into();
    let mut brush = Brush::new(40.0);
    (brush.strength, brush.falloff) = (1.0, 0.2);
    let (dab, mut paint) = ([brush.dab(DVec2::ZERO).unwrap()], Paint::default());
    let seen = |paint: &Paint, level: i32, column: i32| {
        let window = Window::whole(&terrain.grid(), level);
        let map = paint.over(&cover, &mut Survey::new(&terrain), window, None);
        let at = IVec2::new(column, 164) >> level;
        (map.weights[0].get(at).unwrap(), map.albedo.get(at).unwrap())
    };
    paint.paint_layer(terrain.grid(), &dab, Some("sand")).unwrap();
    for level in [0, 2] {
        assert_eq!([548, 600].map(|at| seen(&paint, level, at)), [(255, Vec3::X), (0, Vec3::Y)]);
    }
    paint.paint_layer(terrain.grid(), &dab, None).unwrap();
    assert_eq!(seen(&paint, 0, 548), (0, Vec3::Y));
}

#[test]
fn a_rescaled_terrain_moves_its_heights_and_bounds() {
    let (field, terrain) = (hills(), tiled(hills()));
    let turned = terrain.rescaled(DVec2::ONE, -2.0, 5.0, 1 << 24).unwrap();
    let at = UVec2::new(700, 300);
    assert_eq!(turned.sample(at), field.sample(at).map(|height| 5.0 - 2.0 * height));
    assert!((turned.bounds().max.y - (5.0 - 2.0 * terrain.bounds().min.y)).abs() < 1e-3);
    assert_eq!(turned.grid().extent(), DVec2::new(1099.0, 329.0));
}
