//! The LOD selection's promises: the error bound, coverage, batching and continuity.

use tarnfall_terrain::glam::{DVec2, DVec3, UVec2, dvec2, dvec3, uvec2};
use tarnfall_terrain::*;

fn mountains(columns: u32, rows: u32, batches: BatchSizes) -> Terrain {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 2.5)).unwrap());
    let mut noise = Noise::new(3, 120.0, 400.0);
    noise.style = NoiseStyle::Ridged;
    noise.apply(&mut field).unwrap();
    Terrain::new(field, batches).unwrap()
}

fn request(eye: DVec3, fov: f64, pixel_error: f64) -> LodRequest {
    let view = Viewpoint::looking_at(eye, DVec3::ZERO, fov, dvec2(640.0, 360.0));
    LodRequest::new(view, pixel_error)
}

fn unculled(mut request: LodRequest) -> LodRequest {
    request.frustum = Frustum::default();
    request
}

fn triangles(chunks: &[Chunk]) -> u32 {
    chunks.iter().map(Chunk::triangle_count).sum()
}

/// Calls `visit` with the drawn height at the north-west sample of each grid cell drawn.
fn for_drawn(terrain: &Terrain, chunks: &[Chunk], mut visit: impl FnMut(UVec2, f64)) {
    for chunk in chunks {
        let end = (chunk.origin + (chunk.cells << chunk.level)).min(terrain.grid().cells());
        for at in
            (chunk.origin.y..end.y).flat_map(|z| (chunk.origin.x..end.x).map(move |x| uvec2(x, z)))
        {
            let local = (at - chunk.origin).as_dvec2() / f64::from(1 << chunk.level);
            let corner = |x, z| {
                f64::from(terrain.vertex_height(chunk, local.as_uvec2() + uvec2(x, z)).unwrap())
            };
            let DVec2 { x: u, y: v } = local.fract();
            let height = if u + v <= 1.0 {
                corner(0, 0) * (1.0 - u - v) + corner(1, 0) * u + corner(0, 1) * v
            } else {
                corner(1, 1) * (u + v - 1.0) + corner(1, 0) * (1.0 - v) + corner(0, 1) * (1.0 - u)
            };
            visit(at, height);
        }
    }
}

fn drawn_heights(terrain: &Terrain, chunks: &[Chunk]) -> Vec<f64> {
    let cells = terrain.grid().cells();
    let mut heights = vec![f64::NAN; cells.element_product() as usize];
    for_drawn(terrain, chunks, |at, height| {
        let slot = &mut heights[(at.y * cells.x + at.x) as usize];
        assert!(slot.is_nan(), "cell {at} is drawn twice");
        *slot = height;
    });
    heights
}

#[test]
fn no_visible_point_strays_past_the_pixel_error_or_is_culled() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut tightest = 0.0_f64;
    for (columns, rows, min, max) in [(257, 257, 17, 33), (300, 171, 5, 65), (530, 41, 3, 3)] {
        let terrain = mountains(columns, rows, BatchSizes::new(min, max).unwrap());
        let cells = terrain.grid().cells();
        for _ in 0..12 {
            let eye =
                dvec3(random.f64() - 0.5, 0.08 + random.f64().powi(2), random.f64() - 0.5) * 1500.0;
            let request = request(eye, 30.0 + 70.0 * random.f64(), 0.5 + 6.0 * random.f64());
            let view = request.viewpoint;
            let drawn = drawn_heights(&terrain, &terrain.select(&request));
            let mut seen = 0;
            for (index, drawn) in (0..).zip(drawn) {
                let at = uvec2(index % cells.x, index / cells.x);
                let xz = terrain.grid().position_of(at.as_dvec2());
                let project = |height| view.project(dvec3(xz.x, height, xz.y));
                let in_picture =
                    |pixel: &DVec2| pixel.min_element() >= 0.0 && pixel.cmple(view.viewport).all();
                let Some(truth) =
                    project(f64::from(terrain.sample(at).unwrap())).filter(in_picture)
                else {
                    continue;
                };
                let share = project(drawn).expect("a visible point was culled").distance(truth)
                    / request.pixel_error;
                assert!(share <= 1.001, "{share} of the bound from {eye}");
                tightest = tightest.max(share);
                seen += 1;
            }
            assert!(seen > 1000);
        }
    }
    assert!(tightest > 0.7, "the bound wastes detail: {tightest}");
}

/// The chunk that draws the cell at grid sample `at`.
fn chunk_at(chunks: &[Chunk], at: UVec2) -> Option<&Chunk> {
    chunks.iter().find(|chunk| {
        at.cmpge(chunk.origin).all()
            && (at - chunk.origin).max_element() < chunk.cells << chunk.level
    })
}

