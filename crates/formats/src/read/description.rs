//! What a file, or one beside it, says of its samples.

use glam::{DAffine2, DVec2};

use crate::geo::{Crs, metres_in};

#[derive(Clone, Default)]
pub(super) struct Description {
    /// From the (column, row) of a sample's centre, as stored.
    pub to_map: Option<DAffine2>,
    pub crs: Option<Crs>,
    pub nodata: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// Metres in one unit of the values, once scaled.
    pub metres_per_unit: Option<f64>,
    pub unit_name: Option<String>,
    pub notes: Vec<String>,
}

impl Description {
    /// What this says, and what `other` says of the rest.
    pub fn or(self, other: Self) -> Self {
        Self {
            to_map: self.to_map.or(other.to_map),
            crs: self.crs.or(other.crs),
            nodata: self.nodata.or(other.nodata),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            metres_per_unit: self.metres_per_unit.or(other.metres_per_unit),
            unit_name: self.unit_name.or(other.unit_name),
            notes: [other.notes, self.notes].concat(),
        }
    }

    /// By `to_map` of the samples' outer corners, as GDAL counts.
    pub fn place_corners(&mut self, to_map: DAffine2) {
        self.to_map = Some(to_map * DAffine2::from_translation(DVec2::splat(0.5)));
    }

    /// For a north-up grid whose first sample is at `first`, with samples `step` apart.
    pub fn place_north_up(&mut self, first: DVec2, step: DVec2) {
        self.to_map =
            Some(DAffine2::from_cols_array(&[step.x, 0.0, 0.0, -step.y, first.x, first.y]));
    }

    pub fn set_unit(&mut self, name: &str) {
        self.unit_name = Some(name.trim().into());
        match metres_in(name) {
            Some(metres) => self.metres_per_unit = Some(metres),
            None if ["", "unspecified", "unknown"].contains(&&*name.trim().to_lowercase()) => {}
            None => self.notes.push(format!(
                "its unit `{}` is not known and is taken as metres; give --height-scale if need be",
                name.escape_debug()
            )),
        }
    }

    /// `origin` names where `text` is, for a note if it is not understood.
    pub fn set_system(&mut self, text: &str, origin: &str) {
        match Crs::of_text(text) {
            Some(crs) => self.crs = Some(crs),
            None if text.trim().is_empty() => {}
            None => self.notes.push(format!(
                "the coordinate system in {origin} is not understood, so it is not used; \
                replace it with what `gdalsrsinfo -o wkt` prints"
            )),
        }
    }
}

/// From a stored number to a value.
#[derive(Clone, Copy)]
pub(super) struct Levels {
    /// What the file and the user say is no-data, or NaN.
    voids: [f64; 2],
    scale: f64,
    offset: f64,
}

impl Levels {
    pub const AS_STORED: Self = Self { voids: [f64::NAN; 2], scale: 1.0, offset: 0.0 };

    pub fn new(description: &Description, stated_void: Option<f64>) -> Self {
        Self {
            voids: [description.nodata, stated_void].map(|void| void.unwrap_or(f64::NAN)),
            scale: description.scale.unwrap_or(1.0),
            offset: description.offset.unwrap_or_default(),
        }
    }

    pub fn scaled(self, stored: f64) -> f32 {
        (stored * self.scale + self.offset) as f32
    }

    /// NaN for no-data. That of floats is written in decimal, often with too few digits to match
    /// exactly.
    pub fn converter(self, is_float: bool) -> impl Fn(f64) -> f32 + Copy + Sync {
        let rounded = self.voids.map(|void| if is_float { void as f32 } else { f32::NAN });
        move |stored: f64| {
            let is_void =
                |which: usize| (stored == self.voids[which]) | (stored as f32 == rounded[which]);
            if is_void(0) | is_void(1) { f32::NAN } else { self.scaled(stored) }
        }
    }
}
