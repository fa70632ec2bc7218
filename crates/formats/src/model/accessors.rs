//! Numbers out of buffers. The gltf crate's own readers panic on a type that they do not expect.

use glam::{Mat4, Vec4};
use gltf::accessor::sparse::IndexType;
use gltf::accessor::{Accessor, DataType};
use gltf::buffer::View;

use super::container::{Container, overrun};
use crate::Problem;

/// How the elements of one list are stored.
#[derive(Clone, Copy)]
struct Layout {
    kind: DataType,
    components: usize,
    is_normalized: bool,
}

/// That of a vertex or an instance, of which there are `count`, if the model gives it.
pub fn attribute(
    accessor: Option<Accessor<'_>>,
    count: usize,
    container: &Container,
) -> Result<Option<Vec<Vec4>>, Problem> {
    match accessor {
        Some(own) if own.count() != count => Err(Problem::damaged("attributes differ in length")),
        Some(own) => read(&own, container).map(Some),
        None => Ok(None),
    }
}

/// The first `count`.
pub fn matrices(
    accessor: &Accessor<'_>,
    count: usize,
    container: &Container,
) -> Result<Vec<Mat4>, Problem> {
    let columns = Layout { kind: DataType::F32, components: 4, is_normalized: false };
    let view = accessor.view().ok_or_else(overrun)?;
    let columns = columns.list(&view, accessor.offset(), 4 * count, container)?;
    Ok(columns.as_chunks().0.iter().map(|&[x, y, z, w]| Mat4::from_cols(x, y, z, w)).collect())
}

/// Each element, with (0, 0, 0, 1) for the components that it lacks. The caller limits the count.
pub fn read(accessor: &Accessor<'_>, container: &Container) -> Result<Vec<Vec4>, Problem> {
    let layout = Layout {
        kind: accessor.data_type(),
        components: accessor.dimensions().multiplicity().min(4),
        is_normalized: accessor.normalized(),
    };
    let mut values = match accessor.view() {
        Some(view) => layout.list(&view, accessor.offset(), accessor.count(), container)?,
        None => vec![Vec4::W; accessor.count()],
    };
    if let Some(sparse) = accessor.sparse() {
        let (indices, new, count) =
            (sparse.indices(), sparse.values(), sparse.count().min(values.len()));
        let kind = match indices.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let places = Layout { kind, components: 1, is_normalized: false };
        let places = places.list(&indices.view(), indices.offset(), count, container)?;
        for (place, value) in
            places.iter().zip(layout.list(&new.view(), new.offset(), count, container)?)
        {
            *values.get_mut(place.x as usize).ok_or_else(overrun)? = value;
        }
    }
    Ok(values)
}

impl Layout {
    fn list(
        self,
        view: &View<'_>,
        offset: usize,
        count: usize,
        container: &Container,
    ) -> Result<Vec<Vec4>, Problem> {
        let bytes = container.view(view.index())?.get(offset..).ok_or_else(overrun)?;
        let size = self.components * self.kind.size();
        let element = |index: usize| {
            let start = index * view.stride().unwrap_or(size);
            let parts =
                bytes.get(start..start + size).ok_or_else(overrun)?.chunks(self.kind.size());
            let mut value = Vec4::W;
            parts.enumerate().for_each(|(axis, part)| value[axis] = self.number(part));
            Ok(value)
        };
        (0..count).map(element).collect()
    }

    fn number(self, bytes: &[u8]) -> f32 {
        let word = bytes.iter().rev().fold(0, |word: u32, &byte| word << 8 | u32::from(byte));
        let (value, most) = match self.kind {
            DataType::F32 => return f32::from_bits(word),
            DataType::U32 => return word as f32,
            DataType::I8 => (f32::from(word as i8), 127.0),
            DataType::U8 => (word as f32, 255.0),
            DataType::I16 => (f32::from(word as i16), 32_767.0),
            DataType::U16 => (word as f32, 65_535.0),
        };
        if self.is_normalized { (value / most).max(-1.0) } else { value }
    }
}