#[test]
fn only_ground_that_no_ray_reaches_is_culled_as_hidden() {
    let mut random = fastrand::Rng::with_seed(2);
    let terrain = mountains(600, 470, BatchSizes::new(5, 9).unwrap());
    let (mut all, mut kept) = (0, 0);
    for round in 0..16 {
        let place = dvec2(random.f64() - 0.5, random.f64() - 0.5) * 1100.0;
        let eye = dvec3(
            place.x,
            terrain.height_at(place).unwrap() + 2.0 + 4.0 * f64::from(round),
            place.y,
        );
        let mut request = request(eye, 70.0, 0.0);
        all += triangles(&terrain.select(&request));
        request.culls_hidden = true;
        let chunks = terrain.select(&request);
        kept += triangles(&chunks);
        let mut hits = 0;
        for _ in 0..4000 {
            let pixel = dvec2(random.f64(), random.f64()) * request.viewpoint.viewport;
            let ray = Ray { origin: eye, direction: request.viewpoint.ray_through(pixel) };
            let Some(hit) = terrain.cast_ray(ray) else { continue };
            let at = terrain.grid().sample_at(dvec2(hit.position.x, hit.position.z)).as_uvec2();
            assert!(chunk_at(&chunks, at).is_some(), "{at} shows from {eye}");
            hits += 1;
        }
        assert!(hits > 1000, "{hits}");
    }
    assert!(2 * kept < all, "{kept} of {all}");
}

#[test]
fn a_skirt_is_needed_wherever_an_edge_that_faces_the_eye_stands_above_its_neighbour() {
    let terrain = mountains(513, 513, BatchSizes::new(5, 17).unwrap());
    let eye = dvec3(130.0, 300.0, -90.0);
    let chunks = terrain.select(&unculled(request(eye, 60.0, 4.0)));
    let (drawn, from) =
        (drawn_heights(&terrain, &chunks), terrain.grid().sample_at(dvec2(eye.x, eye.z)));
    let (mut cracks, mut skirts) = (0, 0);
    for chunk in &chunks {
        // Along its south and east edges, `drawn` holds the neighbours' heights.
        for (side, facing, axis) in
            [(Side::South, Side::North, UVec2::Y), (Side::East, Side::West, UVec2::X)]
        {
            for step in 0..chunk.cells {
                let vertex = axis * chunk.cells + (UVec2::ONE - axis) * step;
                let at = chunk.origin + (vertex << chunk.level);
                let Some(neighbour) = chunk_at(&chunks, at) else { continue };
                let own = f64::from(terrain.vertex_height(chunk, vertex).unwrap());
                let gap = own - drawn[(at.y * 512 + at.x) as usize];
                let is_beyond = (from - at.as_dvec2()).dot(axis.as_dvec2()) > 0.0;
                let (higher, side, gap) =
                    if is_beyond { (chunk, side, gap) } else { (neighbour, facing, -gap) };
                assert!(gap < 1e-4 || higher.needs_skirt(side) && gap <= higher.skirt_depth.into());
                cracks += usize::from(gap >= 1e-4);
            }
        }
        skirts += Side::ALL.into_iter().filter(|&side| chunk.needs_skirt(side)).count();
    }
    assert!(cracks > 100 && skirts < 2 * chunks.len(), "{cracks}; {skirts} for {}", chunks.len());
}

#[test]
fn a_flat_shore_gets_cells_within_the_pixel_error() {
    let mut field = Heightfield::flat(Grid::new(513, 513, DVec2::ONE).unwrap());
    field.reshape(|at, _| 1e-3 * (at.x - 20.5));
    let terrain = Terrain::new(field, BatchSizes::default()).unwrap();
    let mut request = request(dvec3(0.0, 200.0, 400.0), 60.0, 2.0);
    let level = |request: &LodRequest, column: u32| {
        chunk_at(&terrain.select(request), uvec2(column, 256)).unwrap().level
    };
    assert!(level(&request, 276) >= 3);
    let everywhere = [DVec2::NEG_INFINITY, DVec2::INFINITY];
    let plain = terrain.select(&request);
    request.shores = vec![Shore { level: 0.0, corners: [DVec2::splat(1e6), DVec2::splat(2e6)] }];
    assert_eq!(terrain.select(&request), plain, "far water changes nothing");
    request.shores.push(Shore { level: 0.0, corners: everywhere });
    // There a pixel is 1.4 m across.
    assert_eq!(level(&request, 276), 1);
    assert!(level(&request, 100) >= 3);
}

