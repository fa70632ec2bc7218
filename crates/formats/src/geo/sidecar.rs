//! The small text files that GIS tools leave beside a grid or an image.

use std::fs;
use std::path::Path;

use glam::DAffine2;

use super::{Crs, Georeference};
use crate::Problem;

const MAX_BYTES: u64 = 1 << 16;

fn read_beside(path: &Path, extension: &str) -> Option<String> {
    let mut names = [extension.to_lowercase(), extension.to_uppercase()]
        .into_iter()
        .map(|it| path.with_extension(it));
    let name = names.find(|name| name.metadata().is_ok_and(|it| it.len() <= MAX_BYTES))?;
    Some(encoding_rs::UTF_8.decode(&fs::read(name).ok()?).0.into_owned())
}

pub(crate) fn read_prj(path: &Path) -> Option<Crs> {
    read_beside(path, "prj").filter(|wkt| !wkt.trim().is_empty()).map(|wkt| Crs::of_wkt(&wkt))
}

/// `x.pgw`, `x.pngw` or `x.wld` for `x.png`, and likewise for other images.
pub(crate) fn read_world_file(path: &Path) -> Result<Option<Georeference>, Problem> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let ends: String = extension.chars().take(1).chain(extension.chars().last()).collect();
    for extension in [format!("{ends}w"), format!("{extension}w"), "wld".into()] {
        let Some(text) = read_beside(path, &extension) else { continue };
        let numbers: Option<Vec<f64>> =
            text.split_whitespace().map(|it| it.replace(',', ".").parse().ok()).collect();
        let numbers: [f64; 6] = numbers.and_then(|it| it.try_into().ok()).ok_or_else(|| {
            Problem::Unsupported(format!(
                "its .{extension} world file must hold six numbers; mend or remove it"
            ))
        })?;
        let crs = read_prj(path).unwrap_or_else(Crs::unknown);
        return Ok(Some(Georeference { to_map: DAffine2::from_cols_array(&numbers), crs }));
    }
    Ok(None)
}
