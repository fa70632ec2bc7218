//! Writes the ground as a grid of heights.

use tarnfall_formats::HeightFormat;
use tarnfall_scene::{Feature, Stage};
use tarnfall_terrain::Surface;

use super::{Format, Job, Samples};
use crate::{Exported, Result};

pub const GEOTIFF: Format = Format {
    extensions: &["tif", "tiff"],
    description: "GeoTIFF heights",
    samples: Samples::Floats,
    holds: &[Feature::Title, Feature::Credit],
    write: |job| write(job, HeightFormat::GeoTiff),
};

pub const PNG: Format = Format {
    extensions: &["png"],
    description: "16-bit PNG heights",
    samples: Samples::Levels,
    holds: &[Feature::Title, Feature::Credit],
    write: |job| write(job, HeightFormat::Png),
};

pub const EXR: Format = Format {
    extensions: &["exr"],
    description: "OpenEXR heights",
    samples: Samples::Floats,
    holds: &[Feature::Title],
    write: |job| write(job, HeightFormat::Exr),
};

pub const R16: Format = Format {
    extensions: &["r16", "raw"],
    description: "16-bit RAW heights",
    samples: Samples::Levels,
    holds: &[Feature::Title],
    write: |job| write(job, HeightFormat::R16),
};

pub const R32: Format = Format {
    extensions: &["r32"],
    description: "Float RAW heights",
    samples: Samples::Floats,
    holds: &[Feature::Title],
    write: |job| write(job, HeightFormat::R32),
};

fn write(job: &Job<'_>, format: HeightFormat) -> Result<Exported> {
    let reporter = job.source.reporter();
    let heights = job.source.heights(0)?;
    let mut metadata = heights.metadata.clone();
    let field = &heights.into_clipped();
    let grid = field.grid();
    if let Some(range) = job.options.height_range {
        let own = field.statistics()?;
        metadata.quantisation = Some(range.holding(own.min.into(), own.max.into())?);
    }
    let cell =
        metadata.georeference.as_ref().map(|georeference| georeference.cell_size(grid.cells() + 1));
    if format == HeightFormat::GeoTiff
        && cell.is_some_and(|cell| !(cell / grid.cell_size()).abs_diff_eq(glam::DVec2::ONE, 1e-9))
    {
        reporter.note("the GeoTIFF keeps the source's coordinates, and so not --cell-size");
    }
    let quantisation = job.outputs.write(job.path, |path| {
        Stage::Writing.run(reporter, |done| {
            tarnfall_formats::write_heights(path, format, field, &metadata, done)
        })
    })?;
    if quantisation.is_some() && field.statistics()?.nodata_count > 0 {
        reporter.note(
            "this format cannot mark no-data, so that was filled smoothly; .tif, .exr and .r32 keep it",
        );
    }
    Ok(Exported::Heights { grid, quantisation })
}