#[test]
fn any_size_is_covered_exactly_once() {
    for (columns, rows) in [(2, 2), (2, 700), (33, 34), (258, 257), (513, 3)] {
        let terrain = mountains(columns, rows, BatchSizes::default());
        let chunks = terrain.select(&unculled(request(dvec3(0.0, 150.0, 40.0), 60.0, 2.0)));
        assert!(drawn_heights(&terrain, &chunks).iter().all(|height| height.is_finite()));
        assert!(chunks.is_sorted_by_key(|chunk| chunk.distance));
    }
}

#[test]
fn vertices_and_batches_fall_with_distance_to_one_batch() {
    let terrain = mountains(513, 513, BatchSizes::new(17, 65).unwrap());
    let from =
        |metres: f64| terrain.select(&unculled(request(dvec3(0.0, 0.4, 1.0) * metres, 60.0, 1.0)));
    let steps = [400.0, 2000.0, 5000.0, 50_000.0].map(from);
    for pair in steps.windows(2) {
        assert!(triangles(&pair[1]) < triangles(&pair[0]));
        assert!(pair[1].len() <= pair[0].len());
    }
    assert_eq!(steps[0][0].cells, 64);
    assert_eq!((steps[3].len(), steps[3][0].cells), (1, 16));
}

#[test]
fn detail_follows_viewport_field_of_view_error_bias_and_frustum() {
    let terrain = mountains(513, 513, BatchSizes::default());
    let eye = dvec3(0.0, 300.0, 500.0);
    let count = |request: LodRequest| triangles(&terrain.select(&request));
    let base = unculled(request(eye, 60.0, 4.0));
    let (mut larger, mut biased) = (base.clone(), base.clone());
    larger.viewpoint = Viewpoint::looking_at(eye, DVec3::ZERO, 60.0, dvec2(1920.0, 1080.0));
    biased.bias = 2.0;
    assert!(count(larger) > count(base.clone()));
    assert!(count(unculled(request(eye, 20.0, 4.0))) > count(base.clone()));
    assert!(count(biased.clone()) > count(base.clone()));
    assert_eq!(count(biased), count(unculled(request(eye, 60.0, 2.0))));
    assert!(count(request(eye, 60.0, 4.0)) < count(base));
    assert!(
        terrain
            .select(&request(eye, 60.0, 0.0))
            .iter()
            .all(|chunk| chunk.level == 0 && chunk.morph == 0.0)
    );
}

#[test]
fn the_surface_does_not_jump_when_chunks_change() {
    let terrain = mountains(129, 129, BatchSizes::new(5, 17).unwrap());
    let from =
        |metres: f64| terrain.select(&unculled(request(dvec3(0.3, 0.5, 1.0) * metres, 60.0, 4.0)));
    let mut changes = 0;
    for step in 0..30 {
        // Close in on a distance at which the selection changes.
        let (mut near, mut far) = (250.0 * 1.1_f64.powi(step), 250.0 * 1.1_f64.powi(step + 1));
        if triangles(&from(near)) == triangles(&from(far)) {
            continue;
        }
        while far - near > 1e-4 {
            let middle = (near + far) / 2.0;
            *(if triangles(&from(middle)) == triangles(&from(near)) {
                &mut near
            } else {
                &mut far
            }) = middle;
        }
        let (before, after) =
            (drawn_heights(&terrain, &from(near)), drawn_heights(&terrain, &from(far)));
        assert!(before.iter().zip(after).all(|(before, after)| (before - after).abs() < 1e-3));
        changes += 1;
    }
    assert!(changes >= 15, "{changes}");
}

#[test]
fn a_missing_tile_draws_as_its_ancestor() {
    let terrain = mountains(600, 300, BatchSizes::default());
    let request = unculled(request(dvec3(0.0, 150.0, 40.0), 60.0, 1.0));
    let resident = |tile: TileId| tile.level > 0 || tile.column == 1;
    let chunks = terrain.select_resident(&request, resident);
    assert!(chunks.iter().all(|chunk| resident(chunk.tile)));
    assert!(chunks.iter().any(|chunk| chunk.level == 0));
    assert!(drawn_heights(&terrain, &chunks).iter().all(|height| height.is_finite()));
    let bare = terrain.select_resident(&request, |_| false);
    assert!(drawn_heights(&terrain, &bare).iter().all(|height| height.is_finite()));
}

#[test]
fn a_tiles_coarser_slopes_are_its_parents() {
    let terrain = mountains(513, 513, BatchSizes::default());
    let id = TileId { level: 0, column: 1, row: 0 };
    let child = terrain.tile(id).unwrap().slopes(1);
    let parent = terrain.tile(id.parent()).unwrap().slopes(0);
    for (row, column) in (0..132).flat_map(|row| (0..132).map(move |column| (row, column))) {
        assert_eq!(child[row * 132 + column], parent[(row + 2) * 264 + column + 130]);
    }
}
