//! What an export tells the user, in the terminal and in the window.

use std::path::Path;

use tarnfall_export::{Exported, Format};
use tarnfall_formats::Quantisation;
use tarnfall_terrain::Grid;

/// The lines for what was written at `path`.
pub fn report(exported: &Exported, path: &Path) -> Vec<String> {
    let format = Format::extension_of(path);
    match exported {
        &Exported::Heights { grid, quantisation } if format != Some("tif") => {
            vec![flags_to_reopen(format, grid, quantisation)]
        }
        Exported::Mesh { triangles, error } => {
            vec![format!("{triangles} triangles, greatest error {} m", *error as f32)]
        }
        Exported::Print { triangles, size: [width, depth, height] } => {
            vec![format!("{triangles} triangles, {width:.1} × {depth:.1} × {height:.1} mm")]
        }
        Exported::Instances(count) => vec![format!("{count} instances")],
        Exported::Pages(pages) => pages.iter().map(|page| page.display().to_string()).collect(),
        _ => Vec::new(),
    }
}

fn flags_to_reopen(format: Option<&str>, grid: Grid, quantisation: Option<Quantisation>) -> String {
    let Quantisation { scale, offset } =
        quantisation.unwrap_or(Quantisation { scale: 1.0, offset: 0.0 });
    let (cell, columns, rows) = (grid.cell_size(), grid.columns(), grid.rows());
    let raw =
        |sample| format!(" --raw-size {columns}x{rows} --raw-type {sample} --raw-endian little");
    let layout = match format {
        Some("r16") => raw("u16"),
        Some("r32") => raw("f32"),
        _ => String::new(),
    };
    format!(
        "--height-scale {scale} --height-offset {offset} --cell-size {},{}{layout}",
        cell.x, cell.y
    )
}
