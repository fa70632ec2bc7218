//! Headerless grids. Size and type come from the file's length, and where that leaves a choice,
//! from which reading looks like ground: the wrong one looks like noise.

use std::fmt;

use glam::UVec2;

use crate::ByteOrder;
use crate::read::description::Description;
use crate::read::lattice::Lattice;
use crate::read::options::{RawType, ReadOptions};
use crate::read::reader::{Contents, Evidence, Reader, Request, Role};
use crate::read::sample_layout::Number;
use crate::read::source::Source;
use crate::read::store::Store;
use crate::{Problem, limits};

/// How many times smoother one reading must be than another to be believed over it.
const DECISIVE: f64 = 2.0;
const PROBES: u64 = 20_000;
/// Up to this, reading a file whole is quicker than probing it on disk.
const SMALL_FILE_BYTES: u64 = 32 << 20;
const EXTENSIONS: &[&str] = &["raw", "r8", "r16", "r32", "bin"];

pub const READER: Reader = Reader {
    name: ".raw, .r16, .r32 or .bin",
    extensions: EXTENSIONS,
    role: Role::Bare,
    sidecars: &[],
    recognise: |source, options| {
        let by_name = source.has_extension(EXTENSIONS).then_some(Evidence::Name);
        options.describes_raw().then_some(Evidence::Flags).or(by_name)
    },
    open,
    picture: None,
};

#[derive(Clone, Copy)]
struct Layout {
    size: UVec2,
    sample: RawType,
    order: ByteOrder,
}

/// The stored bytes of a sample, the one beside it, the one below it and one far off.
type Probe = [[u8; 4]; 4];

fn open(source: &Source, request: &Request<'_>) -> Result<Contents, Problem> {
    let options = request.options;
    let candidates = candidates(source.length(), &source.extension, options)?;
    let is_small = source.length() <= SMALL_FILE_BYTES;
    let store = if is_small { source.store.held()? } else { source.store.clone() };
    let mut ranked = Vec::new();
    for layout in candidates {
        let probes = layout.probes(&store)?;
        let layout = layout.refined(&probes, options);
        ranked.push((layout, layout.roughness(&probes).relative));
    }
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let (layout, roughness) = ranked[0];
    let mut note = format!("reading it as {layout}");
    if let Some(&(other, other_roughness)) = ranked.get(1) {
        if other_roughness <= DECISIVE * roughness {
            return Err(Problem::Ambiguous(format!(
                "it could be {layout} or {other}; give one of the two"
            )));
        }
        note += &format!("; {other} also fits its length, but looks like noise");
    }
    let mut description = Description::default();
    if options.raw_size.is_none()
        || options.raw_type.is_none()
        || layout.order != options.raw_endian.unwrap_or(ByteOrder::Little)
    {
        description.notes.push(note);
    }
    let number = match layout.sample {
        RawType::U8 | RawType::U16 => Number::Unsigned,
        RawType::I16 => Number::Signed,
        RawType::F32 => Number::Float,
    };
    let lattice =
        Lattice::plain(&store, layout.size.x, number, 8 * layout.sample.bytes(), layout.order);
    Ok(Contents::new(layout.size, description, lattice))
}

/// One or two layouts that fit `length` bytes.
fn candidates(length: u64, extension: &str, options: &ReadOptions) -> Result<Vec<Layout>, Problem> {
    let types = match (options.raw_type, extension) {
        (Some(stated), _) => vec![stated],
        (None, "r8") => vec![RawType::U8],
        (None, "r16") => vec![RawType::U16],
        (None, "r32") => vec![RawType::F32],
        _ => vec![RawType::U8, RawType::U16, RawType::F32],
    };
    let mut layouts = Vec::new();
    for &sample in &types {
        let side = (length / sample.bytes() as u64).isqrt();
        let [columns, rows] =
            options.raw_size.map_or([side; 2], |size| size.to_array().map(u64::from));
        if u128::from(columns * rows) * sample.bytes() as u128 == length.into() {
            let order = options.raw_endian.unwrap_or(ByteOrder::Little);
            layouts.push(limits::file_size(columns, rows).map(|size| Layout {
                size,
                sample,
                order,
            }));
        }
    }
    if layouts.iter().any(Result::is_ok) {
        layouts.retain(Result::is_ok);
    }
    let types: Vec<&str> = types.iter().map(|sample| sample.name()).collect();
    let types = types.join(" or ");
    match (layouts.is_empty(), options.raw_size) {
        (false, _) => layouts.into_iter().collect(),
        (true, Some(UVec2 { x, y })) => Err(Problem::Ambiguous(format!(
            "its {length} bytes are not {x}x{y} samples of {types}; check --raw-size and --raw-type"
        ))),
        (true, None) => Err(Problem::Ambiguous(format!(
            "its {length} bytes are no square of {types}; if it is not cut short, give --raw-size WxH and --raw-type"
        ))),
    }
}

