//! Runs the real program. Pictures are drawn on lavapipe with validation on, read back as linear
//! floats and compared with independent `f64` maths.

mod cliffs;
mod climates;
mod command_line;
mod data;
mod documents;
mod dressing;
#[cfg(target_os = "linux")]
mod editor;
mod engines;
mod exports;
mod fetching;
mod films;
mod geometry;
mod globe;
mod golden;
mod height_files;
mod labels;
mod lakes;
mod landforms;
mod layering;
mod levels;
mod lighting;
mod limits;
mod materials;
mod models;
mod no_flags;
mod nothing_leaked;
mod nothing_lost;
mod ogre;
mod overlays;
mod planting;
mod prints;
mod refining;
mod release;
mod rivers;
mod samples;
mod scene_files;
mod sea;
mod shadows;
mod sheet_maps;
mod shortcuts;
mod sky;
mod sparse;
mod steps;
mod stills;
mod summits;
mod support;
#[cfg(target_os = "linux")]
mod tutorial;
mod walks;
mod water;
mod waterfall;
mod weather;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
