//! The JSON that `--stats` writes.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use tarnfall_gpu::DeviceInfo;
use tarnfall_studio::{LabelReport, PlacedLabel, Report};

#[derive(Serialize)]
struct Frames<'a> {
    device: &'a str,
    frames_timed: usize,
    frame_ms: f64,
    host_ms: f64,
    upload_bytes: u64,
    triangles: u64,
    batches: u32,
    instances: u64,
    passes: BTreeMap<&'a str, f64>,
    sun: Sun,
    #[serde(flatten)]
    labels: Labels<'a>,
}

#[derive(Serialize)]
struct Labels<'a> {
    labels: Vec<Label<'a>>,
    labels_left_out: &'a [String],
}

#[derive(Serialize)]
struct Sun {
    azimuth: f64,
    elevation: f64,
}

#[derive(Serialize)]
struct Label<'a> {
    text: &'a str,
    x: f64,
    y: f64,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    leader: bool,
    opacity: f32,
}

fn label(label: &PlacedLabel) -> Label<'_> {
    let [min, max] = label.bounds;
    Label {
        text: &label.text,
        x: label.pixel.x,
        y: label.pixel.y,
        bounds: [min.x, min.y, max.x, max.y],
        leader: label.has_leader,
        opacity: label.opacity,
    }
}

fn labels(report: &LabelReport) -> Labels<'_> {
    Labels { labels: report.placed.iter().map(label).collect(), labels_left_out: &report.left_out }
}

pub fn of_map(report: &LabelReport) -> impl Serialize {
    labels(report)
}

/// Times are medians over the frames, and counts are those of the last.
pub fn of_frames<'a>(device: &'a DeviceInfo, report: &'a Report) -> impl Serialize {
    let (frames, [azimuth, elevation]) = (&report.costs, report.sun);
    let mut passes: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for pass in frames.iter().flat_map(|frame| &frame.passes) {
        passes.entry(&pass.name).or_default().push(pass.milliseconds);
    }
    let geometry = frames.last().map(|frame| frame.geometry).unwrap_or_default();
    Frames {
        device: &device.name,
        frames_timed: frames.len(),
        frame_ms: median(frames.iter().map(|frame| frame.elapsed.as_secs_f64() * 1e3).collect()),
        host_ms: median(frames.iter().map(|frame| frame.host.as_secs_f64() * 1e3).collect()),
        upload_bytes: median(frames.iter().map(|frame| frame.uploaded_bytes as f64).collect())
            as u64,
        triangles: geometry.triangles,
        batches: geometry.batches,
        instances: geometry.instances,
        passes: passes.into_iter().map(|(name, times)| (name, median(times))).collect(),
        sun: Sun { azimuth, elevation },
        labels: labels(&report.labels),
    }
}

pub fn write(path: &Path, report: &impl Serialize) -> Result<()> {
    tarnfall_formats::write_whole(path, |file| {
        serde_json::to_writer_pretty(file, report).with_context(|| path.display().to_string())
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = |index: usize| values.get(index / 2).copied().unwrap_or_default();
    (middle(values.len().saturating_sub(1)) + middle(values.len())) / 2.0
}