struct Roughness {
    /// The mean step between neighbours.
    absolute: f64,
    /// The same over the mean step between samples far apart: near 1 for noise.
    relative: f64,
    /// Samples that no height could be.
    absurd: f64,
}

impl Layout {
    /// Settles the byte order and the sign, which the length says nothing of.
    fn refined(mut self, probes: &[Probe], options: &ReadOptions) -> Self {
        let swapped = Self { order: ByteOrder::Big, ..self };
        let [own, other] = [self, swapped].map(|layout| layout.roughness(probes));
        // A reading can seem smooth only because what is not level in it is absurd.
        let is_saner =
            2.0 * other.absurd < own.absurd && other.relative <= DECISIVE * own.relative.max(0.5);
        let is_smoother = other.absurd <= own.absurd && DECISIVE * other.relative < own.relative;
        if options.raw_endian.is_none() && (is_saner || is_smoother) {
            self = swapped;
        }
        let signed = Self { sample: RawType::I16, ..self };
        let may_be_signed = options.raw_type.is_none() && self.sample == RawType::U16;
        if may_be_signed
            && DECISIVE * signed.roughness(probes).absolute < self.roughness(probes).absolute
        {
            self = signed;
        }
        self
    }

    fn probes(&self, store: &Store) -> Result<Vec<Probe>, Problem> {
        let (columns, count) = (u64::from(self.size.x), self.size.as_u64vec2().element_product());
        let width = self.sample.bytes();
        let probe = |index: u64| {
            let distant = (index * 7919 + count / 3) % count;
            let beside = if index.is_multiple_of(columns) { index + 1 } else { index - 1 };
            let mut probe = Probe::default();
            for (bytes, at) in probe.iter_mut().zip([index, beside, index + columns, distant]) {
                store.fill(at * width as u64, &mut bytes[..width])?;
            }
            Ok(probe)
        };
        (0..count - columns).step_by((count / PROBES) as usize | 1).map(probe).collect()
    }

    fn roughness(&self, stored: &[Probe]) -> Roughness {
        let (mut near, mut far, mut absurd, mut probes) = (0.0, 0.0, 0.0, 0.0_f64);
        for probe in stored {
            let values = probe.map(|bytes| f64::from(self.value(&bytes, 0)));
            let is_height = |value: f64| value == 0.0 || (1e-12..1e9).contains(&value.abs());
            // Integers read as floats are mostly enormous or tiny. No-data says nothing either way.
            if values.into_iter().all(is_height) {
                near += ((values[0] - values[1]).abs() + (values[0] - values[2]).abs()) / 2.0;
                far += (values[0] - values[3]).abs();
                probes += 1.0;
            } else if !is_height(values[0]) && values[0].abs() < 3e38 {
                absurd += 1.0;
            }
        }
        let relative = if probes <= 4.0 * absurd || (absurd > 0.0 && far == 0.0) {
            f64::from(f32::MAX)
        } else {
            near / far.max(f64::MIN_POSITIVE)
        };
        Roughness { absolute: near / probes.max(1.0), relative, absurd }
    }

    fn value(&self, bytes: &[u8], index: usize) -> f32 {
        let is_big = self.order == ByteOrder::Big;
        let pair = || {
            let pair = bytes.as_chunks().0[index];
            if is_big { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
        };
        match self.sample {
            RawType::U8 => bytes[index].into(),
            RawType::U16 => pair().into(),
            RawType::I16 => pair().cast_signed().into(),
            RawType::F32 if is_big => f32::from_be_bytes(bytes.as_chunks().0[index]),
            RawType::F32 => f32::from_le_bytes(bytes.as_chunks().0[index]),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.order == ByteOrder::Big { " --raw-endian big" } else { "" };
        write!(
            formatter,
            "`--raw-size {}x{} --raw-type {}{order}`",
            self.size.x,
            self.size.y,
            self.sample.name()
        )
    }
}

impl RawType {
    fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::F32 => 4,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::I16 => "i16",
            Self::F32 => "f32",
        }
    }
}
