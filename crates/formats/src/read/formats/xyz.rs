//! Gridded XYZ: a line of text for each sample, in any order.

use std::collections::HashSet;

use glam::{DVec2, UVec2};
use tarnfall_terrain::Grid;

use crate::read::description::Description;
use crate::read::numbers::{could_be_thousands, doubtful_comma, not_a_number, number, unended};
use crate::read::reader::{Contents, Evidence, Reader, Request, Role};
use crate::read::source::Source;
use crate::{Problem, Progress, limits};

/// What a header may call each column, by the start of its name.
const NAMES: [&[&str]; 3] = [
    &["x", "lon", "lng", "east", "rechts"],
    &["y", "lat", "north", "hoch"],
    &["z", "ele", "alt", "height", "depth", "val", "h"],
];
/// In cells. Coordinates are often written with few digits.
const MAX_MISFIT: f64 = 0.1;
/// Points that fill less of their grid than one in this many are scattered.
const SPARSEST: usize = 20;

pub const READER: Reader = Reader {
    name: "gridded XYZ",
    extensions: &["xyz"],
    role: Role::Grid,
    sidecars: &[],
    recognise: |source, _| {
        let text = source.head_text();
        let is_point = |line: &&str| {
            let fields = fields(line);
            fields.len() < 8 && fields.into_iter().filter_map(number::<f64>).count() >= 3
        };
        // ZMap's grids look like a table but for the `@` round their header.
        let is_table = source.has_extension(&["txt", "csv", "tsv", "dat", "asc", "xyz", ""])
            && lines(&text).filter(is_point).count() >= 4
            && !text.contains("\n@");
        is_table
            .then_some(Evidence::Hint)
            .or(source.has_extension(&["xyz", "csv"]).then_some(Evidence::Extension))
    },
    open,
    picture: None,
};

struct Point {
    at: [f64; 2],
    height: f32,
}

/// Evenly spaced coordinates.
struct Axis {
    least: f64,
    step: f64,
    count: u64,
}

fn open(source: &Source, request: &Request<'_>) -> Result<Contents, Problem> {
    // The text and its points are held at once. Their grid is not known yet, so a square stands in.
    let lines =
        source.length() * lines(&source.head_text()).count() as u64 / source.head.len() as u64;
    request.options.check_room(
        UVec2::splat(lines.isqrt() as u32),
        source.length() + lines * size_of::<Point>() as u64,
    )?;
    let mut description = Description::default();
    let points = {
        let bytes = source.store.bytes()?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let text = text.trim_end_matches(['\0', '\x1A']);
        let last = text.rsplit(|it: char| it.is_whitespace() || it == ',' || it == ';').next();
        description.notes.extend(last.filter(|it| !it.is_empty()).map(unended));
        points(text, request.progress)?
    };
    let scattered = || {
        Problem::Unsupported(
            "its points are not on an even grid; make one of them with `gdal_grid`".into(),
        )
    };
    let (x, y) = Axis::of(&points, 0).zip(Axis::of(&points, 1)).ok_or_else(scattered)?;
    if x.count.saturating_mul(y.count) > (points.len() * SPARSEST) as u64 {
        return Err(scattered());
    }
    let size: UVec2 = limits::grid_size(x.count, y.count)?;
    let mut values = vec![f32::NAN; size.element_product() as usize];
    for Point { at, height } in &points {
        let (column, row) = (x.index(at[0]), size.y as usize - 1 - y.index(at[1]));
        let known = std::mem::replace(&mut values[row * size.x as usize + column], *height);
        if !known.is_nan() && known != *height {
            let [x, y] = at;
            return Err(Problem::Ambiguous(format!("it has two heights at {x}, {y}; remove one")));
        }
    }
    if points.len() < values.len() {
        let (missing, UVec2 { x, y }) = (values.len() - points.len(), size);
        description.notes.push(format!(
            "it has no line for {missing} samples of its {x} × {y} grid, so they are no-data"
        ));
    }
    let first = DVec2::new(x.least, y.least + y.step * f64::from(size.y - 1));
    description.place_north_up(first, DVec2::new(x.step, y.step));
    Ok(Contents::held(size, description, values))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(if text.contains('\n') { '\n' } else { '\r' })
}

/// A comma is decimal where something else parts the fields.
fn fields(line: &str) -> Vec<&str> {
    fn bare(field: &str) -> &str {
        field.trim_matches(|it: char| it.is_whitespace() || it == '"' || it == '\'')
    }
    let spaced =
        || line.split_whitespace().map(|it| bare(it.trim_matches(','))).filter(|it| !it.is_empty());
    match [';', '\t', '|'].into_iter().find(|divider| line.matches(*divider).count() >= 2) {
        Some('\t') if spaced().count() >= 3 && line.contains("\t\t") => spaced().collect(),
        Some(divider) => line.split(divider).map(bare).collect(),
        None if line.contains("\",\"") => line.split("\",\"").map(bare).collect(),
        None if spaced().count() >= 3
            && (!line.contains(',') || spaced().all(|it| number::<f64>(it).is_some())) =>
        {
            spaced().collect()
        }
        None => line.split(',').map(bare).collect(),
    }
}

