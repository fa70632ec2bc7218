//! Tells which areas hold a place, exactly and in about constant time, on the CPU or in a shader.
//!
//! Each cell of a lattice lists the areas that touch it: whether one spot in the cell is inside,
//! and the edges that cross the cell. A place is inside if the way to it from that spot crosses an
//! even number of them. The idea is Nehab and Hoppe's (2008). `shaders/lib/areas.glsl` reads it too.

use glam::{DVec2, IVec2, Vec2};
use tarnfall_terrain::Grid;

use super::{Drawing, Figure, Mark, span_within};

const SPOT: DVec2 = AreaIndex::SPOT;
const MOST_SIDE: f64 = 1024.0;
/// The most cells that all areas and edges may touch together, which bounds time and memory.
const MOST_ENTRIES: f64 = 3e6;
const HEADER_WORDS: usize = AreaIndex::HEADER_WORDS;

/// Areas over a terrain, each with a tag such as its colour.
#[derive(Debug, Clone, PartialEq)]
pub struct AreaIndex {
    grid: Grid,
    /// The sample at the lattice's corner.
    origin: IVec2,
    /// Cells of the lattice in a cell of the grid.
    scale: f32,
    size: IVec2,
    /// The above, where each cell's list starts and the last ends, and the lists. An entry is a
    /// tag, twice its edges plus whether the spot is inside, and four floats an edge.
    words: Vec<u32>,
}

/// Part of an edge, from the spot of a cell. The spot is on its left.
struct Piece {
    cell: usize,
    ends: [Vec2; 2],
}

impl AreaIndex {
    /// In a cell. It is off the middle, where edges with round coordinates would run through it.
    pub const SPOT: DVec2 = DVec2::new(0.487_654_3, 0.513_579_1);
    /// Before the cells, in [`AreaIndex::words`].
    pub const HEADER_WORDS: usize = 6;

    /// Each area is its rings, in X and Z metres, and a tag. Only what is on `grid` is indexed.
    pub fn new(grid: Grid, areas: &[(&[Vec<DVec2>], u32)]) -> Self {
        let on_grid =
            |at: &DVec2| grid.sample_at(*at).clamp(DVec2::NEG_ONE, (grid.cells() + 1).as_dvec2());
        let box_of = |rings: &[Vec<DVec2>]| bounds(rings.iter().flatten().map(on_grid));
        let boxes = Vec::from_iter(areas.iter().map(|(rings, _)| box_of(rings)));
        let [min, max] = bounds(boxes.iter().flatten().copied());
        let (origin, span) = (min.floor(), (max - min.floor()).max(DVec2::ONE));
        let all_edges = || areas.iter().flat_map(|(rings, _)| edges(rings));
        let length: f64 =
            all_edges().map(|[a, b]| (on_grid(a) - on_grid(b)).abs().element_sum()).sum();
        let cover: f64 = boxes.iter().map(|[min, max]| (max - min).element_product()).sum();
        let side = (4.0 * (all_edges().count() as f64).sqrt()).clamp(8.0, MOST_SIDE);
        let scale = (side / span.max_element())
            .min(MOST_ENTRIES / length.max(1.0))
            .min((MOST_ENTRIES / cover.max(1.0)).sqrt()) as f32;
        let size = (span * f64::from(scale)).as_ivec2() + 1;
        let mut index = Self { grid, origin: origin.as_ivec2(), scale, size, words: Vec::new() };

        let mut lists = vec![Vec::new(); size.element_product() as usize];
        areas.iter().for_each(|(rings, tag)| index.enter(rings, *tag, &mut lists));
        let header = [index.origin.to_array(), size.to_array()].concat();
        index.words.extend(header.into_iter().map(i32::cast_unsigned).chain([scale.to_bits(), 0]));
        let mut start = HEADER_WORDS + lists.len() + 1;
        for length in lists.iter().map(Vec::len).chain([0]) {
            index.words.push(start as u32);
            start += length;
        }
        index.words.extend(lists.into_iter().flatten());
        index
    }

    /// The filled areas of `drawings`, each tagged with its colour's bytes; `None` if there are none.
    pub fn of_fills(grid: Grid, drawings: &[Drawing]) -> Option<Self> {
        let fills = drawings.iter().flat_map(|drawing| &drawing.marks).filter_map(
            |Mark { figure, pen }| match figure {
                Figure::Area(rings) if pen.fill[3] > 0 => {
                    Some((&rings[..], u32::from_le_bytes(pen.fill)))
                }
                _ => None,
            },
        );
        Some(Vec::from_iter(fills)).filter(|it| !it.is_empty()).map(|it| Self::new(grid, &it))
    }

