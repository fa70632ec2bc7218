use std::path::Path;

use glam::{DVec2, DVec3};

#[derive(PartialEq)]
pub struct Picture {
    pub width: usize,
    pub values: Vec<DVec3>,
}

impl Picture {
    pub fn from_exr(path: &Path) -> Self {
        use exr::prelude::*;
        let layer = read_first_flat_layer_from_file(path).unwrap().layer_data;
        let channel = |name: &str| {
            let channel = layer.channel_data.list.iter().find(|it| it.name == *name).unwrap();
            let FlatSamples::F32(samples) = &channel.sample_data else { panic!("not f32") };
            samples
        };
        let channels = ["R", "G", "B"].map(channel);
        let value = |index: usize| channels.map(|samples| f64::from(samples[index])).into();
        Self { width: layer.size.x(), values: (0..layer.size.area()).map(value).collect() }
    }

    pub fn from_png(path: &Path) -> Self {
        let image =
            image::open(path).unwrap_or_else(|error| panic!("{path:?}: {error}")).into_rgb8();
        let values = image.pixels().map(|pixel| pixel.0.map(f64::from).into()).collect();
        Self { width: image.width() as usize, values }
    }

    /// Each pixel's centre and value.
    pub fn pixels(&self) -> impl Iterator<Item = (DVec2, DVec3)> {
        let centre = |index: usize| {
            DVec2::new((index % self.width) as f64, (index / self.width) as f64) + 0.5
        };
        self.values.iter().enumerate().map(move |(index, &value)| (centre(index), value))
    }

    pub fn at(&self, pixel: DVec2) -> DVec3 {
        assert!(
            pixel.min_element() >= 0.0 && pixel.x < self.width as f64,
            "{pixel} is off the picture"
        );
        self.values[pixel.y as usize * self.width + pixel.x as usize]
    }

    pub fn count(&self, holds: impl Fn(DVec3) -> bool) -> usize {
        self.values.iter().filter(|&&value| holds(value)).count()
    }

    /// The centre of `weight`, which must be above 0 on at least `least_pixels`.
    pub fn centroid(&self, least_pixels: usize, weight: impl Fn(DVec2, DVec3) -> f64) -> DVec2 {
        let weighted: Vec<DVec3> =
            (self.pixels().map(|(at, value)| at.extend(1.0) * weight(at, value)))
                .filter(|weighted| weighted.z > 0.0)
                .collect();
        assert!(weighted.len() >= least_pixels, "only {} pixels", weighted.len());
        let sum: DVec3 = weighted.iter().sum();
        sum.truncate() / sum.z
    }

    /// Each pixel's greatest difference in any channel, from least to most.
    pub fn differences(&self, other: &Self) -> Vec<f64> {
        assert_eq!((self.width, self.values.len()), (other.width, other.values.len()));
        let pairs = self.values.iter().zip(&other.values);
        let mut gaps: Vec<f64> = pairs.map(|(a, b)| (a - b).abs().max_element()).collect();
        gaps.sort_by(f64::total_cmp);
        gaps
    }
}