/// Where x, y and z are, if `names` tells.
fn columns_named(names: &[&str]) -> Option<[usize; 3]> {
    let find = |axis: usize| {
        NAMES[axis].iter().find_map(|start| {
            names.iter().position(|name| {
                let name = name.trim_start_matches(['#', '/', ' ']).to_ascii_lowercase();
                // One letter is a name only if no other follows it.
                name.strip_prefix(start)
                    .is_some_and(|rest| start.len() > 1 || !rest.starts_with(char::is_alphabetic))
            })
        })
    };
    let (x, y) = (find(0)?, find(1)?);
    Some([x, y, find(2).or((x.max(y) + 1..names.len()).next())?])
}

fn points(text: &str, progress: Progress<'_>) -> Result<Vec<Point>, Problem> {
    let (mut points, mut columns) = (Vec::new(), [0, 1, 2]);
    // A comma before three digits is decimal only if some other comma plainly is.
    let (mut doubtful, mut has_decimal_comma) = (None, false);
    for (line_number, line) in (1..).zip(lines(text)) {
        let fields = fields(line.trim_start_matches(['#', '/']).trim_matches([' ', '\r']));
        let words = columns.map(|column| fields.get(column).copied().unwrap_or_default());
        let is_comment = line.starts_with(['#', '/']);
        let at = [words[0], words[1]].map(|word| number::<f64>(word).filter(|it| it.is_finite()));
        let height =
            if words[2].is_empty() && fields.len() > 2 { Some(f32::NAN) } else { number(words[2]) };
        match (at, height) {
            ([Some(x), Some(y)], Some(height)) if !is_comment => {
                points.push(Point { at: [x, y], height })
            }
            // A line with two numbers is a broken point, and no title.
            _ if points.is_empty()
                && (is_comment
                    || words.iter().filter_map(|word| number::<f64>(word)).count() < 2
                    || fields.len() < 3) =>
            {
                columns = columns_named(&fields).unwrap_or(columns);
                continue;
            }
            _ if is_comment
                || fields.iter().all(|field| field.is_empty())
                || columns_named(&fields) == Some(columns) =>
            {
                continue;
            }
            _ if fields.len() < 3 => {
                return Err(Problem::Unsupported(format!(
                    "line {line_number} does not have three numbers; mend or remove it"
                )));
            }
            _ => {
                return Err(not_a_number(
                    line_number,
                    words[at.iter().take_while(|it| it.is_some()).count()],
                ));
            }
        }
        for word in words.into_iter().filter(|word| word.contains(',')) {
            has_decimal_comma |= !could_be_thousands(word);
            doubtful.get_or_insert((line_number, word));
        }
        if line_number.is_multiple_of(1 << 16) {
            progress((line.as_ptr().addr() - text.as_ptr().addr()) as f64 / text.len() as f64);
        }
    }
    match doubtful.filter(|_| !has_decimal_comma) {
        Some((line, word)) => Err(doubtful_comma(line, word)),
        None if points.is_empty() => {
            Err(Problem::Unsupported("it has no line of three numbers, x, y and z".into()))
        }
        None => Ok(points),
    }
}

impl Axis {
    /// `None` if the coordinates are uneven.
    fn of(points: &[Point], axis: usize) -> Option<Self> {
        let mut seen = HashSet::new();
        for point in points {
            seen.insert(point.at[axis].to_bits());
            (seen.len() <= 4 * Grid::MAX_SIDE as usize).then_some(())?;
        }
        let mut all = Vec::from_iter(seen.into_iter().map(f64::from_bits));
        all.sort_by(f64::total_cmp);
        let (least, span) = (all[0], all[all.len() - 1] - all[0]);
        let gaps = || all.windows(2).map(|pair| pair[1] - pair[0]);
        // Each gap is rounded by itself, since the least is too rough to count the whole span by.
        let Some(rough) = gaps().filter(|gap| *gap > 1e-7 * span).reduce(f64::min) else {
            return Some(Self { least, step: 1.0, count: 1 });
        };
        let cells: f64 = gaps().map(|gap| (gap / rough).round()).sum();
        let found = Self { least, step: span / cells, count: (cells as u64).checked_add(1)? };
        let fits =
            |at: &f64| ((at - least) / found.step - found.index(*at) as f64).abs() <= MAX_MISFIT;
        all.iter().all(fits).then_some(found)
    }

    fn index(&self, at: f64) -> usize {
        ((at - self.least) / self.step).round() as usize
    }
}