    /// As a shader reads it.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The tags of the areas that hold a place, in their order.
    pub fn tags_at(&self, position: DVec2) -> impl Iterator<Item = u32> {
        let at = self.on_lattice(position);
        let (cell, place) = (at.floor().as_ivec2(), (at - at.floor() - SPOT).as_vec2());
        let is_on = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        let start = |next: i32| {
            self.words[HEADER_WORDS + (cell.y * self.size.x + cell.x + next) as usize] as usize
        };
        let mut list = if is_on { &self.words[start(0)..start(1)] } else { &[] };
        let entries = std::iter::from_fn(move || {
            let &[tag, state] = list.split_off(..2)? else { return None };
            let edges: &[[Vec2; 2]] =
                bytemuck::cast_slice(list.split_off(..4 * (state / 2) as usize)?);
            let crosses = |[from, to]: &&[Vec2; 2]| {
                (to - from).perp_dot(place - from) < 0.0
                    && (from.perp_dot(place) > 0.0) != (to.perp_dot(place) > 0.0)
            };
            Some(((state as usize + edges.iter().filter(crosses).count()) % 2 == 1).then_some(tag))
        });
        entries.flatten()
    }

    fn on_lattice(&self, position: DVec2) -> DVec2 {
        (self.grid.sample_at(position) - self.origin.as_dvec2()) * f64::from(self.scale)
    }

    /// Adds one area to the list of each cell that it touches.
    fn enter(&self, rings: &[Vec<DVec2>], tag: u32, lists: &mut [Vec<u32>]) {
        let last = (self.size - 1).as_dvec2();
        let cells_of =
            |[min, max]: [DVec2; 2]| [min, max].map(|it| it.clamp(DVec2::ZERO, last).as_ivec2());
        let [first, end] = cells_of(bounds(rings.iter().flatten().map(|at| self.on_lattice(*at))));
        let (mut pieces, mut crossings) =
            (Vec::new(), vec![Vec::new(); (end.y - first.y + 1) as usize]);
        for ends in edges(rings) {
            let [from, to] = ends.map(|at| self.on_lattice(*at));
            let [top, bottom] = cells_of([from.min(to), from.max(to)]);
            for row in top.y..=bottom.y {
                let level = f64::from(row) + SPOT.y;
                if (from.y > level) != (to.y > level) {
                    let x = from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y);
                    crossings[(row - first.y) as usize].push(x);
                }
                let band = [DVec2::new(0.0, row.into()), DVec2::new(last.x, row.into()) + 1.0];
                let Some(span) = span_within(from, to, band) else { continue };
                let [west, east] = cells_of(bounds(span.map(|share| from.lerp(to, share))));
                let cells = (west.x..=east.x).map(|column| IVec2::new(column, row));
                pieces.extend(cells.filter_map(|cell| self.piece(cell, from, to)));
            }
        }
        pieces.sort_by_key(|piece| piece.cell);
        for (row, crossings) in (first.y..).zip(&mut crossings) {
            crossings.sort_by(f64::total_cmp);
            for column in first.x..=end.x {
                let cell = (row * self.size.x + column) as usize;
                let inside = crossings.partition_point(|x| *x < f64::from(column) + SPOT.x) % 2;
                let own = &pieces[pieces.partition_point(|it| it.cell < cell)..];
                let own = &own[..own.partition_point(|it| it.cell == cell)];
                if inside + own.len() > 0 {
                    lists[cell].extend([tag, (2 * own.len() + inside) as u32]);
                    lists[cell]
                        .extend(own.iter().flat_map(|it| bytemuck::cast::<_, [u32; 4]>(it.ends)));
                }
            }
        }
    }

    /// The edge is cut well outside the cell, so that its ends are small and precise.
    fn piece(&self, cell: IVec2, from: DVec2, to: DVec2) -> Option<Piece> {
        let [from, to] = [from, to].map(|at| at - cell.as_dvec2() - SPOT);
        let [from, to] = if from.perp_dot(to) >= 0.0 { [from, to] } else { [to, from] };
        let span = span_within(from, to, [DVec2::NEG_ONE, DVec2::ONE]).filter(|_| from != to)?;
        let ends = span.map(|share| from.lerp(to, share).as_vec2());
        Some(Piece { cell: (cell.y * self.size.x + cell.x) as usize, ends })
    }
}

fn edges(rings: &[Vec<DVec2>]) -> impl Iterator<Item = [&DVec2; 2]> {
    rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)).map(<[_; 2]>::from))
}

/// Of no points, the origin.
fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let boxes = points.into_iter().map(|at| [at; 2]);
    boxes.reduce(|[min, max], [at, _]| [min.min(at), max.max(at)]).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tarnfall_terrain::Area;

    use super::*;

    #[test]
    fn it_agrees_with_a_test_of_every_edge() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = |reach: f64| (DVec2::new(random.f64(), random.f64()) - 0.5) * reach;
        let areas =
            [3, 7, 200].map(|corners| vec![Vec::from_iter((0..corners).map(|_| point(900.0)))]);
        let tagged = Vec::from_iter(areas.iter().map(Vec::as_slice).zip(0..));
        let index = AreaIndex::new(Grid::new(65, 41, DVec2::new(10.0, 15.0)).unwrap(), &tagged);
        let mut inside = 0;
        for at in (0..20_000).map(|_| point(600.0)) {
            let holds = |tag: &u32| Area::polygon(&areas[*tag as usize][0]).contains(at);
            assert_eq!(Vec::from_iter(index.tags_at(at)), Vec::from_iter((0..3).filter(holds)));
            inside += index.tags_at(at).count();
        }
        assert!(inside > 5000);
    }
}
